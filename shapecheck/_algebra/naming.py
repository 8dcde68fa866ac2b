"""Which annotations name a size.

jaxtyping binds its names anew at each call. So two of them stand for different sizes only if one
signature, one hint or the fields of one instance have both.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import Expr, Kind, Size, Symbol, symbols_of


class _Signatures(set[Hashable]):
    """The owner of a named size: the functions, hints and instances that name it."""


def note_named(sizes: Iterable[Size], signature: Hashable) -> None:
    for symbol in [symbol for size in sizes for symbol in symbols_of(size)]:
        if symbol.owner is None and symbol.kind in (Kind.DECLARED, Kind.DESCRIBED):
            symbol.owner = _Signatures()
        if isinstance(symbol.owner, _Signatures):
            symbol.owner.add(signature)


def are_unrelated(facts: Facts, gap: Expr) -> bool:
    """Whether `gap` sets a jaxtyping name against a name that no signature has beside it."""
    symbols = gap.symbols
    if len(symbols) != 2 or all(symbol.kind is not Kind.DESCRIBED for symbol in symbols):
        return False
    left, right = [_signatures(facts, symbol) for symbol in symbols]
    return bool(left and right) and left.isdisjoint(right)


def _signatures(facts: Facts, symbol: Symbol) -> set[Hashable]:
    owners = [alias.owner for alias in (symbol, *facts.tied_to(symbol))]
    return {signature for owner in owners if isinstance(owner, _Signatures) for signature in owner}

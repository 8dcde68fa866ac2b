"""Whether a requirement asks too much of configured sizes.

A configured size may be tied to nearly anything, since whoever builds a model picks sizes that fit
their data. But two axes of one tensor were given two sizes so that they could differ. Code that
works only if they are equal has mixed them up, unless some stated configuration makes them equal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from shapecheck._algebra.conditions import Condition, all_of, at_least, equal
from shapecheck._algebra.equations import is_coincidence, pins_declared_names
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import (
    FREE,
    Expr,
    Kind,
    Size,
    from_terms,
    symbols_of,
    terms_of,
    without,
)
from shapecheck._algebra.tensors import TensorValue


class Conflict(NamedTuple):
    """A requirement holds only if `left == right`."""

    left: Size
    right: Size
    # The tensor of which they are two axes, if that is the objection.
    tensor: TensorValue | None = None


class Independence:
    """`tensors` gives those in reach. `stated` gives, for each configuration, what it sets."""

    def __init__(
        self,
        tensors: Callable[[], Iterable[TensorValue]],
        stated: Callable[[], Iterable[Iterable[Condition]]],
    ) -> None:
        self._tensors, self._stated = tensors, stated
        # Why the latest requirement was refused, for its message.
        self.refused: Conflict | None = None

    def allows(self, facts: Facts, gap: Expr) -> bool:
        """Whether `gap == 0` may be assumed. `gap` is resolved, and the facts leave it open."""
        if not (is_configured(gap) or ties_one_name(facts, gap)):
            return True
        if not is_coincidence(gap) or facts.may_limit(gap.symbols):
            return True
        conflict = self._conflict(facts, gap)
        if conflict is None or self.is_stated(facts, gap):
            return True
        self.refused = conflict
        return False

    def allows_bound(self, facts: Facts, slack: Size) -> bool:
        """Whether `slack >= 0` may be assumed, which it may not if that leaves a size only 1."""
        if not is_configured(slack) or len(symbols := symbols_of(slack)) > 1:
            return True
        size = next(iter(symbols)).size
        bounded = facts.assume(at_least(slack, 0))
        if bounded is None or bounded.interval(size)[1] != 1 or facts.may_limit(symbols):
            return True
        if self.is_stated(facts, size - 1):
            return True
        self.refused = Conflict(size, 1)
        return False

    def is_stated(self, facts: Facts, gap: Size) -> bool:
        """Whether some configuration makes `gap` zero."""
        for settings in self._stated():
            known = facts
            for setting in settings:
                known = known.assume(setting) or known
            left = known.resolve(gap)
            if left == 0 or (isinstance(left, Expr) and not is_coincidence(left)):
                return True
        return False

    def _conflict(self, facts: Facts, gap: Expr) -> Conflict | None:
        reduced = _without_common_factor(gap)
        if tied := facts.assume(equal(reduced, 0)):
            for left, right, tensor in self._pairs(facts):
                if tied.decide(equal(left, right)) and not facts.decide(equal(left, right)):
                    return Conflict(left, right, tensor)
        # Nor is a size meant to be 0, or a factor of a product meant to be 1.
        least = 1 if reduced == gap else 2
        sizes = [at_least(symbol.size, least) for symbol in symbols_of(reduced)]
        usual = facts.assume(all_of(sizes))
        if usual is None or usual.decide(equal(reduced, 0)) is not False:
            return None
        left = from_terms([term for term in terms_of(reduced) if term[1] > 0])
        right = left - reduced
        return Conflict(right, left) if isinstance(left, int) else Conflict(left, right)

    def _pairs(self, facts: Facts) -> Iterator[tuple[Size, Size, TensorValue]]:
        seen: set[tuple[Expr, Expr]] = set()
        for tensor in self._tensors():
            named = [dim for dim in tensor.dims if isinstance(dim, Expr) and _is_named(facts, dim)]
            for pair in combinations(named, 2):
                if pair not in seen:
                    seen.add(pair)
                    yield *pair, tensor


def is_configured(size: Size) -> bool:
    """Whether `size` rests on a configured size, and on none that may be whatever works."""
    kinds = {symbol.kind for symbol in symbols_of(size)}
    return Kind.CONFIGURED in kinds and Kind.UNDECLARED not in kinds


def needs_empty_data(facts: Facts, gap: Size) -> bool:
    """Whether `gap == 0` sets a size against a cut of itself, as `len(x[1:]) == len(x)` does."""
    gap = facts.resolve(gap)
    if isinstance(gap, int) or gap.is_linear or len(gap.symbols) > 1:
        return False
    if sum(bool(monomial) for monomial, _ in gap.terms) < 2 or facts.may_limit(gap.symbols):
        return False
    (symbol,) = gap.symbols
    filled = facts.assume(at_least(symbol.size, 1)) if symbol.kind is Kind.UNDECLARED else None
    return filled is not None and filled.decide(equal(gap, 0)) is False


def ties_one_name(facts: Facts, gap: Expr) -> bool:
    """Whether `gap == 0` works out one name from others that stand for configured sizes."""
    if any(symbol.kind in FREE for symbol in gap.symbols) or len(gap.symbols) < 2:
        return False
    is_plain = pins_declared_names(gap, may_be_constants=True)
    return not is_plain and sum(not facts.stands_for_configured(s) for s in gap.symbols) == 1


def _is_named(facts: Facts, size: Expr) -> bool:
    symbols = symbols_of(facts.resolve(size))
    return bool(symbols) and all(symbol.kind is not Kind.UNDECLARED for symbol in symbols)


def _without_common_factor(gap: Expr) -> Size:
    """`B * T - B * V` as `T - V`, since no tensor is meant to be empty."""
    terms = gap.terms
    for atom in terms[0][0] if len(terms) > 1 else ():
        divided = [(without(monomial, (atom,)), factor) for monomial, factor in terms]
        kept = tuple([(monomial, factor) for monomial, factor in divided if monomial is not None])
        terms = kept if len(kept) == len(terms) else terms
    return from_terms(terms)

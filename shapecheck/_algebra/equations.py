"""The forms of `size == 0` and `size >= 0` that can be solved, and those that pin a name."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from itertools import product as cases
from math import gcd, inf
from operator import mul

from shapecheck._algebra.bounds import Interval
from shapecheck._algebra.sizes import (
    Atom,
    Compound,
    Expr,
    Kind,
    Monomial,
    Size,
    Symbol,
    from_terms,
    symbols_of,
    terms_of,
)

_FREEDOM = {Kind.UNDECLARED: 2, Kind.DESCRIBED: 1, Kind.DECLARED: 0}
_MAX_CASE_SPLITS = 6


def has_integer_root(size: Expr) -> bool:
    """False if a common factor rules zero out, as in `2 * N - 7`."""
    monomial, constant = size.terms[-1]
    return bool(monomial) or constant % gcd(*[factor for _, factor in size.terms[:-1]]) == 0


def solve(size: Expr) -> tuple[Symbol, Size] | None:
    """The freest symbol that `size == 0` determines, and its value."""
    freest = max(_FREEDOM[symbol.kind] for symbol in size.symbols)
    solutions = []
    for monomial, factor in size.terms:
        symbol = monomial[0] if len(monomial) == 1 and abs(factor) == 1 else None
        # A declared name is never traded for an undeclared one, which would lose the name.
        if isinstance(symbol, Symbol) and _FREEDOM[symbol.kind] == freest:
            value = symbol.size - size * factor
            if symbol not in symbols_of(value):
                solutions.append((symbol, value))
    return max(solutions, key=lambda found: found[0].key[2], default=None)


def as_multiple(size: Expr) -> tuple[Monomial, int, Size] | None:
    """Read `size == 0` as `divisor * (whole // divisor) == whole`."""
    for monomial, factor in size.terms:
        for atom in monomial:
            if isinstance(atom, Compound) and atom.operator == "//":
                term = from_terms([(monomial, abs(factor))])
                if term == atom.size * atom.right and term - atom.left in (size, -size):
                    return monomial, abs(factor), atom.left
    return None


def as_bound(size: Expr) -> tuple[Atom, Interval] | None:
    """Read `size >= 0` as a range of its only atom."""
    (monomial, factor), *rest = size.terms
    if len(monomial) != 1 or (rest and rest[0][0]):
        return None
    constant = rest[0][1] if rest else 0
    if abs(constant).bit_length() > 256:
        return None
    if factor > 0:
        return monomial[0], (-(constant // factor), inf)
    return monomial[0], (-inf, constant // -factor)


def pins_declared_names(size: Expr) -> bool:
    """Whether `size == 0` ties declared names to a constant or to each other.

    A divisibility, such as `H == 2 * (H // 2)`, and a bound, such as `T == min(T, 32)`, hold for
    sizes of every order of magnitude or for a whole range, and so pin nothing.
    """
    kinds = {symbol.kind for symbol in size.symbols}
    if Kind.UNDECLARED in kinds:
        return False
    if Kind.DESCRIBED in kinds:
        names = [(m[0], factor) for m, factor in size.terms if len(m) == 1]
        return (
            len(names) == len(size.terms) == 2
            and all(isinstance(atom, Symbol) for atom, _ in names)
            and names[0][1] == -names[1][1]
        )
    extremes = sorted(_extremes(size), key=lambda atom: atom.key)
    if len(extremes) > _MAX_CASE_SPLITS:
        return False
    # At a huge point with no relations, only terms that cancel identically come out small.
    ordered = sorted(size.symbols, key=lambda symbol: symbol.key)
    point = {s: Fraction(10**30 + pow(7, 101 + 13 * i, 10**30)) for i, s in enumerate(ordered)}
    for sides in cases((True, False), repeat=len(extremes)):
        try:
            terms = _relaxed_terms(size, point, dict(zip(extremes, sides, strict=True)))
        except ZeroDivisionError:
            return False
        if abs(sum(terms, Fraction(0))) * 10**20 <= max(map(abs, terms)):
            return False
    return True


def _extremes(size: Size) -> set[Atom]:
    found: set[Atom] = set()
    for monomial, _ in terms_of(size):
        for atom in monomial:
            if isinstance(atom, Compound):
                found |= _extremes(atom.left) | _extremes(atom.right)
                found |= {atom} if atom.operator != "//" else set()
    return found


def _relaxed_terms(
    size: Size, point: dict[Symbol, Fraction], takes_left: dict[Atom, bool]
) -> list[Fraction]:
    """The terms of `size` at `point`, with exact ratios for quotients."""

    def whole(part: Size) -> Fraction:
        return sum(_relaxed_terms(part, point, takes_left), Fraction(0))

    def value(atom: Atom) -> Fraction:
        if isinstance(atom, Symbol):
            return point[atom]
        assert isinstance(atom, Compound)
        if atom.operator == "//":
            return whole(atom.left) / whole(atom.right)
        return whole(atom.left if takes_left[atom] else atom.right)

    return [reduce(mul, map(value, m), Fraction(factor)) for m, factor in terms_of(size)]

"""Inequalities: intervals of sizes, and a small search for proofs that a size is not negative."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from operator import floordiv

from shapecheck._algebra.sizes import (
    Atom,
    Compound,
    Expr,
    Size,
    Symbol,
    map_atoms,
    terms_of,
)

Interval = tuple[float, float]
# Never changed once it has been used.
Ranges = Mapping[Atom, Interval]

_SEARCH_DEPTH = 3
_HUGE = 2**512
_LARGE = 2**20
_OPERATORS: dict[str, Callable[[int, int], int]] = {"//": floordiv, "min": min, "max": max}


def interval(size: Size, ranges: Ranges) -> Interval:
    """Bounds on `size`, given narrower `ranges` for some atoms."""
    if type(size) is not Expr:
        return _clamp(size, size)
    low: float = 0
    high: float = 0
    for monomial, factor in size.terms:
        if len(monomial) == 1 and factor in (1, -1):
            least, most = atom_interval(monomial[0], ranges)
            if (least == -inf or abs(least) < _HUGE) and (most == inf or abs(most) < _HUGE):
                low, high = (low + least, high + most) if factor > 0 else (low - most, high - least)
                continue
        term = (factor, factor) if abs(factor) <= _HUGE else _clamp(factor, factor)
        for atom in monomial:
            term = _times(term, atom_interval(atom, ranges))
        low, high = low + term[0], high + term[1]
    return low, high


def atom_interval(atom: Atom, ranges: Ranges) -> Interval:
    if type(atom) is Symbol:
        return ranges.get(atom) or (atom.low, atom.high)
    assert isinstance(atom, Compound)
    if atom.last_interval[0] is not ranges:
        atom.last_interval = ranges, _compound_interval(atom, ranges)
    return atom.last_interval[1]


def _compound_interval(atom: Compound, ranges: Ranges) -> Interval:
    left, right = interval(atom.left, ranges), interval(atom.right, ranges)
    if atom.operator == "min":
        low, high = min(left[0], right[0]), min(left[1], right[1])
    elif atom.operator == "max":
        low, high = max(left[0], right[0]), max(left[1], right[1])
    elif right[0] >= 0 and right[1] > 0:
        # A quotient exists only where its divisor is not zero.
        least = max(right[0], 1)
        low = _floor(left[0], right[1] if left[0] >= 0 else least)
        high = _floor(left[1], least if left[1] >= 0 else right[1])
    else:
        low, high = -inf, inf
    known = ranges.get(atom, (-inf, inf))
    return max(low, known[0]), min(high, known[1])


def proves_nonnegative(
    size: Size, ranges: Ranges, known: Sequence[Expr], depth: int = _SEARCH_DEPTH
) -> bool:
    """Whether `size >= 0` follows from `ranges` and from each of `known` being `>= 0`."""
    low, high = interval(size, ranges)
    if low >= 0 or high < 0 or depth == 0 or isinstance(size, int):
        return low >= 0
    if depth == _SEARCH_DEPTH and any(value < 0 for value in examples(size, ranges, known)):
        return False

    def proves(goal: Size) -> bool:
        return proves_nonnegative(goal, ranges, known, depth - 1)

    factors = dict(size.terms)
    for fact in known:
        lead, factor = fact.terms[0]
        wanted = factors.get(lead, 0)
        if wanted * factor <= 0 or _leads_nowhere(fact, size, ranges, known):
            continue
        if proves(size * abs(factor) - fact * abs(wanted)):
            return True
    for monomial, factor in size.terms:
        atom = monomial[0] if len(monomial) == 1 else None
        if not isinstance(atom, Compound):
            continue
        rest = size - atom.size * factor
        if atom.operator != "//":
            cases = (proves(rest + operand * factor) for operand in (atom.left, atom.right))
            return any(cases) if (atom.operator == "max") == (factor > 0) else all(cases)
        if isinstance(atom.right, int):
            # The quotient lies within one of the exact ratio, and the goal is a whole number.
            slack = atom.right - 1
            numerator = atom.left - slack if factor > 0 else atom.left
            return proves(rest * atom.right + numerator * factor + slack)
    return _grows_from_its_least(size, ranges)


def _leads_nowhere(fact: Expr, goal: Expr, ranges: Ranges, known: Sequence[Expr]) -> bool:
    """Whether taking `fact` from `goal` brings in a size that nothing bounds from above."""
    for monomial, factor in fact.terms:
        atom = monomial[0] if len(monomial) == 1 and factor > 0 else None
        if atom is None or atom.symbols <= goal.symbols or atom_interval(atom, ranges)[1] < inf:
            continue
        new = atom.symbols - goal.symbols
        others = (
            other for other in known if other is not fact and not new.isdisjoint(other.symbols)
        )
        if not any(f < 0 and any(a.symbols & new for a in m) for o in others for m, f in o.terms):
            return True
    return False


def examples(size: Expr, ranges: Ranges, known: Sequence[Expr]) -> Iterator[int]:
    """Values that `size` can take. Most searches fail, which these show far sooner."""
    related = [fact for fact in known if not fact.symbols.isdisjoint(size.symbols)]
    symbols = size.symbols.union(*[fact.symbols for fact in related])
    if related and sum(not fact.symbols.isdisjoint(symbols) for fact in known) > len(related):
        return
    for wanted in (_LARGE, 0):
        point: dict[Atom, int] = {}
        for symbol in symbols:
            low, high = ranges.get(symbol) or (symbol.low, symbol.high)
            point[symbol] = int(low if wanted < low else high if wanted > high else wanted)
        try:
            value = _value_at(size, point, ranges)
            if related and any(_value_at(fact, point, ranges) < 0 for fact in related):
                continue
        except ArithmeticError:
            continue
        yield value


def _value_at(size: Size, point: dict[Atom, int], ranges: Ranges) -> int:
    """Raises `ArithmeticError` if the point cannot be. It gains the value of each compound."""
    if type(size) is not Expr:
        return size
    total = 0
    for monomial, factor in size.terms:
        for atom in monomial:
            if atom not in point:
                assert isinstance(atom, Compound)
                left = _value_at(atom.left, point, ranges)
                right = _value_at(atom.right, point, ranges)
                value = point[atom] = _OPERATORS[atom.operator](left, right)
                low, high = ranges.get(atom, (-inf, inf))
                if not low <= value <= high:
                    raise ArithmeticError
            factor *= point[atom]
        total += factor
    return total


def _grows_from_its_least(size: Expr, ranges: Ranges) -> bool:
    """With each atom counted from its lower bound, `B * C - C` has no negative term left."""
    degree = len(size.terms[0][0])
    # Shifting leaves the terms of the highest degree as they are.
    if degree < 2 or any(factor < 0 and len(m) == degree for m, factor in size.terms):
        return False
    # Nor can it cancel a negative term with an atom that no positive term has.
    rising = {atom for m, factor in size.terms if factor > 0 for atom in m}
    if not all(rising.issuperset(m) for m, factor in size.terms if factor < 0):
        return False
    lows = {atom: atom_interval(atom, ranges)[0] for m, _ in size.terms for atom in m}
    if -inf in lows.values():
        return False
    shifted = map_atoms(size, lambda atom: atom.size + int(lows[atom]) if lows[atom] else None)
    return all(f >= 0 and all(atom in lows for atom in m) for m, f in terms_of(shifted))


def _clamp(low: float, high: float) -> Interval:
    """Widen bounds that are too large to mix with floats."""
    return (
        -inf if low < -_HUGE else _HUGE if low > _HUGE else low,
        inf if high > _HUGE else -_HUGE if high < -_HUGE else high,
    )


def _times(left: Interval, right: Interval) -> Interval:
    if left[0] >= 0 and right[0] >= 0:
        high = left[1] * right[1] if left[1] and right[1] else 0
        return _clamp(left[0] * right[0], high)
    corners = [a * b if a and b else 0 for a in left for b in right]
    return _clamp(min(corners), max(corners))


def _floor(top: float, bottom: float) -> float:
    if top in (inf, -inf):
        return top
    if bottom == inf:
        return 0 if top >= 0 else -1
    return top // bottom

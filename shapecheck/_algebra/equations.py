"""The forms of `size == 0` and `size >= 0` that can be solved, and those that pin a name."""

from __future__ import annotations

from itertools import product as cases
from math import gcd, inf

from shapecheck._algebra.bounds import Interval
from shapecheck._algebra.sizes import (
    FREE,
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

_FREEDOM = {Kind.UNDECLARED: 3, Kind.CONFIGURED: 2, Kind.DESCRIBED: 1, Kind.DECLARED: 0}
_MAX_CASE_SPLITS = 6
# A sample size for a name in no divisor, in a divisor, and in a divisor's divisor.
_MAGNITUDES = (10**120, 10**40, 10**12)


def has_integer_root(size: Expr) -> bool:
    """False if a common factor rules zero out, as in `2 * N - 7`."""
    monomial, constant = size.terms[-1]
    if monomial or size.terms[0][1] == 1:
        return True
    return constant % gcd(*[factor for _, factor in size.terms[:-1]]) == 0


def solve(size: Expr) -> tuple[Symbol, Size] | None:
    """The freest symbol that `size == 0` determines, and its value."""
    if size.is_linear and len(size.symbols) == 1 and abs(sign := size.terms[0][1]) == 1:
        return next(iter(size.symbols)), -sign * size.terms[1][1] if size.terms[1:] else 0
    least = min(max(_FREEDOM[s.kind] for s in size.symbols), _FREEDOM[Kind.CONFIGURED])
    candidates = [
        (symbol, factor)
        for monomial, factor in size.terms
        if len(monomial) == 1 and abs(factor) == 1 and isinstance(symbol := monomial[0], Symbol)
        # A declared name is never traded for an undeclared one, which would lose the name.
        if _FREEDOM[symbol.kind] >= least
    ]
    candidates.sort(key=lambda found: (-_FREEDOM[found[0].kind], -found[0].key[2]))
    for symbol, factor in candidates:
        value = from_terms([(m, -f * factor) for m, f in size.terms if m != (symbol,)])
        if symbol not in symbols_of(value):
            return symbol, value
    return None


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


def pins_declared_names(size: Expr, may_be_constants: bool = False) -> bool:
    """Whether `size == 0` ties declared names to a constant or to each other."""
    kinds = {symbol.kind for symbol in size.symbols}
    if kinds & FREE:
        return False
    if may_be_constants or Kind.DESCRIBED in kinds:
        names = [(m[0], factor) for m, factor in size.terms if len(m) == 1]
        return (
            len(names) == len(size.terms) == 2
            and all(isinstance(atom, Symbol) for atom, _ in names)
            and names[0][1] == -names[1][1]
        )
    return is_coincidence(size)


def is_coincidence(size: Expr) -> bool:
    """Whether `size == 0` fails for sizes that have nothing to do with each other.

    A divisibility, such as `H == 2 * (H // 2)`, and a bound, such as `T == min(T, 32)`, hold for
    sizes of every order of magnitude or for a whole range, and so are none.
    """
    depths: dict[Atom, int] = {}
    _note_depths(size, 0, depths)
    atoms = sorted(depths, key=lambda atom: atom.key)
    extremes = [a for a in atoms if isinstance(a, Compound) and a.operator != "//"]
    if len(extremes) > _MAX_CASE_SPLITS:
        return False
    # At a huge point with no relations, what pins nothing is off by no more than rounding.
    point = {
        atom: (scale := _MAGNITUDES[depths[atom]]) + pow(7, 201 + 13 * index, scale)
        for index, atom in enumerate(atoms)
        if isinstance(atom, Symbol)
    }
    for sides in cases((True, False), repeat=len(extremes)):
        try:
            low, high = _within_rounding(size, point, dict(zip(extremes, sides, strict=True)))
        except ZeroDivisionError:
            return False
        if low <= 0 <= high:
            return False
    return True


def _note_depths(size: Size, depth: int, depths: dict[Atom, int]) -> None:
    """Record each atom with the number of divisors around it."""
    for monomial, _ in terms_of(size):
        for atom in monomial:
            depths[atom] = min(max(depth, depths.get(atom, 0)), len(_MAGNITUDES) - 1)
            if isinstance(atom, Compound):
                _note_depths(atom.left, depth, depths)
                _note_depths(atom.right, depth + (atom.operator == "//"), depths)


def _within_rounding(
    size: Size, point: dict[Symbol, int], takes_left: dict[Compound, bool]
) -> tuple[int, int]:
    """Bounds on `size` at `point`, if each quotient may be off by one."""

    def of_atom(atom: Atom) -> tuple[int, int]:
        if isinstance(atom, Symbol):
            return point[atom], point[atom]
        assert isinstance(atom, Compound)
        if atom.operator != "//":
            side = atom.left if takes_left[atom] else atom.right
            return _within_rounding(side, point, takes_left)
        tops = _within_rounding(atom.left, point, takes_left)
        bottoms = _within_rounding(atom.right, point, takes_left)
        if bottoms[0] <= 0 <= bottoms[1]:
            raise ZeroDivisionError
        corners = [top // bottom for top in tops for bottom in bottoms]
        return min(corners) - 1, max(corners) + 1

    low = high = 0
    for monomial, factor in terms_of(size):
        ends = (factor, factor)
        for atom in monomial:
            corners = [a * b for a in of_atom(atom) for b in ends]
            ends = min(corners), max(corners)
        low, high = low + ends[0], high + ends[1]
    return low, high

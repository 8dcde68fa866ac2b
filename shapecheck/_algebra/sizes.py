"""Sizes: plain ints, or integer polynomials in normal form over symbols, `//`, `min` and `max`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from enum import Enum
from math import gcd, inf
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn, TypeAlias, final
from weakref import WeakValueDictionary

# Past these limits arithmetic answers with a fresh unknown size.
MAX_WEIGHT = 400
MAX_BITS = 4096

# One clock orders everything that the checker makes, so "made inside this loop" is a comparison.
tick = itertools.count(1).__next__


class Undecided(Exception):
    """A concrete answer was needed from something symbolic or unknown."""


class Kind(Enum):
    """How far a requirement may narrow a symbol."""

    DECLARED = "stands for every size"
    DESCRIBED = "a jaxtyping name, which may describe a constant"
    CONFIGURED = "set by whoever builds the model or calls the function"
    UNDECLARED = "whatever makes the code work"

    # An enum's own hash is written in Python, and is slow.
    __hash__ = object.__hash__


# The kinds that a requirement may solve for.
FREE = frozenset((Kind.CONFIGURED, Kind.UNDECLARED))


class Atom:
    """A factor that arithmetic cannot open. Equal atoms are one object."""

    __slots__ = ("__weakref__", "key", "symbols", "weight")
    key: tuple[Any, ...]
    symbols: frozenset[Symbol]
    weight: int

    @property
    def size(self) -> Expr:
        return Expr((((self,), 1),), self.symbols, type(self) is Symbol)


@final
class Symbol(Atom):
    """One integer that is not known, between `low` and `high`."""

    __slots__ = ("born", "high", "kind", "low", "name", "owner")

    def __init__(
        self, name: str = "", kind: Kind = Kind.UNDECLARED, low: float = 0, high: float = inf
    ) -> None:
        self.name, self.kind, self.low, self.high = name, kind, low, high
        self.born = tick()
        # Where it comes from, if that matters: a `Run`, a `Selection`, chance or annotations.
        self.owner: object = None
        self.key = (0, "" if kind in FREE else name, self.born)
        self.symbols = frozenset((self,))
        self.weight = 1


@final
class Compound(Atom):
    """`left // right`, `min(left, right)` or `max(left, right)`."""

    __slots__ = ("last_interval", "left", "operator", "right")

    def __init__(self, operator: str, left: Size, right: Size) -> None:
        self.operator, self.left, self.right = operator, left, right
        self.key = (1, operator, _key(left), _key(right))
        self.symbols = symbols_of(left) | symbols_of(right)
        self.weight = 1 + _weight(left) + _weight(right)
        # The ranges under which its bounds were last worked out, and those bounds.
        self.last_interval: tuple[object, tuple[float, float]] = (None, (-inf, inf))


Monomial: TypeAlias = tuple[Atom, ...]
Terms: TypeAlias = tuple[tuple[Monomial, int], ...]


@final
class Expr:
    """A size that is not a constant.

    `==` compares forms, so False means "not known to be equal". Whatever needs the number itself
    (`<`, truth, use as an index) raises `Undecided`.
    """

    __slots__ = ("is_polynomial", "symbols", "terms")

    def __init__(self, terms: Terms, symbols: frozenset[Symbol], is_polynomial: bool) -> None:
        """It `is_polynomial` if it has no `//`, `min` or `max`. See `from_terms` for any terms."""
        self.terms, self.symbols, self.is_polynomial = terms, symbols, is_polynomial

    def with_factors(self, terms: Iterable[tuple[Monomial, int]]) -> Expr:
        """`terms` differ from its own only in their factors, none 0, and in the constant."""
        return Expr(tuple(terms), self.symbols, self.is_polynomial)

    @property
    def is_linear(self) -> bool:
        """Whether each term is a constant or a multiple of one symbol."""
        return self.is_polynomial and len(self.terms[0][0]) == 1

    @property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is nothing more."""
        monomial, factor = self.terms[0]
        return monomial[0] if len(self.terms) == len(monomial) == factor == 1 else None

    def __hash__(self) -> int:
        return hash(self.terms)

    def __eq__(self, other: object) -> bool:
        return type(other) is Expr and self.terms == other.terms

    def __add__(self, other: Size) -> Size:
        if type(other) is Expr:
            return from_terms(self.terms + other.terms)
        if not isinstance(other, int):
            return NotImplemented
        if not other:
            return self
        # The constant comes last, so the other terms keep their order.
        terms, (last, constant) = self.terms, self.terms[-1]
        terms, constant = (terms, int(other)) if last else (terms[:-1], constant + other)
        if constant.bit_length() > MAX_BITS:
            return unknown_int()
        return self.with_factors((*terms, ((), constant)) if constant else terms)

    __radd__ = __add__

    def __neg__(self) -> Size:
        return self.with_factors([(monomial, -factor) for monomial, factor in self.terms])

    def __sub__(self, other: Size) -> Size:
        if type(other) is not Expr:
            return self + -other if other != 0 else self
        if self.terms == other.terms:
            return 0
        return from_terms([*self.terms, *[(monomial, -factor) for monomial, factor in other.terms]])

    def __rsub__(self, other: Size) -> Size:
        return -self + other

    def __mul__(self, other: Size) -> Size:
        if not isinstance(other, (int, Expr)):
            return NotImplemented
        if isinstance(other, int):
            return self if other == 1 else from_terms([(m, a * other) for m, a in self.terms])
        return from_terms([(_times(m, n), a * b) for m, a in self.terms for n, b in other.terms])

    __rmul__ = __mul__

    def __floordiv__(self, other: Size) -> Size:
        return floor_divide(self, other) if isinstance(other, (int, Expr)) else NotImplemented

    def __rfloordiv__(self, other: Size) -> Size:
        return floor_divide(other, self) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Size) -> Size:
        return self - other * (self // other)

    def __rmod__(self, other: Size) -> Size:
        return other - self * (other // self)

    def _undecided(self, *_: object) -> NoReturn:
        raise Undecided

    __bool__ = __index__ = __float__ = __truediv__ = __rtruediv__ = _undecided
    __lt__ = __le__ = __gt__ = __ge__ = __abs__ = _undecided


Size: TypeAlias = int | Expr

_NO_SYMBOLS: frozenset[Symbol] = frozenset()
_atom_key = attrgetter("key")
_compounds: WeakValueDictionary[tuple[str, Size, Size], Compound] = WeakValueDictionary()


def unknown_size(name: str = "", low: float = 0, high: float = inf) -> Expr:
    """A fresh undeclared size."""
    return Symbol(name, Kind.UNDECLARED, low, high).size


def unknown_int(name: str = "") -> Expr:
    """A fresh undeclared integer of either sign."""
    return unknown_size(name, -inf)


def configured_int(name: str) -> Expr:
    """A fresh configured integer, which `name` spells as code."""
    return Symbol(name, Kind.CONFIGURED, -inf).size


def any_within(start: Size, stop: Size) -> Size:
    """A fresh integer of `range(start, stop)`, which must not be empty."""
    count = stop - start
    if isinstance(count, int):
        return start + unknown_size(high=max(count - 1, 0))
    return start + minimum(unknown_size(), count - 1)


def terms_of(size: Size) -> Terms:
    if type(size) is Expr:
        return size.terms
    return (((), int(size)),) if size else ()


def symbols_of(size: Size) -> frozenset[Symbol]:
    return size.symbols if isinstance(size, Expr) else _NO_SYMBOLS


def is_undeclared(size: Size) -> bool:
    """Whether `size` is not a constant, and holds no name from an annotation."""
    return isinstance(size, Expr) and all(s.kind in FREE for s in size.symbols)


def from_terms(terms: Iterable[tuple[Monomial, int]]) -> Size:
    """The sum of `terms`, highest degree first and the constant last."""
    sums: dict[Monomial, int] = {}
    for monomial, factor in terms:
        sums[monomial] = sums.get(monomial, 0) + factor
    kept = [term for term in sums.items() if term[1]] if 0 in sums.values() else [*sums.items()]
    if not kept:
        return 0
    if len(kept) == 1 and not kept[0][0]:
        return kept[0][1]
    weight, symbols, is_polynomial = 0, _NO_SYMBOLS, True
    for monomial, factor in kept:
        for atom in monomial:
            weight += atom.weight
            symbols = symbols | atom.symbols if symbols else atom.symbols
            if type(atom) is not Symbol:
                is_polynomial = False
        if weight > MAX_WEIGHT or factor.bit_length() > MAX_BITS:
            return unknown_int()
    if len(kept) == 2 and len(kept[0][0]) == len(kept[1][0]) == 1:
        if kept[0][0][0].key > kept[1][0][0].key:
            kept.reverse()
    elif len(kept) > 2 or (len(kept) == 2 and kept[1][0]):
        kept.sort(key=lambda term: (-len(term[0]), *map(_atom_key, term[0])))
    return Expr(tuple(kept), symbols, is_polynomial)


def product(sizes: Iterable[Size]) -> Size:
    # Nearly always each size has one term, and then so has the product.
    atoms: list[Atom] = []
    sums: list[Expr] = []
    scale = 1
    for size in sizes:
        if not isinstance(size, Expr):
            scale *= size
        elif len(size.terms) == 1:
            atoms += size.terms[0][0]
            scale *= size.terms[0][1]
        else:
            sums.append(size)
    result = from_terms([(tuple(sorted(atoms, key=_atom_key)), scale)]) if atoms else scale
    for size in sums:
        result = result * size
    return result


def total(sizes: Iterable[Size]) -> Size:
    return from_terms([term for size in sizes for term in terms_of(size)])


def ceil_divide(left: Size, right: Size) -> Size:
    """The quotient rounded up, for a positive `right`."""
    return floor_divide(left + right - 1, right)


def floor_divide(left: Size, right: Size) -> Size:
    if isinstance(right, Expr):
        return _divide_by_expr(left, right)
    if right == 0:
        raise Undecided
    if isinstance(left, int):
        return left // right
    if right < 0:
        return floor_divide(-left, -right)
    whole = from_terms([(m, factor // right) for m, factor in left.terms])
    rest = from_terms([(m, factor % right) for m, factor in left.terms])
    if isinstance(rest, int):
        return whole
    common = gcd(right, *[factor for m, factor in rest.terms if m])
    if common > 1:
        reduced = from_terms([(m, factor // common) for m, factor in rest.terms])
        return whole + floor_divide(reduced, right // common)
    for monomial, factor in rest.terms:
        inner = monomial[0] if len(monomial) == 1 and factor == 1 else None
        if isinstance(inner, Compound) and inner.operator == "//" and isinstance(inner.right, int):
            merged = inner.left + (rest - inner.size) * inner.right
            return whole + floor_divide(merged, inner.right * right)
    return whole + _compound("//", rest, right)


def exact_quotient(left: Size, right: Size) -> Size | None:
    """`left / right` if polynomial division leaves nothing over."""
    if right == 0:
        return None
    lead, lead_factor = terms_of(right)[0]
    quotient: Size = 0
    for _ in range(64):
        if left == 0:
            return quotient
        monomial, factor = terms_of(left)[0]
        rest = without(monomial, lead)
        if rest is None or factor % lead_factor:
            return None
        step = from_terms([(rest, factor // lead_factor)])
        quotient, left = quotient + step, left - step * right
    return None


def minimum(left: Size, right: Size) -> Size:
    return _extreme("min", left, right)


def maximum(left: Size, right: Size) -> Size:
    return _extreme("max", left, right)


def combine(operator: str, left: Size, right: Size) -> Size:
    """Apply the operator of a `Compound`."""
    return floor_divide(left, right) if operator == "//" else _extreme(operator, left, right)


def map_atoms(size: Size, replace: Callable[[Atom], Size | None]) -> Size:
    """Rebuild `size` with its outermost atoms replaced; None keeps one."""
    if isinstance(size, int):
        return size
    if (only := size.atom) is not None:
        return size if (value := replace(only)) is None else value
    values = {atom: replace(atom) for monomial, _ in size.terms for atom in monomial}
    changed = {atom: value for atom, value in values.items() if value is not None}
    if not changed:
        return size
    terms: list[tuple[Monomial, int]] = []
    for monomial, factor in size.terms:
        kept = tuple([atom for atom in monomial if atom not in changed])
        if len(kept) == len(monomial):
            terms.append((monomial, factor))
            continue
        scale = product([changed[atom] for atom in monomial if atom in changed])
        terms += [(_times(kept, m), factor * f) for m, f in terms_of(scale)]
    return from_terms(terms)


def substitute(size: Size, value_of: Callable[[Symbol], Size | None]) -> Size:
    """Replace symbols at any depth. Raises `Undecided` if that divides by zero."""

    def replace(atom: Atom) -> Size | None:
        if isinstance(atom, Symbol):
            return value_of(atom)
        assert isinstance(atom, Compound)
        left, right = map_atoms(atom.left, replace), map_atoms(atom.right, replace)
        if left is atom.left and right is atom.right:
            return None
        return combine(atom.operator, left, right)

    return map_atoms(size, replace)


def without(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    """`monomial / divisor`, if it divides."""
    rest = list(monomial)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def _divide_by_expr(left: Size, right: Expr) -> Size:
    exact = exact_quotient(left, right)
    if exact is not None:
        return exact
    terms = terms_of(left) + right.terms
    shared: Monomial = ()
    for atom in terms[0][0]:
        if all(without(monomial, (*shared, atom)) is not None for monomial, _ in terms):
            shared += (atom,)
    common = from_terms([(shared, gcd(*[factor for _, factor in terms]))])
    if common != 1:
        top, bottom = exact_quotient(left, common), exact_quotient(right, common)
        if top is not None and bottom is not None:
            return floor_divide(top, bottom)
    return _compound("//", left, right)


def _extreme(operator: str, left: Size, right: Size) -> Size:
    gap = left - right
    if isinstance(gap, int):
        return left if (gap <= 0) == (operator == "min") else right
    # Symbolic operands come first, as in `min(T, 32)`.
    first, second = sorted((left, right), key=lambda size: (isinstance(size, int), _key(size)))
    return _compound(operator, first, second)


def _compound(operator: str, left: Size, right: Size) -> Size:
    atom = _compounds.get((operator, left, right))
    if atom is None:
        atom = _compounds[operator, left, right] = Compound(operator, left, right)
    return atom.size if atom.weight <= MAX_WEIGHT else unknown_int()


def _times(left: Monomial, right: Monomial) -> Monomial:
    return tuple(sorted(left + right, key=_atom_key)) if left and right else left or right


def _key(size: Size) -> tuple[Any, ...]:
    return tuple([(tuple([a.key for a in m]), factor) for m, factor in terms_of(size)])


def _weight(size: Size) -> int:
    return sum([atom.weight for monomial, _ in terms_of(size) for atom in monomial])


class Selection(NamedTuple):
    """Owns a symbol that counts how many of `whole` elements their values select."""

    whole: Size

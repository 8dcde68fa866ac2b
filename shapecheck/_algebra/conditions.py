"""Statements about sizes, dtypes and flags that facts can prove, refute or take on."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias, final

from shapecheck._algebra.dtypes import OBJECT, OTHER, AnyDType, DType, DTypeVar
from shapecheck._algebra.sizes import Expr, Size, Symbol, Undecided


class Claim:
    """A condition that is not plainly true or false."""

    __slots__ = ()

    @abstractmethod
    def parts(self) -> Hashable:
        """What two claims of one kind must share to be equal."""

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, type(self)) and self.parts() == other.parts())

    def __hash__(self) -> int:
        return hash(self.parts())

    def __bool__(self) -> bool:
        raise Undecided


Condition: TypeAlias = bool | Claim


@final
class Zero(Claim):
    """`size == 0`."""

    __slots__ = ("size",)

    def __init__(self, size: Expr) -> None:
        self.size = size

    def parts(self) -> Hashable:
        return self.size.terms


@final
class NonNegative(Claim):
    """`size >= 0`."""

    __slots__ = ("size",)

    def __init__(self, size: Expr) -> None:
        self.size = size

    def parts(self) -> Hashable:
        return self.size.terms


@final
class Among(Claim):
    """A dtype variable is one of `members`."""

    __slots__ = ("members", "variable")

    def __init__(self, variable: DTypeVar, members: frozenset[DType]) -> None:
        self.variable, self.members = variable, members

    def parts(self) -> Hashable:
        return self.variable, self.members


@final
class SameDType(Claim):
    __slots__ = ("left", "right")

    def __init__(self, left: DTypeVar, right: DTypeVar) -> None:
        self.left, self.right = left, right

    def parts(self) -> Hashable:
        return self.left, self.right


@final
class Flag(Claim):
    """A truth about which nothing is known except that equal keys agree."""

    __slots__ = ("key",)

    def __init__(self, key: object) -> None:
        self.key: Any = key

    def parts(self) -> Hashable:
        return (self.key,)


@final
class Not(Claim):
    __slots__ = ("claim",)

    def __init__(self, claim: Claim) -> None:
        self.claim = claim

    def parts(self) -> Hashable:
        return self.claim


@final
class AllOf(Claim):
    __slots__ = ("_flags", "_symbols", "claims")

    def __init__(self, claims: tuple[Claim, ...]) -> None:
        self.claims = claims
        self._flags: frozenset[Hashable] | None = None
        self._symbols: frozenset[Symbol] | None = None

    def parts(self) -> Hashable:
        return self.claims

    @property
    def flags(self) -> frozenset[Hashable]:
        if self._flags is None:
            self._flags = frozenset().union(*map(flags_in, self.claims))
        return self._flags

    @property
    def symbols(self) -> frozenset[Symbol]:
        if self._symbols is None:
            self._symbols = frozenset().union(*map(symbols_in, self.claims))
        return self._symbols


def equal(left: Size, right: Size) -> Condition:
    gap = left - right
    return gap == 0 if type(gap) is not Expr else Zero(gap)


def at_least(left: Size, right: Size) -> Condition:
    gap = left - right
    return gap >= 0 if isinstance(gap, int) else NonNegative(gap)


def divisible(size: Size, divisor: Size) -> Condition:
    return equal(size, 0) if divisor == 0 else equal(size % divisor, 0)


def among(dtype: AnyDType, members: frozenset[DType]) -> Condition:
    if isinstance(dtype, DType):
        return dtype in members
    is_marked = OBJECT in dtype.members and OTHER in members
    return Among(dtype, members | {OBJECT} if is_marked else members)


def same_dtype(left: AnyDType, right: AnyDType) -> Condition:
    if isinstance(left, DType):
        return among(right, left.members)
    if isinstance(right, DType):
        return among(left, right.members)
    return left is right or SameDType(left, right)


def negate(condition: Condition) -> Condition:
    if type(condition) is Flag:
        return Not(condition)
    if isinstance(condition, bool):
        return not condition
    if type(condition) is NonNegative:
        return at_least(-1, condition.size)
    if type(condition) is Among:
        return Among(condition.variable, condition.variable.members - condition.members)
    return condition.claim if isinstance(condition, Not) else Not(condition)


def all_of(conditions: Iterable[Condition]) -> Condition:
    claims: list[Claim] = []
    for condition in conditions:
        if condition is False:
            return False
        if isinstance(condition, Claim):
            claims += condition.claims if type(condition) is AllOf else [condition]
    if len(claims) > 1:
        return AllOf(tuple(claims))
    return claims[0] if claims else True


def any_of(conditions: Iterable[Condition]) -> Condition:
    return negate(all_of([negate(condition) for condition in conditions]))


def symbols_in(condition: Condition) -> frozenset[Symbol]:
    if isinstance(condition, (Zero, NonNegative)):
        return condition.size.symbols
    if type(condition) is Not:
        return symbols_in(condition.claim)
    return condition.symbols if isinstance(condition, AllOf) else frozenset()


def unread_test(subject: Hashable) -> Flag:
    """A truth that sizes or dtypes may settle, in a way that the checker could not read."""
    return Flag(("unread", subject))


def is_unread(key: Hashable) -> bool:
    """Whether a flag is an `unread_test`, or compares the answer of one with something."""
    if type(key) is not tuple or key[0] not in ("unread", "none", "equal", "gt"):
        return False
    return key[0] == "unread" or any(getattr(part, "is_unread_answer", False) for part in key)


def flags_in(condition: Condition) -> frozenset[Hashable]:
    if type(condition) is Not:
        return flags_in(condition.claim)
    if type(condition) is Flag:
        return frozenset((condition.key,))
    return condition.flags if isinstance(condition, AllOf) else frozenset()

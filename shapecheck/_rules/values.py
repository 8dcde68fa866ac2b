"""The values that rules receive and return, beside tensors, dtypes, sizes and Python's own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple, NoReturn

from shapecheck._algebra.sizes import Size, Undecided


class Opaque:
    """A value that is not known. Any use but `is` and `isinstance` raises `Undecided`."""

    def _undecided(self, *_: object) -> NoReturn:
        raise Undecided

    def __getattr__(self, name: str) -> NoReturn:
        raise Undecided

    def __hash__(self) -> NoReturn:
        raise Undecided

    def __eq__(self, other: object) -> NoReturn:
        raise Undecided

    __bool__ = __index__ = __float__ = __len__ = __iter__ = __getitem__ = __contains__ = _undecided
    __lt__ = __le__ = __gt__ = __ge__ = __neg__ = __abs__ = __pow__ = __rpow__ = _undecided
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = _undecided
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = _undecided


OPAQUE = Opaque()
# A result that may be an array with operators of its own.
OVERRIDDEN = Opaque()
# Among the attributes that a layer's rule gives, one that the layer is not to have.
ABSENT = Opaque()


class Scalar(Opaque):
    """A Python `bool`, `float` or `complex` of unknown value. An unknown int is an `Expr`."""

    def __init__(self, kind: type) -> None:
        self.kind = kind


class Setting(Opaque):
    """A configured value of unknown type. `size` gives what it is if it is an int."""

    def __init__(self, size: Callable[[], Size]) -> None:
        self.size = size


def may_be_anything(value: object) -> bool:
    """Whether nothing is known of a value, not even that it is no array."""
    return value is OPAQUE or type(value) is Setting


def flag(value: Any) -> bool | None:
    """The truth of an option, or None if it is not known."""
    return bool(value) if value is None or isinstance(value, (int, float, str)) else None


def both(first: Any, second: Any) -> bool | Opaque:
    flags = flag(first), flag(second)
    return False if False in flags else OPAQUE if None in flags else True


class ShapeTuple(tuple[Any, ...]):
    """A `torch.Size`, which the legacy constructors read as a shape and not as data."""


class Repeated(NamedTuple):
    """`count` items of a sequence. `item` and `other` are two of them: sizes that vary differ."""

    item: Any
    other: Any
    count: Size  # type: ignore[assignment]


class Series(Opaque):
    """A list or tuple whose length is symbolic."""

    def __init__(self, parts: Iterable[Repeated], is_tuple: bool = False) -> None:
        # Only a rule's result says which of the two it is.
        self.parts, self.is_tuple = tuple(parts), is_tuple


def as_sequence(value: Any) -> Sequence[Any]:
    """An argument that is one item, or a list or tuple of them."""
    return value if isinstance(value, (tuple, list)) else (value,)


def as_items(value: Any) -> Iterable[Any]:
    """An argument that must hold items. An exercise may leave `...` or None in its place."""
    if not isinstance(value, Iterable):
        raise Undecided
    return value


def parts_of(sequence: Sequence[Any] | Series) -> tuple[Repeated, ...]:
    """Any sequence as stretches of like items."""
    if isinstance(sequence, Series):
        return sequence.parts
    return tuple([Repeated(item, item, 1) for item in as_items(sequence)])


class Written(Enum):
    """How a size was arrived at in the source."""

    MEASURED = "read off a shape"
    STATED = "a number, a setting, or a product"
    DERIVED = "by -1, by a division, or in some other way"

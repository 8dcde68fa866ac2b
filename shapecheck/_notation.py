"""What the notation does at run time: it records what was written, and checks nothing."""

from __future__ import annotations

import sys
from types import CodeType
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, TypeVarTuple


class ShapeCheckError(TypeError):
    """A value breaks its annotation at run time, or the annotation cannot be used."""

    __module__ = "shapecheck"


# Dtypes are classes so that every type checker takes them as type arguments, and so that
# `issubclass(float32, Floating)` tells whether a dtype is in a family.


class Number:
    """Any dtype but `bool`."""


class Integer(Number):
    """Any signed or unsigned integer dtype."""


class SignedInteger(Integer):
    """Any signed integer dtype."""


class UnsignedInteger(Integer):
    """Any unsigned integer dtype."""


class Inexact(Number):
    """Any floating or complex dtype."""


class Floating(Inexact):
    """Any real floating-point dtype."""


class Complex(Inexact):
    """Any complex dtype."""


class float16(Floating): ...


class bfloat16(Floating): ...


class float32(Floating): ...


class float64(Floating): ...


class complex64(Complex): ...


class complex128(Complex): ...


class int8(SignedInteger): ...


class int16(SignedInteger): ...


class int32(SignedInteger): ...


class int64(SignedInteger): ...


class uint8(UnsignedInteger): ...


class uint16(UnsignedInteger): ...


class uint32(UnsignedInteger): ...


class uint64(UnsignedInteger): ...


class _Record:
    """A value that is compared and hashed by its attributes."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))


class Size(_Record):
    """A size that is not a constant: a `Dim`, or arithmetic on one."""

    def __add__(self, other: object) -> Size:
        return Arithmetic(self, "+", other)

    def __radd__(self, other: object) -> Size:
        return Arithmetic(other, "+", self)

    def __sub__(self, other: object) -> Size:
        return Arithmetic(self, "-", other)

    def __rsub__(self, other: object) -> Size:
        return Arithmetic(other, "-", self)

    def __mul__(self, other: object) -> Size:
        return Arithmetic(self, "*", other)

    def __rmul__(self, other: object) -> Size:
        return Arithmetic(other, "*", self)

    def __floordiv__(self, other: object) -> Size:
        return Arithmetic(self, "//", other)

    def __rfloordiv__(self, other: object) -> Size:
        return Arithmetic(other, "//", self)

    def __mod__(self, other: object) -> Size:
        return Arithmetic(self, "%", other)

    def __rmod__(self, other: object) -> Size:
        return Arithmetic(other, "%", self)

    def __neg__(self) -> Size:
        return Arithmetic(-1, "*", self)

    # The builtins `min` and `max` can only return one of their arguments, so at run time they give
    # the first. The checker reads the source and sees the whole call; see also `without_guesses`.
    def __lt__(self, other: object) -> bool:
        _compared[:] = [*_compared[-30:], (sys._getframe(1).f_code, (self, other))]
        return False

    __gt__ = __lt__


# The operands of `min` and `max` since the last shape was made, with the code that called them.
_compared: list[tuple[CodeType, tuple[object, object]]] = []


class Guess:
    """In a shape, stands for a size that the evaluation of a `min` or a `max` may have lost."""


def without_guesses(dims: tuple[object, ...]) -> tuple[object, ...]:
    """`dims`, with `Guess` for each size that may be the stand-in for a `min` or a `max`."""
    if not _compared:
        return dims
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("shapecheck."):
        frame = frame.f_back
    suspects = [size for code, pair in _compared if code is frame.f_code for size in pair]
    _compared.clear()

    def is_guess(dim: object) -> bool:
        parts = (dim.left, dim.right) if isinstance(dim, Arithmetic) else ()
        return any(dim is suspect for suspect in suspects) or any(map(is_guess, parts))

    # Arithmetic on a constant that `min(8, H)` gave leaves no trace, so no constant is safe.
    constants = (int,) if any(isinstance(suspect, int) for suspect in suspects) else ()
    return tuple([Guess if is_guess(dim) or isinstance(dim, constants) else dim for dim in dims])


class Arithmetic(Size):
    """One operator applied to two sizes, as in `H // 2`."""

    def __init__(self, left: object, operator: str, right: object) -> None:
        self.left = left
        self.operator = operator
        self.right = right

    def __repr__(self) -> str:
        left, right = (
            f"({side})" if isinstance(side, Arithmetic) else _spell(side)
            for side in (self.left, self.right)
        )
        return f"{left} {self.operator} {right}"


class Dim(Size):
    """A named size, such as `B = Dim("B")`, with optional inclusive bounds."""

    def __init__(self, name: str, *, min: int | None = None, max: int | None = None) -> None:
        if not isinstance(name, str):
            raise TypeError(f'Dim takes a name, as in Dim("B"), not {name!r}')
        if min is not None and max is not None and min > max:
            raise ValueError(f"Dim {name} has min={min} above max={max}")
        self.name = name
        self.min = min
        self.max = max

    def __repr__(self) -> str:
        return self.name


class Shape(_Record):
    """Sizes and a dtype, kept as written, for `Annotated[torch.Tensor, Shape(B, 3)]`."""

    def __init__(self, *dims: object, dtype: object = Any) -> None:
        self.dims = without_guesses(dims)
        self.dtype = dtype

    def __repr__(self) -> str:
        parts = [_spell(dim) for dim in self.dims]
        if self.dtype is not Any:
            parts.append(f"dtype={_spell(self.dtype)}")
        return f"Shape({', '.join(parts)})"

    def as_subscript(self) -> str:
        """What stands between the brackets of `Tensor[...]`."""
        return ", ".join(map(_spell, (self.dtype, *self.dims)))


def _spell(part: object) -> str:
    if isinstance(part, type | TypeVar):
        return "Any" if part is Guess else part.__name__
    return "..." if part is ... else repr(part)


def _shape(subscript: object) -> Shape:
    parts = subscript if isinstance(subscript, tuple) else (subscript,)
    if not parts:
        raise TypeError("the dtype is missing: write it first, as in Tensor[float32, 3, 4]")
    return Shape(*parts[1:], dtype=parts[0])


# mypy takes this name for true. Other type checkers see both definitions, and use the last.
MYPY = False

if TYPE_CHECKING:
    import numpy.typing as npt  # type: ignore[import-not-found, unused-ignore]
    import torch  # type: ignore[import-not-found, unused-ignore]
    from typing_extensions import TypeAliasType

    _DType = TypeVar("_DType")
    _Dims = TypeVarTuple("_Dims")

    # To a type checker's own subtyping, a shaped tensor is the library's plain type.
    if MYPY:
        Tensor = TypeAliasType("Tensor", torch.Tensor, type_params=(_DType, _Dims))
        Array = TypeAliasType("Array", npt.NDArray[Any], type_params=(_DType, _Dims))
    else:
        # pyright takes any subscript of a class with `__class_getitem__`. As protocols, these are
        # assignable both ways with the plain types, and their members keep other values out.
        class Tensor(torch.Tensor, Protocol):  # pyright: ignore
            def __class_getitem__(cls, subscript: Any) -> Any: ...
            def dim(self) -> int: ...
            def numel(self) -> int: ...

        class Array(npt.NDArray[Any], Protocol):  # pyright: ignore
            def __class_getitem__(cls, subscript: Any, /) -> Any: ...
            @property
            def strides(self) -> tuple[int, ...]: ...

else:

    class Tensor:
        """`Tensor[dtype, *dims]` is a subclass of `torch.Tensor` that every tensor belongs to."""

        def __class_getitem__(cls, subscript: object) -> object:
            from shapecheck._tensor_types import tensor_type

            return tensor_type(_shape(subscript))

    class Array:
        """`Array[dtype, *dims]` is `Annotated[numpy.ndarray, Shape(*dims, dtype=dtype)]`."""

        def __class_getitem__(cls, subscript: object) -> object:
            import numpy

            return Annotated[numpy.ndarray, _shape(subscript)]

"""The notation for tensor shapes and dtypes. Importing it loads neither torch, NumPy nor mypy."""

import typing as _typing

from shapecheck._notation import (
    Array,
    Complex,
    Dim,
    Floating,
    Inexact,
    Integer,
    Number,
    Shape,
    ShapeCheckError,
    SignedInteger,
    Tensor,
    UnsignedInteger,
    bfloat16,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)

__version__ = "0.1.0"

__all__ = [
    "Array",
    "Complex",
    "Dim",
    "Floating",
    "Inexact",
    "Integer",
    "Number",
    "Shape",
    "ShapeCheckError",
    "SignedInteger",
    "Tensor",
    "UnsignedInteger",
    "bfloat16",
    "checked",
    "complex64",
    "complex128",
    "dynamic_shapes",
    "expect",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]

# These three load on first use. Their types are stated here, so that a type checker that reads a
# user's code does not have to read the layers below.
if _typing.TYPE_CHECKING:
    _T = _typing.TypeVar("_T")

    def checked(target: _T, /) -> _T:
        """Check the shapes and dtypes that the annotations state, at each call."""

    def expect(tensor: _T, /, *dims: object, dtype: object = ...) -> _T:
        """Check that `tensor` is as `Shape(*dims, dtype=dtype)` says, and return it."""

    def dynamic_shapes(
        model: object,
        args: tuple[_typing.Any, ...] | None = None,
        kwargs: _typing.Mapping[str, _typing.Any] | None = None,
    ) -> dict[str, _typing.Any]:
        """The `dynamic_shapes` argument of `torch.export.export(model, args, kwargs)`."""

else:
    _HOMES = {"checked": "decorating", "expect": "expecting", "dynamic_shapes": "exporting"}

    def __getattr__(name):
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module 'shapecheck' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"shapecheck._runtime.{_HOMES[name]}"), name)
        return globals()[name]

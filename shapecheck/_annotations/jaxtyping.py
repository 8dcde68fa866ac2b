"""Reads jaxtyping's dtype names and shape strings."""

from __future__ import annotations

import ast

from shapecheck._algebra import dtypes
from shapecheck._algebra.sizes import Kind, Size
from shapecheck._annotations.arithmetic import parse, read_size
from shapecheck._annotations.specs import (
    AnnotationError,
    DimSpec,
    DTypeSpec,
    RunSpec,
    SizeOrOne,
    TensorSpec,
    named_size,
)

# By lower-case name. Those missing here, such as `Shaped` and `Key`, admit any dtype.
_DTYPES = {name: dtype.members for name, dtype in dtypes.BY_NAME.items()} | {
    "float": dtypes.FLOATING,
    "int": dtypes.SIGNED,
    "uint": dtypes.UNSIGNED,
    "integer": dtypes.INTEGER,
    "complex": dtypes.COMPLEX,
    "inexact": dtypes.INEXACT,
    "real": dtypes.FLOATING | dtypes.INTEGER,
    "num": dtypes.NUMBER,
}


def read(dtype_name: str, array: TensorSpec, shape: str) -> TensorSpec:
    """`Float[array, shape]`. If `array` has a shape of its own, those axes come last."""
    members = _DTYPES.get(dtype_name.lower(), dtypes.EVERY) & array.dtype.members
    if not members:
        raise AnnotationError(f"{dtype_name} has no dtype in common with {array}")
    dims = tuple(map(_read_axis, shape.split()))
    return TensorSpec(
        array.library, DTypeSpec(members), dims + (array.dims if array.shaped else ())
    )


def _read_axis(text: str) -> DimSpec:
    if text == "...":
        return RunSpec()
    if "," in text and "(" not in text:
        raise AnnotationError(f"Axes are separated by spaces, not by commas as in {text!r}")
    marks = ""
    while True:
        if text[:1] in ("#", "*", "_", "?"):
            marks, text = marks + text[0], text[1:]
        elif text.count("=") == 1:
            text = text.partition("=")[2]
        else:
            break
    # A `?` size belongs to one leaf of a tree, and a `#` run may broadcast: neither binds.
    anonymous = "_" in marks or "?" in marks or not text
    if "*" in marks:
        return RunSpec("" if anonymous or "#" in marks else text)
    if anonymous:
        return None
    size = _name(text) if text.isidentifier() else read_size(parse(text), _leaf)
    if isinstance(size, int) and size < 0:
        return None
    return SizeOrOne(size) if "#" in marks and size is not None else size


def _leaf(node: ast.expr) -> Size | None:
    return _name(node.id) if isinstance(node, ast.Name) else None


def _name(name: str) -> Size:
    return named_size(name, Kind.DESCRIBED)

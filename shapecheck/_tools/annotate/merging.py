"""One written dtype or shape that covers several tensors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck._algebra.dtypes import BY_NAME, FAMILIES, FLOATING, DType
from shapecheck._algebra.tensors import TensorValue


def widened(members: frozenset[DType]) -> frozenset[DType]:
    """A model may be cast to another precision, or run under autocast."""
    return members | FLOATING if members & FLOATING else members


def common_dtype(tensors: Iterable[TensorValue]) -> str:
    """The one dtype of the tensors, or else their narrowest family."""
    members = widened(frozenset().union(*[tensor.dtype.members for tensor in tensors]))
    choices = {name: d.members for name, d in BY_NAME.items() if name != "complex32"} | FAMILIES
    fitting = [name for name in choices if members <= choices[name]]
    return min(fitting, key=lambda name: len(choices[name]), default="Any")


def common_dims(rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
    runs = {tuple([dim[0] in ".*" for dim in row]) for row in rows}
    if len(runs) > 1:
        return ("...",)
    return tuple(
        [
            column[0] if len(set(column)) == 1 else "..." if is_run else "Any"
            for column, is_run in zip(zip(*rows, strict=True), runs.pop(), strict=True)
        ]
    )


def blank_dims(tensors: Sequence[TensorValue]) -> tuple[str, ...]:
    """The rank that the tensors share, with no size."""
    return common_dims([["..."] if t.has_run else ["Any"] * t.ndim for t in tensors])


def blanked(dims: Sequence[str]) -> tuple[str, ...]:
    return tuple(["..." if dim[0] in ".*" else "Any" for dim in dims])


def filled_dtype(dtype: str, seen: Sequence[TensorValue]) -> str:
    """The dtype of the calls, where a function's own check says too little."""
    return common_dtype(seen) if dtype in ("Any", "Number", "Inexact") else dtype


def filled_dims(dims: Sequence[str], seen: Sequence[TensorValue]) -> list[str]:
    """`dims` with the rank of the calls in place of `...`. Their sizes may hold only for them."""
    blank = blank_dims(seen)
    if "..." not in dims or "..." in blank or len(blank) < len(dims) - 1:
        return list(dims)
    run = dims.index("...")
    return [*dims[:run], *blank[len(dims) - 1 :], *dims[run + 1 :]]

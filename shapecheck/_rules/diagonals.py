"""Reading, building and masking the diagonals of matrices."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.sizes import Size, maximum, minimum
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    axes,
    expect_shape,
    not_negative,
    rank_between,
    require_rank,
    without_axes,
)
from shapecheck._rules.elements import give_up_on_old_scalar
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import as_int, smaller


def diagonal(op: Op, input: object, offset: Any = 0, dim1: Any = 0, dim2: Any = 1) -> TensorValue:
    input = as_array(op, input)
    require_rank(op, input, 2)
    pair, shift = axes(op, (dim1, dim2), input), as_int(offset)
    rows = input.shape[pair[0]] + minimum(shift, 0)
    columns = input.shape[pair[1]] - maximum(shift, 0)
    others = without_axes(input.shape, pair)
    return input.like((*others, not_negative(op, smaller(op, rows, columns))))


def embed(op: Op, input: TensorValue, offset: Any, dim1: Any, dim2: Any) -> TensorValue:
    require_rank(op, input, 1)
    pair, others = axes(op, (dim1, dim2), input, 1), iter(input.shape[:-1])
    side = _side(op, input.shape[-1], offset)
    return input.like([side if i in pair else next(others) for i in range(input.ndim + 1)])


def from_flat(op: Op, input: object, offset: Any) -> TensorValue:
    input = as_array(op, input)
    give_up_on_old_scalar(op, input)
    side = _side(op, input.numel, offset)
    return input.like((side, side))


def diag(op: Op, input: object, offset: Any) -> TensorValue:
    """A matrix from a vector, or a vector from a matrix."""
    input = as_array(op, input)
    rank_between(op, input, 1, 2)
    return (from_flat if input.ndim == 1 else diagonal)(op, input, offset)


def scatter(
    op: Op, input: TensorValue, src: TensorValue, offset: Any, dim1: Any, dim2: Any
) -> TensorValue:
    expect_shape(op, src, diagonal(op, input, offset, dim1, dim2).dims, "src")
    return input.like()


def triangle(op: Op, input: object) -> TensorValue:
    input = as_array(op, input)
    require_rank(op, input, 1 if op.is_numpy else 2)
    # NumPy repeats a vector as the rows of a square.
    if op.is_numpy and len(input.dims) < 2 + input.has_run and input.ndim == 1:
        return input.like(input.shape * 2)
    return input.like()


def fill(op: Op, input: TensorValue) -> TensorValue | None:
    require_rank(op, input, 2)
    for size in input.shape[1:] if not input.has_run and input.ndim > 2 else ():
        op.require_equal(input.shape[0], size, "expects equal sizes, got {0} and {1} in {2}", input)
    return None if op.follows_numpy else input


def _side(op: Op, length: Size, offset: Any) -> Size:
    """The side of the square that has `length` elements on the diagonal at `offset`."""
    shift = as_int(offset)
    return length + (shift if op.knows(at_least(shift, 0)) else maximum(shift, -shift))

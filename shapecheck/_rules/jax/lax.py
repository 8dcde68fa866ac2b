"""The primitives of `jax.lax` that slice, arrange and multiply."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import COMPLEX128, FLOAT64, INT32, INT64, OTHER, UINT64
from shapecheck._algebra.shapes import Run, Shape
from shapecheck._algebra.sizes import Size, ceil_divide, maximum
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axes,
    axis,
    broadcast_size,
    expect_shape,
    replaced,
    size_list,
    with_rank,
)
from shapecheck._rules.elements import as_dtype, may_be_scalar, promote
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_accepted

_UNSURE = frozenset((INT64, UINT64, FLOAT64, COMPLEX128, OTHER))
_TOO_LONG = "cannot fit a slice of size {1} into an axis of size {0} in {2}"


def _one_for_each_axis(op: Op, array: TensorValue, values: Any, name: str) -> Shape:
    """The sizes of an array that must have as many axes as there are `values`."""
    return with_rank(op, array, len(values), f"operand for its {len(values)} {name}")


def require_one_dtype(op: Op, left: Any, right: Any) -> None:
    """`lax` promotes nothing. Weak operands, and widths that JAX may narrow, are let through."""
    if not all(isinstance(one, TensorValue) and one.is_weak is False for one in (left, right)):
        return
    mine, theirs = (op.facts.resolve_dtype(one.dtype).members for one in (left, right))
    if mine.isdisjoint(theirs) and _UNSURE.isdisjoint(mine | theirs):
        op.fail("expects operands of one dtype, got {0} and {1}", left, right, code="shape-dtype")


def _require_starts(op: Op, array: TensorValue, start_indices: Any) -> None:
    if isinstance(start_indices, (tuple, list)):
        for start in start_indices:
            if isinstance(start, TensorValue):
                require_accepted(op, "bits", start.dtype, start)
        _one_for_each_axis(op, array, start_indices, "start indices")


def dynamic_slice(op: Op, operand: Any, start_indices: Any, slice_sizes: Any) -> TensorValue:
    array, sizes = as_array(op, operand), size_list(slice_sizes)
    for whole, size in zip(_one_for_each_axis(op, array, sizes, "slice sizes"), sizes, strict=True):
        op.require_at_least(whole, size, _TOO_LONG, array)
    _require_starts(op, array, start_indices)
    return array.like(sizes)


def dynamic_slice_in_dim(op: Op, operand: Any, slice_size: Any, dim: Any) -> TensorValue:
    array, size = as_array(op, operand), as_size(slice_size)
    place = axis(op, dim, array)
    op.require_at_least(array.shape[place], size, _TOO_LONG, array)
    return array.like(replaced(array.shape, place, size))


def index_in_dim(op: Op, operand: Any, dim: Any, keepdim: Any) -> TensorValue:
    array = as_array(op, operand)
    return array.like(replaced(array.shape, axis(op, dim, array), *([1] if keepdim else [])))


def dynamic_update_slice(
    op: Op, operand: Any, update: Any, start_indices: Any = None
) -> TensorValue:
    array, part = as_array(op, operand), as_array(op, update)
    require_one_dtype(op, operand, update)
    _require_starts(op, array, start_indices)
    if not (array.has_run or part.has_run):
        for whole, size in zip(array.shape, with_rank(op, part, array.ndim, "update"), strict=True):
            op.require_at_least(whole, size, _TOO_LONG, array)
    return array.like()


def static_slice(
    op: Op, operand: Any, start_indices: Any, limit_indices: Any, strides: Any
) -> TensorValue:
    array = as_array(op, operand)
    starts, limits = size_list(start_indices), size_list(limit_indices)
    steps = (1,) * len(starts) if strides is None else size_list(strides)
    for values, name in ((starts, "start indices"), (limits, "limits"), (steps, "strides")):
        shape = _one_for_each_axis(op, array, values, name)
    return array.like(
        [_sliced(op, array, *row) for row in zip(shape, starts, limits, steps, strict=True)]
    )


def slice_in_dim(
    op: Op, operand: Any, start_index: Any, limit_index: Any, stride: Any, dim: Any
) -> TensorValue:
    array = as_array(op, operand)
    place = axis(op, dim, array)
    whole = array.shape[place]
    given = 0 if start_index is None else start_index, whole if limit_index is None else limit_index
    start, limit = (n if op.choose(at_least(n, 0)) else n + whole for n in map(as_size, given))
    size = _sliced(op, array, whole, start, limit, as_size(stride))
    return array.like(replaced(array.shape, place, size))


def _sliced(op: Op, array: TensorValue, whole: Size, start: Size, limit: Size, step: Size) -> Size:
    op.require_at_least(whole, limit, "got the limit {1} for an axis of size {0} in {2}", array)
    op.require_at_least(limit, start, "got the start {1}, which is past the limit {0}")
    op.require_at_least(step, 1, "expects a positive stride, got {0}")
    return ceil_divide(limit - start, step)


def broadcast(op: Op, operand: Any, sizes: Any) -> TensorValue:
    array = as_array(op, operand)
    return array.like((*size_list(sizes), *array.dims))


def broadcast_in_dim(op: Op, operand: Any, shape: Any, broadcast_dimensions: Any) -> TensorValue:
    array = as_array(op, operand)
    result = array.like(size_list(shape))
    places = axes(op, tuple(broadcast_dimensions), result)
    for size, place in zip(_one_for_each_axis(op, array, places, "axes"), places, strict=True):
        common = broadcast_size(op, size, result.shape[place], array, result)
        op.require_equal(result.shape[place], common, "cannot broadcast {2} to {3}", array, result)
    return result


def iota(op: Op, dtype: Any, shape: Any) -> TensorValue:
    return op.tensor(size_list(shape), as_dtype(dtype, op.default_float))


def pad(op: Op, operand: Any, padding_config: Any) -> TensorValue:
    array, sizes = as_array(op, operand), []
    shape = _one_for_each_axis(op, array, padding_config, "paddings")
    for size, padding in zip(shape, padding_config, strict=True):
        if len(padding) != 3:
            op.fail("expects (low, high, interior) for each axis, got {0}", padding)
        low, high, interior = map(as_size, padding)
        sizes.append(low + size + high + interior * maximum(size - 1, 0))
        op.require_at_least(sizes[-1], 0, "leaves a size of {0} of {2}", array)
    return array.like(sizes)


def select(op: Op, pred: Any, on_true: Any, on_false: Any, is_mapped: bool = False) -> TensorValue:
    """Unlike `where` it broadcasts only a scalar predicate, and scalar cases under `vmap`."""
    mask, first, second = (as_array(op, value) for value in (pred, on_true, on_false))
    expect_shape(op, second, first.dims, "on_false", "on_true")
    require_one_dtype(op, on_true, on_false)
    if is_mapped and may_be_scalar(first):
        dims = (Run(),) if first.dims and mask.dims else first.dims or mask.dims
        return op.tensor(dims, promote(op, on_true, on_false))
    if mask.dims and not mask.has_run:
        expect_shape(op, mask, first.dims, "a predicate", "its cases")
    return op.tensor(op.facts.resolve_dims(first.dims), promote(op, on_true, on_false))


def top_k(op: Op, operand: Any, k: Any, dim: Any) -> list[TensorValue]:
    array, count = as_array(op, operand), as_size(k)
    place = axis(op, dim, array)
    op.require_at_least(array.shape[place], count, "cannot take {1} of {0} elements in {2}", array)
    values = array.like(replaced(array.shape, place, count))
    return [values, values.like(dtype=INT32)]


def dot_general(
    op: Op, lhs: Any, rhs: Any, dimension_numbers: Any, preferred_element_type: Any = None
) -> TensorValue:
    left, right = as_array(op, lhs), as_array(op, rhs)
    if dimension_numbers is None:
        dimension_numbers = ((left.ndim - 1,), (0,)), ((), ())
    if len(dimension_numbers) != 2 or any(len(pair) != 2 for pair in dimension_numbers):
        op.fail("expects pairs of contracting and of batch axes, got {0}", dimension_numbers)
    used: list[tuple[int, int]] = []
    for (mine, theirs), name in zip(dimension_numbers, ("contracting", "batch"), strict=True):
        if len(mine) != len(theirs):
            op.fail("expects as many {0} axes on each side, got {1} and {2}", name, mine, theirs)
        pairs = list(zip(axes(op, tuple(mine), left), axes(op, tuple(theirs), right), strict=True))
        for one, other in pairs:
            template = "expects equal sizes of its {2} axes, got {0} and {1} in {3} and {4}"
            op.require_equal(left.shape[one], right.shape[other], template, name, left, right)
        used += pairs
    free = [
        size
        for side, array in enumerate((left, right))
        for place, size in enumerate(array.shape)
        if all(pair[side] != place for pair in used)
    ]
    batch = [left.shape[one] for one, _ in pairs]
    return op.tensor((*batch, *free), as_dtype(preferred_element_type, promote(op, left, right)))

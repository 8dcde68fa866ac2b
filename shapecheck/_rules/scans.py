"""Operators that run along an axis: running totals, differences, integrals and softmax."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck._algebra.dtypes import INT64
from shapecheck._algebra.shapes import Dims, Run, rank_of
from shapecheck._algebra.sizes import Size, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import folding
from shapecheck._rules.axes import (
    as_size,
    axes,
    axis,
    broadcast,
    expect_shape,
    not_negative,
    replaced,
    require_an_axis,
    require_rank,
    with_leading_ones,
    with_rank,
)
from shapecheck._rules.elements import promote
from shapecheck._rules.layouts import results
from shapecheck._rules.libraries import JAX, TORCH
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import operand, require_each, result_dtype
from shapecheck._rules.reductions import along, output_dtype
from shapecheck._rules.values import OPAQUE, Opaque


def kept_dims(op: Op, input: TensorValue, dim: Any) -> Dims:
    """The shape after an operator that keeps its axis. NumPy flattens when `dim` is None."""
    if dim is None and op.follows_numpy:
        return (input.numel,)
    if isinstance(dim, int) and not input.has_run:
        axis(op, dim, input)
    # An unknown axis may be None.
    flattens = op.follows_numpy and isinstance(dim, Opaque) and rank_of(input.dims) != 1
    return (Run(),) if flattens else input.dims


def scan(
    op: Op,
    input: Any,
    dim: Any = None,
    dtype: Any = None,
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
) -> TensorValue:
    array = as_array(op, input)
    if op.is_numpy and not array.dims:
        array = array.like((1,))
    result = op.tensor(kept_dims(op, array, dim), output_dtype(op, array, dtype, accepts, gives))
    return results.recomputed(result, array).holding(folding.scanned(fold, result.dtype, array))


def with_indices(op: Op, input: TensorValue, dim: Any = -1) -> tuple[TensorValue, TensorValue]:
    """`cummax`, and `sort`, whose values lie in memory as the input does."""
    values = scan(op, input, dim, accepts="real")
    return results.reformatted(values, values), values.like(dtype=INT64)


def cumulative(op: Op, input: Any, dim: Any, dtype: Any, include_initial: Any) -> TensorValue:
    """NumPy's `cumulative_sum`, which does not flatten."""
    array = as_array(op, input)
    if dim is None and array.ndim > 1:
        op.fail("needs an axis for {0}, which has more than one", array)
    result = scan(op, array, dim, dtype, gives="total")
    before, size, after = along(op, result, 0 if dim is None else dim)
    return result.like((*before, size + bool(include_initial), *after))


def renorm(op: Op, input: TensorValue, dim: Any) -> TensorValue:
    require_rank(op, input, 2)
    return scan(op, input, dim, accepts="inexact")


def diff(op: Op, input: Any, n: Any, dim: Any, prepend: Any, append: Any) -> TensorValue:
    array, order = as_array(op, input), as_size(n)
    if op.follows_numpy and order == 0:
        return array if op.is_numpy else array.like()
    require_an_axis(op, array)
    if order == 0:
        # Nothing is prepended or appended then.
        return array.like()
    op.require_at_least(order, 0, "expects an order of at least {1}, got {0}")
    before, size, after = along(op, array, dim)
    ends = {"prepend": prepend, "append": append}
    parts = {name: as_array(op, end) for name, end in ends.items() if end is not None}
    for name, part in parts.items():
        size += _added_length(op, part, before, after, name)
    dtype = promote(op, *[part.dtype for part in (array, *parts.values())])
    result = op.tensor((*before, not_negative(op, size - order), *after), dtype)
    if order == 1 and not parts and isinstance(array.data, tuple):
        pair = [array.like().holding(data) for data in (array.data[1:], array.data[:-1])]
        result.data = folding.elementwise("-", dtype, pair)
    return result


def flat_diff(op: Op, input: Any, to_end: Any, to_begin: Any) -> TensorValue:
    array = as_array(op, input)
    size = not_negative(op, array.numel - 1)
    for end in (to_end, to_begin):
        size += 0 if end is None else as_array(op, end).numel
    return array.like((size,))


def gradient(
    op: Op, input: Any, spacing: Any, dim: Any, edge_order: Any
) -> TensorValue | Sequence[TensorValue]:
    array = as_array(op, input)
    require_each(op, "any" if op.library is JAX else "number", array)
    found = tuple(range(array.ndim)) if dim is None else axes(op, dim, array)
    if isinstance(spacing, (tuple, list)):
        steps = [operand(op, step) for step in spacing]
        shared = op.follows_numpy and len(steps) < 2 and not any(map(_has_axes, steps))
        if not shared:
            template = "expects a spacing for each of {0} axes of {2}, got {1}"
            op.require_equal(len(found), len(steps), template, array)
    else:
        steps = [] if spacing is None else [operand(op, spacing)]
    for index in found if array.dims else ():
        template = "needs at least {1} points along each axis, got {0} in {2}"
        op.require_at_least(array.shape[index], as_size(edge_order) + 1, template, array)
    for index, step in zip(found, steps, strict=False):
        if _has_axes(step) and isinstance(spacing, (tuple, list)):
            expect_shape(op, step, (array.shape[index],), "coordinates")
    # In torch each result is promoted with the spacing of its own axis.
    own = [[step] for step in steps] if len(steps) == len(found) else [steps] * len(found)
    dtypes = [array.dtype if op.follows_numpy else promote(op, array, *each) for each in own]
    slopes = op.several([array.like(dtype=result_dtype(op, "quotient", dtype)) for dtype in dtypes])
    return slopes[0] if op.follows_numpy and len(slopes) == 1 else slopes


def trapezoid(
    op: Op, input: Any, x: Any, dx: Any, dim: Any, cumulative: bool = False
) -> TensorValue | Opaque:
    if op.is_numpy and isinstance(dx, TensorValue) and dx.library is TORCH:
        # It is not converted, so its own operators make the result.
        return OPAQUE
    y = as_array(op, input)
    require_an_axis(op, y)
    before, size, after = along(op, y, dim)
    pairs = y.like((*before, not_negative(op, size - 1), *after))
    if not op.follows_numpy:
        require_each(op, "number", y, x)
    widths = operand(op, 1.0 if dx is None else dx) if x is None else _widths(op, y, x, dim)
    if isinstance(widths, TensorValue):
        pairs = pairs.like(broadcast(op, pairs, widths))
    if not op.follows_numpy and x is not None:
        dim = dim if dim >= 0 else pairs.ndim + dim
    before, size, after = along(op, pairs, dim)
    dtype = result_dtype(op, "quotient", promote(op, y, widths))
    return op.tensor((*before, size, *after) if cumulative else (*before, *after), dtype)


def unwrap(op: Op, input: Any, dim: Any, period: Any) -> TensorValue:
    array = as_array(op, input)
    require_an_axis(op, array)
    result = scan(op, array, dim, gives="quotient")
    if period is None or not op.is_numpy:
        return result
    return result.like(dtype=promote(op, array, operand(op, period)))


def _widths(op: Op, y: TensorValue, x: Any, dim: Any) -> TensorValue:
    """The gaps between the sample points `x`, laid out to broadcast with `y`."""
    points = as_array(op, x)
    require_an_axis(op, points)
    index = axis(op, dim, y)
    if points.ndim == 1:
        if not op.follows_numpy:
            template = "expects {0} sample points for {2}, got {1}"
            op.require_equal(y.shape[index], points.shape[0], template, y)
        points = points.like(replaced((1,) * y.ndim, index, points.shape[0]))
    elif not op.follows_numpy:
        points = points.like(with_leading_ones(points.shape, y.ndim))
    before, size, after = along(op, points, dim if op.follows_numpy else index)
    if not op.follows_numpy and points.ndim > y.ndim:
        # torch counts the axis among those of `y`, whatever `x` has in front.
        raise Undecided
    return points.like((*before, not_negative(op, size - 1), *after))


def _added_length(op: Op, part: TensorValue, before: Dims, after: Dims, name: str) -> Size:
    """How far `part` lengthens the axis between `before` and `after`."""
    if op.follows_numpy and not part.dims:
        return 1
    if part.has_run or Run in map(type, before + after):
        return unknown_size()
    size = with_rank(op, part, len(before) + 1 + len(after), name)[len(before)]
    expect_shape(op, part, (*before, size, *after), name)
    return size


def _has_axes(value: Any) -> bool:
    return isinstance(value, TensorValue) and bool(value.dims) and not value.has_run

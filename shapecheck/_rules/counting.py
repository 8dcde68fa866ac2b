"""Distinct values, counts and histograms."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import (
    FLOAT32,
    FLOAT64,
    INT64,
    AnyDType,
    map_dtype,
    unknown_dtype,
)
from shapecheck._algebra.shapes import Dims, Shape
from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import NO_AXIS, as_size, expect_shape, trailing, with_rank
from shapecheck._rules.elements import dtype_of, either_dtype, may_be_scalar, promote, same_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import operand, require_each, result_dtype
from shapecheck._rules.reductions import along
from shapecheck._rules.values import Opaque, as_sequence


def unique(
    op: Op,
    input: Any,
    dim: Any = None,
    return_index: Any = False,
    return_inverse: Any = False,
    return_counts: Any = False,
) -> TensorValue | tuple[TensorValue, ...]:
    array = as_array(op, input)
    inverse: Dims
    if dim is None:
        count = _distinct(op, array.numel)
        values, inverse = array.like((count,)), array.dims
        if return_inverse and op.is_numpy_before(2):
            inverse = (array.numel,)
    else:
        if not array.dims:
            op.fail(NO_AXIS, dim, array)
        before, size, after = along(op, array, dim)
        if not op.follows_numpy and size != 0 and 0 in (*before, *after):
            op.fail("cannot compare the empty slices of {0}", array)
        count = _distinct(op, size)
        values, inverse = array.like((*before, count, *after)), (size,)
    extras = ((return_index, (count,)), (return_inverse, inverse), (return_counts, (count,)))
    indices = [op.tensor(dims, INT64) for wanted, dims in extras if wanted]
    return (values, *indices) if indices else values


def _distinct(op: Op, total: Size) -> Size:
    return total if total in (0, 1) else op.data_size(total)


def set_operation(
    op: Op, input: Any, other: Any, promotes: bool = True, return_indices: Any = False
) -> TensorValue | tuple[TensorValue, ...]:
    first, second = as_array(op, input), as_array(op, other)
    dtype = promote(op, first.dtype, second.dtype) if promotes else first.dtype
    if promotes and (may_be_scalar(first) or may_be_scalar(second)):
        # Some of them flatten a scalar before it is promoted, and some after.
        dtype = either_dtype(dtype, promote(op, operand(op, input), operand(op, other)))
    values = op.tensor((op.data_size(),), dtype)
    if return_indices:
        return values, values.like(dtype=INT64), values.like(dtype=INT64)
    return values


def bincount(op: Op, input: Any, weights: Any, minlength: Any) -> TensorValue:
    array, least = as_array(op, input), as_size(minlength)
    (length,) = with_rank(op, array, 1)
    op.require_at_least(least, 0, "expects minlength of at least {1}, got {0}")
    empty = op.knows(equal(length, 0))
    # NumPy converts a list or another library's array, whatever it holds.
    if array is input and not empty:
        require_each(op, "bits" if op.follows_numpy else "integer", array)
    dtype: AnyDType = INT64
    if isinstance(weights, Opaque):
        dtype = unknown_dtype()
    elif weights is not None and not empty:
        given = as_array(op, weights)
        expect_shape(op, given, (length,), "weights")
        kept = FLOAT64 if op.follows_numpy else FLOAT32
        dtype = map_dtype(dtype_of(op, given), lambda member: kept if member is kept else FLOAT64)
    return op.tensor((least if empty else op.data_size(),), dtype)


def histc(op: Op, input: TensorValue, bins: Size) -> TensorValue:
    return input.like((_bin_count(op, bins),))


def histogram(
    op: Op, input: Any, bins: Any, weights: Any = None, density: Any = False, range: Any = None
) -> tuple[TensorValue, TensorValue]:
    array, count = as_array(op, input), _bin_count(op, bins)
    if op.follows_numpy:
        edges = _edge_dtype(op, array, bins, range)
        dtype = INT64 if weights is None else as_array(op, weights).dtype
        if weights is not None:
            expect_shape(op, as_array(op, weights), array.dims, "weights")
        dtype = _density_dtype(op, dtype, density)
    else:
        require_each(op, "floating", array)
        edges = dtype = same_dtype(op, array, bins, weights)
        if isinstance(weights, TensorValue):
            template = "expects a weight for each of {0} elements of {2}, got {1}"
            op.require_equal(array.numel, weights.numel, template, array)
    return op.tensor((count,), dtype), op.tensor((count + 1,), edges)


def bin_edges(op: Op, input: Any, bins: Any, range: Any) -> TensorValue:
    return histogram(op, input, bins, range=range)[1]


def histogram_2d(op: Op, x: Any, y: Any, bins: Any, range: Any) -> tuple[TensorValue, ...]:
    first, second = as_array(op, x), as_array(op, y)
    expect_shape(op, second, with_rank(op, first, 1, "x"), "y")
    if isinstance(bins, TensorValue) and bins.dims:
        # Two numbers are the counts of bins, and more are the edges of both axes.
        shared = bins.ndim == 1 and op.choose(at_least(bins.shape[0], 3))
        bins = (bins, bins) if shared else Opaque()
    elif isinstance(bins, (tuple, list)) and len(bins) != 2:
        bins = (bins, bins)
    counts, edges = _grid(op, op.tensor((), promote(op, first.dtype, second.dtype)), bins, 2, range)
    return counts, *edges


def histogram_dd(
    op: Op, input: Any, bins: Any, weights: Any = None, range: Any = None
) -> tuple[TensorValue, Any]:
    array = as_array(op, input)
    if op.follows_numpy:
        if isinstance(input, TensorValue) and array.ndim == 2:
            return _grid(op, array, bins, int(array.shape[1]), range)
        return _grid(op, array, bins, 1 if array.ndim < 2 else int(array.shape[0]), range)
    leading, (rows, width) = trailing(op, array, 2)
    require_each(op, "floating", array)
    same_dtype(op, array, weights, *(bins if isinstance(bins, (tuple, list)) else ()))
    if isinstance(weights, TensorValue):
        expect_shape(op, weights, (*leading, rows), "weight")
    if isinstance(bins, (tuple, list)):
        op.require_equal(width, len(bins), "expects bins for {0} axes of {2}, got {1}", array)
        width = len(bins)
    counts, edges = _grid(op, array, bins, int(width), range)
    return counts, tuple(edges)


def _grid(
    op: Op, sample: TensorValue, bins: Any, rank: int, limits: Any
) -> tuple[TensorValue, list[TensorValue]]:
    """The counts of a histogram with `rank` axes, and the edges along each."""
    if isinstance(bins, TensorValue) and bins.dims:
        bins = Opaque()
    each = bins if isinstance(bins, (tuple, list)) else [bins] * rank
    op.require_equal(rank, len(each), "expects bins for {0} axes, got {1}")
    shape: Shape = tuple([_bin_count(op, item) for item in each])
    edges = []
    for size, item in zip(shape, each, strict=True):
        # Before NumPy 2 the edges came from `linspace` of two scalars, which is float64.
        ends = sample
        if op.is_numpy_before(2):
            ends = sample.like(dtype=result_dtype(op, "double", sample.dtype))
        dtype = _edge_dtype(op, ends, item, None) if op.follows_numpy else sample.dtype
        # Given limits take the place of the sample's own, dtype included.
        limited = op.follows_numpy and limits is not None and dtype is not FLOAT64
        edges.append(op.tensor((size + 1,), unknown_dtype() if limited else dtype))
    return op.tensor(shape, FLOAT64 if op.follows_numpy else sample.dtype), edges


def _bin_count(op: Op, bins: Any) -> Size:
    """`bins` is a count, the edges, or the name of a way to choose them."""
    if isinstance(bins, str):
        return op.data_size()
    edges = as_array(op, bins)
    if edges.has_run:
        return unknown_size()
    if isinstance(bins, (int, Expr)) or (op.follows_numpy and not edges.dims):
        count = as_size(bins)
        op.require_at_least(count, 1, "expects at least {1} bin, got {0}")
        return count
    return with_rank(op, edges, 1, "sequence of bin edges")[0] - 1


def _edge_dtype(op: Op, sample: TensorValue, bins: Any, limits: Any) -> AnyDType:
    edges = as_array(op, bins)
    if edges.dims:
        return unknown_dtype() if edges.has_run else edges.dtype
    ends = as_sequence(limits)
    return result_dtype(op, "quotient", promote(op, sample.dtype, *ends))


def _density_dtype(op: Op, counts: AnyDType, density: Any) -> AnyDType:
    normalised = promote(op, counts, FLOAT64)
    if isinstance(density, Opaque):
        return either_dtype(counts, normalised)
    return normalised if density else counts

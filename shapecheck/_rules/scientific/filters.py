"""`scipy.ndimage` and `scipy.signal`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import COMPLEX, FLOAT64, unknown_dtype
from shapecheck._algebra.sizes import Size, Undecided, maximum, minimum, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import axes
from shapecheck._rules.elements import as_dtype, dtype_of
from shapecheck._rules.given import in_numpy
from shapecheck._rules.images.layout import zoomed
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def same_shape(
    op: Op, input: Any, args: Any, options: Any, dtype: Any = None, each: Any = None
) -> TensorValue:
    """A filter of `ndimage`. `each` is a number, or a sequence with one for each axis."""
    array = as_array(in_numpy(op), input)
    if options.keys() & {"return_indices", "return_distances"}:
        raise Undecided
    if isinstance(each, (list, tuple)) and "axes" not in options and not array.has_run:
        template = "expects a value for each of the {0} axes of {2}, got {1}"
        op.require_equal(array.ndim, len(each), template, array)
    may_have_output = bool(args) or "output" in options
    return array.like(dtype=unknown_dtype() if may_have_output else as_dtype(dtype, array.dtype))


def weighted(
    op: Op, input: Any, weights: Any, args: Any, options: Any, one_axis: bool = False
) -> TensorValue:
    result, kernel = same_shape(op, input, args, options), as_array(op, weights)
    if not (one_axis or "axes" in options or result.has_run or kernel.has_run):
        template = "expects weights with the {0} axes of {2}, got {3}"
        op.require_equal(result.ndim, kernel.ndim, template, result, kernel)
    # Complex weights make the result complex.
    return result.like(dtype=unknown_dtype()) if dtype_of(op, kernel).members & COMPLEX else result


def zoom(op: Op, input: Any, zoom: Any, args: Any, options: Any) -> TensorValue:
    result = same_shape(op, input, args, options, each=zoom)
    factors = zoom if isinstance(zoom, (list, tuple)) else [zoom] * result.ndim
    return result.like(map(zoomed, result.shape, factors))


def along(op: Op, input: Any, dim: Any = -1, length: Any = None) -> TensorValue:
    """A filter of `signal` along one axis, which may give it another `length`."""
    array = as_array(in_numpy(op), input)
    result = array.like(dtype=unknown_dtype())
    if array.has_run and length is None:
        return result
    index = axes.axis(op, dim, array)
    if length is None:
        return result
    return result.like(axes.replaced(array.shape, index, axes.as_size(length)))


def convolve(op: Op, in1: Any, in2: Any, mode: Any, rank: Any = None) -> TensorValue:
    first, second = as_array(in_numpy(op), in1), as_array(op, in2)
    rank = rank or (second if first.has_run else first).ndim
    shapes = [axes.with_rank(op, array, rank) for array in (first, second)]
    dims = [op.resolve(_convolved(a, b, mode)) for a, b in zip(*shapes, strict=True)]
    is_double = dtype_of(op, first) is dtype_of(op, second) is FLOAT64
    return op.tensor(dims, FLOAT64 if is_double else unknown_dtype())


def fft_convolve(op: Op, in1: Any, in2: Any, mode: Any) -> TensorValue:
    if any(0 in op.facts.resolve_dims(as_array(in_numpy(op), each).dims) for each in (in1, in2)):
        return op.tensor((0,), FLOAT64)
    return convolve(op, in1, in2, mode)


def _convolved(first: Size, second: Size, mode: Any) -> Size:
    valid = maximum(first, second) - minimum(first, second) + 1
    by_mode = {"full": first + second - 1, "same": first, "valid": valid}
    return by_mode[mode] if isinstance(mode, str) and mode in by_mode else unknown_size()

"""Making arrays, and the elementwise operators, scans and regroupings that differ from NumPy's."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import (
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    UINT8,
    UINT32,
    map_dtype,
)
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import (
    creation,
    elementwise,
    ordering,
    ranges,
    reductions,
    repeating,
    reshaping,
    scans,
)
from shapecheck._rules.axes import require_axis, require_expands, require_rank
from shapecheck._rules.elements import (
    as_dtype,
    either_dtype,
    may_be_scalar,
    maybe_in,
    promote,
    to_inexact,
)
from shapecheck._rules.literals import as_array
from shapecheck._rules.mlx.refusals import is_foreign
from shapecheck._rules.op import Op
from shapecheck._rules.positions import around_or_flat
from shapecheck._rules.values import as_sequence

_SINGLE = {FLOAT64: FLOAT32, COMPLEX128: COMPLEX64}


def convert(op: Op, input: Any, dtype: Any = None) -> TensorValue:
    """`mx.array`, which takes another library's doubles in single precision."""
    result = creation.convert(op, input, dtype)
    if dtype is None and is_foreign(op, input):
        single = map_dtype(result.dtype, lambda member: _SINGLE.get(member, member))
        return result if single is result.dtype else result.like(dtype=single).laid_out_as(result)
    return _widened(result, input) if dtype is None else result


def full(op: Op, shape: Any, vals: Any, dtype: Any = None) -> TensorValue:
    fill = convert(op, vals, dtype)
    result = creation.filled(op, shape=shape, dtype=fill.dtype)
    require_expands(op, fill, result.dims, "the fill value")
    return result


def arange(op: Op, start: Any, stop: Any, step: Any, dtype: Any) -> TensorValue:
    bounds = [bound for bound in (start, stop, step) if bound is not None]
    result = ranges.arange(op, start, stop, step, as_dtype(dtype, promote(op, *bounds)))
    return _widened(result, bounds) if dtype is None else result


def unary(
    op: Op, input: Any, accepts: str = "any", gives: str = "same", fold: str = ""
) -> TensorValue:
    array = convert(op, input) if is_foreign(op, input) else input
    return elementwise.unary(op, array, accepts, gives, fold)


def binary(
    op: Op,
    input: Any,
    other: Any,
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
    reflected: bool = False,
) -> TensorValue:
    pair = _paired(op, input, other)
    return elementwise.apply(op, pair[::-1] if reflected else pair, accepts, gives, fold)


def shift(op: Op, input: Any, other: Any) -> TensorValue:
    result = binary(op, input, other, "bits")
    return result.like(dtype=map_dtype(result.dtype, lambda d: UINT8 if d is BOOL else d))


def quotient_and_remainder(op: Op, input: Any, other: Any) -> list[TensorValue]:
    return [binary(op, input, other, "real", fold=fold) for fold in ("//", "%")]


def all_close(op: Op, input: Any, other: Any) -> TensorValue:
    binary(op, input, other)
    return op.tensor((), BOOL)


def clip(op: Op, input: Any, a_min: Any, a_max: Any) -> TensorValue:
    result = as_array(op, input).like()
    for bound in (a_min, a_max):
        result = result if bound is None else binary(op, result, bound)
    return result


def choose(op: Op, condition: Any, x: Any, y: Any) -> TensorValue:
    return elementwise.choose(op, condition, *_paired(op, x, y))


def cumulative_sum(
    op: Op, input: Any, dim: Any, dtype: Any, reverse: Any, inclusive: Any
) -> TensorValue:
    if dtype is None:
        dtype = map_dtype(as_array(op, input).dtype, lambda d: INT32 if d is BOOL else d)
    fold = "+" if inclusive is True and reverse is False else ""
    return scans.scan(op, _with_axis(op, input, dim), dim, dtype, fold=fold)


def along_axes(op: Op, input: Any, dim: Any, gives: str = "same") -> TensorValue:
    """`softmax` and its kin, which keep their axes."""
    array = as_array(op, input)
    if not array.has_run and array.dims:
        reductions.reduced_dims(op, array, dim)
    result = elementwise.unary(op, array, gives=gives)
    # Along some axes integers are given back as integers.
    return maybe_in(result, to_inexact(op, result.dtype))


def reduce(
    op: Op,
    input: Any,
    dim: Any,
    keepdim: Any,
    dtype: Any = None,
    gives: str = "same",
    fold: str = "",
    nonempty: bool = False,
    adds_up: bool = False,
) -> TensorValue:
    array = _with_axis(op, input, dim)
    if gives == "total" and (not array.dims or (isinstance(dim, (tuple, list)) and not dim)):
        # A sum over no axes is its input.
        gives = "same"
    return reductions.reduce(
        op, array, dim, keepdim, dtype, gives=gives, fold=fold, nonempty=nonempty, adds_up=adds_up
    )


def scan(op: Op, input: Any, dim: Any, dtype: Any = None, gives: str = "same") -> TensorValue:
    return scans.scan(op, _with_axis(op, input, dim), dim, dtype, gives=gives)


def extremes(op: Op, input: Any, dim: Any, keepdim: Any) -> tuple[TensorValue, TensorValue]:
    least = reduce(op, input, dim, keepdim, nonempty=True)
    return least, least.like()


def top(op: Op, input: Any, k: Any, dim: Any) -> TensorValue:
    array = as_array(op, input)
    before, size, after = around_or_flat(op, array, dim)
    count = creation.new_size(op, k)
    op.require_at_least(size, count, "cannot take {1} of {0} elements along an axis of {2}", array)
    return array.like((*before, count, *after))


def search_sorted(op: Op, input: Any, values: Any) -> TensorValue:
    return ordering.bucketize(op, values, input).like(dtype=UINT32)


def flatten(op: Op, input: Any, start_axis: Any, end_axis: Any) -> TensorValue:
    """Axes beyond either end stand for that end."""
    array = as_array(op, input)
    if not array.dims:
        return reshaping.ravel(op, array)
    if not array.has_run:
        start_axis, end_axis = max(start_axis, -array.ndim), min(end_axis, array.ndim - 1)
    elif end_axis > 0 and len(array.dims) - 2 < end_axis:
        # It may or may not have that many.
        return array.like((Run(),))
    return reshaping.flatten(op, array, start_axis, end_axis)


def flip(op: Op, input: Any, dim: Any) -> TensorValue:
    """An axis may be named twice."""
    array = as_array(op, input)
    for one in as_sequence(dim):
        if isinstance(one, int):
            require_axis(op, array, one)
    return array.like()


def strided(op: Op, input: Any, shape: Any) -> TensorValue:
    return as_array(op, input).like(None if shape is None else creation.new_shape(op, shape))


def pad(op: Op, input: Any, pad_width: Any) -> TensorValue:
    array = as_array(op, input)
    return repeating.pad(op, array, pad_width) if array.dims else array.like()


def triangle(op: Op, input: Any) -> TensorValue:
    array = as_array(op, input)
    require_rank(op, array, 2)
    return array.like()


def _with_axis(op: Op, input: Any, dim: Any) -> TensorValue:
    """Unlike NumPy, MLX never lets an axis name the missing one of a 0-d array."""
    array = as_array(op, input)
    if not array.dims and isinstance(dim, int):
        require_axis(op, array, dim)
    return array


def _paired(op: Op, left: Any, right: Any) -> tuple[Any, Any]:
    return _beside(op, left, right), _beside(op, right, left)


def _beside(op: Op, value: Any, other: Any) -> Any:
    """An operand. Another library's array is cast to the dtype of the MLX array that it meets."""
    if not is_foreign(op, value):
        return value
    if not isinstance(other, TensorValue) or is_foreign(op, other):
        return convert(op, value)
    dtype = other.dtype
    if may_be_scalar(value) and FLOAT64 in value.dtype.members:
        # NumPy's float64 scalar is a Python float.
        as_float = promote(op, other, 1.0)
        dtype = dtype if as_float is dtype else either_dtype(dtype, as_float)
    return op.tensor(value.dims, dtype)


def _widened(result: TensorValue, numbers: Any) -> TensorValue:
    return result.like(dtype=INT64) if result.dtype is INT32 and _overflows(numbers) else result


def _overflows(value: Any) -> bool:
    if isinstance(value, (tuple, list)):
        return any(map(_overflows, value))
    return type(value) is int and not -(2**31) <= value < 2**31

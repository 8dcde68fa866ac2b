"""Evenly spaced values, windows, and grids of indices."""

from __future__ import annotations

from math import ceil, isfinite, lcm
from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import (
    COMPLEX,
    FLOAT64,
    INEXACT,
    INT64,
    OTHER,
    AnyDType,
    one_of,
)
from shapecheck._algebra.shapes import MAX_RANK
from shapecheck._algebra.sizes import Expr, Size, Undecided, ceil_divide, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, broadcast, not_negative, replaced, with_rank
from shapecheck._rules.creation import new_shape, new_size, number_dtype, with_subarray
from shapecheck._rules.elements import as_dtype, dtype_of, number_kind, promote
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import MAX_DATA, as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import operand, result_dtype
from shapecheck._rules.positions import as_int, with_new_axis
from shapecheck._rules.values import OPAQUE, Opaque

# Floats with a denominator up to this, such as 0.25, scale to integers without rounding.
_MAX_DENOMINATOR = 1024


def arange(op: Op, start: Any, end: Any = None, step: Any = None, dtype: Any = None) -> TensorValue:
    if end is None:
        start, end = 0, start
    bounds = (start, end, 1 if step is None else step)
    dtype = as_dtype(dtype, _range_dtype(op, bounds))
    numbers = [_number(bound) for bound in bounds]
    if not op.follows_numpy and INT64 in dtype.members and float in map(type, numbers):
        # torch truncates the bounds before it counts, but only for this dtype.
        if dtype is not INT64 and any(isinstance(n, float) and n % 1 for n in numbers):
            return op.tensor((unknown_size(),), dtype)
        numbers = [int(n) if isinstance(n, float) else n for n in numbers]
    result = op.tensor((_count(op, *numbers),), dtype)
    whole = [number for number in numbers if type(number) is int]
    if dtype is INT64 and len(whole) == len(numbers) and not range(*whole)[MAX_DATA:]:
        result.data = tuple(range(*whole))
    return results.fresh(op, result)


def spaced(op: Op, start: Any, end: Any, steps: Any, dtype: Any = None) -> TensorValue:
    """torch's `linspace` and `logspace`."""
    default = op.default_float
    for name, bound in (("start", start), ("end", end)):
        if isinstance(bound, TensorValue):
            with_rank(op, bound, 0, name)
        if dtype_of(op, bound).members <= COMPLEX:
            default = number_dtype(op, bound)
    return op.tensor((new_size(op, steps),), as_dtype(dtype, default))


def spaced_arrays(
    op: Op,
    start: Any,
    stop: Any,
    num: Any,
    dim: int,
    dtype: Any = None,
    base: Any = None,
    retstep: Any = False,
    widen: bool = False,
) -> TensorValue | tuple[TensorValue, Opaque]:
    """NumPy's `linspace`, `logspace` and `geomspace`, whose ends may be arrays."""
    ends = [value for value in (start, stop, base) if value is not None]
    operands = [operand(op, end) for end in ends]
    if op.is_numpy_before(2):
        # Each end was first multiplied by 1.0.
        operands = [as_array(op, end) for end in ends]
        operands = [end.like(dtype=promote(op, end, 1.0)) for end in operands]
    common = promote(op, *operands, FLOAT64 if widen and op.is_numpy else None)
    common = result_dtype(op, "quotient", common)
    is_by_value = widen and op.is_numpy_before(2) and not all(map(number_kind, ends))
    if is_by_value or (base is not None and not number_kind(base)):
        common = one_of(INEXACT)
    row = op.tensor(broadcast(op, *[as_array(op, end) for end in ends]), as_dtype(dtype, common))
    result = row.like(with_subarray(op, with_new_axis(op, row, dim, new_size(op, num)), dtype))
    return (result, OPAQUE) if retstep else result


def window(op: Op, input: Any, dtype: Any = None) -> TensorValue:
    length = not_negative(op, as_size(input)) if op.follows_numpy else new_size(op, input)
    return op.tensor((length,), as_dtype(dtype, op.default_float))


def triangle(op: Op, input: Any, columns: Any = None, dtype: Any = None) -> TensorValue:
    rows = not_negative(op, as_size(input))
    dims = (rows, rows if columns is None else not_negative(op, as_size(columns)))
    return op.tensor(with_subarray(op, dims, dtype), as_dtype(dtype, FLOAT64))


def triangle_indices(
    op: Op, input: Any, columns: Any, offset: Any, upper: bool, dtype: Any = None
) -> TensorValue | tuple[TensorValue, TensorValue]:
    rows, columns = triangle(op, input, columns).shape
    offset = as_int(offset)
    if upper:
        rows, columns, offset = columns, rows, -offset

    def staircase(steps: Size) -> Size:
        steps = not_negative(op, steps)
        return steps * (steps + 1) // 2

    count = staircase(rows + offset) - staircase(offset)
    count -= staircase(rows + offset - columns) - staircase(offset - columns)
    if op.follows_numpy:
        return op.tensor((count,), INT64), op.tensor((count,), INT64)
    return op.tensor((2, count), as_dtype(dtype, INT64))


def triangle_indices_from(op: Op, input: TensorValue, offset: Any, upper: bool) -> Any:
    rows, columns = with_rank(op, input, 2)
    return triangle_indices(op, rows, columns, offset, upper)


def diagonal_indices(op: Op, n: Any, ndim: int) -> tuple[TensorValue, ...]:
    if ndim > MAX_RANK:
        raise Undecided
    return tuple([op.tensor((not_negative(op, as_size(n)),), INT64) for _ in range(ndim)])


def indices(op: Op, dimensions: Any, dtype: Any, sparse: bool) -> Any:
    shape = op.tensor(new_shape(op, dimensions), INT64).shape
    return _grid(op, shape, as_dtype(dtype, INT64), sparse)


def sliced_grid(op: Op, key: Any, sparse: bool) -> Any:
    """`numpy.mgrid` and `numpy.ogrid`."""
    sizes: list[Size] = []
    dtypes = []
    for item in key if isinstance(key, tuple) else (key,):
        if not isinstance(item, slice):
            raise Undecided
        start = 0 if item.start is None else item.start
        if number_kind(item.step) is complex:
            # An imaginary step is a number of points.
            known = isinstance(item.step, complex) and isfinite(abs(item.step))
            line = op.tensor((int(abs(item.step)) if known else unknown_size(),), FLOAT64)
        else:
            line = arange(op, start, OPAQUE if item.stop is None else item.stop, item.step)
        sizes += line.shape
        dtypes.append(line.dtype)
    dtype = promote(op, INT64, *dtypes)
    if not isinstance(key, tuple):
        return op.tensor(sizes, dtype)
    grid = _grid(op, tuple(sizes), dtype, sparse)
    return op.several(list(grid)) if sparse else grid


def _grid(op: Op, shape: tuple[Size, ...], dtype: AnyDType, sparse: bool) -> Any:
    if not sparse:
        return op.tensor((len(shape), *shape), dtype)
    ones = (1,) * len(shape)
    return tuple([op.tensor(replaced(ones, i, n), dtype) for i, n in enumerate(shape)])


def _number(value: Any) -> Size | float | None:
    if isinstance(value, TensorValue):
        value = value.data
    if isinstance(value, float):
        return value if isfinite(value) else None
    return value if isinstance(value, (int, Expr)) else None


def _range_dtype(op: Op, bounds: tuple[Any, ...]) -> AnyDType:
    if op.library.has_weak_arrays:
        return promote(op, *bounds)
    dtypes = [dtype_of(op, bound) for bound in bounds]
    if any(dtype.members <= INEXACT for dtype in dtypes):
        return op.default_float
    if op.follows_numpy and not any(OTHER in dtype.members for dtype in dtypes):
        return promote(op, INT64, *dtypes)
    if any(dtype.members & INEXACT for dtype in dtypes):
        return one_of({INT64, *op.default_float.members})
    return INT64


def _count(op: Op, start: Any, end: Any, step: Any) -> Size:
    """How many values lie from `start` up to `end`. A bound that is not known is None."""
    if step == 0:
        op.fail("got a step of 0")
    bounds = (start, end, step)
    if None in bounds:
        return unknown_size()
    wrong_way = "cannot get from {0} to {1} in steps of {2}"
    if float in map(type, bounds) and Expr not in map(type, bounds):
        steps = (end - start) / step
        op.require(op.follows_numpy or steps >= 0, wrong_way, *bounds)
        return max(ceil(steps), 0) if isfinite(steps) else unknown_size()
    scale = lcm(*[bound.as_integer_ratio()[1] for bound in bounds if isinstance(bound, float)])
    if scale > _MAX_DENOMINATOR:
        return unknown_size()
    start, end, step = [int(b * scale) if isinstance(b, float) else b * scale for b in bounds]
    if op.knows(at_least(-1, step)):
        start, end, step = end, start, -step
    elif not op.knows(at_least(step, 1)):
        return unknown_size()
    if op.follows_numpy:
        return not_negative(op, ceil_divide(end - start, step))
    op.require(at_least(end, start), wrong_way, *bounds)
    return ceil_divide(end - start, step)

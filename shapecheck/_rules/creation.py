"""Tensors made from a shape, from data, or in the image of another."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import (
    INEXACT,
    INT64,
    INTEGER,
    NUMBER,
    OTHER,
    AnyDType,
    DTypeVar,
    complex_over,
    map_dtype,
    one_of,
    unknown_dtype,
)
from shapecheck._algebra.layouts import Layout
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import Expr, Size, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    require_fills,
    unknown_sizes,
    with_leading_ones,
    with_rank,
)
from shapecheck._rules.elements import (
    adds_axes,
    as_dtype,
    dtype_of,
    holds_objects,
    may_be_scalar,
    promote,
    require_dtype,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.libraries import JAX
from shapecheck._rules.literals import MAX_DATA, as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import as_int
from shapecheck._rules.values import Opaque, Series, ShapeTuple, as_items, as_sequence


def new_size(op: Op, value: Any) -> Size:
    """An argument that becomes the size of an axis."""
    size = as_size(value)
    op.require(at_least(size, 0), "got the negative size {0}", size)
    return size


def new_shape(op: Op, value: Any) -> Dims:
    """An argument that becomes a shape: one size, or a sequence or an array of them."""
    if isinstance(value, TensorValue) and value.dims:
        count = value.dims[0]
        if isinstance(value.data, tuple):
            value = value.data
        elif isinstance(count, int) and count <= MAX_DATA:
            return unknown_sizes(count)
    if isinstance(value, (tuple, list)):
        return tuple([item if isinstance(item, Run) else new_size(op, item) for item in value])
    if isinstance(value, Opaque) or (isinstance(value, TensorValue) and value.dims):
        return (Run(),)
    return (new_size(op, value),)


def filled(
    op: Op,
    args: Any = (),
    shape: Any = None,
    dtype: Any = None,
    model: TensorValue | None = None,
    random: bool = False,
    stride: Any = None,
    memory_format: Any = None,
) -> TensorValue:
    """A tensor whose shape is given whole or as `*args`; `model` lends its dtype."""
    if shape is None:
        spread = isinstance(args, Opaque) or len(args) != 1 or isinstance(args[0], Run)
        shape = args if spread else args[0]
    default = op.default_float if model is None else model.dtype
    result = op.tensor(with_subarray(op, new_shape(op, shape), dtype), as_dtype(dtype, default))
    if random:
        require_dtype(op, result, INEXACT, "a floating or complex", "result")
    results.fresh(op, result, stride is None and memory_format is None)
    return results.drawn(result) if random else result


def blank(op: Op, shape: Any, dtype: Any = None) -> TensorValue:
    """NumPy's `empty` and its kin."""
    return filled(op, (shape,), dtype=dtype)


def full(op: Op, shape: Any, fill_value: Any, dtype: Any = None) -> TensorValue:
    fill = as_array(op, fill_value)
    default = fill.dtype if op.follows_numpy else number_dtype(op, fill_value)
    result = op.tensor(with_subarray(op, new_shape(op, shape), dtype), as_dtype(dtype, default))
    result.is_weak = dtype is None and fill.is_weak
    require_fills(op, fill, result.dims)
    return results.fresh(op, result)


def like(
    op: Op,
    input: Any,
    dtype: Any = None,
    shape: Any = None,
    fill_value: Any = None,
    random: bool = False,
) -> TensorValue:
    model = as_array(op, input)
    dims = model.dims if shape is None else new_shape(op, shape)
    result = op.tensor(with_subarray(op, dims, dtype), as_dtype(dtype, model.dtype))
    if random:
        require_dtype(op, result, INEXACT, "a floating or complex", "result")
    if fill_value is not None:
        require_fills(op, as_array(op, fill_value), result.dims)
    op.gives_data, result.is_weak = False, dtype is None and model.is_weak
    return results.gathered(result, model)


def permuted(op: Op, size: Any, physical_layout: Any, dtype: Any = None) -> TensorValue:
    result = filled(op, shape=size, dtype=dtype)
    if sorted(map(as_int, as_items(physical_layout))) != list(range(result.ndim)):
        op.fail("expects an order of the axes of {0}, got {1}", result, physical_layout)
    return results.fresh(op, result, is_contiguous=False)


def eye(op: Op, input: Any, columns: Any = None, dtype: Any = None) -> TensorValue:
    rows = as_size(input)
    return blank(op, (rows, rows if columns is None else columns), dtype)


def vander(op: Op, input: Any, columns: Any = None, batched: bool = False) -> TensorValue:
    points = as_array(op, input)
    if batched:
        require_dtype(op, points, NUMBER, "a numeric")
    dims = (points.shape or (1,)) if batched else with_rank(op, points, 1)
    dtype = promote(op, points.dtype, 0 if op.library is JAX else INT64)
    return op.tensor((*dims, dims[-1] if columns is None else new_size(op, columns)), dtype)


def convert(
    op: Op, data: Any, dtype: Any = None, ndmin: Any = 0, model: TensorValue | None = None
) -> TensorValue:
    """`torch.tensor`, `numpy.array` and their kin."""
    if op.is_numpy and adds_axes(dtype):
        # An array keeps its axes. Those of a list may go into the elements.
        kept = data.dims if isinstance(data, TensorValue) and ndmin == 0 else ()
        return op.tensor((*kept, Run()), unknown_dtype())
    if isinstance(data, (tuple, list)):
        if not op.follows_numpy:
            _require_numbers(op, data)
        elif op.is_numpy and _may_hold_sequences(dtype):
            flat = all(isinstance(item, (int, float, str, Expr)) for item in data)
            dims = (len(data),) if flat and isinstance(data, list) else (Run(),)
            return _padded(op.tensor(dims, as_dtype(dtype, OTHER)), ndmin)
    elif isinstance(data, Series) and op.is_numpy and _may_hold_sequences(dtype):
        return op.tensor((Run(),), as_dtype(dtype, OTHER))
    source = as_array(op, data)
    result = source.like(dtype=as_dtype(dtype, (model or source).dtype))
    result.is_weak = dtype is None and source.is_weak
    if result.dtype is source.dtype or _keeps_integers(source, result.dtype):
        result.data = source.data
    if isinstance(data, TensorValue):
        results.reformatted(result, data)
    elif not result.has_run:
        # A list that is written out as `[x]` adds an axis on purpose.
        result.layout = Layout(has_own_ones=result.dims[:1] != (1,))
    return _padded(result, ndmin)


def unless_suitable(op: Op, data: Any, dtype: Any, order: Any) -> TensorValue:
    """`numpy.asarray`, which hands back an array that needs no conversion."""
    if isinstance(data, TensorValue) and data.library == op.library and not may_be_scalar(data):
        is_kept = dtype is None or (dtype is data.dtype and data.is_weak is False)
        if is_kept and order is None:
            return data
    return convert(op, data, dtype)


def over_buffer(op: Op, shape: Any, dtype: Any, buffer: Any) -> TensorValue:
    """`numpy.ndarray`. Taking `buffer` makes it an operand, which the result then shares."""
    return blank(op, shape, dtype)


def construct(
    op: Op, args: Any, size: Any = None, dtype: Any = None, model: TensorValue | None = None
) -> TensorValue:
    """`torch.Tensor(...)` and `x.new(...)`, which take either sizes or data."""
    dtype = as_dtype(dtype, op.default_float if model is None else model.dtype)
    if size is not None or isinstance(args, Opaque) or len(args) > 1:
        return filled(op, args, size, dtype)
    data = args[0] if args else []
    if isinstance(data, (int, Expr, Run, ShapeTuple)):
        return filled(op, args, dtype=dtype)
    if isinstance(data, TensorValue) and data.library == op.library:
        return results.reformatted(data.like(), data)
    if isinstance(data, TensorValue) and not data.ndim:
        # A NumPy integer is a size, and a 0-d array is data.
        return op.tensor((Run(),), dtype)
    return convert(op, data, dtype)


def vector(op: Op, count: Any = -1, dtype: Any = None) -> TensorValue:
    """Items read from a buffer or an iterator: `count` of them, or all if that is negative."""
    size = as_size(count)
    dtype = as_dtype(dtype, op.default_float)
    length = size if op.knows(at_least(size, 0)) else unknown_size()
    # A dtype such as `(float, 2)` adds axes.
    return op.tensor((length, Run()) if OTHER in dtype.members else (length,), dtype)


def unshaped(op: Op, dtype: Any = None) -> TensorValue:
    """An array read from text, whose shape only the file knows. It has at most two axes."""
    axes = Run()
    if not adds_axes(dtype):
        op.learn(at_least(2, axes.length))
    return op.tensor((axes,), as_dtype(dtype, unknown_dtype()))


def sparse(op: Op, values: Any, size: Any, dtype: Any) -> TensorValue:
    """Without a `size`, the largest indices decide the shape."""
    dims = (Run(),) if size is None else new_shape(op, size)
    return op.tensor(dims, as_dtype(dtype, as_array(op, values).dtype))


def number_dtype(op: Op, value: Any) -> AnyDType:
    """The dtype that torch infers from a number, which a 0-d tensor may stand for."""
    members = dtype_of(op, value).members
    if not isinstance(value, TensorValue) or OTHER in members:
        return dtype_of(op, value)
    floating = op.default_float
    by_kind = {"i": INT64, "u": INT64, "f": floating, "c": map_dtype(floating, complex_over)}
    return one_of(found for member in members for found in by_kind.get(member.kind, member).members)


def with_subarray(op: Op, dims: Dims, dtype: Any) -> Dims:
    return (*dims, Run()) if op.is_numpy and adds_axes(dtype) else dims


def _may_hold_sequences(dtype: Any) -> bool:
    """Whether a dtype may be `object` or a record, whose elements swallow a level of nesting."""
    if dtype is None or isinstance(dtype, DTypeVar):
        return holds_objects(dtype)
    return OTHER in as_dtype(dtype, OTHER).members


def _keeps_integers(source: TensorValue, dtype: AnyDType) -> bool:
    """Whether the known contents of `source` are the same in `dtype`, and do not wrap around."""
    if source.data is None or not dtype.members <= INTEGER >= source.dtype.members:
        return False
    items = as_sequence(source.data)
    limit = min(2 ** (member.bits - (member.kind == "i")) for member in dtype.members)
    low = 0 if any(member.kind == "u" for member in dtype.members) else -limit
    return all(low <= n < limit for n in items if type(n) is int)


def _require_numbers(op: Op, data: Any) -> None:
    for item in data:
        if isinstance(item, (tuple, list)):
            _require_numbers(op, item)
        is_tensor = isinstance(item, TensorValue) and item.library == op.library
        if is_tensor and op.knows(at_least(item.numel, 2)):
            op.fail("expects numbers in a list, got {0}; torch.stack joins tensors", item)


def _padded(array: TensorValue, ndmin: Any) -> TensorValue:
    if not isinstance(ndmin, int):
        raise Undecided
    if ndmin <= len(array.dims) - array.has_run:
        return array
    if array.has_run:
        return array.like((Run(),))
    return array.like(with_leading_ones(array.shape, ndmin))

"""Reading and writing the elements that an index argument names: gather, scatter, take, select."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import BOOL, INT64, INTEGER, unknown_dtype
from shapecheck._algebra.layouts import Layout
from shapecheck._algebra.shapes import Run, Shape, numel_of, rank_of
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axis,
    broadcast,
    broadcast_size,
    expect_shape,
    may_lack_axis,
    replaced,
    require_fills,
    require_rank_at_most,
    resolved,
    size_list,
    with_rank,
)
from shapecheck._rules.elements import promote, require_dtype, same_dtype
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import operand, require_each
from shapecheck._rules.positions import (
    around,
    as_int,
    index_array,
    is_empty,
    may_go_unused,
    require_in_range,
    require_sizes,
    slice_length,
)
from shapecheck._rules.reshaping import resize
from shapecheck._rules.subscripts import count_set
from shapecheck._rules.values import as_items

_SAME_RANK = "expects {0} with as many axes as {1}, got {2}"


def select(op: Op, input: TensorValue, dim: Any, index: Any) -> TensorValue:
    before, size, after = around(op, input, dim)
    require_in_range(op, as_int(index), size, input)
    return results.along(op, input.like((*before, *after)), input, len(before))


def narrow(op: Op, input: TensorValue, dim: Any, start: Any, length: Any) -> TensorValue:
    before, size, after = around(op, input, dim)
    if isinstance(start, TensorValue):
        with_rank(op, start, 0, "start")
        require_dtype(op, start, INTEGER, "an integer", "start")
    start, length = as_int(start), as_size(length)
    require_sizes(op, (length,), "length")
    template = "cannot take {2} elements from position {3} of an axis of size {0} in {4}"
    forward = op.decide(at_least(start, 0))
    if forward is False and not op.admits(at_least(-start, length)):
        op.clash(size, length, template, length, start, input)
    needed = length if forward is None else start + length if forward else -start
    if not may_go_unused(op, start, size):
        op.require_at_least(size, needed, template, length, start, input)
    return results.along(op, input.like((*before, length, *after)), input, len(before))


def select_scatter(
    op: Op, input: TensorValue, src: TensorValue, dim: Any, index: Any
) -> TensorValue:
    expect_shape(op, src, select(op, input, dim, index).dims, "src")
    return input.like()


def slice_scatter(
    op: Op, input: TensorValue, src: TensorValue, dim: Any, start: Any, end: Any, step: Any
) -> TensorValue:
    before, size, after = around(op, input, dim)
    expect_shape(op, src, (*before, slice_length(op, size, slice(start, end, step)), *after), "src")
    return input.like()


def strided_scatter(
    op: Op, input: TensorValue, src: TensorValue, size: Any, stride: Any
) -> TensorValue:
    expect_shape(op, src, resize(op, input, size, stride).dims, "src")
    return input.like()


def gather(op: Op, input: TensorValue, dim: Any, index: TensorValue) -> TensorValue:
    _require_within(op, index_array(op, index), input, dim, "input")
    result = input.like(op.facts.resolve_dims(index.dims))
    # The index has an axis of size 1 because it must have the input's rank, and not to broadcast.
    result.layout = Layout(has_own_ones=not result.has_run)
    return result


def scatter(
    op: Op, input: TensorValue, dim: Any, index: TensorValue, src: Any = None
) -> TensorValue:
    _require_within(op, index_array(op, index), input, dim, "input")
    if isinstance(src, TensorValue):
        same_dtype(op, input, src)
        _require_within(op, index, src, None, "src")
    return input.like()


def _require_within(op: Op, index: TensorValue, other: TensorValue, dim: Any, name: str) -> None:
    """Require that `index` is no larger than `other` on any axis but `dim`."""
    if isinstance(dim, int) and not other.has_run:
        dim = axis(op, dim, other)
    if is_empty(index):
        return
    # torch takes a 0-d tensor for a vector here, so ranks below 2 say little about each other.
    ranks = [rank_of(tensor.dims) for tensor in (index, other)]
    if any(op.knows(at_least(rank, 2)) for rank in ranks) and not op.admits(equal(*ranks)):
        op.fail(_SAME_RANK, "an index", other, index)
    ours, theirs = (resolved(op, tensor) for tensor in (index, other))
    if ours.has_run or theirs.has_run or not (dim is None or isinstance(dim, int)):
        return
    skipped = None if dim is None else axis(op, dim, theirs)
    template = "expects an index no larger than {2} {3} on axis {4}, got {5}: {1} exceeds {0}"
    for place, (size, limit) in enumerate(zip(_sizes(ours), _sizes(theirs), strict=True)):
        if place != skipped:
            op.require_at_least(limit, size, template, name, other, place, index)


def _sizes(tensor: TensorValue) -> Shape:
    return tensor.shape or (1,)


def _index_length(op: Op, index: TensorValue, wide_only: bool = False) -> Size:
    index_array(op, index, wide_only=wide_only)
    require_rank_at_most(op, index, 1, "an index")
    return index.numel


def index_select(op: Op, input: TensorValue, dim: Any, index: TensorValue) -> TensorValue:
    length = _index_length(op, index)
    if not input.dims:
        axis(op, dim, input)
        op.require_equal(1, length, "expects {0} index for {2}, got {1}", input)
        return input.like()
    if may_lack_axis(op, input, (dim,)) and op.decide(equal(length, 1)) is not False:
        return input.like((Run(),))
    before, _, after = around(op, input, dim)
    rows = results.along(op, input.like((*before, length, *after)), input, len(before))
    return results.compacted(rows, rows)


def index_fill(op: Op, input: TensorValue, dim: Any, index: TensorValue, value: Any) -> TensorValue:
    _index_length(op, index, wide_only=True)
    if isinstance(value, TensorValue):
        with_rank(op, value, 0, "value")
    axis(op, dim, input)
    return input.like()


def index_write(
    op: Op,
    input: TensorValue,
    dim: Any,
    index: TensorValue,
    source: TensorValue,
    copy: bool = False,
) -> TensorValue:
    """`index_add`, `index_reduce` and, with `copy`, `index_copy`."""
    length = _index_length(op, index, wide_only=copy)
    same_dtype(op, input, source)
    if input.has_run and (not source.dims or may_lack_axis(op, source, (dim,))):
        # Only a 0-d input takes a 0-d source, and this one may be so.
        return input.like()
    if copy and not (input.dims and source.dims):
        input_sizes, source = input.like(_sizes(input)), source.like(_sizes(source))
    else:
        input_sizes = input
    if input_sizes.dims:
        before, _, after = around(op, input_sizes, dim)
        expect_shape(op, source, (*before, length, *after), "source")
    else:
        axis(op, dim, input)
        expect_shape(op, source, (), "source")
        op.require_equal(1, length, "expects {0} index for {2}, got {1}", input)
    return input.like()


def take(op: Op, input: object, index: Any, dim: Any = None, mode: Any = "raise") -> TensorValue:
    """Without `dim`, positions count through the flattened input."""
    input, index = as_array(op, input), index_array(op, index, wide_only=True)
    flat = dim is None or not input.dims
    before, size, after = around(op, input.like((input.numel,)) if flat else input, dim or 0)
    if size == 0 and op.knows(at_least(numel_of((*before, *index.dims, *after)), 1)):
        op.fail("cannot take elements from an empty axis of {0}", input)
    if isinstance(mode, str) and mode == "raise" and not is_empty(input):
        require_in_range(op, index.data, size, input)
    return input.like((*before, *index.dims, *after))


def put(op: Op, input: TensorValue, index: TensorValue, source: TensorValue) -> TensorValue:
    index_array(op, index, wide_only=True)
    same_dtype(op, input, source)
    template = "expects one element of {2} for each of {3}, got {1} for {0}"
    op.require_equal(index.numel, source.numel, template, source, index)
    if is_empty(input) and op.knows(at_least(index.numel, 1)):
        op.fail("cannot put elements into the empty {0}", input)
    return input.like()


def take_along(op: Op, input: TensorValue, indices: TensorValue, dim: Any) -> TensorValue:
    if op.follows_numpy:
        require_dtype(op, indices, INTEGER, "integer", "indices")
    else:
        index_array(op, indices, wide_only=dim is not None)
    if dim is None:
        return input.like(
            with_rank(op, indices, 1, "index") if op.follows_numpy else (indices.numel,)
        )
    if not op.admits(equal(rank_of(input.dims), rank_of(indices.dims))):
        op.fail(_SAME_RANK, "indices", input, indices)
    ours, theirs = (resolved(op, tensor) for tensor in (indices, input))
    around(op, theirs, dim)
    place = axis(op, dim, theirs)
    pairs = zip(replaced(theirs.shape, place, 1), ours.shape, strict=True)
    return input.like([broadcast_size(op, left, right, input, indices) for left, right in pairs])


def put_along(op: Op, input: TensorValue, indices: TensorValue, values: Any, dim: Any) -> None:
    require_fills(op, as_array(op, values), take_along(op, input, indices, dim).dims)


def choose(op: Op, input: object, choices: Any) -> TensorValue:
    index = _whole_numbers(op, input)
    if isinstance(choices, TensorValue):
        options = [choices.like(around(op, choices, 0)[2])]
        dtype = choices.dtype
    else:
        options = [as_array(op, choice) for choice in as_items(choices)]
        dtype = promote(op, *[operand(op, choice) for choice in choices])
    return op.tensor(broadcast(op, index, *options), dtype)


def unravel_index(op: Op, indices: Any, shape: Any) -> tuple[TensorValue, ...]:
    indices, sizes = as_array(op, indices), size_list(shape)
    require_dtype(
        op, indices, INTEGER | {BOOL} if op.follows_numpy else INTEGER, "integer", "indices"
    )
    require_sizes(op, sizes)
    return tuple([indices.like(dtype=INT64) for _ in sizes])


def ravel_index(op: Op, multi_index: Any) -> TensorValue:
    if isinstance(multi_index, TensorValue):
        return op.tensor(around(op, multi_index, 0)[2], INT64)
    indices = [_whole_numbers(op, index) for index in as_items(multi_index)]
    return op.tensor(broadcast(op, *indices), INT64)


def open_mesh(op: Op, args: Any) -> tuple[TensorValue, ...]:
    """`ix_`: each vector along an axis of its own."""
    vectors = []
    for place, value in enumerate(args):
        vector = as_array(op, value)
        (length,) = with_rank(op, vector, 1, "index")
        dtype = INT64 if length == 0 and vector is not value else vector.dtype
        if vector.dtype is BOOL:
            length, dtype = count_set(op, vector), INT64
        elif BOOL in vector.dtype.members:
            length, dtype = unknown_size(), unknown_dtype()
        vectors.append(vector.like(replaced((1,) * len(args), place, length), dtype))
    return tuple(vectors)


def _whole_numbers(op: Op, value: object) -> TensorValue:
    """Like `index_array`, where not even a single float passes for a position."""
    if isinstance(value, TensorValue):
        require_each(op, "bits", value)
    return index_array(op, value)

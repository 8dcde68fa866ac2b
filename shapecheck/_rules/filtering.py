"""Keeping, dropping and adding elements: `nonzero`, masks, and NumPy's `delete` and `insert`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import BOOL, INT64, INTEGER
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axes,
    broadcast,
    require_fills,
    require_rank,
    require_rank_at_most,
    same_dims,
    with_leading_ones,
    with_rank,
)
from shapecheck._rules.creation import convert
from shapecheck._rules.elements import (
    give_up_on_old_scalar,
    holds_objects,
    may_be_scalar,
    require_dtype,
    same_dtype,
)
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import (
    around_or_flat,
    index_array,
    require_in_range,
    require_sizes,
    slice_length,
)
from shapecheck._rules.subscripts import count_set
from shapecheck._rules.values import Repeated, Series, as_sequence


def nonzero(op: Op, input: object, as_tuple: Any = False) -> Any:
    input = as_array(op, input)
    count = count_set(op, input)
    if not as_tuple:
        return op.tensor((count, rank_of(input.dims)), INT64)
    is_strict = op.follows_numpy and not (may_be_scalar(input) and op.is_numpy_before(2, 1))
    if is_strict:
        require_rank(op, input, 1)
    if input.has_run:
        item = op.tensor((count,), INT64)
        # torch gives a 0-d tensor one vector too.
        length = rank_of(input.dims) if is_strict or len(input.dims) > 1 else unknown_size(low=1)
        return Series([Repeated(item, item, length)], is_tuple=True)
    return tuple([op.tensor((count,), INT64) for _ in input.shape or (1,)])


def flat_nonzero(op: Op, input: object) -> TensorValue:
    return op.tensor((count_set(op, as_array(op, input)),), INT64)


def nonzero_static(op: Op, input: TensorValue, size: Any) -> TensorValue:
    rows = as_size(size)
    require_sizes(op, (rows,))
    return op.tensor((rows, rank_of(input.dims)), INT64)


def masked_select(op: Op, input: TensorValue, mask: TensorValue) -> TensorValue:
    require_dtype(op, mask, BOOL.members, "a bool", "mask")
    stretched = not same_dims(op, broadcast(op, input, mask), mask.dims)
    return input.like((op.data_size() if stretched else count_set(op, mask),))


def masked_scatter(
    op: Op, input: TensorValue, mask: TensorValue, source: TensorValue
) -> TensorValue:
    require_dtype(op, mask, BOOL.members, "a bool", "mask")
    same_dtype(op, input, source)
    return input.like(broadcast(op, input, mask))


def compress(
    op: Op, input: object, condition: Any, dim: Any = None, flat: bool = False
) -> TensorValue:
    """The condition may be shorter than the axis, or longer if the rest of it is false."""
    input, condition = as_array(op, input), as_array(op, condition)
    if not flat:
        with_rank(op, condition, 1, "condition")
    before, _, after = around_or_flat(op, input if input.dims else input.like((1,)), dim)
    return input.like((*before, count_set(op, condition), *after))


def put_masked(op: Op, input: TensorValue, mask: Any) -> None:
    """`putmask` and `place`, whose mask is read flat."""
    mask = as_array(op, mask)
    template = "expects a mask of {0} elements for {2}, got {1} in {3}"
    op.require_equal(input.numel, mask.numel, template, input, mask)


def trim(op: Op, input: TensorValue, dim: Any) -> TensorValue:
    chosen = range(input.ndim) if dim is None else axes(op, dim, input)
    return input.like([op.data_size() if i in chosen else n for i, n in enumerate(input.shape)])


def delete(op: Op, input: object, obj: Any, dim: Any) -> TensorValue:
    input = as_array(op, input)
    give_up_on_old_scalar(op, input)
    before, size, after = around_or_flat(op, input, dim)
    return input.like((*before, size - _deleted(op, obj, size, input), *after))


def _deleted(op: Op, obj: Any, size: Size, input: TensorValue) -> Size:
    if isinstance(obj, slice):
        return slice_length(op, size, obj)
    index = index_array(op, obj)
    if index.dtype is BOOL:
        (length,) = with_rank(op, index, 1, "mask")
        op.require_equal(size, length, "expects a mask of size {0} for {2}, got {1}", input)
        return count_set(op, index)
    if not index.dtype.members <= INTEGER:
        return unknown_size()
    require_in_range(op, index.data, size, input)
    if index.numel in (0, 1):
        return index.numel
    # A position that is named twice is deleted once.
    if isinstance(index.data, tuple) and all(isinstance(position, int) for position in index.data):
        if isinstance(size, int):
            return len({position % size for position in index.data})
        if len({position < 0 for position in index.data}) == 1:
            return len(set(index.data))
    return op.data_size()


def insert(op: Op, input: object, obj: Any, values: Any, dim: Any) -> TensorValue:
    input = as_array(op, input)
    values = convert(op, values, input.dtype) if holds_objects(input) else as_array(op, values)
    give_up_on_old_scalar(op, input)
    before, size, after = around_or_flat(op, input, dim)
    if isinstance(obj, slice):
        index = op.tensor((slice_length(op, size, obj),), INT64)
    else:
        index = index_array(op, obj)
    require_rank_at_most(op, index, 1, "positions")
    count = index.numel
    if not index.dtype.members <= INTEGER:
        count = unknown_size()
    for position in as_sequence(index.data):
        if type(position) is int and not op.admits(at_least(size, abs(position))):
            op.clash(position, size, "got position {0} for an axis of size {1} in {2}", input)
    if not values.dims:
        return input.like((*before, size + count, *after))
    if count == 1:
        # At a single position, the values say how many slices go in.
        place, rank = input.like(before).ndim, input.like((*before, size, *after)).ndim
        shape = list(with_leading_ones(values.shape, rank))
        if not index.dims:
            shape.insert(place, shape.pop(0))
        count, values = shape[place], values.like(shape)
    elif not op.knows(at_least(count, 2)):
        return input.like((*before, size + unknown_size(), *after))
    require_fills(op, values, (*before, count, *after))
    return input.like((*before, size + count, *after))

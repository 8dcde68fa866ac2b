"""Python numbers and nested sequences as the tensors that the libraries make of them."""

from __future__ import annotations

from functools import reduce
from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import BOOL, AnyDType, object_dtype, unknown_dtype
from shapecheck._algebra.shapes import Dims, Run, rank_of
from shapecheck._algebra.sizes import Expr, total
from shapecheck._algebra.tensors import TensorValue, unknown_tensor
from shapecheck._rules.axes import aligned, common_dims
from shapecheck._rules.elements import dtype_of, number_kind, own_dtype, promote, promote_in_full
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import Series, parts_of

# Contents are kept for the sake of shapes passed around as tensors, so a few items are enough.
MAX_DATA = 32

_RAGGED = "expects items of one shape, got {2} and {3}: sizes {0} and {1} differ"


def as_array(op: Op, value: Any) -> TensorValue:
    """`value` as `torch.as_tensor` or `numpy.asarray` would convert it."""
    if isinstance(value, TensorValue):
        if value.library == op.library:
            return value
        return op.tensor(value.dims, value.dtype).holding(value.data)
    if number_kind(value):
        data = value if isinstance(value, (int, float, Expr)) else None
        array = op.tensor((), own_dtype(op, value)).holding(data)
        array.is_weak = op.library.has_weak_arrays and number_kind(value) is not bool
        return array
    if isinstance(value, (tuple, list, Series)):
        return _from_sequence(op, value)
    if isinstance(value, str) or value is None:
        return op.tensor((), object_dtype() if value is None else unknown_dtype())
    if isinstance(value, dict):
        return op.tensor((), object_dtype())
    return unknown_tensor(op.library)


def given_arrays(op: Op, *values: Any) -> list[TensorValue]:
    """Those of `values` that are not None, as arrays."""
    return [as_array(op, value) for value in values if value is not None]


def is_own(op: Op, array: TensorValue) -> bool:
    """Whether the library called takes `array` for one of its own."""
    return array.library is op.library or array.library.name in op.library.adopts


def _from_sequence(op: Op, sequence: Any) -> TensorValue:
    parts = parts_of(sequence)
    length = total([part.count for part in parts])
    if not parts:
        return op.tensor((0,), op.default_float).holding(())
    items = [_item(op, part.item) for part in parts]
    if not op.follows_numpy and 0 in items[0].dims:
        # torch takes the shape from the first item, and with no elements it reads no further.
        return op.tensor((length, *items[0].dims), _common_dtype(op, items))
    try:
        dims = _item_dims(op, items, [op.knows(at_least(part.count, 1)) for part in parts])
    except ShapeError:
        if not op.is_numpy_before(1, 24):
            raise
        # Ragged items made an array of objects.
        return op.tensor((length, Run()), object_dtype())
    if isinstance(sequence, Series):
        others = [_item(op, part.other) for part in parts]
        dims = reduce(common_dims, [item.dims for item in others], dims)
        return op.tensor((length, *dims), _common_dtype(op, items + others))
    result = op.tensor((length, *dims), _common_dtype(op, items))
    if not dims and len(items) <= MAX_DATA and all(item.data is not None for item in items):
        result.data = tuple([item.data for item in items])
    return result


def _item(op: Op, value: Any) -> TensorValue:
    if isinstance(value, TensorValue) and value.library == op.library and not op.follows_numpy:
        # Inside a list torch reads a tensor as one number, whatever its rank.
        return value.like(()).holding(None if value.dims else value.data)
    item = as_array(op, value)
    if op.library.has_weak_arrays and isinstance(value, (tuple, list, Series)):
        item.is_weak = _holds_only_numbers(value) and item.dtype is not BOOL
    return item


def _holds_only_numbers(value: Any) -> bool:
    if isinstance(value, (tuple, list, Series)):
        return all(_holds_only_numbers(part.item) for part in parts_of(value))
    return bool(value.is_weak if isinstance(value, TensorValue) else number_kind(value))


def _item_dims(op: Op, items: list[TensorValue], present: list[bool]) -> Dims:
    """The shape of every item. Only those that are certainly `present` must agree."""
    certain = [item for item, there in zip(items, present, strict=True) if there]
    if not certain:
        return reduce(common_dims, [item.dims for item in items])
    first = min(certain, key=lambda item: item.has_run)
    for item in certain:
        if item.dims == first.dims or (item.has_run and len(item.dims) == 1):
            continue
        if not op.admits(equal(rank_of(first.dims), rank_of(item.dims))):
            op.fail("expects items of one shape, got {0} and {1}", first.dims, item.dims)
        for expected, got in aligned(first.dims, item.dims):
            op.require_equal(expected, got, _RAGGED, first.dims, item.dims)
    return op.facts.resolve_dims(first.dims)


def _common_dtype(op: Op, items: list[TensorValue]) -> AnyDType:
    """Numbers in a sequence count in full, unlike the operands of arithmetic, except in JAX."""
    if op.library.has_weak_arrays:
        return promote(op, *{(item.dtype, item.is_weak): item for item in items}.values())
    return promote_in_full(op, list(dict.fromkeys([dtype_of(op, item) for item in items])))

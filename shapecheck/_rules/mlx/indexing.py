"""Subscripts and gathers. MLX has no operator whose result has a size that depends on values."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import BOOL, INT32, INTEGER, UINT32, unknown_dtype
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.sizes import Expr, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import gathering, subscripts
from shapecheck._rules.axes import broadcast, replaced, require_expands
from shapecheck._rules.creation import new_size
from shapecheck._rules.elements import require_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.mlx import arrays
from shapecheck._rules.mlx.refusals import data_dependent, require_own
from shapecheck._rules.op import Op
from shapecheck._rules.positions import around, around_or_flat

_FIRST_TO_STORE_BY_MASK = (0, 30)


def get(op: Op, input: TensorValue, index: Any) -> Any:
    count = len(input.data) if isinstance(input.data, tuple) else 0
    if type(index) is slice or (type(index) is int and -count <= index < count):
        # These keep any contents that are known.
        return subscripts.get(op, input, index)
    return subscripts.get(op, input, _items(op, input, index))


def store(op: Op, input: TensorValue, index: Any, value: Any) -> None:
    mask = _as_mask(op, index)
    if mask is None or () < op.version() < _FIRST_TO_STORE_BY_MASK:
        subscripts.store(op, input, _items(op, input, index, is_write=True), value)
        return
    # A mask takes values in order from a list that may be longer.
    selected = subscripts.get(op, input, mask)
    op.data_dependent = False
    if isinstance(value, TensorValue) and not (value.has_run or selected.has_run):
        dims = value.dims[value.ndim == selected.ndim :]
        require_expands(op, dims, selected.dims[1:], "values of shape")


def overwritten(op: Op, input: TensorValue, value: Any) -> TensorValue:
    """`x[...] = value` puts the value in the place of `x`, dtype and all."""
    is_own = isinstance(value, TensorValue) and value.library is op.library
    return input.like(
        dtype=value.dtype if is_own else arrays.binary(op, input.like(()), value).dtype
    )


def updated(op: Op, array: Any, index: Any, value: Any) -> TensorValue:
    """`array.at[index].add(value)` and its kin."""
    target = as_array(op, array)
    subscripts.store(op, target, _items(op, target, index, is_write=True), value)
    # With no axis to scatter along, the operator is the plain one.
    return target.like() if target.dims else target.like(dtype=unknown_dtype())


def take(op: Op, input: Any, indices: Any, dim: Any) -> TensorValue:
    array, index = as_array(op, input), as_array(op, indices)
    # A lone position may be made from an int that is annotated as a float.
    if index.dims:
        require_dtype(op, index, INTEGER, "integer", "indices")
    before, _, after = around_or_flat(op, array, dim)
    return array.like((*before, *index.dims, *after))


def take_along(op: Op, input: Any, indices: Any, dim: Any) -> TensorValue:
    # Indices of any dtype are let through.
    index = as_array(op, indices)
    if not index.dtype.members & INTEGER:
        index = index.like(dtype=INT32)
    return gathering.take_along(op, as_array(op, input), index, dim)


def put_along(op: Op, input: Any, indices: Any, values: Any, dim: Any) -> TensorValue:
    """The indices and the values may stretch the other axes of the input."""
    array, index = as_array(op, input), as_array(op, indices)
    if dim is None:
        return array.like()
    taken = take_along(op, array, index.like(broadcast(op, index, as_array(op, values))), dim)
    place = dim % taken.ndim
    return array.like(replaced(taken.shape, place, around(op, array, dim)[1]))


def unique(
    op: Op, input: Any, size: Any, return_index: Any, return_inverse: Any, return_counts: Any
) -> Any:
    if size is None:
        return data_dependent(op, "needs a size, since no shape in MLX depends on values")
    array, count = as_array(op, input), new_size(op, size)
    extras = (
        (return_index, op.tensor((count,), UINT32)),
        (return_inverse, array.like(dtype=UINT32)),
        (return_counts, op.tensor((count,), INT32)),
    )
    found = (array.like((count,)), *[extra for is_asked, extra in extras if is_asked])
    return found if len(found) > 1 else found[0]


def _items(op: Op, input: TensorValue, index: Any, is_write: bool = False) -> tuple[Any, ...]:
    """A subscript as NumPy would have to be given it for the same result."""
    items = list(index) if isinstance(index, tuple) else [index]
    for item in items:
        _require_supported(op, item)
    is_gather = any(isinstance(item, (TensorValue, list)) for item in items)
    # Only reading through a tuple of plain indices is checked, and a negative one may wrap twice.
    wraps = any(isinstance(item, (int, Expr)) and not op.knows(at_least(item, 0)) for item in items)
    op.takes_any_position = wraps or is_gather or is_write or not isinstance(index, tuple)
    places = [place for place, item in enumerate(items) if item is Ellipsis]
    if is_gather and len(places) == 1:
        # An ellipsis that stands for no axes does not part two index arrays.
        used = sum(item is not None for item in items) - 1
        if op.knows(at_least(used, rank_of(input.dims))):
            del items[places[0]]
    return tuple(map(_as_positions, items))


def _require_supported(op: Op, item: Any) -> None:
    if (mask := _as_mask(op, item)) is not None:
        data_dependent(op, op.text("cannot select by the mask {0} in MLX", mask))
        raise Undecided
    require_own(op, item)


def _as_mask(op: Op, item: Any) -> TensorValue | None:
    if not isinstance(item, (TensorValue, list)):
        return None
    array = as_array(op, item)
    return array if array.dtype is BOOL else None


def _as_positions(item: Any) -> Any:
    """An index that may be a mask is taken for positions, since a mask would fail."""
    is_either = isinstance(item, TensorValue) and item.dtype.members >= {BOOL, INT32}
    return item.like(dtype=INT32) if is_either else item

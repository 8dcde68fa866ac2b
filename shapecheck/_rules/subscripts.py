"""Reading and storing through `x[...]`, by each library's rules for basic and advanced indices."""

from __future__ import annotations

from typing import Any, NamedTuple

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import BOOL, INT32, INT64, INTEGER, UINT8
from shapecheck._algebra.layouts import UNKNOWN_LAYOUT
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, Shape, rank_of
from shapecheck._algebra.sizes import Expr, Size, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import aligned, broadcast, may_be_one, require_expands, require_fills
from shapecheck._rules.elements import may_hold_objects, same_dtype
from shapecheck._rules.layouts import results
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.positions import as_int, ends, is_empty, require_in_range, slice_length
from shapecheck._rules.values import (
    OPAQUE,
    Opaque,
    Scalar,
    Series,
    as_sequence,
    may_be_anything,
)

# torch reads a list shorter than this as a tuple of indices, if it holds anything but numbers.
_MAX_LIST_AS_TUPLE = 32
_MASK = "got a mask {2} that does not match {3}: sizes {0} and {1} differ"


class _Positions(NamedTuple):
    """An integer index with the shape `dims`, and its contents if they are known."""

    dims: Dims
    data: Any


class _Mask(NamedTuple):
    mask: TensorValue


class _Either(NamedTuple):
    """A vector of unknown dtype: as positions or as a mask, it turns one axis into one axis."""

    length: Size


class _Selection(NamedTuple):
    dims: Dims
    # Whether a tensor or a list picks the elements, which makes torch strict about dtypes.
    advanced: bool = False
    # The indices, where they give a view: integers, slices, None and one ellipsis.
    basic: list[Any] | None = None


def get(op: Op, input: TensorValue, index: Any) -> Any:
    dims, _, basic = _select(op, input, index)
    if not dims and may_hold_objects(input) and not getattr(input.dtype, "element", None):
        return OPAQUE
    result = input.like(dims)
    if basic is None:
        results.gathered(result, input)
    elif dims and input.layout is not UNKNOWN_LAYOUT:
        results.picked(op, result, input, *_viewed_axes(basic, len(input.dims)))
    if isinstance(input.data, tuple) and isinstance(index, (int, slice)):
        bounds = (index.start, index.stop, index.step) if isinstance(index, slice) else (index,)
        # JAX lets a position lie past either end, if the call says what becomes of it.
        is_within = isinstance(index, slice) or -len(input.data) <= index < len(input.data)
        if is_within and all(bound is None or type(bound) is int for bound in bounds):
            result.data = input.data[index]
    return result


def store(op: Op, input: TensorValue, index: Any, value: Any) -> None:
    selection = _select(op, input, index)
    if not isinstance(value, TensorValue) and (not op.follows_numpy or may_hold_objects(input)):
        return
    if not selection.dims and may_hold_objects(input):
        return
    value = as_array(op, value)
    require_fills(op, value, selection.dims)
    # A single element may be stored as a number, whatever its dtype.
    if selection.advanced and not op.follows_numpy and not may_be_one(op, value.numel):
        same_dtype(op, input, value)


def put(op: Op, input: TensorValue, indices: Any, values: TensorValue) -> TensorValue:
    """`index_put`."""
    selection = _select(op, input, tuple(indices))
    if not may_be_one(op, values.numel):
        require_expands(op, values, selection.dims, "values")
        same_dtype(op, input, values)
    return input.like()


def _select(op: Op, input: TensorValue, index: Any) -> _Selection:
    items = [_classify(op, item) for item in _as_tuple(op, index)]
    marks = [place for place, item in enumerate(items) if item is Ellipsis]
    if len(marks) > 1:
        if op.follows_numpy:
            op.fail("got more than one ellipsis for {0}", input)
        raise Undecided
    if any(_is_open(item) for item in items):
        return _select_openly(op, input, items)
    if not marks:
        marks, items = [len(items)], [*items, Ellipsis]
    front, back = sum(map(_width, items[: marks[0]])), sum(map(_width, items[marks[0] :]))
    if not op.admits(at_least(rank_of(input.dims), front + back)):
        op.fail("got indices for {0} axes, too many for {1}", front + back, input)
    head, middle, tail = ends(input.dims, front, back)
    return _apply(op, input, items, (*head, *tail), middle)


def _apply(op: Op, input: TensorValue, items: list[Any], sizes: Shape, middle: Dims) -> _Selection:
    """`sizes` are those that `items` consume, and `middle` is what their ellipsis stands for."""
    picking = any(isinstance(item, (_Positions, _Mask, _Either)) for item in items)
    kept: list[Size | Run] = []
    picks: list[Dims] = []
    # Where each advanced index stands among the kept axes, and how many separators precede it.
    places: list[tuple[int, int]] = []
    separators = 0
    for item in items:
        width = _width(item)
        own, sizes = sizes[:width], sizes[width:]
        if item is Ellipsis:
            if places and middle and not op.follows_numpy and all(type(d) is Run for d in middle):
                _require_settled(items)
            kept += middle
            # For NumPy an ellipsis separates advanced indices even if it stands for no axes.
            separators += bool(middle) or op.follows_numpy
        elif item is None or isinstance(item, slice):
            kept.append(1 if item is None else slice_length(op, own[0], item))
            separators += 1
        elif isinstance(item, (int, Expr)):
            require_in_range(op, item, own[0], input)
            # torch applies integers first; NumPy counts them among the advanced indices.
            if picking and op.follows_numpy:
                places.append((len(kept), separators))
        else:
            picks.append(_picked(op, item, own, input))
            places.append((len(kept), separators))
    if not picks:
        return _Selection(tuple(kept), basic=items)
    try:
        picked = broadcast(op, *picks)
    except ShapeError as error:
        error.text = error.text.replace("cannot broadcast", "cannot broadcast indices of shape", 1)
        raise
    # torch reads a 0-d index as an integer, so one of unknown rank may not be advanced at all.
    unsure = [not op.follows_numpy and len(dims) == 1 and type(dims[0]) is Run for dims in picks]
    together = len(set(places)) == 1
    if any(unsure) and not together:
        return _Selection((Run(),))
    place = places[0][0] if together else 0
    return _Selection((*kept[:place], *picked, *kept[place:]), advanced=not all(unsure))


def _viewed_axes(items: list[Any], rank: int) -> tuple[list[int | None], dict[int, Size]]:
    """The axis that each one of the view comes from, and the steps that are not 1."""
    axes: list[int | None] = []
    steps, axis = {}, 0
    for item in items:
        width = rank - sum(map(_width, items)) if item is Ellipsis else _width(item)
        if item is None:
            axes.append(None)
        elif item is Ellipsis or isinstance(item, slice):
            axes += range(axis, axis + width)
        if isinstance(item, slice) and item.step is not None and item.step != 1:
            steps[axis] = as_int(item.step)
        axis += width
    return axes, steps


def _require_settled(items: list[Any]) -> None:
    """In torch, whether a run under the ellipsis separates advanced indices depends on its rank."""
    after = items[[item is Ellipsis for item in items].index(True) :]
    if any(isinstance(item, (_Positions, _Mask, _Either)) for item in after):
        raise RankUnknown


def _picked(op: Op, item: Any, sizes: Shape, input: TensorValue) -> Dims:
    """The shape of one advanced index, which consumes axes of `sizes`."""
    if isinstance(item, _Either):
        return (unknown_size(),)
    if isinstance(item, _Positions):
        if not is_empty(input):
            require_in_range(op, item.data, sizes[0], input)
        return item.dims
    mask: TensorValue = item.mask
    for got, size in zip(mask.shape, sizes, strict=True):
        # NumPy lets an empty mask stand for any axis.
        if got != 0 or not op.follows_numpy:
            op.require_equal(got, size, _MASK, mask, input)
    return (count_set(op, mask),)


def count_set(op: Op, mask: TensorValue) -> Size:
    """How many elements of `mask` are nonzero."""
    flags = as_sequence(mask.data)
    if all(isinstance(flag, (int, float)) for flag in flags):
        return sum(map(bool, flags))
    return 0 if is_empty(mask) else op.nonzero_count(mask)


def _is_open(item: Any) -> bool:
    """Whether it is not known how many axes an index consumes."""
    return may_be_anything(item) or (isinstance(item, _Mask) and item.mask.has_run)


def _select_openly(op: Op, input: TensorValue, items: list[Any]) -> _Selection:
    """What is certain when an index is unknown, or is a mask of unknown rank."""
    first = items[0]
    if len(items) == 1 and isinstance(first, _Mask):
        mask = first.mask
        if input.dims[: len(mask.dims)] == mask.dims:
            return _Selection((count_set(op, mask), *input.dims[len(mask.dims) :]), True)
        if op.knows(equal(rank_of(mask.dims), rank_of(input.dims))):
            for got, size in aligned(mask.dims, input.dims):
                op.require_equal(got, size, _MASK, mask, input)
            return _Selection((count_set(op, mask),), True)
        return _Selection((count_set(op, mask), Run()), True)
    others = [i for i, item in enumerate(items) if not (item is None or isinstance(item, slice))]
    # With a second index that is not a slice, the picked axes may move to the front.
    leading = items[: others[0]] if len(others) == 1 else []
    head: Dims = ()
    if leading and not input.has_run:
        head = _select(op, input, tuple(leading)).dims[: len(leading)]
    # Whatever the index consumes, each `:` after it spares one of the last axes.
    spared = items[others[0] + 1 :] if len(others) == 1 else []
    if input.has_run or not all(map(_is_whole, spared)):
        spared = []
    return _Selection((*head, Run(), *(input.dims[-len(spared) :] if spared else ())))


def _is_whole(item: Any) -> bool:
    return isinstance(item, slice) and item.start is item.stop is item.step is None


def _width(item: Any) -> int:
    """How many axes of the input an index consumes."""
    if isinstance(item, _Mask):
        return item.mask.ndim
    return 0 if item is None or item is Ellipsis else 1


def _as_tuple(op: Op, index: Any) -> Any:
    if isinstance(index, tuple):
        return index
    if not isinstance(index, (list, Series)):
        return (index,)
    if isinstance(index, Series):
        # Its kind is lost: a tuple would index one axis with each item, and a list only the first.
        return (
            index if all(isinstance(part.item, (int, Expr)) for part in index.parts) else OPAQUE,
        )
    if op.follows_numpy or len(index) >= _MAX_LIST_AS_TUPLE:
        return (index,)
    if any(may_be_anything(item) for item in index):
        raise Undecided
    return (index,) if all(map(_is_number, index)) else tuple(index)


def _is_number(item: Any) -> bool:
    if isinstance(item, TensorValue):
        return item.library != TORCH and not item.dims
    return isinstance(item, (int, float, Expr, Scalar))


def _converts_to_int(item: Any) -> bool:
    """A tensor of one element has an `__index__`, which NumPy tries first."""
    if not (isinstance(item, TensorValue) and item.library == TORCH):
        return False
    return item.dtype.members <= INTEGER | {BOOL} and all(size == 1 for size in item.dims)


def _classify(op: Op, item: Any) -> Any:
    """One index as None, Ellipsis, a slice, an integer, an advanced index or `OPAQUE`."""
    if isinstance(item, Run):
        raise RankUnknown
    if item is None or item is Ellipsis or type(item) in (int, Expr, slice):
        return item
    # The name of a field, or a list of them.
    if isinstance(item[0] if isinstance(item, list) and item else item, str):
        raise Undecided
    if isinstance(item, Opaque) and not isinstance(item, (Scalar, Series)):
        return OPAQUE
    array = item if isinstance(item, TensorValue) else as_array(op, item)
    if op.is_numpy and _converts_to_int(item):
        return as_int(item)
    listed = isinstance(item, (tuple, list, Series))
    if listed and is_empty(array):
        return _Positions(array.dims, None)
    members = array.dtype.members
    masks = {BOOL} if op.follows_numpy else {BOOL, UINT8}
    if members <= masks:
        return _Mask(array)
    # torch converts lists and arrays to int64, and reads any 0-d integer tensor as a number.
    lenient = (
        op.follows_numpy or listed or array.library != TORCH or array.has_run or not array.dims
    )
    positions = (INTEGER if lenient else frozenset((INT32, INT64))) - masks
    if not members & (positions | masks):
        if not op.follows_numpy and (
            listed or (isinstance(item, TensorValue) and item.library != TORCH)
        ):
            return _Positions(array.dims, None)
        op.refuse_dtype(array, "expects integer or bool indices, got {0}")
    # A family of integers is taken for positions, though torch reads one member as a mask.
    if BOOL in members:
        return _Either(array.numel) if len(array.dims) == 1 and not array.has_run else OPAQUE
    if array.dims:
        return _Positions(array.dims, array.data)
    return array.data if isinstance(array.data, (int, Expr)) else unknown_size()

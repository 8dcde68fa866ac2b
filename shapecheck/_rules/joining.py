"""Several tensors as one: concatenation, stacking and blocks."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import OTHER, AnyDType, one_of
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, rank_of
from shapecheck._algebra.sizes import Size, Undecided, total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    aligned,
    common_dims,
    require_rank_at_most,
    resolved,
    unknown_dims,
    with_leading_ones,
)
from shapecheck._rules.elements import as_dtype, dtype_or_weak, number_kind, promote, scalar_or_not
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import MAX_DATA, as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import operand
from shapecheck._rules.positions import around, as_int, with_new_axis
from shapecheck._rules.ranges import sliced_grid
from shapecheck._rules.reshaping import at_least_rank, ravel
from shapecheck._rules.values import Opaque, parts_of

_OTHER_AXES = "cannot join {2} and {3} along axis {4}: sizes {0} and {1} differ"
_ONE_SHAPE = "expects one shape, got {2} and {3}: sizes {0} and {1} differ"


class _Part(NamedTuple):
    """`copies` operands like `tensor`. Where they differ in a size, `other` differs in it too."""

    tensor: TensorValue
    other: TensorValue
    copies: Size
    # Whether the part certainly holds an operand; one that may not is never blamed.
    present: bool = True


def concatenate(op: Op, tensors: Any, dim: Any = 0, dtype: Any = None) -> TensorValue:
    parts = _parts(op, tensors)
    if isinstance(dim, Opaque) and op.follows_numpy:
        # It may be None, which flattens.
        return op.tensor((Run(),), _dtype(op, parts, dtype))
    if dim is None and op.follows_numpy:
        if dtype is None and isinstance(tensors, (tuple, list)):
            # Scalars are promoted as they are, before they become vectors.
            dtype = promote(op, *[operand(op, item) for item in tensors])
        parts, dim = _mapped(parts, lambda tensor: ravel(op, tensor)), 0
    return results.joined(op, _joined(op, parts, dim, dtype), [part.tensor for part in parts])


def append(op: Op, input: Any, values: Any, dim: Any) -> TensorValue:
    parts = [input, values] if dim is not None else [ravel(op, input), ravel(op, values)]
    return concatenate(op, parts, dim)


def stack(op: Op, tensors: Any, dim: Any = 0, dtype: Any = None) -> TensorValue:
    parts = _parts(op, tensors)
    result_dtype = _dtype(op, parts, dtype)
    first = _most_telling(parts)
    for part in parts:
        if part.present and part.tensor.dims != first.tensor.dims:
            _require_one_rank(op, first.tensor, part.tensor)
            for left, right in aligned(_known(op, first.tensor).dims, _known(op, part.tensor).dims):
                op.require_equal(left, right, _ONE_SHAPE, first.tensor, part.tensor)
    model = _typical(op, first, parts)
    dims = with_new_axis(op, model, dim, total([part.copies for part in parts]))
    return results.joined(op, op.tensor(dims, result_dtype), [part.tensor for part in parts])


def stack_along(op: Op, tensors: Any, rank: int, dim: int, dtype: Any = None) -> TensorValue:
    """`vstack`, `hstack` and `dstack`, which first give each operand at least `rank` axes."""
    parts = _mapped(_parts(op, tensors), lambda tensor: at_least_rank(op, tensor, rank))
    if rank == 1:
        # torch's first operand decides the axis even if it is an empty vector, as NumPy's does.
        leader = parts[0].tensor if not op.follows_numpy else _most_telling(parts).tensor
        if not op.knows(at_least(rank_of(leader.dims), 2)):
            if leader.has_run:
                return op.tensor((Run(),), _dtype(op, parts, dtype))
            dim = 0
    return results.joined(op, _joined(op, parts, dim, dtype), [part.tensor for part in parts])


def column_stack(op: Op, tensors: Any) -> TensorValue:
    return _joined(op, _mapped(_parts(op, tensors), _as_columns), 1)


def block_diagonal(op: Op, tensors: Any) -> TensorValue:
    if isinstance(tensors, tuple) and not tensors:
        return op.tensor((1, 0), op.default_float)
    parts = _parts(op, tensors)
    for part in parts:
        require_rank_at_most(op, part.tensor, 2, "tensors")
    matrices = _mapped(parts, lambda tensor: at_least_rank(op, tensor, 2))
    sizes = [total([_extent(op, part, dim) for part in matrices]) for dim in (-2, -1)]
    if op.follows_numpy:
        return op.tensor(sizes, _dtype(op, matrices))
    # torch promotes as in arithmetic, where a 0-d tensor counts for less.
    dtype = _dtype(op, parts, operand=lambda t: t.dtype if len(t.dims) > t.has_run else t)
    return op.tensor(sizes, dtype)


def block(op: Op, arrays: Any) -> TensorValue:
    """NumPy's `block`: the innermost lists join along the last axis, and so on outwards."""

    def leaves(item: Any, depth: int) -> list[tuple[TensorValue, int]]:
        if isinstance(item, list):
            return [leaf for inner in item for leaf in leaves(inner, depth + 1)]
        return [(as_array(op, item), depth)]

    def built(item: Any, levels: int) -> TensorValue:
        if isinstance(item, list):
            return concatenate(op, [built(inner, levels - 1) for inner in item], -levels)
        leaf = as_array(op, item)
        return leaf.like(with_leading_ones(leaf.shape, rank))

    found = leaves(arrays, 0)
    if not found or not isinstance(arrays, (list, TensorValue)):
        raise Undecided
    rank = max([max(leaf.ndim, depth) for leaf, depth in found])
    if len({depth for _, depth in found}) > 1:
        op.fail("expects lists nested to one depth")
    return built(arrays, found[0][1])


def by_subscript(op: Op, index: Any, columns: bool) -> TensorValue:
    """`r_[...]` and `c_[...]`, in which a slice stands for a range."""
    items = index if isinstance(index, tuple) else (index,)
    if not items or isinstance(items[0], str):
        raise Undecided
    arrays = [
        sliced_grid(op, item, False) if isinstance(item, slice) else as_array(op, item)
        for item in items
    ]
    # Python's numbers yield to the arrays' dtypes.
    promoted = [
        item if number_kind(item) else array for item, array in zip(items, arrays, strict=True)
    ]
    operands = [_as_columns(array) if columns else at_least_rank(op, array, 1) for array in arrays]
    dtype = promote(op, *[scalar_or_not(op, item) for item in promoted])
    return concatenate(op, operands, -1 if columns else 0, dtype)


def _parts(op: Op, tensors: Any) -> list[_Part]:
    if isinstance(tensors, TensorValue):
        if not op.follows_numpy:
            raise Undecided
        _, count, rest = around(op, tensors, 0)
        # Each element of an array of objects may be an array of its own.
        row = tensors.like(
            (Run(),) if not rest and op.is_numpy and OTHER in tensors.dtype.members else rest
        )
        return [_Part(row, row, count)]
    parts = []
    for item, other, count in parts_of(tensors):
        if count != 0:
            tensor = as_array(op, item)
            twin = tensor if other is item else as_array(op, other)
            parts.append(_Part(tensor, twin, count, op.knows(at_least(count, 1))))
    if not parts:
        op.fail("expects at least one {0}", "array" if op.follows_numpy else "tensor")
    return [parts[0]._replace(present=True)] if len(parts) == 1 else parts


def _mapped(parts: list[_Part], change: Callable[[TensorValue], TensorValue]) -> list[_Part]:
    changed = []
    for part in parts:
        tensor = change(part.tensor)
        other = tensor if part.other is part.tensor else change(part.other)
        changed.append(part._replace(tensor=tensor, other=other))
    return changed


def _as_columns(tensor: TensorValue) -> TensorValue:
    if len(tensor.dims) >= 2 + tensor.has_run:
        return tensor
    return tensor.like((Run(),) if tensor.has_run else (tensor.numel, 1))


def _joined(op: Op, parts: list[_Part], dim: Any, dtype: Any = None) -> TensorValue:
    result_dtype = _dtype(op, parts, dtype)
    for part in parts:
        if part.present and not part.tensor.dims:
            op.fail("cannot join {0}, which has no axes", part.tensor)
    kept, vague = _without_empty_vectors(op, parts)
    if not kept:
        return op.tensor((Run(),) if vague else (0,), result_dtype)
    first, dim = _most_telling(kept), as_int(dim)
    if not isinstance(dim, int):
        rank = () if first.tensor.has_run else first.tensor.dims
        return op.tensor(unknown_dims(rank) or (Run(),), result_dtype)
    try:
        dims = _joined_dims(op, first, kept, dim, unknown_size() if vague else 0)
    except RankUnknown:
        runs = {d.root for part in parts for d in part.tensor.dims if isinstance(d, Run)}
        if len(runs) < 2:
            raise
        dims = (Run(),)
    result = op.tensor(dims, result_dtype)
    if all(
        part.copies == 1 and part.tensor.dtype is result_dtype and type(part.tensor.data) is tuple
        for part in parts
    ):
        data = tuple([item for part in parts for item in part.tensor.data])
        result.data = data if len(data) <= MAX_DATA else None
    return result


def _joined_dims(op: Op, first: _Part, parts: list[_Part], dim: int, extra: Size) -> Dims:
    for part in parts:
        if part.present:
            _require_one_rank(op, first.tensor, part.tensor)
    before, _, after = around(op, _known(op, first.tensor), dim)
    for part in parts:
        if part.present and part is not first:
            own_before, _, own_after = around(op, _known(op, part.tensor), dim)
            for left, right in aligned(before, own_before) + aligned(after, own_after):
                op.require_equal(left, right, _OTHER_AXES, first.tensor, part.tensor, dim)
    before, _, after = around(op, _typical(op, first, parts), dim)
    return (*before, total([extra, *[_extent(op, part, dim) for part in parts]]), *after)


def _without_empty_vectors(op: Op, parts: list[_Part]) -> tuple[list[_Part], bool]:
    """torch skips operands of shape (0,), so one that may be such says nothing of the others.

    Returns the parts that count, and whether some operand of unknown rank was left out.
    """
    if op.follows_numpy:
        return parts, False
    parts = [part for part in parts if not part.tensor.dims == part.other.dims == (0,)]
    if len({part.tensor.dims for part in parts}) < 2:
        return parts, False
    ranked = [part for part in parts if len(part.tensor.dims) > 1 or not part.tensor.has_run]
    vague = len(ranked) < len(parts)
    solid = [
        part
        for part in ranked
        if len(part.tensor.dims) != 1 or op.decide(equal(part.tensor.numel, 0)) is False
    ]
    if any(len(part.tensor.dims) > 1 + part.tensor.has_run for part in solid):
        return solid, vague
    return ([] if vague and not solid else ranked), vague


def _most_telling(parts: list[_Part]) -> _Part:
    """The part whose shape says the most about the result."""
    return min(parts, key=_vagueness)


def _vagueness(part: _Part) -> tuple[bool, bool, int]:
    has_run = part.tensor.has_run
    return not part.present, has_run, -len(part.tensor.dims) if has_run else 0


def _known(op: Op, tensor: TensorValue) -> TensorValue:
    """`resolved`, only where that may tell the rank."""
    return resolved(op, tensor) if tensor.has_run else tensor


def _typical(op: Op, first: _Part, parts: list[_Part]) -> TensorValue:
    """The shape of `first`, less the sizes that belong to just one of the operands like it."""
    model = _known(op, first.tensor)
    rivals = [first.other] if first.present else [t for part in parts for t in part[:2]]
    dims = reduce(common_dims, [_known(op, rival).dims for rival in rivals], model.dims)
    return model if dims == model.dims else model.like(dims)


def _extent(op: Op, part: _Part, dim: int) -> Size:
    """How much of axis `dim` all the operands of a part fill."""
    sizes = set()
    for tensor in (part.tensor, part.other):
        tensor = _known(op, tensor)
        if not part.present and not op.knows(at_least(rank_of(tensor.dims), max(dim + 1, -dim))):
            return unknown_size()
        sizes.add(around(op, tensor, dim)[1])
    return sizes.pop() * part.copies if len(sizes) == 1 else unknown_size()


def _require_one_rank(op: Op, first: TensorValue, other: TensorValue) -> None:
    if not op.admits(equal(rank_of(first.dims), rank_of(other.dims))):
        op.fail("expects one number of axes, got {0} and {1}", first, other)


def _dtype(
    op: Op,
    parts: list[_Part],
    given: Any = None,
    operand: Callable[[TensorValue], Any] = dtype_or_weak,
) -> AnyDType:
    if given is not None:
        return as_dtype(given, parts[0].tensor.dtype)
    dtypes = dict.fromkeys([operand(tensor) for part in parts for tensor in part[:2]])
    certain = dict.fromkeys([operand(t) for part in parts if part.present for t in part[:2]])
    widest = promote(op, *dtypes)
    if len(certain) == len(dtypes) or len(dtypes) == 1:
        return widest
    # A part that turns out to be empty takes no share in the promotion.
    found = [promote(op, *certain, dtype) for dtype in dtypes]
    return one_of(widest.members.union(*[dtype.members for dtype in found]))

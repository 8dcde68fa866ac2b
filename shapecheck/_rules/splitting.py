"""One tensor as several: split, chunk, unbind and their kin."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, divisible
from shapecheck._algebra.dtypes import INT64
from shapecheck._algebra.shapes import Dims, rank_of
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    Undecided,
    ceil_divide,
    exact_quotient,
    total,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    common_dims,
    not_negative,
    require_rank,
    require_rank_at_most,
    unknown_dims,
)
from shapecheck._rules.elements import require_dtype
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import around, as_int, require_sizes, slice_length, smaller
from shapecheck._rules.values import Opaque, Repeated, Series, parts_of

# More pieces than this are described as a series rather than listed.
_MAX_LISTED = 64


class _Axis:
    """The axis along which a tensor is cut."""

    def __init__(self, op: Op, input: TensorValue, dim: Any) -> None:
        self.op, self.input = op, input
        self.before: Dims
        self.size: Size
        self.after: Dims
        self.known = isinstance(as_int(dim), int)
        if self.known:
            self.before, self.size, self.after = around(op, input, dim)
        else:
            self.size = unknown_size()

    def piece(self, size: Size | None) -> TensorValue:
        """One piece, of unknown size for None."""
        if not self.known:
            return self.input.like(unknown_dims(self.input.dims))
        piece = self.input.like(
            (*self.before, unknown_size() if size is None else size, *self.after)
        )
        return results.along(self.op, piece, self.input, len(self.before))

    def pieces(self, *stretches: tuple[Size | None, Size]) -> Any:
        """The result, from pairs of a size and how many pieces have it."""
        parts = [Repeated(self.piece(size), self.piece(size), count) for size, count in stretches]
        return _sequence(parts, is_tuple=not self.op.follows_numpy)


def unbind(op: Op, input: TensorValue, dim: Any) -> Any:
    before, size, after = around(op, input, dim)
    if isinstance(input.data, tuple):
        return tuple([input.like(()).holding(item) for item in input.data])
    item = results.along(op, input.like((*before, *after)), input, len(before))
    return _sequence([Repeated(item, item, size)], is_tuple=True)


def split(op: Op, input: TensorValue, sizes: Any, dim: Any) -> Any:
    """torch's `split`: pieces of one size with a shorter last one, or of the sizes listed."""
    cut = _Axis(op, input, dim)
    if isinstance(sizes, (tuple, list, Series)):
        return _split_by_list(op, cut, sizes)
    if isinstance(sizes, Opaque) or (isinstance(sizes, TensorValue) and sizes.dims):
        return cut.pieces((None, unknown_size()))
    step = op.resolve(as_size(sizes))
    require_sizes(op, (step,))
    if step == 0:
        op.require_equal(
            0, cut.size, "cannot cut an axis of size {1} into pieces of {0} in {2}", input
        )
    if step == 0 or cut.size == 0:
        return cut.pieces((0, 1))
    whole = exact_quotient(cut.size, step)
    if whole is None and op.knows(divisible(cut.size, step)):
        whole = cut.size // step
    if whole is not None and op.knows(at_least(whole, 1)):
        return cut.pieces((step, whole))
    full = op.resolve(not_negative(op, cut.size - 1) // step)
    return cut.pieces((step, full), (cut.size - step * full, 1))


def _split_by_list(op: Op, cut: _Axis, sizes: Any) -> Any:
    stretches: list[tuple[Size | None, Size]] = []
    for item, other, count in parts_of(sizes):
        size = as_size(item)
        require_sizes(op, (size,))
        stretches.append((size if other is item or as_size(other) == size else None, count))
    filled = total([unknown_size() if size is None else size * n for size, n in stretches])
    template = "expects sizes that add up to {0} for {2}, got {1}"
    op.require_equal(cut.size, filled, template, cut.input)
    return cut.pieces(*stretches)


def chunk(op: Op, input: TensorValue, chunks: Any, dim: Any) -> Any:
    cut, count = _Axis(op, input, dim), _count(op, chunks)
    size = cut.size
    if op.knows(divisible(size, count)):
        return cut.pieces((op.resolve(size // count), count))
    if isinstance(count, Expr) or (isinstance(size, Expr) and count > _MAX_LISTED):
        return cut.pieces((None, unknown_size(low=1)))
    step = ceil_divide(size, count)
    if isinstance(size, int):
        return split(op, input, step, dim)
    # A short axis gives fewer pieces than were asked for; those that exist have these sizes.
    middle = [smaller(op, step, size - step * index) for index in range(1, count - 1)]
    last = size // 2 if count == 2 else size - step * (count - 1)
    is_long = op.knows(at_least(size, (count - 1) ** 2 + 1))
    later = [(piece, 1 if is_long else unknown_size(high=1)) for piece in (*middle, last)]
    return cut.pieces((step, 1), *later)


def sections(op: Op, input: Any, cuts: Any, dim: Any = 0, evenly: bool = False) -> Any:
    """`tensor_split` and NumPy's splits: a number of pieces, or the positions to cut at."""
    input = as_array(op, input)
    cut = _Axis(op, input, dim)
    if isinstance(cuts, TensorValue):
        if not op.follows_numpy:
            require_dtype(op, cuts, INT64.members, "int64", "positions")
            require_rank_at_most(op, cuts, 1, "positions")
        if cuts.has_run:
            return cut.pieces((None, unknown_size(low=1)))
        if cuts.dims and cuts.data is None:
            return cut.pieces((None, cuts.shape[0] + 1))
        cuts = cuts.data if cuts.dims else as_size(cuts)
    if isinstance(cuts, Series):
        return cut.pieces((None, total([part.count for part in cuts.parts]) + 1))
    if isinstance(cuts, Opaque):
        return cut.pieces((None, unknown_size(low=1)))
    if isinstance(cuts, (tuple, list)):
        bounds = zip((None, *cuts), (*cuts, None), strict=True)
        return cut.pieces(*[(slice_length(op, cut.size, slice(*pair)), 1) for pair in bounds])
    count = _count(op, cuts)
    if evenly:
        template = "cannot cut an axis of size {0} into {1} equal pieces in {2}"
        op.require_divisible(cut.size, count, template, input)
    if evenly or op.knows(divisible(cut.size, count)):
        return cut.pieces((op.resolve(cut.size // count), count))
    if isinstance(count, Expr) or count > _MAX_LISTED:
        return cut.pieces((None, count))
    return cut.pieces(*[((cut.size + rest) // count, 1) for rest in reversed(range(count))])


def sections_along(op: Op, input: Any, cuts: Any, rank: int, dim: int) -> Any:
    """`hsplit`, `vsplit` and `dsplit`, which need `rank` axes. `hsplit` also cuts a vector."""
    input = as_array(op, input)
    require_rank(op, input, rank)
    if isinstance(cuts, TensorValue) and not op.follows_numpy:
        # Unlike `tensor_split`, these convert a tensor: to a count or a position, by its type.
        raise Undecided
    if rank == 1 and not op.knows(at_least(rank_of(input.dims), 2)):
        dim = min(dim, input.ndim - 1)
    return sections(op, input, cuts, dim, evenly=True)


def _count(op: Op, value: Any) -> Size:
    count = op.resolve(as_size(value))
    if op.knows(at_least(0, count)):
        op.fail("expects a positive number of pieces, got {0}", count)
    return count


def _sequence(parts: list[Repeated], is_tuple: bool) -> Any:
    """The pieces listed if their number is known and small."""
    counts = [part.count for part in parts]
    if any(isinstance(count, Expr) or count > _MAX_LISTED for count in counts):
        return Series([part for part in parts if part.count != 0], is_tuple)
    listed = [_fresh(part) for part in parts for _ in range(part.count)]
    return tuple(listed) if is_tuple else listed


def _fresh(part: Repeated) -> TensorValue:
    """One more piece like those of `part`, with sizes of its own where they vary."""
    item: TensorValue = part.item
    return item.like(common_dims(item.dims, part.other.dims)).laid_out_as(item)

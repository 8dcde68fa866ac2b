"""Positions in a shape that may hold a run, and positions along one axis: indices and slices."""

from __future__ import annotations

from math import inf
from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import BOOL, INT32, INT64, INTEGER
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, Shape, peel, rank_of, split_at_run
from shapecheck._algebra.sizes import (
    Expr,
    Kind,
    Size,
    Undecided,
    ceil_divide,
    minimum,
    unknown_int,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import NO_AXIS, not_negative, require_axis, unknown_sizes
from shapecheck._rules.elements import may_be_scalar, require_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import Opaque, as_sequence

_OUT_OF_RANGE = "got index {0} for an axis of size {1} in {2}"


def ends(dims: Dims, front: int, back: int) -> tuple[Shape, Dims, Shape]:
    """Like `peel`, but raises `RankUnknown` rather than forget a size on the far side of a run."""
    before, run, after = split_at_run(dims)
    if run and (
        (front > len(before) and len(after) > back) or (back > len(after) and len(before) > front)
    ):
        raise RankUnknown
    return peel(dims, front, back)


def around(op: Op, tensor: TensorValue, dim: Any) -> tuple[Dims, Size, Dims]:
    """The axes before `dim`, its size, and the axes after it."""
    dim = as_int(dim)
    require_axis(op, tensor, dim)
    if dim >= 0:
        head, rest, _ = ends(tensor.dims, dim + 1, 0)
        return head[:-1], head[-1], rest
    _, rest, tail = ends(tensor.dims, 0, -dim)
    return rest, tail[0], tail[1:]


def around_or_flat(op: Op, tensor: TensorValue, dim: Any) -> tuple[Dims, Size, Dims]:
    """Like `around`, but a `dim` of None flattens the tensor first."""
    return ((), tensor.numel, ()) if dim is None else around(op, tensor, dim)


def with_new_axis(op: Op, tensor: TensorValue, dim: Any, size: Size) -> Dims:
    """The shape of `tensor` with one more axis, which is axis `dim` of the result."""
    dim = op.resolve(as_int(dim))
    if isinstance(dim, Expr):
        return (Run(),) if tensor.has_run else unknown_sizes(tensor.ndim + 1)
    front, back = (dim, 0) if dim >= 0 else (0, -dim - 1)
    if not op.admits(at_least(rank_of(tensor.dims), front + back)):
        op.fail(NO_AXIS, dim, tensor)
    head, rest, tail = ends(tensor.dims, front, back)
    return (*head, size, *rest) if dim >= 0 else (*rest, size, *tail)


def as_int(value: Any) -> Size:
    """An argument that stands for one integer of either sign."""
    if isinstance(value, TensorValue):
        value = value.data[0] if isinstance(value.data, tuple) and value.data else value.data
        return value if isinstance(value, (int, Expr)) else unknown_int()
    if isinstance(value, (int, Expr)):
        return value
    if isinstance(value, Opaque):
        return unknown_int()
    raise Undecided


def is_empty(tensor: TensorValue) -> bool:
    """Whether it certainly has no elements, which makes the libraries skip many checks."""
    return 0 in tensor.dims


def index_array(op: Op, value: Any, name: str = "index", wide_only: bool = False) -> TensorValue:
    """An argument that holds positions. Some of torch's operators take only int64."""
    index = as_array(op, value)
    if is_empty(index):
        return index.like(dtype=INT64)
    if op.follows_numpy:
        # NumPy converts Python's own numbers to integers, whatever their type.
        if isinstance(value, TensorValue) and not may_be_scalar(value):
            require_dtype(op, index, INTEGER | {BOOL}, "an integer", name)
    elif wide_only:
        require_dtype(op, index, INT64.members, "an int64", name)
    else:
        require_dtype(op, index, frozenset((INT32, INT64)), "an int64 or int32", name)
    return index


def require_in_range(op: Op, index: Any, size: Size, tensor: TensorValue) -> None:
    """Require that a position, or each one in a tuple, lies on an axis of `size`."""
    if op.takes_any_position:
        return
    for position in as_sequence(index):
        if isinstance(position, int):
            fits = op.admits(at_least(size, position + 1 if position >= 0 else -position))
        elif isinstance(position, Expr):
            # Nothing is assumed of a symbolic position, which is often a loop's counter.
            fits = not (op.knows(at_least(position, size)) or _is_negative(op, position + size))
            fits = fits or may_go_unused(op, position, size)
            op.may_overrun |= type(size) is int and size <= op.facts.interval(position)[1] < inf
        else:
            continue
        if not fits:
            # A position is no size of the tensor, though it may equal one.
            text = op.text(_OUT_OF_RANGE, position, size, tensor)
            raise ShapeError("shape-mismatch", text, (size,))


def may_go_unused(op: Op, position: Size, size: Size) -> bool:
    """Whether a position past a fixed `size` may be the counter of a loop that makes no pass.

    `for i in range(1, n)` is sound on an axis of size 1, if the unknown `n` is that size.
    """
    if type(size) is not int or not isinstance(position, Expr):
        return False
    low, high = op.facts.interval(position)
    is_undeclared = all(symbol.kind is Kind.UNDECLARED for symbol in position.symbols)
    return is_undeclared and ((size <= low and high == inf) or (high < -size and low == -inf))


def require_values_below(op: Op, indices: TensorValue, size: Size, template: str) -> None:
    """Check indices whose values are known. `size` and the index are `{0}` and `{1}`."""
    values = as_sequence(indices.data)
    largest = max([value for value in values if type(value) is int], default=0)
    if largest > 0 and op.knows(at_least(largest, size)):
        op.clash(size, largest, template)


def _is_negative(op: Op, size: Size) -> bool:
    return op.knows(at_least(-1, size))


def require_sizes(op: Op, sizes: Dims, name: str = "size") -> None:
    """Reject a size that is certainly negative."""
    for size in sizes:
        if isinstance(size, (int, Expr)) and _is_negative(op, size):
            op.fail("got a negative {0}, {1}", name, size)


def smaller(op: Op, left: Size, right: Size) -> Size:
    if op.knows(at_least(right, left)):
        return left
    return right if op.knows(at_least(left, right)) else minimum(left, right)


def slice_length(op: Op, size: Size, part: slice) -> Size:
    """How many positions `part` takes from an axis of `size`."""
    start, stop, step = (
        None if bound is None else op.resolve(as_int(bound))
        for bound in (part.start, part.stop, part.step)
    )
    if step is None:
        if start is None and stop is None:
            return size
        step = 1
    if step == 0 or (not op.follows_numpy and _is_negative(op, step)):
        op.fail("expects a {0} step, got {1}", "nonzero" if op.follows_numpy else "positive", step)
    if _is_negative(op, step):
        # Seen from the other end, position p is position -1 - p.
        start, stop = (None if bound is None else -1 - bound for bound in (start, stop))
        step = -step
    elif op.follows_numpy and not op.knows(at_least(step, 0)):
        return _at_most(op, size)
    starts = [0] if start is None else _bound(op, start, [start], [size + start, 0])
    stops = [size] if stop is None else _bound(op, stop, [stop, size], [size + stop])
    if not starts or not stops:
        return _at_most(op, size)
    span, *others = [last - first for last in stops for first in starts]
    for other in others:
        span = smaller(op, span, other)
    return op.resolve(not_negative(op, ceil_divide(span, step)))


def _bound(op: Op, bound: Size, from_front: list[Size], from_back: list[Size]) -> list[Size]:
    """The limits that a slice's bound sets, or none if its sign is not known."""
    verdict = op.decide(at_least(bound, 0))
    return [] if verdict is None else from_front if verdict else from_back


def _at_most(op: Op, size: Size) -> Size:
    high = op.facts.interval(size)[1]
    return unknown_size(high=high if high >= 0 else inf) if high else 0

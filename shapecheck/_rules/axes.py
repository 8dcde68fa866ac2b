"""Helpers that rules share for axes, ranks, whole shapes and broadcasting."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.independence import is_configured
from shapecheck._algebra.shapes import Dims, Run, Shape, peel, rank_of, split_at_run
from shapecheck._algebra.sizes import (
    FREE,
    Expr,
    Kind,
    Size,
    Undecided,
    maximum,
    symbols_of,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque, Setting, as_sequence

NO_AXIS = "got axis {0}, which is out of range for {1}"
REPEATED_AXIS = "got the same axis twice in {0} for {1}"
_BROADCAST = "cannot broadcast {2} with {3}: sizes {0} and {1} differ"


def axis(op: Op, dim: Any, of: TensorValue, extra: int = 0) -> int:
    """`dim` counted from 0 among the axes of `of`, and `extra` more where axes are being added."""
    rank = of.ndim + extra
    # torch lets 0 and -1 name the missing axis of a 0-d tensor.
    limit = rank if op.follows_numpy else max(rank, 1)
    if not -limit <= dim < limit:
        op.fail(NO_AXIS, dim, of)
    return int(dim) % limit


def axes(op: Op, dims: Any, of: TensorValue, extra: int = 0) -> tuple[int, ...]:
    """One axis or several distinct ones, as a tuple in the order given."""
    given = as_sequence(dims)
    found = tuple([axis(op, dim, of, extra) for dim in given])
    if len(set(found)) < len(found):
        op.fail(REPEATED_AXIS, given, of)
    return found


def require_axis(op: Op, tensor: TensorValue, dim: Any) -> None:
    if not op.admits(at_least(rank_of(tensor.dims), dim + 1 if dim >= 0 else -dim)):
        op.fail(NO_AXIS, dim, tensor)


def may_lack_axis(op: Op, tensor: TensorValue, dims: Sequence[Any]) -> bool:
    """Whether `dims` may name the missing axis of a 0-d torch tensor, and so prove no rank."""
    if not tensor.has_run or len(tensor.dims) > 1 or op.follows_numpy or not dims:
        return False
    is_end = all(type(dim) is int and dim in (0, -1) for dim in dims)
    return is_end and not op.knows(at_least(rank_of(tensor.dims), 1))


def replaced(shape: Shape, index: int, *sizes: Size) -> Shape:
    """`shape` with `sizes`, or with nothing, in place of one axis."""
    return (*shape[:index], *sizes, *shape[index + 1 :])


def without_axes(shape: Shape, indices: Sequence[int]) -> Shape:
    return tuple([size for index, size in enumerate(shape) if index not in indices])


def with_leading_ones(shape: Shape, rank: int) -> Shape:
    """`shape` with at least `rank` axes, as a broadcast sees it."""
    return (1,) * (rank - len(shape)) + shape


def unknown_sizes(count: int) -> Shape:
    return tuple([unknown_size() for _ in range(count)])


def unknown_dims(dims: Dims) -> Dims:
    """As many axes as `dims`, of any sizes."""
    return tuple([Run() if isinstance(dim, Run) else unknown_size() for dim in dims])


def resolved(op: Op, tensor: TensorValue) -> TensorValue:
    """`tensor` with its sizes simplified, and its run spelled out if its rank has become known."""
    return tensor.like(op.facts.resolve_dims(tensor.dims))


def same_dims(op: Op, left: Dims, right: Dims) -> bool:
    """Whether two shapes are certainly the same."""
    return op.facts.resolve_dims(left) == op.facts.resolve_dims(right)


def as_size(value: Any) -> Size:
    """An argument that stands for one integer."""
    if isinstance(value, (int, Expr)):
        return value
    if isinstance(value, TensorValue) and isinstance(value.data, (int, Expr)):
        return value.data
    if isinstance(value, Setting):
        return value.size()
    if isinstance(value, (Opaque, TensorValue)):
        return unknown_size()
    raise Undecided


def size_list(value: Any) -> Shape:
    """Sizes given as one int, as a sequence, or as `*args` that hold either."""
    if isinstance(value, (tuple, list)) and len(value) == 1:
        value = value[0]
    if isinstance(value, TensorValue) and value.ndim:
        value = value.data
    if value is None or isinstance(value, Opaque):
        raise Undecided
    return tuple(map(as_size, as_sequence(value)))


def per_axis(op: Op, value: Any, count: int, name: str) -> Shape:
    """An argument such as `stride`, given once or for each of `count` axes."""
    if isinstance(value, (Opaque, TensorValue)):
        return unknown_sizes(count)
    sizes = size_list(as_sequence(value))
    if len(sizes) not in (1, count):
        op.fail("expects 1 or {0} values for {1}, got {2}", count, name, sizes)
    return sizes * count if len(sizes) == 1 else sizes


def bounded(op: Op, value: Any, count: int, name: str, least: int = 1) -> Shape:
    """An argument such as `stride` for each of `count` axes, none of them below `least`."""
    sizes = per_axis(op, value, count, name)
    if any(isinstance(size, int) and size < least for size in sizes):
        op.fail("expects {0} of at least {1}, got {2}", name, least, value)
    return sizes


def with_rank(op: Op, tensor: TensorValue, rank: int, name: str = "input") -> Shape:
    """The sizes of a tensor that must have exactly `rank` axes."""
    if not op.admits(equal(rank_of(tensor.dims), rank)):
        op.fail("expects a {0}-d {1}, got {2}", rank, name, tensor)
    return resolved(op, tensor).shape


def rank_between(op: Op, tensor: TensorValue, low: int, high: int, name: str = "input") -> Dims:
    """The axes of a tensor that must have from `low` to `high` of them."""
    rank = rank_of(tensor.dims)
    if not (op.admits(at_least(rank, low)) and op.admits(at_least(high, rank))):
        *others, last = [f"{count}-d" for count in range(low, high + 1)]
        ranks = f"{', '.join(others)} or {last}" if others else last
        op.fail("expects a {0} {1}, got {2}", ranks, name, tensor)
    return op.facts.resolve_dims(tensor.dims)


def require_rank(op: Op, tensor: TensorValue, least: int) -> None:
    if not op.admits(at_least(rank_of(tensor.dims), least)):
        op.fail("expects at least {0} axes, got {1}", least, tensor)


def require_rank_at_most(op: Op, tensor: TensorValue, most: int, name: str) -> None:
    if not op.admits(at_least(most, rank_of(tensor.dims))):
        op.fail("expects {0} with at most {1} axes, got {2}", name, most, tensor)


def require_an_axis(op: Op, tensor: TensorValue) -> None:
    """Reject a tensor that is certainly 0-d. Nothing is learnt of an unknown rank."""
    if not tensor.dims:
        op.fail("needs at least one axis, got {0}", tensor)


def trailing(op: Op, tensor: TensorValue, count: int, name: str = "input") -> tuple[Dims, Shape]:
    """The leading axes, which may hold a run, and the last `count` sizes."""
    if not op.admits(at_least(rank_of(tensor.dims), count)):
        op.fail("expects {0} with at least {1} axes, got {2}", name, count, tensor)
    _, leading, last = peel(tensor.dims, 0, count)
    return leading, last


def expect_shape(op: Op, tensor: TensorValue, dims: Dims, name: str, cause: str = "") -> None:
    """Require that `tensor` has the shape `dims`, which `cause` asks for. Either may hold a run."""
    cause = cause and f" for {cause}"
    if not op.admits(equal(rank_of(dims), rank_of(tensor.dims))):
        op.fail("expects {0} of shape {1}{3}, got {2}", name, dims, tensor, cause)
    template = "expects {2} of shape {3}{5}, got {4}: sizes {0} and {1} differ"
    for expected, got in aligned(op.facts.resolve_dims(dims), op.facts.resolve_dims(tensor.dims)):
        op.require_equal(expected, got, template, name, dims, tensor, cause)


def expect_optional(op: Op, tensor: Any, dims: Dims, name: str) -> None:
    """Require the shape of an argument that may also be None or unknown."""
    if isinstance(tensor, TensorValue):
        expect_shape(op, tensor, dims, name)


def aligned(left: Dims, right: Dims) -> list[tuple[Size, Size]]:
    """The pairs of sizes that certainly face each other in two shapes of one rank."""
    left_before, left_run, left_after = split_at_run(left)
    right_before, right_run, right_after = split_at_run(right)
    front = zip(
        left_before if left_run else left_after,
        right_before if right_run else right_after,
        strict=False,
    )
    back = list(zip(reversed(left_after), reversed(right_after), strict=False))[::-1]
    return [*front, *back] if left_run or right_run else back


def not_negative(op: Op, size: Size) -> Size:
    verdict = op.decide(at_least(size, 0))
    return maximum(size, 0) if verdict is None else size if verdict else 0


def can_be_one(op: Op, size: Size) -> bool:
    """Whether some run may make `size` 1. A result must allow for that, whatever its kind."""
    return size == 1 if isinstance(size, int) else op.decide(equal(size, 1)) is not False


def may_be_one(op: Op, size: Size) -> bool:
    """Whether a requirement may be met by a `size` of 1. A name is never taken for 1."""
    if isinstance(size, int):
        return size == 1
    undeclared = any(symbol.kind in FREE for symbol in size.symbols)
    return (undeclared or _is_one_or_none(op, size)) and op.decide(equal(size, 1)) is not False


def _is_one_or_none(op: Op, size: Size) -> bool:
    """True of a slice such as `x[1:2]`, which is empty only if it lies past the end."""
    return isinstance(size, Expr) and not size.is_polynomial and op.facts.interval(size)[1] == 1


def may_stretch(op: Op, size: Size) -> bool:
    """Whether a broadcast may take `size` for 1. A configured size needs evidence of that."""
    if not may_be_one(op, size):
        return False
    if op.independence is None or not is_configured(size) or _is_one_or_none(op, size):
        return True
    return op.independence.is_stated(op.facts, size - 1)


def broadcast(op: Op, *operands: TensorValue | Dims) -> Dims:
    """The shape to which tensors or shapes broadcast. They may hold runs."""
    shapes = [operand.dims if isinstance(operand, TensorValue) else operand for operand in operands]
    result: Dims = ()
    shown: object = ()
    for operand, dims in zip(operands, shapes, strict=True):
        merged = _broadcast_pair(op, result, dims, shown, operand)
        if merged != result:
            result, shown = merged, operand if merged == dims else merged
    return result


def broadcast_size(op: Op, left: Size, right: Size, *shown: object) -> Size:
    """The size to which two broadcast; `shown` are the two operands for the message."""
    if left == right or right == 1:
        return left
    left, right = op.resolve(left), op.resolve(right)
    if left == right or right == 1:
        return left
    if left == 1:
        return right
    if not (can_be_one(op, left) or can_be_one(op, right)):
        op.require_equal(left, right, _BROADCAST, *shown)
        return op.resolve(right if isinstance(right, int) else left)
    if op.knows(equal(left, right)):
        return right if isinstance(right, int) else left
    if not (may_stretch(op, left) or may_stretch(op, right) or op.allows(equal(left, right))):
        op.clash(left, right, _BROADCAST, *shown)
    # That the two may be equal does not make them so, since one may be 1 instead.
    if _prevails(op, left, right):
        return left
    return right if _prevails(op, right, left) else unknown_size()


def _prevails(op: Op, size: Size, other: Size) -> bool:
    """Whether `size` is never the one that is stretched, as `T` beside `min(T, limit)`."""
    if not can_be_one(op, size):
        return True
    # A 1 is stretched to 0 too, and data may be empty.
    may_be_empty = any(symbol.kind is Kind.UNDECLARED for symbol in symbols_of(other))
    return op.knows(at_least(size, other)) and (not may_be_empty or op.knows(at_least(other, 1)))


def require_expands(op: Op, source: TensorValue | Dims, dims: Dims, name: str = "") -> None:
    """Require that `source` broadcasts to `dims` without changing them."""
    given = source.dims if isinstance(source, TensorValue) else source
    label = f"{name} " if name else ""
    if op.decide(at_least(rank_of(dims), rank_of(given))) is False:
        op.fail("cannot broadcast {0}{1} to shape {2}", label, source, dims)
    template = "cannot broadcast {2}{3} to shape {4}: sizes {0} and {1} differ"
    for have, want in zip(split_at_run(given)[2][::-1], split_at_run(dims)[2][::-1], strict=False):
        if have == want or may_stretch(op, op.resolve(have)):
            continue
        if not (can_be_one(op, have) and op.allows(equal(have, want))):
            op.require_equal(have, want, template, label, source, dims)


def require_fills(op: Op, value: TensorValue, dims: Dims) -> None:
    """Require that `value` broadcasts to `dims` once its extra leading axes of 1 are dropped."""
    extra = op.resolve(rank_of(value.dims) - rank_of(dims))
    if isinstance(extra, int) and extra > 0 and not value.has_run:
        template = "cannot broadcast value {2} to shape {3}: sizes {0} and {1} differ"
        for size in value.shape[:extra]:
            op.require_equal(size, 1, template, value, dims)
        dims = (1,) * extra + dims
    elif op.knows(at_least(extra, 1)):
        return
    require_expands(op, value, dims, "value")


def common_dims(left: Dims, right: Dims) -> Dims:
    """A shape that covers two: it keeps what they agree on."""
    if left == right:
        return left
    if [type(dim) is Run for dim in left] != [type(dim) is Run for dim in right]:
        return (Run(),)
    pairs = zip(left, right, strict=True)
    return tuple([a if a == b else Run() if type(a) is Run else unknown_size() for a, b in pairs])


def _broadcast_pair(op: Op, left: Dims, right: Dims, *shown: object) -> Dims:
    if left == right or not right:
        return left
    tail: list[Size] = []
    while left and right:
        last_left, last_right = left[-1], right[-1]
        if isinstance(last_left, Run) or isinstance(last_right, Run):
            return (*_broadcast_runs(op, left, right), *tail)
        tail.insert(0, broadcast_size(op, last_left, last_right, *shown))
        left, right = left[:-1], right[:-1]
    return (*left, *right, *tail)


def _broadcast_runs(op: Op, left: Dims, right: Dims) -> Dims:
    """Broadcast two shapes, one of which ends in a run that hides what faces the other."""
    if left == right:
        return left
    _, _, known = split_at_run(right if isinstance(left[-1], Run) else left)
    return (Run(), *[unknown_size() if can_be_one(op, size) else size for size in known])

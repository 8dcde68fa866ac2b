"""The operators and layers of einops. A result belongs to the library of its input."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import AnyDType, unknown_dtype
from shapecheck._algebra.shapes import Dims, Run, Shape, numel_of, peel, rank_of
from shapecheck._algebra.sizes import Size, Undecided, product, total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import joining, reductions
from shapecheck._rules.axes import as_size, resolved, unknown_sizes
from shapecheck._rules.einsum import ELLIPSIS, Term, contract
from shapecheck._rules.elements import either_dtype, require_inexact
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.patterns import Group, Side, is_axis_name, read_side, split_pattern
from shapecheck._rules.values import OPAQUE, Opaque, Series, parts_of

# What each reduction gives, in the words of `operands`.
_REDUCTIONS = {
    "min": "same",
    "max": "same",
    "mean": "same",
    "sum": "total",
    "prod": "total",
    "any": "truth",
    "all": "truth",
}


class _Axes:
    """The sizes that the names of a pattern stand for in one call."""

    def __init__(self, op: Op, pattern: str, lengths: Any) -> None:
        self._op, self._shown = op, repr(pattern)
        # With unknown keywords, any name may have been given a size.
        self._open = isinstance(lengths, Opaque)
        self.sizes: dict[str, Size] = {} if self._open else _lengths(lengths)
        self.rest: Dims = ()

    def bind(self, side: Side, tensor: TensorValue) -> None:
        front, self.rest, back = _opened(self._op, side, tensor, self._shown)
        groups = [group for index, group in enumerate(side.groups) if index != side.ellipsis]
        for group, size in zip(groups, front + back, strict=True):
            self._bind_group(group, size, tensor)

    def dims(self, side: Side) -> Dims:
        dims: list[Size | Run] = []
        for index, group in enumerate(side.groups):
            if index == side.ellipsis:
                dims += self.rest
            else:
                dims.append(self._op.resolve(product(map(self._size, group))))
        return tuple(dims)

    def _size(self, factor: str | int) -> Size:
        if isinstance(factor, int):
            return factor
        if factor == ELLIPSIS:
            return numel_of(self.rest)
        if factor not in self.sizes:
            self.sizes[factor] = unknown_size()
        return self.sizes[factor]

    def _bind_group(self, group: Group, size: Size, tensor: TensorValue) -> None:
        op = self._op
        free = [name for name in group if isinstance(name, str) and name not in self.sizes]
        if len(group) == 1 and free:
            self.sizes[free[0]] = size
            return
        known = product([self._size(factor) for factor in group if factor not in free[-1:]])
        text = " ".join(map(str, group))
        context = (text if len(group) == 1 else f"({text})", self._shown, tensor)
        if not free:
            op.require_equal(
                known, size, "expects size {0} for {2} in {3}, got {1} in {4}", *context
            )
            return
        template = "cannot split size {0} by {1} for {2} in {3}, got {4}"
        if known == 0:
            op.clash(size, known, template, *context)
        op.require_divisible(size, known, template, *context)
        self.sizes[free[-1]] = op.resolve(size // known)


def transform(
    op: Op, input: Any, pattern: Any, axes_lengths: Any, kind: str, reduction: Any = None
) -> TensorValue:
    """`rearrange`, `reduce` or `repeat`, as `kind` says."""
    left, right = _read(op, pattern, axes_lengths, kind, reduction)
    if isinstance(input, (tuple, list, Series)):
        _adopt_library(op, [part.item for part in parts_of(input)])
        tensor = joining.stack(op, input)
    else:
        _adopt_library(op, [input])
        tensor = input
    axes = _Axes(op, pattern, axes_lengths)
    axes.bind(left, tensor)
    dtype = tensor.dtype
    if kind == "reduce":
        dropped = [name for name in left.names if name not in right.names]
        gone = [axes.rest if name == ELLIPSIS else (axes.sizes[name],) for name in dropped]
        dims = (*left.numbers, *[size for sizes in gone for size in sizes])
        dtype = _reduced_dtype(op, tensor, dims, reduction)
    return op.tensor(axes.dims(right), dtype)


def new_layer(op: Op, pattern: Any, axes_lengths: Any, kind: str, reduction: Any = None) -> None:
    """A layer checks its pattern when it is made."""
    if isinstance(pattern, str):
        _read(op, pattern, axes_lengths, kind, reduction)


def sizes_of(op: Op, pattern: Any, axes_lengths: Any) -> Dims:
    """The shape that a list of names stands for."""
    return _Axes(op, _text(pattern), axes_lengths).dims(read_side(op, pattern, pattern))


def mix(
    op: Op, input: TensorValue, weight: Any, pattern: Any, weight_shape: Any, axes_lengths: Any
) -> TensorValue:
    """`EinMix`: split the axes, sum against the weight, and merge the axes."""
    left, right = (read_side(op, text, pattern) for text in split_pattern(op, _text(pattern)))
    flat_left, flat_right = _flat(left), _flat(right)
    # Only a side that has axes to split is checked against the sizes given.
    axes = _Axes(op, pattern, {} if flat_left == left else axes_lengths)
    axes.bind(left, input)
    split = input.like(axes.dims(flat_left))
    op.shown[split] = input
    terms = [tuple(left.names), tuple(read_side(op, _text(weight_shape), weight_shape).names)]
    mixed = contract(op, terms, tuple(right.names), [split, as_array(op, weight)])
    axes = _Axes(op, pattern, {})
    axes.bind(flat_right, mixed)
    return mixed.like(axes.dims(right))


def einsum(op: Op, tensors_and_pattern: Any) -> TensorValue:
    if len(tensors_and_pattern) < 2:
        raise Undecided
    *operands, pattern = tensors_and_pattern
    inputs, output = split_pattern(op, _text(pattern))
    terms = [_term(op, text, pattern) for text in inputs.split(",")]
    kept = _term(op, output, pattern)
    _adopt_library(op, operands)
    return contract(op, terms, kept, [as_array(op, operand) for operand in operands])


def parse_shape(op: Op, input: Any, pattern: Any) -> dict[str, Size]:
    side = read_side(op, _text(pattern), pattern, blanks=True)
    if any(len(group) > 1 for group in side.groups):
        op.fail("cannot split an axis, got {0}", repr(pattern))
    if ELLIPSIS in side.names and side.ellipsis is None:
        raise Undecided
    # Each blank gets a name of its own.
    groups = [(f"_{i}",) if group == ("_",) else group for i, group in enumerate(side.groups)]
    axes = _Axes(op, pattern, {})
    tensor = input if isinstance(input, TensorValue) else as_array(op, input)
    axes.bind(side._replace(groups=tuple(groups)), tensor)
    return {name: size for name, size in axes.sizes.items() if is_axis_name(name)}


def pack(op: Op, tensors: Any, pattern: Any) -> tuple[TensorValue, Any]:
    side = _starred(op, pattern)
    if not isinstance(tensors, (tuple, list, Series)):
        raise Undecided
    parts = parts_of(tensors)
    _adopt_library(op, [part.item for part in parts])
    if isinstance(tensors, Series):
        # A part that may be empty must not be blamed, so its items are not looked into.
        return op.tensor(unknown_sizes(len(side.groups)), unknown_dtype()), OPAQUE
    flat, shapes = [], []
    for value in tensors:
        tensor = as_array(op, value)
        front, middle, back = _opened(op, side, tensor, repr(pattern))
        flat.append(tensor.like((*front, numel_of(middle), *back)))
        op.shown[flat[-1]] = tensor
        shapes.append(middle)
    return joining.concatenate(op, flat, side.ellipsis), shapes


def unpack(op: Op, input: Any, packed_shapes: Any, pattern: Any) -> list[TensorValue]:
    side = _starred(op, pattern)
    _adopt_library(op, [input])
    sizes, _, _ = _opened(op, side._replace(ellipsis=None), input, repr(pattern))
    star = side.names.index("*")
    before, size, after = sizes[:star], sizes[star], sizes[star + 1 :]
    shapes = [_packed_shape(item) for item in packed_shapes]
    free = [index for index, dims in enumerate(shapes) if -1 in dims]
    if sum([dims.count(-1) for dims in shapes]) > 1:
        op.fail("expects at most one -1, got {0}", shapes)
    taken = total([numel_of(dims) for dims in shapes if -1 not in dims])
    template = "cannot split size {0} of {2} into {3}, which hold {1} elements"
    if free:
        op.require_at_least(size, taken, template, input, shapes)
        dims = shapes[free[0]]
        known = numel_of(tuple([dim for dim in dims if dim != -1]))
        op.require_divisible(size - taken, known, "cannot split size {0} by {1} for {2}", dims)
        shapes[free[0]] = tuple([(size - taken) // known if dim == -1 else dim for dim in dims])
    elif shapes and 0 not in sizes:
        op.require_equal(size, taken, template, input, shapes)
    return [input.like((*before, *dims, *after)) for dims in shapes]


def asnumpy(op: Op, input: Any) -> TensorValue:
    _adopt_library(op, [input])
    return TensorValue(input.dims, input.dtype, NUMPY)


def _text(pattern: Any) -> str:
    if not isinstance(pattern, str):
        raise Undecided
    return pattern


def _lengths(given: dict[str, Any]) -> dict[str, Size]:
    sizes = {name: as_size(value) for name, value in given.items()}
    # einops passes a negative size on to `reshape` or `expand`, where -1 has a meaning.
    if any(isinstance(size, int) and size < 0 for size in sizes.values()):
        raise Undecided
    return sizes


def _adopt_library(op: Op, values: list[Any]) -> None:
    """An unknown input may belong to any of the libraries that einops serves."""
    libraries = {value.library for value in values if isinstance(value, TensorValue)}
    if len(libraries) != 1:
        raise Undecided
    op.library = libraries.pop()


def _read(op: Op, pattern: Any, lengths: Any, kind: str, reduction: Any) -> tuple[Side, Side]:
    """Both sides of a pattern, checked for all that does not depend on a tensor."""
    left, right = (read_side(op, text, pattern) for text in split_pattern(op, _text(pattern)))
    shown = repr(pattern)
    if isinstance(reduction, str) and reduction not in _REDUCTIONS:
        # `reduce` also answers to the names of the other two operators.
        if reduction in ("rearrange", "repeat"):
            raise Undecided
        op.fail("expects one of the reductions {0}, got {1}", list(_REDUCTIONS), repr(reduction))
    if ELLIPSIS in left.names and left.ellipsis is None:
        op.fail("cannot split '...' on the left of {0}", shown)
    for name in left.names:
        if name not in right.names and kind != "reduce":
            op.fail("found {0} only on the left of {1}", repr(name), shown)
    added = [name for name in right.names if name not in left.names]
    if added and (kind != "repeat" or ELLIPSIS in added):
        op.fail("found {0} only on the right of {1}", repr(added[0]), shown)
    if left.numbers and kind != "reduce":
        op.fail("cannot drop an axis of size {0} in {1}", left.numbers[0], shown)
    if right.numbers and kind != "repeat":
        op.fail("cannot add an axis of size {0} in {1}", right.numbers[0], shown)
    if isinstance(lengths, Opaque):
        return left, right
    for name in lengths:
        if name not in left.names and name not in added:
            op.fail("got a size for {0}, which is not in {1}", repr(name), shown)
    for name in added:
        if name not in lengths:
            op.fail("needs a size for {0} in {1}", repr(name), shown)
    for group in left.groups:
        free = [name for name in group if isinstance(name, str) and name not in lengths]
        if len(free) > 1:
            op.fail("needs a size for {0} or {1} in {2}", repr(free[0]), repr(free[1]), shown)
    return left, right


def _opened(op: Op, side: Side, tensor: TensorValue, shown: str) -> tuple[Shape, Dims, Shape]:
    """The sizes before the ellipsis of `side`, the axes under it, and the sizes after it."""
    count, rank = len(side.groups), rank_of(tensor.dims)
    if side.ellipsis is None:
        op.require(
            equal(rank, count), "expects a {0}-d input for {1}, got {2}", count, shown, tensor
        )
        return resolved(op, tensor).shape, (), ()
    template = "expects at least a {0}-d input for {1}, got {2}"
    op.require(at_least(rank, count - 1), template, count - 1, shown, tensor)
    return peel(op.facts.resolve_dims(tensor.dims), side.ellipsis, count - 1 - side.ellipsis)


def _reduced_dtype(op: Op, tensor: TensorValue, gone: Dims, reduction: Any) -> AnyDType:
    """einops skips the reduction if no axis is `gone`."""
    reduces = op.decide(at_least(rank_of(gone), 1))
    if reduces is False:
        return tensor.dtype
    if not isinstance(reduction, str):
        return unknown_dtype()
    if reduction == "mean" and reduces:
        require_inexact(op, tensor, "input for a mean")
    folded = tensor.like(gone)
    op.shown[folded] = tensor
    picks = reduction in ("min", "max")
    dtype = reductions.reduce(op, folded, gives=_REDUCTIONS[reduction], nonempty=picks).dtype
    if reduces or dtype is op.facts.resolve_dtype(tensor.dtype):
        return dtype
    return either_dtype(dtype, tensor.dtype)


def _flat(side: Side) -> Side:
    names = side.names
    ellipsis = names.index(ELLIPSIS) if ELLIPSIS in names else None
    return Side(tuple([(name,) for name in names]), ellipsis)


def _term(op: Op, text: str, pattern: str) -> Term:
    side = read_side(op, text, pattern, blanks=True, repeats=True)
    if side.numbers or any(len(group) != 1 for group in side.groups):
        op.fail("takes only names and '...' for axes, got {0}", repr(pattern))
    if ELLIPSIS in side.names and side.ellipsis is None:
        raise Undecided
    return tuple(side.names)


def _starred(op: Op, pattern: Any) -> Side:
    """A pattern of `pack` or `unpack`, whose star takes the place of an ellipsis."""
    names = _text(pattern).split()
    valid = all(name == "*" or is_axis_name(name) for name in names)
    if not valid or "*" not in names or len(set(names)) < len(names):
        op.fail("expects distinct names and one '*', got {0}", repr(pattern))
    return Side(tuple([(name,) for name in names]), names.index("*"))


def _packed_shape(shape: Any) -> Dims:
    if not isinstance(shape, (tuple, list)):
        return (Run(),)
    return tuple([item if isinstance(item, Run) else as_size(item) for item in shape])

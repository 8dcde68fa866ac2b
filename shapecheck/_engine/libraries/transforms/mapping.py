"""Mapping over an axis: it is taken off the arguments, and put onto the results."""

from __future__ import annotations

from math import inf

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.shapes import Dims, peel, rank_of
from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms.pytrees import is_none, is_number, unlisted
from shapecheck._engine.libraries.transforms.transform import Transform, call_in_modes
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Arguments, Value, is_size

_DIFFER = "maps over axes of different sizes, {0} and {1}: {2} and {3}"


class MappedAxis:
    """The one axis that all the mapped arrays share. `size` is its length, if that was given.

    Axes are given as a prefix of the tree, whose leaves are ints, or None for what is not mapped.
    """

    def __init__(self, transform: Transform, size: Value = None) -> None:
        self._transform = transform
        size = size.as_size() if type(size) is Unknown else size
        self._size: Size | None = size if is_size(size) else None
        # The array that gave the size, and what a message calls it.
        self._first: tuple[TensorValue, str] | None = None

    @property
    def size(self) -> Size:
        if self._size is None:
            self._size = unknown_size()
        return self._size

    def take(self, tree: Value, axes: Value = 0, name: str = "args") -> Value:
        """One slice of `tree`, which messages call `name`."""
        transform = self._transform

        def below(path: str, axis: Value, part: Value) -> Value:
            def one(rest: str, leaf: Value) -> Value:
                if _may_be_batched(leaf):
                    return transform.unknown(leaf)
                array = transform.array(leaf)
                if array is not None and type(axis) is int:
                    return self._sliced(array, axis, name + path + rest)
                return transform.unknown(leaf) if array else transform.map(lambda v: v, leaf)

            return part if axis is None else transform.walk(one, part)

        return transform.walk(below, axes, tree, stop=is_none)

    def put(self, tree: Value, axes: Value = 0) -> Value:
        """The stack of as many trees like `tree` as the axis is long."""
        transform = self._transform

        def below(_: str, axis: Value, part: Value) -> Value:
            if axis is None:
                return part
            if type(axis) is not int:
                return transform.unknown(axis)
            return transform.map_arrays(lambda array: self._stacked(array, axis), part)

        return transform.walk(below, axes, tree, stop=is_none)

    def _sliced(self, array: TensorValue, axis: int, name: str) -> TensorValue:
        earlier, words = self._first or (array, "the length that was given")
        with self._transform.requiring(earlier, array) as op:
            if not op.admits(at_least(rank_of(array.dims), axis + 1 if axis >= 0 else -axis)):
                op.fail("cannot map over axis {0} of {1}, which is {2}", axis, name, array)
            dims = op.facts.resolve_dims(array.dims)
            if axis >= 0:
                (*before, size), middle, after = peel(dims, axis + 1, 0)
                rest: Dims = (*before, *middle, *after)
            else:
                _, middle, (size, *behind) = peel(dims, 0, -axis)
                rest = (*middle, *behind)
            own = f"axis {axis} of {name}"
            if self._size is None:
                self._size, self._first = size, (array, own)
            op.require_equal(self._size, size, _DIFFER, words, own)
        return self._transform.like(array, rest)

    def _stacked(self, array: TensorValue, axis: int) -> TensorValue:
        front, back = (axis, 0) if axis >= 0 else (0, -axis - 1)
        with self._transform.requiring(array) as op:
            if not op.admits(at_least(rank_of(array.dims), front + back)):
                op.fail("cannot put the mapped axis at {0} in a result of {1}", axis, array)
            before, middle, after = peel(op.facts.resolve_dims(array.dims), front, back)
        dims = (*before, self.size, *middle) if axis >= 0 else (*middle, self.size, *after)
        made = self._transform.like(array, dims)
        if self._first:
            made.source = made.source._replace(inputs=(array, self._first[0]))
        return made


def vmap(
    transform: Transform,
    function: Value,
    arguments: Arguments,
    in_axes: Value = 0,
    out_axes: Value = 0,
    size: Value = None,
) -> Value:
    """Call `function` as if on each slice of its arguments. Keywords are mapped over axis 0."""
    if arguments.open or not is_exact(arguments.positional):
        return transform.give_up(function, arguments)
    axis = MappedAxis(transform, size)
    sliced = axis.take(arguments.positional, unlisted(transform.m.settle(in_axes)))
    if not isinstance(sliced, tuple):
        return transform.give_up(function, arguments)
    keywords = {name: axis.take(value, 0, name) for name, value in arguments.keywords.items()}
    result = call_in_modes(transform.m, {"mapped": True}, function, Arguments(sliced, keywords))
    return axis.put(result, out_axes)


def _may_be_batched(leaf: Value) -> bool:
    """Whether all that is known is `int` or `float`, which people also write for an array."""
    if type(leaf) is Unknown:
        return leaf.cause is Cause.INPUT and is_number(leaf)
    return type(leaf) is Expr and any(symbol.low == -inf for symbol in leaf.symbols)

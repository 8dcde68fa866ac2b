"""Derivatives, whose trees and shapes are those of the arguments that they are taken in."""

from __future__ import annotations

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import INEXACT, unknown_dtype
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms.pytrees import is_leaf, unlisted
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.objects.describing import describe
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import Arguments, LibraryTuple, List, Value
from shapecheck._rules.op import ShapeError
from shapecheck._rules.operands import require_accepted


def value_and_grad(
    transform: Transform,
    function: Value,
    arguments: Arguments,
    argnums: Value = 0,
    has_aux: Value = False,
    needs_floats: bool = True,
) -> LibraryTuple:
    """What `function` gives, with any auxiliary data, and the gradient of its scalar."""
    arguments, chosen = differentiated(transform, arguments, argnums, needs_floats)
    result = call_for_scalar(transform, function, arguments, has_aux, needs_floats)
    return LibraryTuple((result, gradient_of(transform, chosen)))


def grad(
    transform: Transform,
    function: Value,
    arguments: Arguments,
    argnums: Value = 0,
    has_aux: Value = False,
    needs_floats: bool = True,
) -> Value:
    """The gradient alone, or with `has_aux` the pair of it and the auxiliary data."""
    result, gradient = value_and_grad(
        transform, function, arguments, argnums, has_aux, needs_floats
    )
    return in_place_of_value(transform, result, gradient, has_aux)


def call_for_scalar(
    transform: Transform,
    function: Value,
    arguments: Arguments,
    has_aux: Value,
    needs_floats: bool = True,
) -> Value:
    """What `function` gives, which must be a scalar, or with `has_aux` a pair that starts so."""
    result = transform.m.call(function, arguments)
    if type(has_aux) is not bool:
        return result
    value, aux = split_aux(transform, result) if has_aux else (result, None)
    require_scalar(transform, value, needs_floats)
    return (value, aux) if has_aux else value


def in_place_of_value(
    transform: Transform, result: Value, gradient: Value, has_aux: Value
) -> Value:
    """The `result` of a function, with `gradient` for its scalar."""
    if has_aux is True:
        return gradient, split_aux(transform, result)[1]
    return gradient if has_aux is False else transform.unknown(has_aux)


def differentiated(
    transform: Transform, arguments: Arguments, argnums: Value, needs_floats: bool = True
) -> tuple[Arguments, Value]:
    """The arguments as the function gets them, and the one or the tuple that `argnums` picks."""
    listed, given = unlisted(transform.m.settle(argnums)), list(arguments.positional)
    wanted = listed if isinstance(listed, tuple) else (listed,)
    places = [n for n in wanted if type(n) is int and -len(given) <= n < len(given)]
    if len(places) < len(wanted) or not is_exact(arguments.positional):
        return arguments, transform.unknown(listed)

    def traced(_: str, leaf: Value) -> Value:
        array = transform.array(leaf)
        if array is None:
            return leaf
        if needs_floats and not transform.only_arrays:
            with transform.requiring(array) as op:
                require_accepted(op, "inexact", array.dtype, array)
        return array

    for place in places:
        given[place] = transform.walk(traced, given[place])
    chosen = tuple([given[place] for place in places])
    converted = Arguments(tuple(given), arguments.keywords, arguments.open)
    return converted, chosen if isinstance(listed, tuple) else chosen[0]


def gradient_of(transform: Transform, tree: Value) -> Value:
    """With `only_arrays`, it has None for whatever is not a floating array."""

    def one(leaf: Value) -> Value:
        array = transform.array(leaf)
        if array is not None and not array.dtype.members.isdisjoint(INEXACT):
            return transform.like(array)
        if transform.only_arrays:
            return None
        return transform.like(array, dtype=unknown_dtype()) if array else transform.unknown(leaf)

    return transform.map(one, tree)


def split_aux(transform: Transform, result: Value) -> tuple[Value, Value]:
    """The two halves of a result under `has_aux=True`."""
    return pair(transform, result, "expects a pair (value, aux) under has_aux=True")


def pair(transform: Transform, result: Value, complaint: str) -> tuple[Value, Value]:
    """The two items of a function's result, which must be a pair."""
    result = transform.m.settle(result)
    node = transform.node(result)
    if node and isinstance(result, (tuple, List)) and len(node.children) == 2:
        first, second = node.children.values()
        return first, second
    if is_leaf(result) or (node and isinstance(result, (tuple, List))):
        raise ShapeError("shape-mismatch", f"{complaint}, got {describe(transform.m, result)}")
    return transform.unknown(result), transform.unknown(result)


def require_scalar(transform: Transform, value: Value, needs_floats: bool = True) -> None:
    value = transform.m.settle(value)
    if isinstance(value, (tuple, List)) and transform.node(value):
        text = f"needs a function that returns a scalar, got {describe(transform.m, value)}"
        raise ShapeError("shape-mismatch", text)
    if type(value) is TensorValue:
        array = transform.m.current(value)
        with transform.requiring(array) as op:
            template = "needs a function that returns a scalar, got {0}"
            op.require(equal(rank_of(array.dims), 0), template, array)
            if needs_floats:
                require_accepted(op, "inexact", array.dtype, array)

"""`compile`, `vmap` and the gradients, which give wrappers, and the trees of `mlx.utils`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._engine.libraries.mlx import modules
from shapecheck._engine.libraries.stdlib.functions import wrapper
from shapecheck._engine.libraries.transforms import captures, gradients
from shapecheck._engine.libraries.transforms.mapping import MappedAxis
from shapecheck._engine.libraries.transforms.pytrees import Trees, is_leaf, is_none, unlisted
from shapecheck._engine.libraries.transforms.transform import Transform, call_wrapper
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import MISSING, Arguments, Dict, List, Value
from shapecheck._rules.libraries import MLX
from shapecheck._rules.op import ShapeError


@native("_mlx_transforms.compile")
def _compile(
    m: Machine, fun: Value, inputs: Value = None, outputs: Value = None, shapeless: Value = False
) -> Value:
    return wrapper("_mlx_transforms.compiled", fun, Dict(), inputs)


@native("_mlx_transforms.compiled", raw=True)
def _compiled(m: Machine, arguments: Arguments) -> Value:
    function, record, inputs = arguments.positional[:3]
    given = arguments.without_first(3)
    if captures.have_changed(m, function, record, inputs):
        return captures.give_up(m, function, given)
    return m.call(function, given)


@native("_mlx_transforms.vmap")
def _vmap(m: Machine, fun: Value, in_axes: Value = 0, out_axes: Value = 0) -> Value:
    return wrapper("_mlx_transforms.call", "vmap", fun, (in_axes, out_axes))


@native("_mlx_transforms.grad")
def _grad(m: Machine, fun: Value, argnums: Value = None, argnames: Value = ()) -> Value:
    return wrapper("_mlx_transforms.call", "grad", fun, (argnums, argnames))


@native("_mlx_transforms.value_and_grad")
def _value_and_grad(m: Machine, fun: Value, argnums: Value = None, argnames: Value = ()) -> Value:
    return wrapper("_mlx_transforms.call", "value_and_grad", fun, (argnums, argnames))


@native("_mlx_transforms.value_and_grad_of_model")
def _value_and_grad_of_model(m: Machine, model: Value, fn: Value) -> Value:
    return wrapper("_mlx_transforms.call", "nn.value_and_grad", fn, (model,))


@native("_mlx_transforms.call", raw=True)
def _call(m: Machine, arguments: Arguments) -> Value:
    return call_wrapper(m, MLX, _CALLS, arguments, sorts_keys=False)


def _mapped(
    transform: Transform, function: Value, arguments: Arguments, in_axes: Value, out_axes: Value
) -> Value:
    given = arguments.positional
    if arguments.open or arguments.keywords or not is_exact(given):
        return transform.give_up(function, arguments)
    axis = MappedAxis(transform)
    sliced = axis.take(given, (_for_one(in_axes, given[0]),) if len(given) == 1 else in_axes)
    if not isinstance(sliced, tuple):
        return transform.give_up(function, arguments)
    result = transform.m.settle(transform.m.call(function, Arguments(sliced)))
    # A result whose axis is None is stacked all the same.
    axes = transform.walk(
        lambda _, leaf: transform.unknown(leaf) if leaf is None else leaf,
        _for_one(out_axes, result),
        stop=is_none,
    )
    return axis.put(result, axes)


def _for_one(axes: Value, tree: Value) -> Value:
    """The axes of a lone argument or result are its own, which may be wrapped in a tuple."""
    if isinstance(axes, tuple) and len(axes) == 1 and not isinstance(tree, tuple):
        return axes[0]
    return axes


def _with_gradient(
    transform: Transform, function: Value, arguments: Arguments, argnums: Value, argnames: Value
) -> tuple[Value, Value]:
    numbers: Any = 0 if argnums is None else unlisted(argnums)
    if isinstance(numbers, tuple) and all(type(number) is int for number in numbers):
        numbers = numbers[0] if len(numbers) == 1 else tuple(sorted(numbers))
    arguments, chosen = gradients.differentiated(transform, arguments, numbers, needs_floats=False)
    result = _evaluated(transform, function, arguments)
    if unlisted(argnames) != ():
        return result, transform.unknown(argnames)
    return result, transform.map_arrays(transform.like, chosen)


def _with_gradient_of_model(
    transform: Transform, function: Value, arguments: Arguments, model: Value
) -> tuple[Value, Value]:
    gradient = modules.parameters(transform.m, model, True)
    return _evaluated(transform, function, arguments), gradient


def _evaluated(transform: Transform, function: Value, arguments: Arguments) -> Value:
    """What the function gives: a scalar, or for all but `grad` a tuple that starts with one."""
    value = result = transform.m.settle(transform.m.call(function, arguments))
    if isinstance(result, tuple) and result and transform.label != "grad":
        value = result[0]
    gradients.require_scalar(transform, value, needs_floats=False)
    return result


@native("_mlx_transforms.tree_map")
def _tree_map(m: Machine, fn: Value, tree: Value, *rest: Value, **options: Value) -> Value:
    trees = Trees(m, sorts_keys=False)
    leaves: list[Value] = []
    try:
        # None is a leaf here, and the other trees may have more entries.
        trees.walk(lambda _, *row: leaves.append(row[0]), tree, *rest, stop=is_none)
    except ShapeError:
        return MISSING
    is_plain = all(value is None for value in options.values()) and all(map(is_leaf, leaves))
    if not is_plain or len(leaves) > modules.MAX_LEAVES:
        return MISSING
    return trees.walk(lambda _, *row: m.call(fn, Arguments(row)), tree, *rest)


@native("_mlx_transforms.tree_flatten")
def _tree_flatten(m: Machine, tree: Value) -> Value:
    """Pairs of a dotted path and a leaf. A call with options is left unknown."""
    found: list[Value] = []
    pending: list[tuple[str, Value]] = [("", tree)]
    for _ in range(4 * modules.MAX_LEAVES):
        if not pending:
            return List(tuple(found))
        path, value = pending.pop()
        node = None if value is None else Trees(m, sorts_keys=False).node(value)
        if node is None and not is_leaf(value):
            break
        if node is None:
            found.append((path[1:], value))
        else:
            keys: Any = value.slots if type(value) is Dict else range(len(node.children))
            children = zip(keys, map(m.settle, node.children.values()), strict=False)
            pending += reversed([(f"{path}.{key}", child) for key, child in children])
    return MISSING


_CALLS: dict[str, Callable[..., Value]] = {
    "vmap": _mapped,
    "grad": lambda *given: _with_gradient(*given)[1],
    "value_and_grad": _with_gradient,
    "nn.value_and_grad": _with_gradient_of_model,
}

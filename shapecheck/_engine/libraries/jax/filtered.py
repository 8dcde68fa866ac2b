"""Filtered transforms, which act on the arrays in a tree and pass all else as it is.

They are Equinox's `filter_jit` and its like, and NNX's `jit` and `vmap`.
"""

from __future__ import annotations

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.jax import tracing
from shapecheck._engine.libraries.stdlib.functions import wrapper
from shapecheck._engine.libraries.transforms import captures, gradients, mapping
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.source import changes
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import Arguments, Dict, Function, Instance, Value
from shapecheck._rules.libraries import JAX


def _sets_attributes(function: Value) -> bool:
    return type(function) is Function and bool(changes.attributes_set(function.node))


@native("_filtered.wrap")
def _wrap(m: Machine, name: str, *first: Value) -> Value:
    return wrapper(name, *first)


@native("_filtered.jit", raw=True)
def _jit(m: Machine, arguments: Arguments) -> Value:
    function, record = arguments.positional[:2]
    given = arguments.without_first(2)
    if captures.have_changed(m, function, record):
        return captures.give_up(m, function, given)
    transform = Transform(m, JAX, "jit", only_arrays=True)
    positional = tuple([_with_own_arrays(transform, value) for value in given.positional])
    keywords = {name: _with_own_arrays(transform, value) for name, value in given.keywords.items()}
    result = tracing.call(m, function, Arguments(positional, keywords, given.open))
    return _with_own_arrays(transform, result)


def _with_own_arrays(transform: Transform, tree: Value) -> Value:
    """NumPy's arrays are traced too. All else stays the same object, since it may be changed."""
    has_foreign = False

    def own(_: str, leaf: Value) -> Value:
        nonlocal has_foreign
        if type(leaf) is not TensorValue or leaf.library is JAX:
            return leaf
        has_foreign = True
        return transform.array(leaf)

    made = transform.walk(own, tree, stop=lambda part: type(part) is Instance)
    return made if has_foreign else tree


@native("_filtered.vmap", raw=True)
def _vmap(m: Machine, arguments: Arguments) -> Value:
    label, function, in_axes, out_axes, size = arguments.positional[:5]
    transform, given = Transform(m, JAX, str(label), only_arrays=True), arguments.without_first(5)
    if type(in_axes) is Dict or given.keywords or _sets_attributes(function):
        # Axes and arguments by name are not matched up, and a change to a slice is not put back.
        return transform.give_up(function, given)
    return transform.run(lambda: mapping.vmap(transform, function, given, in_axes, out_axes, size))


@native("_filtered.value_and_grad", raw=True)
def _value_and_grad(m: Machine, arguments: Arguments) -> Value:
    label, function, has_aux = arguments.positional[:3]
    transform, given = Transform(m, JAX, str(label), only_arrays=True), arguments.without_first(3)
    derive = gradients.grad if label == "filter_grad" else gradients.value_and_grad
    return transform.run(lambda: derive(transform, function, given, 0, has_aux))

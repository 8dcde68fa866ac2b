"""`jax.tree` and `jax.tree_util`."""

from __future__ import annotations

import ast

from shapecheck._engine.libraries.jax import tracing
from shapecheck._engine.libraries.transforms import pytrees
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.objects import comparisons, sequences
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact, unknown_items
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Class,
    External,
    Instance,
    List,
    Value,
    is_constant,
)


@tracing.operator("_jax_trees.map", "tree.map")
def _map(transform: Transform, f: Value, tree: Value, *rest: Value, is_leaf: Value = None) -> Value:
    m, verdicts = transform.m, list[bool | None]([False])

    def stop(part: Value) -> bool:
        if is_leaf is not None:
            verdicts.append(m.decide(comparisons.truth(m, m.call(is_leaf, Arguments((part,))))))
        return verdicts[-1] is not False

    def one(_: str, leaf: Value, *others: Value) -> Value:
        if verdicts[-1] or pytrees.is_leaf(leaf):
            return m.call(f, Arguments((leaf, *others)))
        cause = transform.unknown(leaf)
        forgetting.forget(m, (f,), cause, objects=False)
        return cause

    return transform.walk(one, tree, *rest, stop=stop)


@native("_jax_trees.leaves")
def _leaves(m: Machine, tree: Value, is_leaf: Value = None) -> Value:
    found = _exact_leaves(m, tree) if is_leaf is None else None
    return List(unknown_items(pytrees.Trees(m).unknown(tree)) if found is None else tuple(found))


def _exact_leaves(m: Machine, tree: Value) -> list[Value] | None:
    """None if some are not known, or their order is not, as in an object."""
    found: list[Value] = []

    def is_unordered(part: Value) -> bool:
        # Flax's frozen dict has only its dict for a child.
        return type(part) is Instance and not part.cls.extends("_Frozen")

    pytrees.Trees(m).walk(lambda _, leaf: found.append(leaf), tree, stop=is_unordered)
    return found if all(map(pytrees.is_leaf, found)) else None


@native("_jax_trees.outline")
def _outline(m: Machine, tree: Value, is_leaf: Value = None) -> Value:
    """A copy of `tree` that stands for its structure."""
    trees = pytrees.Trees(m)
    return trees.map(lambda _: 0, tree) if is_leaf is None else trees.unknown(tree)


@native("_jax_trees.fill")
def _fill(m: Machine, outline: Value, leaves: Value) -> Value:
    trees, items = pytrees.Trees(m), sequences.items_of(m, leaves)
    places = _exact_leaves(m, outline)
    if places is None or not is_exact(items) or len(items) != len(places):
        return trees.unknown(outline)
    remaining = iter(items)
    return trees.map(lambda _: next(remaining), outline)


@tracing.operator("_jax_trees.as_arrays", "The conversion")
def _as_arrays(transform: Transform, x: Value) -> Value:
    """The same shapes and dtypes, as JAX's arrays."""
    return tracing.abstract(transform, x)


@native("_jax_trees.register_dataclass")
def _register_dataclass(
    m: Machine,
    nodetype: Value = MISSING,
    data_fields: Value = None,
    meta_fields: Value = None,
    drop_fields: Value = (),
) -> Value:
    if nodetype is MISSING:
        options = {"data_fields": data_fields, "meta_fields": meta_fields}
        return Bound(External("_jax_trees.register_dataclass"), Arguments((), options))
    if isinstance(nodetype, Class) and isinstance(nodetype.node, ast.ClassDef):
        static = None if meta_fields is None else sequences.items_of(m, meta_fields)
        defaults = [getattr(line, "value", None) for line in nodetype.node.body]
        # A field that is made by a call may be static by its metadata, which is not tracked.
        if static is None and len(nodetype.mro) == 1 and ast.Call not in map(type, defaults):
            static = ()
        if static is not None and is_constant(static):
            nodetype.slots[pytrees.STATIC_FIELDS] = static
        elif not isinstance(meta_fields, Unknown):
            nodetype.slots[pytrees.STATIC_FIELDS] = None
    return nodetype

"""`flax.struct` and frozen dicts."""

from __future__ import annotations

from shapecheck._engine.libraries.stdlib.functions import wrapper
from shapecheck._engine.libraries.transforms import fields
from shapecheck._engine.objects import attributes
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Class,
    Dict,
    External,
    Instance,
    Value,
)


@native("_flax.field")
def _field(m: Machine, pytree_node: Value = True, **options: Value) -> Value:
    return fields.new_field(m, options, static=pytree_node is not True)


@native("_flax.struct")
def _struct(m: Machine, cls: Value = MISSING, /, **options: Value) -> Value:
    if cls is MISSING:
        return Bound(External("_flax.struct"), Arguments((), options))
    if isinstance(cls, Class):
        fields.as_dataclass(m, cls, **options)
        fields.as_pytree(m, cls)
        cls.slots.setdefault("replace", wrapper("dataclasses.replace"))
    return cls


@native("_flax.copy_of_dicts")
def copy_of_dicts(m: Machine, tree: Value) -> Value:
    """A nest of plain or frozen dicts as one of new plain ones."""
    tree = m.settle(tree)
    if type(tree) is Instance and tree.cls.extends("_Frozen"):
        tree = m.settle(attributes.get(m, tree, "_entries"))
    if type(tree) is not Dict:
        return tree
    return Dict({key: copy_of_dicts(m, entry) for key, entry in tree.slots.items()})

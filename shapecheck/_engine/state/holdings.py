"""The objects that a value holds, found without running any code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    Bound,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Many,
    Module,
    Value,
    parts_of,
)

_OBJECTS = frozenset((Instance, List, Dict, Class, Function, Bound, Module, TensorValue))
_PLAIN = CONSTANT_TYPES | {Expr}


def member_of(classes: Sequence[Class], name: str) -> Value:
    for cls in classes:
        if name in cls.slots:
            return cls.slots[name]
    return None


def objects_in(value: Value) -> list[Value]:
    """The objects that `value` may be, or that it holds in a way which cannot change."""
    if type(value) in _OBJECTS:
        return [value]
    if type(value) is Unknown:
        return list(value.may_be)
    if type(value) is Many:
        return objects_in(value.item)
    if type(value) is Choice or isinstance(value, tuple):
        return _objects_among(parts_of(value) or ())
    return []


def _objects_among(values: Iterable[Value]) -> list[Value]:
    found = []
    for value in values:
        if type(value) in _OBJECTS:
            found.append(value)
        elif type(value) is Unknown:
            found += value.may_be
        elif type(value) not in _PLAIN:
            found += objects_in(value)
    return found


def with_items(values: list[Value]) -> list[Value]:
    """A container that is an instance keeps its items in attributes, or in a list or dict there."""
    parts = [one for v in values if type(v) is Instance for one in _objects_among(v.slots.values())]
    tables = [value for value in (*values, *parts) if type(value) is List or type(value) is Dict]
    items = [one for table in tables for one in _objects_among(table.slots.values())]
    return list({id(value): value for value in (*values, *parts, *items)}.values())


def instances_in(values: Iterable[Value]) -> tuple[Value, ...]:
    """The instances among `values`, and among the items of those that are lists or dicts."""
    found = _objects_among(values)
    tables = [value for value in found if type(value) is List or type(value) is Dict]
    found += [one for table in tables for one in _objects_among(table.slots.values())]
    return tuple({one: None for one in found if type(one) is Instance})


def inside(values: Iterable[Value]) -> list[Value]:
    """`values`, and the objects at any depth inside them."""
    found = {id(value): value for value in values}
    pending = list(found.values())
    for value in pending:
        if type(value) is Instance or type(value) is List or type(value) is Dict:
            for one in _objects_among(value.slots.values()):
                if id(one) not in found:
                    found[id(one)] = one
                    pending.append(one)
    return pending

"""Applies what is done to an unknown to each object that it may be, as after a join."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import reflection
from shapecheck._engine.source import changes, idioms
from shapecheck._engine.state import copying, forgetting, holdings, iterators, joins, keeping
from shapecheck._engine.state.heap import blurred
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Descriptor,
    Dict,
    Function,
    Instance,
    List,
    Value,
    method,
)


def among(m: Machine, item: Unknown, entries: Iterable[Value]) -> Unknown:
    """`item`, which is one of `entries`: a change to it, or inside it, may be a change to any."""
    values = copying.hand_out(m, entries)
    lend(m, item, values)
    for value in values:
        if type(value) is TensorValue:
            # A write through `item` would not be seen.
            forgetting.forget_values(value)
    return joins.covering(item, values)


def lend(m: Machine, owner: Unknown, values: Iterable[Value]) -> None:
    """What is taken out of `owner` may be one of `values`, or lie in one."""
    if objects := holdings.objects_in(tuple(values)):
        tables = [one for one in objects if isinstance(one, (List, Dict))]
        keeping.lend(m, Arguments(tuple(tables)), owner)
        owner.may_lie_within(tuple({one: None for one in objects if type(one) is Instance}))


def attributes(owner: Unknown, name: str) -> list[Value]:
    """What its attribute may be, as far as that can be told without running any code."""
    return [_attribute(one, name) for one in owner.may_be if isinstance(one, Instance)]


def call(m: Machine, callee: Unknown, arguments: Arguments) -> None:
    # One at a time, since functions that are forgotten together may be handed to one another.
    for one in callee.may_be:
        if isinstance(one, (Function, Bound)):
            called = one.with_more(arguments) if type(one) is Bound else (one, arguments)
            forgetting.forget(m, (Bound(*called),), callee, objects=False)


def call_method(m: Machine, owner: Unknown, name: str) -> None:
    """Allow for what a method does to any object that `owner` may be, or lie within."""
    node = m.frame.node
    if name == "__init__":
        forgetting.forget(m, owner.may_be, owner)
    elif name in idioms.SWITCHING_METHODS and (
        type(node) is not ast.Call or changes.switches(node, name)
    ):
        for one in (*owner.may_be, *owner.within):
            forgetting.allow_for_switch(m, name, one, owner.derived())
    else:
        for one in [one for one in owner.within if one not in owner.may_be]:
            if type(one) is Instance and type(found := _attribute(one, name)) is Bound:
                forgetting.forget(m, (found,), owner, objects=False)


def call_any_method(m: Machine, owner: Instance) -> None:
    """Its stub may say what a method of unknown name can do."""
    if isinstance(effect := _attribute(owner, "_any_method"), Bound):
        m.call(effect, Arguments())


def change(m: Machine, owner: Unknown, special_method: str) -> None:
    """Syntax changes it in place, as `+=` and `del` do."""
    forgetting.forget_receiver(m, owner)
    keeping.change(m, owner)
    forgetting.forget(m, attributes(owner, special_method), owner, objects=False)


def take_items(m: Machine, source: Unknown) -> None:
    source.forget_state()
    lend(m, source, source.may_be)
    for one in source.may_be:
        if isinstance(one, List) and iterators.is_iterator(one):
            iterators.abandon(m, one, source)


def put_into(owner: Unknown, value: Value) -> None:
    """Lists and dicts are forgotten when they are stored in an unknown, but instances are kept."""
    if type(value) is Instance and value not in owner.holds:
        owner.holds += (value,)


def set_attribute(m: Machine, owner: Unknown, name: str, value: Value) -> None:
    """MISSING deletes it."""
    # It may be a dict whose items are its attributes.
    for key in (name, ("item", name)):
        owner.parts.pop(key, None)
    if name in idioms.SHAPING_ATTRIBUTES and owner.is_operand:
        owner.forget_shape()
    put_into(owner, value)
    keeping.change(m, owner)
    hook = "__delattr__" if value is MISSING else "__setattr__"
    inner = [one for one in holdings.inside(owner.within) if _has(one, name)]
    for one in dict.fromkeys((*owner.may_be, *inner)):
        if isinstance(one, Function) and name in idioms.PATCHABLE:
            forgetting.note_patch(m, one)
        if isinstance(one, TensorValue) and name not in idioms.SHAPELESS_ATTRIBUTES:
            forgetting.forget_shape(m, one, owner.derived())
        if not isinstance(one, Instance):
            continue
        found = _attribute(one, name)
        if isinstance(found, Descriptor) and found.setter:
            forgetting.forget(m, (method(found.setter, one),), owner, objects=False)
            continue
        # A container may keep its attributes among its items.
        if _attribute(one, "__len__") is not None:
            forgetting.forget(m, (_attribute(one, hook),), owner, objects=False)
        held = one.slots.get(name, MISSING), value
        m.heap.write(one, name, blurred(one, joins.covering(owner.derived(), held), held))


def _has(owner: Value, name: str) -> bool:
    return type(owner) is Instance and (name in owner.slots or _attribute(owner, name) is not None)


def _attribute(owner: Instance, name: str) -> Value:
    if name == "__dict__":
        return reflection.variables_of(owner)
    if name in owner.slots:
        return owner.slots[name]
    found = holdings.member_of(owner.cls.mro, name)
    return method(found, owner) if isinstance(found, Function) else found

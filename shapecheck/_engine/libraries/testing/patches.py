"""`unittest.mock.patch`."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapecheck._engine.evaluation import imports
from shapecheck._engine.libraries.stdlib import PASSES_ON, managers
from shapecheck._engine.objects import attributes
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    Instance,
    Module,
    Store,
    Value,
)


@native("unittest.mock.patch.object")
def _patch_object(
    m: Machine, target: Value, attribute: Value, new: Value = MISSING, **options: Value
) -> Value:
    value = m.unknown(Cause.NOT_MODELLED, "it is a mock") if new is MISSING else new
    patch = managers.new_manager(m, "unittest.mock.start", Arguments((target, attribute, value)))
    patch.slots[PASSES_ON] = new is MISSING
    patch.slots.update(start=patch.slots["__enter__"], stop=patch.slots["__exit__"])
    return patch


@native("unittest.mock.patch")
def _patch(m: Machine, target: Value, new: Value = MISSING, **options: Value) -> Value:
    if not isinstance(target, str) or "." not in target:
        return MISSING
    top, *path, name = target.split(".")
    scope = m.frames[0].scope.top
    own = next((n for n in ("__main__", scope.source.name) if target.startswith(f"{n}.")), "")
    owner: Value
    if own:
        path = path[own.count(".") :]
        # With no path, None stands for the module that is being checked.
        owner = m.look_up(path.pop(0), scope) if path else None
    else:
        owner = imports.module_named(m, top, m.frame.source.roots)
    for part in path:
        owner = attributes.get(m, owner, part)
    return _patch_object(m, owner, name, new)


@native("unittest.mock.patch.multiple")
def _patch_multiple(m: Machine, target: Value, **values: Value) -> Value:
    for name in values:
        attributes.store(m, target, name, m.unknown(Cause.MAY_HAVE_CHANGED, "it may be patched"))
    return MISSING


@native("unittest.mock.start")
def _start(m: Machine, patch: Value, target: Value, name: Value, value: Value) -> Value:
    m.exits.pop(patch, None)
    if not isinstance(name, str):
        attributes.store(m, target, name, value)
    elif target is None or isinstance(target, (Class, Instance)):
        store: Store[Any] = target or m.frames[0].scope.top
        managers.on_exit(m, patch, m.memos.clear)
        old = store.slots.get(name, MISSING)
        managers.on_exit(m, patch, partial(m.heap.write, store, name, old))
        m.memos.clear()
        m.heap.write(store, name, value)
    elif isinstance(target, Module):
        old = m.member(target, name)
        managers.on_exit(m, patch, partial(attributes.store, m, target, name, old))
        attributes.store(m, target, name, value)
    return value

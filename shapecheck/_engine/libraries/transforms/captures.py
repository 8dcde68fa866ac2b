"""What a compiled function reads from around it, and keeps from the call that traced it.

A later call with like arguments reuses that trace, and sees none of the changes made since. So
once what the function captures has changed, its code no longer tells what a call does.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.printing import any_name, format_size
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms.transform import leave_unfollowed
from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Dict,
    Function,
    Instance,
    Many,
    Store,
    Value,
    parts_of,
)

# The search is breadth first, so only what lies deep inside a large model is missed.
_MAX_VALUES = 400


def have_changed(m: Machine, function: Value, record: Value, inputs: Value = None) -> bool:
    """Whether `function` captures other shapes or constants than at its first call.

    `record` is a dict that belongs to the compiled function. A change in `inputs` is traced anew.
    """
    if type(record) is not Dict:
        return False
    store: Store[Any] = record
    key: Any = "captures"
    if type(function) is Function and function.node in function.source.tree.body:
        # Traces belong to the function, so compiling it again does not renew them.
        store, key = m.world, function.node
    seen: set[int] = set()
    _describe(m, inputs, seen)
    now, first = _describe(m, function, seen), store.slots.get(key, MISSING)
    if first is MISSING:
        m.heap.write(store, key, now)
    return first is not MISSING and m.present(first) != now


def give_up(m: Machine, function: Value, arguments: Arguments) -> Unknown:
    """The result of a call that may reuse an old trace, or may make a new one."""
    why = "what the function captured has changed since it was traced"
    return leave_unfollowed(m, function, arguments, why)


def _describe(m: Machine, root: Value, seen: set[int]) -> str:
    """The shapes and constants that `root` leads to, except by way of what is in `seen`."""
    values, words = [root], []
    for value in values:
        if type(value) is TensorValue:
            now = m.current(value)
            dims = ["..." if type(dim) is Run else format_size(dim, any_name) for dim in now.dims]
            words.append(f"{now.dtype.name if type(now.dtype) is DType else ''}{dims}")
        elif type(value) is Expr:
            words.append(format_size(value, any_name))
        elif value is None or type(value) in (bool, int, str):
            words.append(repr(value))
        elif id(value) not in seen and len(values) < _MAX_VALUES:
            seen.add(id(value))
            values += _inside(m, value)
    return " ".join(words)


def _inside(m: Machine, value: Value) -> Iterable[Value]:
    if type(value) is Function:
        return () if value.source.is_stub else [_read(m, value, n) for n in _free_names(value.node)]
    if type(value) is Bound:
        return value.function, *value.arguments.values()
    if type(value) is Many:
        return (value.item,)
    return value.slots.values() if type(value) is Instance else parts_of(value) or ()


@syntax.remembered
def _free_names(function: Any) -> list[str]:
    names, pending = set(), syntax.children(function)
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            names.update(_free_names(node))
        elif type(node) is ast.Name:
            names.add(node.id)
        else:
            pending += syntax.children(node)
    return sorted(names - syntax.own_variables(function))


def _read(m: Machine, function: Function, name: str) -> Value:
    """A variable as it stands, without running the module that may define it."""
    scope = function.scope
    while scope.parent is not None and (name not in scope.slots or scope.is_class):
        scope = scope.parent
    if scope.module is not None:
        return m.world.slots.get((scope.module, name), MISSING)
    return scope.slots.get(name, MISSING)

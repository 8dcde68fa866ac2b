"""Forgets whatever code that is not followed may have changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter import changes, sequences
from shapecheck._interpreter.heap import REST, Store
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import (
    Bound,
    Choice,
    Class,
    Deferred,
    Descriptor,
    Dict,
    Function,
    Imported,
    Instance,
    List,
    Many,
    Notation,
    Scope,
    Unknown,
    Value,
)


def forget(m: Machine, values: Iterable[Value], cause: Unknown, objects: bool = True) -> None:
    """Forget the contents of `values` and of all that they lead to; of instances if `objects`."""
    pending, seen = list(values), set()
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, tuple):
            pending += value
        elif isinstance(value, TensorValue):
            forget_values(value)
        elif isinstance(value, Many):
            pending.append(value.item)
        elif isinstance(value, Choice):
            pending += [option for _, option in value.options]
        elif isinstance(value, Bound):
            pending += [value.function, *value.arguments.values()]
        elif isinstance(value, Function):
            _forget_closure(m, value, cause, pending)
        elif isinstance(value, List):
            pending.append(value.items)
            m.heap.write(value, "items", sequences.unknown_items(cause))
        elif isinstance(value, Dict) or (isinstance(value, Instance) and objects):
            pending += value.slots.values()
            forget_slots(m, value, cause)


def forget_named(m: Machine, values: Sequence[Value], names: set[str], cause: Unknown) -> None:
    """Forget the attributes called `names` on `values` and on the objects inside them."""
    pending, seen = list(values) if names else [], set()
    while pending:
        value = pending.pop()
        if isinstance(value, (tuple, Many)):
            pending += value if isinstance(value, tuple) else [value.item]
        elif isinstance(value, Store) and not isinstance(value, Class) and value not in seen:
            seen.add(value)
            pending += value.slots.values()
            if isinstance(value, Instance):
                is_given = any(value is given for given in values)
                for name in sorted(names if is_given else names.intersection(value.slots)):
                    m.heap.write(value, name, cause.derived())


def forget_collected(m: Machine, owner: Instance, cause: Unknown) -> None:
    """A method that is not followed may call others, which fill the object's empty lists."""
    lists = [value for value in owner.slots.values() if type(value) is List and not value.items]
    forget(m, lists, cause)


def forget_values(tensor: TensorValue) -> None:
    """The elements of `tensor` have changed. Its shape has not."""
    tensor.data = tensor.count = tensor.within = None


def forget_data(m: Machine, store: Class | Scope, cause: Unknown) -> None:
    """Forget the variables of a class or a module, but not what it defines or imports."""
    for name, value in list(store.slots.items()):
        if not isinstance(value, (Function, Class, Descriptor, Deferred, Imported, Notation)):
            m.heap.write(store, name, cause.derived(name=str(name)))


def forget_slots(m: Machine, store: Dict | Instance, cause: Unknown) -> None:
    for key in [*store.slots, REST]:
        m.heap.write(store, key, cause.derived())


def _forget_closure(m: Machine, function: Function, cause: Unknown, pending: list[Value]) -> None:
    """A callback that is handed over may run at any time, and change the variables around it."""
    if function.scope.parent is None and function.scope.module is not None:
        return
    rebound, changed = changes.variables_changed(function.node)
    for name in sorted(rebound | changed):
        scope = function.scope
        while scope.parent is not None and name not in scope.slots:
            scope = scope.parent
        if name in scope.slots:
            pending.append(scope.slots[name])
            if isinstance(scope.slots[name], List):
                scope.slots[name].is_shared = True
            if name in rebound:
                m.heap.write(scope, name, cause.derived())

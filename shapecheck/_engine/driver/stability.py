"""What a function may rely on when it is checked on its own, and so may be called at any time."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.arrays import conversion
from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Choice,
    Class,
    Dict,
    Function,
    Imported,
    Instance,
    List,
    Many,
    Scope,
    Store,
    Value,
    is_layer,
    parts_of,
    unknown_truth,
)


def forget_enclosing(m: Machine, scope: Scope | None) -> None:
    """Forget the changing variables of each function around a nested definition."""
    while scope is not None:
        if scope.function is not None:
            forget_variables(m, scope, scope.function)
        scope = scope.parent


def forget_variables(m: Machine, scope: Scope, body: ast.AST) -> None:
    """Forget the variables of a module or a function that change as it runs."""
    source = scope.source
    changing = set(syntax.rebound_names(body))

    def is_called(method: str) -> bool:
        return method in syntax.methods_called(body)

    if scope.parent is None:
        changing |= source.rebound_globals
    else:
        changing.update(name for name in syntax.local_names(body) if name not in scope.slots)
    for name, value in list(scope.slots.items()):
        is_mutable = isinstance(value, (List, Dict, Instance))
        if is_mutable and changes.is_changed_in_place(name, body, source.file.text):
            changing.add(name)
        elif type(value) is Instance:
            set_training(m, value, unknown_truth())
            if not value.cls.is_stub:
                forget_present(m, value, _set_in_use(value.cls, is_called))
            _forget_in_parts(m, value, set(), is_called)
    for name in sorted(changing):
        is_definition = isinstance(scope.slots.get(name), (Function, Class, Imported))
        if not is_definition or name in source.rebound_globals:
            later = m.unknown(
                Cause.MAY_HAVE_CHANGED, f"{name} changes as the program runs", name=name
            )
            later.is_inert = conversion.is_inert(scope.slots.get(name))
            m.heap.write(scope, name, later)


def set_training(m: Machine, model: Instance, is_training: Value) -> None:
    for library in LIBRARIES:
        library.set_training(m, model, is_training)


def forget_attributes(
    m: Machine, instance: Instance, neighbours: Sequence[Class]
) -> dict[Function, list[str]]:
    """Forget the attributes that may differ from call to call. `neighbours` are the module's
    classes.

    Gives the attributes that have no value yet and that only one method sets, by that method.
    """
    cls, slots, module = instance.cls, instance.slots, instance.cls.scope.source.tree
    methods, optional = later_methods(instance)
    by_functions, by_methods = changes.attributes_set_from_outside(module)
    # A model that ties or swaps the weights of its parts starts from parts that work.
    elsewhere = set(by_functions) | {n for n in by_methods if not is_part(slots.get(n))}
    added = _added_by_subclasses(cls, neighbours)
    overridden = by_functions | _defined_by(added)
    for other in added:
        elsewhere.update(*[changes.attributes_changed(method.node) for method in other.methods])
    changers = Counter(name for f in methods for name in changes.attributes_changed(f.node))
    as_built = {name for method in optional for name in changes.own_attributes_set(method.node)}
    set_once = {name for name, count in changers.items() if count == 1} - elsewhere - as_built
    first_set = _first_setters(instance, methods, set_once)
    own = [name for name in slots if name is not REST]
    # A number in the class's body is only the value that its instances start with.
    own += [
        name
        for name in sorted(changers.keys() - slots.keys())
        if any(type(base.slots.get(name)) in (int, tuple) for base in cls.mro if not base.is_stub)
    ]
    for name in [*own, *sorted(overridden.intersection(cls.slots))]:
        is_awaited = name not in as_built and _is_unset(slots.get(name, MISSING))
        if name in changers or name in elsewhere or name in overridden or is_awaited:
            later = m.unknown(
                Cause.MAY_HAVE_CHANGED, f"self.{name} may be set later", name=f"self.{name}"
            )
            m.heap.write(instance, name, later)
    called = set[str]().union(*[syntax.methods_called(method.node) for method in methods])
    _forget_in_parts(m, instance, by_functions | by_methods, called.__contains__)
    set_training(m, instance, unknown_truth())
    return first_set


def _first_setters(
    instance: Instance, methods: list[Function], set_once: set[str]
) -> dict[Function, list[str]]:
    """By method, the attributes among `set_once` that it sets and that have no value yet."""
    slots, found = instance.slots, {}
    for method in methods:
        own = sorted(changes.own_attributes_set(method.node) & set_once)
        if unset := [name for name in own if slots.get(name, instance.cls.slots.get(name)) is None]:
            found[method] = unset
    return found


def forget_overridden(m: Machine, instance: Instance, neighbours: Sequence[Class]) -> None:
    """Forget what subclasses override, since a constructor may be meant only for them."""
    overridden = _defined_by(_added_by_subclasses(instance.cls, neighbours))
    for name in sorted(overridden.intersection(instance.cls.slots)):
        m.heap.write(instance, name, m.unknown(Cause.INPUT, f"a subclass replaces {name}"))


def _defined_by(classes: list[Class]) -> set[str]:
    return {name for cls in classes for name in cls.slots if not name.startswith("__")}


def _added_by_subclasses(cls: Class, neighbours: Sequence[Class]) -> list[Class]:
    """Its subclasses among `neighbours`, and the classes that they mix in."""
    bases = [base for other in neighbours if cls in other.mro for base in other.mro]
    return [base for base in bases if not (base.is_stub or base in cls.mro)]


def later_methods(instance: Instance) -> tuple[list[Function], list[Function]]:
    """The methods that may run once it is built: those that are to be expected, and the rest."""
    every = [method for base in instance.cls.mro if not base.is_stub for method in base.methods]
    methods = _not_just_building(every)
    optional = [method for method in methods if _only_remodels(method, instance)]
    return [method for method in methods if method not in optional], optional


def _forget_in_parts(
    m: Machine, whole: Instance, set_outside: set[str], is_called: Callable[[str], bool]
) -> None:
    """The objects inside another change as they are used, or wait for other code to fill them."""
    pending: list[Value] = list(whole.slots.values())
    seen, changing = {whole}, dict[Class, set[str]]()
    while pending:
        value = pending.pop()
        if type(value) is Instance and value not in seen:
            seen.add(value)
            pending += value.slots.values()
            if not value.cls.is_stub:
                if value.cls not in changing:
                    changing[value.cls] = _set_in_use(value.cls, is_called)
                empty = {
                    name for name in set_outside if _is_placeholder(value.slots.get(name, MISSING))
                }
                forget_present(m, value, changing[value.cls] | empty)
        elif type(value) is Many:
            pending.append(value.item)
        elif type(value) in (tuple, List, Dict, Choice):
            pending += parts_of(value) or ()


def _is_placeholder(field: Value) -> bool:
    return field is None or (type(field) is int and field <= 0)


def _set_in_use(cls: Class, is_called: Callable[[str], bool]) -> set[str]:
    """The attributes that an object sets when it is called, or its methods are from outside."""
    used = _run_in_use(cls, is_called)
    return set[str]().union(*[changes.own_attributes_set(method.node) for method in used])


def _run_in_use(cls: Class, is_called: Callable[[str], bool]) -> list[Function]:
    methods = [f for base in cls.mro if not base.is_stub for f in base.methods]
    methods = [method for method in methods if method.name not in syntax.CONSTRUCTORS]
    used = [f for f in methods if f.name in (cls.layer_method, "__call__") or is_called(f.name)]
    for method in used:
        inner = syntax.methods_called(method.node)
        used += [other for other in methods if other.name in inner and other not in used]
    return used


def remodellers_before(instance: Instance, method: Function) -> list[Function]:
    """The methods that may replace layers or weights of `instance` before `method` is called.

    There are none for the forward pass and what it calls, which must work as the model was built.
    """
    if method in _run_in_use(instance.cls, lambda name: False):
        return []
    return [other for other in later_methods(instance)[1] if other is not method]


def forget_present(m: Machine, owner: Store[Any], names: set[str]) -> None:
    for name in sorted(name for name in names if name in owner.slots):
        m.heap.write(owner, name, m.unknown(Cause.MAY_HAVE_CHANGED, f"{name} may be set later"))


def _only_remodels(method: Function, instance: Instance) -> bool:
    """Whether a method replaces parts of a model, and need never be called.

    Nothing in its module calls it, so the model is meant to work as it was built.
    """
    cls, node = instance.cls, method.node
    if not any(is_part(instance.slots.get(name)) for name in changes.attributes_changed(node)):
        return False
    is_called_for_us = method.name == cls.layer_method or method.name.startswith("__")
    return not (
        is_called_for_us
        or (cls.has_foreign_base and method.name in idioms.SETUP_HOOKS)
        or not changes.own_attributes_set(node) <= instance.slots.keys()
        or syntax.names_attribute(method.name, method.source.tree, method.source.file.text)
    )


def is_part(value: Value) -> bool:
    """Whether `value` is a layer or a weight."""
    if isinstance(value, Choice):
        return any(is_part(option) for _, option in value.options)
    return is_layer(value) or (isinstance(value, TensorValue) and bool(value.role))


def _not_just_building(methods: list[Function]) -> list[Function]:
    """The methods other than the constructor and the helpers that only it would call."""
    building = set(syntax.CONSTRUCTORS)
    calls = [(method, syntax.methods_called(method.node)) for method in methods]
    while True:
        called = set[str]().union(*[names for method, names in calls if method.name in building])
        later = [(method, names) for method, names in calls if method.name not in building]
        helpers = {
            method.name
            for method, _ in later
            if method.name in called
            and (method.name.startswith("_") or len(syntax.parameters_of(method.node)) == 1)
            and not any(method.name in names for _, names in later)
        }
        if not helpers:
            return [method for method, _ in later]
        building |= helpers


def _is_unset(value: Value) -> bool:
    """Whether `value` only holds a place for something that comes later."""
    if isinstance(value, TensorValue):
        return 0 in value.dims
    if isinstance(value, (List, Dict)):
        items = [getattr(item, "item", item) for item in getattr(value, "items", value.slots)]
        return all(isinstance(item, TensorValue) and not item.role for item in items)
    return value is None

"""Variables: reading them through the scopes, and assigning to targets of any form."""

from __future__ import annotations

import ast
import builtins

from shapecheck._interpreter import attributes, expressions, imports, sequences, subscripts
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import External, Imported, Instance, Scope, Value

_BUILTINS = {name: External(f"builtins.{name}") for name in dir(builtins) if name[0] != "_"}
# mypy knows these two without an import.
_BUILTINS |= {name: External(f"typing.{name}") for name in ("reveal_type", "assert_type")}


def lookup(m: Machine, name: str, start: Scope) -> Value:
    """The value of a variable, or MISSING."""
    scope = start.redirects.get(name, start)
    while True:
        if scope.module is not None:
            if (scope.module, name) in m.world.slots:
                return imports.member(m, scope.module, name)
            value = imports.global_of(m, scope.module, name)
            break
        value = scope.slots.get(name, MISSING)
        if value is not MISSING and (scope is start or not scope.is_class):
            if scope is not start and type(value) is not Imported:
                m.variables_read.append((scope, name))
            return imports.resolved(m, value)
        if scope.parent is None:
            value = imports.from_stars(m, scope, name)
            break
        scope = scope.parent
    if value is MISSING and name == "__name__":
        return scope.source.name if scope.module else "__main__"
    return _BUILTINS.get(name, MISSING) if value is MISSING else value


def bind(m: Machine, name: str, value: Value) -> None:
    scope = m.frame.scope
    owner = scope.redirects.get(name)
    if owner is not None and owner.module is not None:
        m.remembered.clear()
        m.heap.write(m.world, (owner.module, name), value)
    else:
        m.heap.write(owner or scope, name, value)


def redirect(m: Machine, name: str, to_module: bool) -> None:
    """Carry out `global name` or `nonlocal name`."""
    scope = owner = m.frame.scope
    while owner.parent is not None and (to_module or owner is scope or name not in owner.slots):
        owner = owner.parent
    if owner is not scope:
        scope.redirects[name] = owner


def assign(m: Machine, target: ast.expr, value: Value) -> None:
    if type(value) is Instance and not value.name and not m.frame.source.is_stub:
        value.name = _spelling(target)
        for index, layer in enumerate(getattr(value.slots.get("_items"), "items", ())):
            if type(layer) is Instance and value.name and not layer.name:
                layer.name = f"{value.name}[{index}]"
    if m.observer and isinstance(target, (ast.Name, ast.Attribute)):
        m.observer.assigned(m, target, value)
    if isinstance(target, ast.Name):
        bind(m, target.id, value)
    elif isinstance(target, ast.Attribute):
        owner = expressions.evaluate(m, target.value)
        m.frame.node = target
        attributes.store(m, owner, target.attr, value)
    elif isinstance(target, ast.Subscript):
        owner, index = expressions.evaluate(m, target.value), expressions.evaluate(m, target.slice)
        m.frame.node = target
        subscripts.store(m, owner, index, value)
    elif isinstance(target, (ast.Tuple, ast.List)):
        star = next((i for i, part in enumerate(target.elts) if type(part) is ast.Starred), None)
        m.frame.node = target
        parts = sequences.unpack(m, value, len(target.elts), star)
        for part, item in zip(target.elts, parts, strict=True):
            assign(m, part.value if isinstance(part, ast.Starred) else part, item)


def _spelling(target: ast.expr) -> str:
    if isinstance(target, ast.Attribute):
        return f"{_spelling(target.value)}.{target.attr}".lstrip(".")
    return target.id if isinstance(target, ast.Name) else ""

"""Variables: reading them through the scopes, and assigning to targets of any form."""

from __future__ import annotations

import ast
import builtins

from shapecheck._engine.evaluation import expressions, imports
from shapecheck._engine.objects import attributes, sequences, subscripts
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.values import (
    LAZY_TYPES,
    MISSING,
    External,
    Imported,
    Instance,
    Scope,
    Value,
)

_BUILTINS: dict[str, Value] = {
    # `IOError` is only another name for `OSError`.
    name: External(f"builtins.{'OSError' if value is OSError else name}")
    for name, value in vars(builtins).items()
    if name[0] != "_"
}
_BUILTINS["Ellipsis"] = ...
# mypy knows these two without an import.
_BUILTINS |= {name: External(f"typing.{name}") for name in ("reveal_type", "assert_type")}


def lookup(m: Machine, name: str, start: Scope) -> Value:
    scope = start.redirects.get(name, start)
    while True:
        if scope.module is not None:
            if m.world.slots and (scope.module, name) in m.world.slots:
                return imports.member(m, scope.module, name)
            value = imports.global_of(m, scope.module, name)
            if m.default_run:
                imports.note_global(m, scope.module, value)
            break
        value = scope.slots.get(name, MISSING)
        if value is not MISSING and (scope is start or not scope.is_class):
            if scope is not start and type(value) is not Imported:
                m.variables_read.append((scope, name))
            return imports.resolved(m, value) if type(value) in LAZY_TYPES else value
        if scope.parent is None:
            if scope is not start:
                # The module may yet define it.
                m.variables_read.append((scope, name))
            value = imports.from_stars(m, scope, name)
            break
        scope = scope.parent
    if value is MISSING and name == "__file__":
        return scope.source.path
    if value is MISSING and name == "__name__":
        return scope.source.name if scope.module else "__main__"
    return _BUILTINS.get(name, MISSING) if value is MISSING else value


def bind(m: Machine, name: str, value: Value) -> None:
    scope = m.frame.scope
    owner = scope.redirects.get(name)
    if owner is not None and owner.module is not None:
        m.memos.clear()
        m.heap.write(m.world, (owner.module, name), value)
        return
    if owner is not None:
        scope, m.has_set_globals = owner, True
    if type(scope.slots.get(name)) is Imported:
        # Reads of imported names are too common to be recorded.
        m.memos.clear()
    m.heap.write(scope, name, value)


def redirect(m: Machine, name: str, to_module: bool) -> None:
    """Carry out `global name` or `nonlocal name`."""
    scope = owner = m.frame.scope
    while owner.parent is not None and (to_module or owner is scope or name not in owner.slots):
        owner = owner.parent
    if owner is not scope:
        scope.redirects[name] = owner


def assign(m: Machine, target: ast.expr, value: Value) -> None:
    # An imported object is shared, and keeps the name that its own module gave it.
    if type(value) is Instance and value.born and not (value.name or m.frame.source.is_stub):
        value.name = _spelling(target)
        for library in LIBRARIES if value.name else ():
            library.name_parts(value)
    if m.observer and isinstance(target, (ast.Name, ast.Attribute)):
        m.observer.assigned(m, target, value)
    if type(target) is ast.Name:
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

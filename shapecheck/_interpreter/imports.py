"""Imported modules. A top-level statement of one runs only when a name that it binds is used."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from shapecheck._interpreter import changes, definitions, natives, statements
from shapecheck._interpreter.heap import MISSING, Store
from shapecheck._interpreter.machine import Frame, Machine, OutOfSteps, PathEnds
from shapecheck._interpreter.sources import Source
from shapecheck._interpreter.values import (
    Choice,
    Deferred,
    Dict,
    External,
    Imported,
    Instance,
    List,
    Module,
    Scope,
    Unknown,
    Value,
)

# What one top-level statement of an imported module may spend.
_STATEMENT_BUDGET = 4000
_MANY_STARS = 40
_SYNONYMS = {"typing_extensions": "typing"}


def module_named(m: Machine, name: str) -> Module | External:
    return m.project.find(name) or External(_SYNONYMS.get(name, name))


def absolute_name(source: Source, node: ast.ImportFrom) -> str:
    if not node.level:
        return node.module or ""
    package = source.name.split(".")
    package = package[: max(len(package) - node.level + source.is_package, 0)]
    return ".".join([*package, *filter(None, [node.module])])


def resolved(m: Machine, value: Value) -> Value:
    """`value`, with what an import or a deferred definition stands for in its place."""
    kind = type(value)
    if kind is Imported:
        module = module_named(m, value.module)
        return member(m, module, value.name) if value.name else module
    if kind is Deferred:
        if value.loaded is None:
            value.loaded = value.function, {}
            parts = value.node, value.function, resolved(m, value.earlier)
            value.loaded = run_apart(m, value.scope, lambda sub: definitions.decorate(sub, *parts))
        m.files_read.update(value.loaded[1])
        return value.loaded[0]
    if kind is Choice and any(type(option) is Imported for _, option in value.options):
        return Choice(tuple([(when, resolved(m, option)) for when, option in value.options]))
    return value


def member(m: Machine, module: Module | External, name: str) -> Value:
    """`module.name`."""
    if isinstance(module, External):
        return natives.external(f"{module.name}.{name}")
    if (module, name) in m.world.slots:
        value = m.world.slots[module, name]
        return m.unknown("a global may have been set") if type(value) is Choice else value
    value = global_of(m, module, name)
    if value is MISSING:
        value = m.project.find(f"{module.name}.{name}") or MISSING
    if value is not MISSING:
        return value
    if module.source and module.source.is_stub:
        return natives.external(f"{module.name}.{name}")
    return m.unknown(f"{module.name}.{name} was not found")


def library_member(m: Machine, module: str, name: str) -> Value:
    """A name in a stub, or MISSING."""
    found = m.project.find(module)
    return global_of(m, found, name) if found else MISSING


def global_of(m: Machine, module: Module, name: str) -> Value:
    """The value of a top-level name, or MISSING."""
    if name not in module.loaded:
        source, scope = module.source, module.scope
        if source is None or scope is None:
            return MISSING
        if name in module.loading:
            return _plain(m, scope.slots.get(name, MISSING), module, name)
        outer, m.files_read = m.files_read, {} if source.is_stub else {module.name: source.path}
        module.loading.add(name)
        try:
            value, read = _load(m, module, source, scope, name), m.files_read
        finally:
            module.loading.discard(name)
            m.files_read = outer
        # Inside an import cycle a name may be missing only for now.
        if value is MISSING and module.loading:
            m.files_read.update(read)
            return value
        module.loaded[name] = value, read
    value, read = module.loaded[name]
    if read:
        m.files_read.update(read)
    return value


def from_stars(m: Machine, scope: Scope, name: str) -> Value:
    """`name` as the star imports of `scope` give it, or MISSING."""
    if name.startswith("_"):
        return MISSING
    for module in _likeliest_first(m, scope, name):
        if isinstance(module, External):
            value = natives.exported(module.name, name)
        elif module.source and module.source.may_export(name):
            value = global_of(m, module, name)
        else:
            continue
        if value is not MISSING:
            return value
    return MISSING


def run_apart(
    m: Machine, scope: Scope, action: Callable[[Machine], Value]
) -> tuple[Value, dict[str, str]]:
    """Run code of an imported module, whose result does not depend on who asked first."""
    sub = Machine(m.project)
    sub.budget = _STATEMENT_BUDGET
    sub.start(Frame(scope))
    try:
        value = action(sub)
    except (PathEnds, OutOfSteps):
        value = sub.unknown("importing it was not followed to the end")
    m.heap.log_all_writes()
    _backdate(value)
    return value, sub.files_read


def _load(m: Machine, module: Module, source: Source, scope: Scope, name: str) -> Value:
    if not (source.mentions(name) or source.mentions("import *")):
        return MISSING
    binders = source.binders.get(name, [])
    if not binders and source.is_package and not source.is_stub:
        inner = m.project.find(f"{module.name}.{name}")
        # A function may hide the module that it is named after, which a star import then shows.
        if inner and not source.mentions(f"{name} import *"):
            return inner
    assigned = [s for s in binders if isinstance(s, (ast.Assign, ast.AugAssign, ast.For))]
    is_reassigned = bool(assigned) and len(binders) > 1
    # A switch that a function can flip stays as it is set until that function is seen to run.
    is_switch = len(binders) == 1 and type(getattr(_assigned(binders[0]), "value", None)) is bool
    is_rebound = name in source.rebound_globals and not is_switch
    if not source.is_stub and binders and (is_reassigned or is_rebound):
        return Unknown(f"{module.name}.{name} changes as the program runs")
    for statement in binders or source.binders.get("*", []):
        if statement not in module.started:
            module.started[statement] = {}
            module.started[statement] = _run(m, scope, statement)
        m.files_read.update(module.started[statement])
    value = scope.slots.get(name, MISSING)
    if value is MISSING:
        return from_stars(m, scope, name)
    value = _plain(m, value, module, name)
    mutable = isinstance(value, (List, Dict, Instance)) and not source.is_stub
    # An empty list or dict is there for other modules to fill.
    is_empty = isinstance(value, (List, Dict)) and not getattr(value, "items", value.slots)
    if mutable and (is_empty or changes.is_changed_in_place(name, source.text)):
        return Unknown(f"{module.name}.{name} changes as the program runs")
    _backdate(value)
    return value


def _assigned(statement: ast.stmt) -> ast.expr | None:
    return statement.value if isinstance(statement, (ast.Assign, ast.AnnAssign)) else None


def _run(m: Machine, scope: Scope, statement: ast.stmt) -> dict[str, str]:
    def execute(sub: Machine) -> None:
        # Settings and models are assigned. Conditions here mostly ask what is installed.
        sub.is_thorough = scope.source.is_stub or not isinstance(statement, (ast.If, ast.Try))
        statements.execute(sub, statement)

    return run_apart(m, scope, execute)[1]


def _plain(m: Machine, value: Value, module: Module, name: str) -> Value:
    """A package that imports its own submodule must not look the name up again."""
    if type(value) is Imported and (value.module, value.name) == (module.name, name):
        return m.project.find(f"{module.name}.{name}") or MISSING
    if type(value) is Imported and name in module.resolving:
        return MISSING
    module.resolving.add(name)
    try:
        return resolved(m, value)
    finally:
        module.resolving.discard(name)


def _likeliest_first(m: Machine, scope: Scope, name: str) -> list[Module | External]:
    """The star imports to search. The last wins, but a package of hundreds repeats no name."""
    stars = [module_named(m, module) for module in reversed(scope.stars)]
    if len(stars) <= _MANY_STARS:
        return stars
    plain = name.lower().replace("_", "")
    return sorted(stars, key=lambda s: s.name.rpartition(".")[2].replace("_", "") not in plain)


def _backdate(value: Any) -> None:
    """What an import made exists from before the program, however late it was loaded."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, tuple):
            pending += value
        elif getattr(value, "born", 0):
            value.born = 0
            pending += value.slots.values() if isinstance(value, Store) else ()

"""What importing one of the project's modules does to other modules, and to a library's defaults.

`imports` runs a statement only for a name that it binds. These bind none, and change what the
importer sees, so they run on its machine.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from shapecheck._engine.evaluation import imports
from shapecheck._engine.source import effects, syntax
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import branches
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Function, Module, Scope, unknown_truth

# The modules that one check looks into, besides those that its own code imports.
_MAX_INDIRECT = 64


def run(m: Machine, node: ast.stmt, source: Source, is_sure: bool = True, depth: int = 0) -> None:
    """Carry out the effects of an import statement of `source`, or of one that may run."""
    if m.is_importing or source.is_installed or source.is_stub:
        return
    assert isinstance(node, effects.IMPORTS)
    base = source.absolute_name(node) if isinstance(node, ast.ImportFrom) else ""
    roots = source.roots if depth else roots_now(m)
    for alias in node.names:
        load(m, f"{base}.{alias.name}".removesuffix(".*").lstrip("."), roots, is_sure, depth)


def load(m: Machine, name: str, roots: Roots, is_sure: bool = True, depth: int = 0) -> None:
    """Carry out the effects of the module `name`, after those of the packages around it."""
    for module, scope in _modules_on_the_way(m, name, roots):
        if m.default_run and m.default_run.has_real_imports:
            _run_whole(m, m.default_run, module, scope.source)
            continue
        # No global can have this name. It tells whether the module has surely been imported.
        earlier = m.world.slots.get((module, ""))
        if earlier is True or (earlier is not None and not is_sure):
            continue
        if depth and module not in m.indirect_imports:
            if len(m.indirect_imports) >= _MAX_INDIRECT:
                continue
            m.indirect_imports.add(module)
        m.heap.write(m.world, (module, ""), is_sure)
        m.reads.add(scope.source.file)
        # A package's other modules may be loaded before one of its own, or after it.
        is_around = m.frames[0].source.name.startswith(f"{module.name}.")
        for statement, must_run in scope.source.effects:
            runs = is_sure and must_run and earlier is None
            if isinstance(statement, effects.IMPORTS):
                if not is_around:
                    run(m, statement, scope.source, is_sure and must_run, depth + 1)
                continue
            with m.aside(scope), m.incidentally():
                action = partial(_run_one, m, statement)
                branches.branch(m, runs or unknown_truth(), action, lambda: None)


def allow_for(m: Machine, function: Function) -> None:
    """A call of `function` is not followed, and may import."""
    if not function.source.is_installed:
        for statement in syntax.own_statements(function.node):
            if isinstance(statement, effects.IMPORTS):
                run(m, statement, function.source, is_sure=False, depth=1)


def _modules_on_the_way(m: Machine, name: str, roots: Roots) -> Iterator[tuple[Module, Scope]]:
    """Those of the project's among the module `name` and the packages around it."""
    parts = name.split(".")
    for count in range(1, len(parts) + 1):
        module = imports.find(m, ".".join(parts[:count]), roots)
        if not isinstance(module, Module):
            return
        if module.source is None or module.scope is None:
            continue
        if module.source.is_stub or module.source.is_installed:
            return
        if module.source.path != m.frames[0].source.path:
            yield module, module.scope


def _run_one(m: Machine, statement: ast.stmt) -> None:
    start = m.snapshot()
    with suppress(PathEnds):
        m.execute(statement)
        return
    m.restore(start)


def roots_now(m: Machine) -> Roots:
    """Where the code at hand seeks the project's modules, with the folders that a run has added."""
    source, (first, last) = m.frame.source, m.added_roots
    if not (first or last) or source.is_installed or source.is_stub:
        return source.roots
    return tuple(dict.fromkeys([*first, *source.roots, *last]))


def add_root(m: Machine, folder: str, is_first: bool) -> None:
    first, last = m.added_roots
    if folder not in roots_now(m):
        m.added_roots = ((folder, *first), last) if is_first else (first, (*last, folder))


def _run_whole(m: Machine, run: DefaultRun, module: Module, source: Source) -> None:
    """Import a module as Python does. It is imported once, whichever path comes to it first."""
    if module in run.scopes:
        return
    m.reads.add(source.file)
    if not source.is_readable:
        return
    scope = run.scopes[module] = Scope(source)
    scope.slots["__name__"] = source.name
    with m.inside(Frame(scope)):
        for statement in source.tree.body:
            start = m.snapshot()
            try:
                m.execute(statement)
            except PathEnds:
                if run.settings:
                    # The module may be refusing the defaults.
                    raise
                m.restore(start)

"""What importing one of the project's modules does to other modules, and to a library's defaults.

`imports` runs a statement only for a name that it binds. These bind none, and change what the
importer sees, so they run on its machine.
"""

from __future__ import annotations

import ast
from contextlib import suppress
from functools import partial

from shapecheck._engine.source import changes, syntax
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import branches
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Module, Scope, unknown_truth


def run(m: Machine, name: str, roots: Roots) -> None:
    """Carry out the effects of the module `name`, after those of the packages around it."""
    if m.is_importing or m.site.source.is_installed or m.site.source.is_stub:
        return
    parts = name.split(".")
    for count in range(1, len(parts) + 1):
        module = m.recall(m.modules.find(".".join(parts[:count]), roots))
        if not isinstance(module, Module):
            return
        source, scope = module.source, module.scope
        if source is None or scope is None:
            continue
        if source.is_stub or source.is_installed:
            return
        if m.default_run and m.default_run.has_real_imports:
            _run_whole(m, m.default_run, module, source)
            continue
        # No global can have this name.
        if (module, "") in m.world.slots or source.path == m.frames[0].source.path:
            continue
        m.heap.write(m.world, (module, ""), None)
        m.reads.add(source.file)
        for statement, is_sure in changes.effects_of(source.tree) if source.is_readable else ():
            if isinstance(statement, ast.Import) and not _is_for_effects(m, statement, source):
                continue
            with m.aside(scope), m.incidentally():
                action = partial(_run_one, m, statement)
                branches.branch(m, is_sure or unknown_truth(), action, lambda: None)


def _is_for_effects(m: Machine, statement: ast.Import, source: Source) -> bool:
    """Whether it imports one of the project's modules, which is then never used."""
    tops = [alias.name.partition(".")[0] for alias in statement.names]
    found = [m.recall(m.modules.find(top, source.roots)) for top in tops]
    return any(isinstance(module, Module) and module.roots for module in found) and not all(
        syntax.reads_variable(name, source.tree, source.file.text)
        for name in syntax.bound_names(statement)
    )


def _run_one(m: Machine, statement: ast.stmt) -> None:
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            run(m, alias.name, m.frame.source.roots)
        return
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
    if module in run.scopes or source.path == m.frames[0].source.path:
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
                m.restore(start)

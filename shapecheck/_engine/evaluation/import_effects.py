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
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import branches
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Function, Module, Scope, unknown_truth

# The modules that one check looks into, besides those that its own code imports.
_MAX_INDIRECT = 64


def run(m: Machine, node: ast.stmt, source: Source, is_sure: bool = True, depth: int = 0) -> None:
    """Carry out the effects of an import statement of `source`, or of one that may run."""
    if m.is_importing or source.is_installed or source.is_stub:
        return
    for module, scope in _modules_of(m, node, source):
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
        for statement, must_run in scope.source.effects:
            runs = is_sure and must_run and earlier is None
            if isinstance(statement, effects.IMPORTS):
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


def _modules_of(m: Machine, node: ast.stmt, source: Source) -> Iterator[tuple[Module, Scope]]:
    """The project's modules that a statement imports, each after the packages around it."""
    assert isinstance(node, effects.IMPORTS)
    base = imports.absolute_name(source, node) if isinstance(node, ast.ImportFrom) else ""
    for alias in node.names:
        parts = f"{base}.{alias.name}".removesuffix(".*").lstrip(".").split(".")
        for count in range(1, len(parts) + 1):
            module = imports.find(m, ".".join(parts[:count]), source.roots)
            if not isinstance(module, Module):
                break
            if module.source is None or module.scope is None:
                continue
            if module.source.is_stub or module.source.is_installed:
                break
            if module.source.path != m.frames[0].source.path:
                yield module, module.scope


def _run_one(m: Machine, statement: ast.stmt) -> None:
    start = m.snapshot()
    with suppress(PathEnds):
        m.execute(statement)
        return
    m.restore(start)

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
from shapecheck._engine.source import syntax
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import branches, forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import (
    Arguments,
    Function,
    ImportSteps,
    Module,
    Scope,
    unknown_truth,
)

# The modules that a check looks into at first, besides those that its own code imports.
_MAX_INDIRECT = 64


def run(m: Machine, node: ast.stmt, source: Source, is_sure: bool = True, depth: int = 0) -> None:
    """Carry out the effects of an import statement of `source`, or of one that may run."""
    if not (m.is_importing or source.is_installed or source.is_stub):
        roots = source.roots if depth else roots_now(m)
        for module in _modules_of(m, node, source, roots):
            _load(m, module, is_sure, depth)


def load(m: Machine, name: str, roots: Roots) -> None:
    """Carry out the effects of the module `name`, after those of the packages around it."""
    for module in _modules_on_the_way(m, name, roots):
        _load(m, module, is_sure=True, depth=0)


def _load(m: Machine, module: Module, is_sure: bool, depth: int) -> None:
    scope, checked = module.scope, m.frames[0].source
    if scope is None or scope.source.path == checked.path:
        return
    if m.default_run and m.default_run.has_real_imports:
        _run_whole(m, m.default_run, module, scope.source)
        return
    # No global can have this name. It tells whether the module has surely been imported.
    earlier = m.world.slots.get((module, ""))
    if earlier is True or (earlier is not None and not is_sure):
        return
    if depth and module not in m.indirect_imports:
        if len(m.indirect_imports) >= _MAX_INDIRECT and m.may_skip_imports:
            m.has_skipped_imports = True
            return
        m.indirect_imports.add(module)
    m.heap.write(m.world, (module, ""), is_sure)
    m.reads.add(scope.source.file)
    # The imports of a package around the checked module are passed over, since they may run before
    # or after that module.
    is_around = checked.name.startswith(f"{module.name}.")
    for step, must_run in scope.source.effects if is_around else _steps_of(m, module, scope):
        if type(step) is Module:
            _load(m, step, is_sure and must_run, depth + 1)
        elif type(step) is ast.FunctionDef:
            _trace(m, step, scope)
        elif not isinstance(step, syntax.IMPORTS):
            runs = is_sure and must_run and earlier is None
            with m.aside(scope), m.incidentally():
                action = partial(_run_one, m, step)
                branches.branch(m, runs or unknown_truth(), action, lambda: None)


def _trace(m: Machine, code: ast.FunctionDef, scope: Scope) -> None:
    with m.aside(scope):
        found = [m.look_up(name, scope) for name in syntax.parameter_names(code)]
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{scope.source.name} may change it on import")
        forgetting.forget_traced(m, Function(code, scope, ""), Arguments(tuple(found)), cause)


def _steps_of(m: Machine, module: Module, scope: Scope) -> ImportSteps:
    def resolve() -> ImportSteps:
        source, steps = scope.source, list[tuple[ast.stmt | Module, bool]]()
        for statement, must_run in source.effects:
            if isinstance(statement, syntax.IMPORTS):
                found = _modules_of(m, statement, source, source.roots)
                steps += [(inner, must_run) for inner in found]
            else:
                steps.append((statement, must_run))
        return tuple(dict.fromkeys(steps))

    if module.steps is None:
        module.steps = m.track(scope, resolve)
    return m.recall(module.steps)


def allow_for(m: Machine, function: Function) -> None:
    """A call of `function` is not followed, and may import."""
    if not function.source.is_installed:
        for statement in syntax.own_imports(function.node):
            run(m, statement, function.source, is_sure=False, depth=1)


def _modules_of(m: Machine, node: ast.stmt, source: Source, roots: Roots) -> list[Module]:
    """The project's modules that an import statement loads, in order."""
    assert isinstance(node, syntax.IMPORTS)
    base = source.absolute_name(node) if isinstance(node, ast.ImportFrom) else ""
    names = [f"{base}.{alias.name}".removesuffix(".*").lstrip(".") for alias in node.names]
    return list(dict.fromkeys(one for name in names for one in _modules_on_the_way(m, name, roots)))


def _modules_on_the_way(m: Machine, name: str, roots: Roots) -> Iterator[Module]:
    """Those of the project's among the module `name` and the packages around it."""
    parts = name.split(".")
    for count in range(1, len(parts) + 1):
        module = imports.find(m, ".".join(parts[:count]), roots)
        if type(module) is not Module:
            return
        if module.source and (module.source.is_stub or module.source.is_installed):
            return
        yield module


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

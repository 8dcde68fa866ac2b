"""Imported modules. A top-level statement of one runs only when a name that it binds is used.

That keeps a large library cheap. What a statement gives is shared by every check of the session, so
it runs on a machine of its own, which sees nothing of the check that happened to ask first.
"""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.evaluation import definitions
from shapecheck._engine.objects import externals
from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.source.dependencies import UNPARSED, Memo, Search
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.budget import OutOfSteps
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.holdings import objects_in
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import SYNONYMS, VARIABLES
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    Class,
    Deferred,
    Dict,
    External,
    Function,
    Imported,
    Instance,
    List,
    Missing,
    Module,
    Scope,
    Store,
    Value,
    is_layer,
    is_open,
)

_MANY_STARS = 40
_DATA = (List, Dict, Instance, TensorValue)


def find(m: Machine, name: str, roots: Roots) -> Module | External | Missing:
    return m.recall(m.modules.find(name, roots)) or MISSING


def module_named(m: Machine, name: str, roots: Roots) -> Module | External:
    found = find(m, name, roots)
    return External(SYNONYMS.get(name, name)) if found is MISSING else found


def exists(m: Machine, module: str, name: str, roots: Roots) -> bool:
    """Whether `from module import name` is known to work. `name` may be a star."""
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names:
        return True
    if top not in idioms.MODELLED_PACKAGES and find(m, module, roots) is MISSING:
        return False
    if name == "*":
        return True
    value = member(m, module_named(m, module, roots), name)
    # A name that the stubs lack may be one that this release lacks too.
    if type(value) is External and value.name == f"{module}.{name}":
        return externals.exported(module, name) is not MISSING
    return not (type(value) is Unknown and value.cause is Cause.NOT_FOUND)


def resolved(m: Machine, value: Value) -> Value:
    if type(value) is Imported:
        module = module_named(m, value.module, value.roots)
        return member(m, module, value.name) if value.name else module
    if type(value) is Deferred:
        if value.loaded is None:
            # A decorator may use the very member that it decorates.
            value.loaded = Memo(value.function, set())
            parts = value.node, value.function, resolved(m, value.earlier)
            value.loaded = _run_apart(m, value.scope, lambda sub: definitions.decorate(sub, *parts))
        return m.recall(value.loaded)
    if type(value) is Choice and any(type(option) is Imported for _, option in value.options):
        return Choice(tuple([(when, resolved(m, option)) for when, option in value.options]))
    return value


def member(m: Machine, module: Module | External, name: str) -> Value:
    if type(module) is External:
        value = externals.external(dotted := f"{module.name}.{name}")
        if dotted not in VARIABLES:
            return value
        is_set = (module, name) in m.world.slots
        return m.world.slots[module, name] if is_set else VARIABLES[dotted](m)
    if m.default_run and (scope := _scope_of(m, module)):
        value = m.look_up(name, scope) if name in scope.slots or scope.stars else MISSING
        if value is not MISSING or (value := _submodule(m, module, name)) is not MISSING:
            return value
    if (module, name) in m.world.slots:
        value = m.world.slots[module, name]
        return (
            m.unknown(Cause.MAY_HAVE_CHANGED, "a global may have been set")
            if type(value) is Choice
            else value
        )
    value = global_of(m, module, name)
    if value is MISSING:
        value = _submodule(m, module, name)
    if value is not MISSING:
        note_global(m, module, value)
        return value
    if module.source and module.source.is_stub and module.source.is_installed:
        real = m.recall(m.modules.behind(module.name))
        if isinstance(real, Module) and (value := global_of(m, real, name)) is not MISSING:
            return value
    # A folder without `__init__.py` may only share its name with a package that is not installed.
    if module.source is None or module.source.is_stub:
        return externals.external(f"{module.name}.{name}")
    return m.unknown(Cause.NOT_FOUND, f"{module.name}.{name} was not found")


def _scope_of(m: Machine, module: Module) -> Scope | None:
    """The globals of a module that this run has imported for real."""
    return m.default_run.scopes.get(module) if m.default_run else None


def note_global(m: Machine, module: Module, value: Value) -> None:
    """A global was read from a module whose other statements have not run."""
    if m.default_run and module.roots and _is_set_as_it_runs(value):
        m.default_run.ask_for_real_imports()


def _is_set_as_it_runs(value: Value) -> bool:
    """Whether a global is a setting or a registry, which running its one statement cannot give."""
    if isinstance(value, Unknown):
        return value.cause in (Cause.MAY_HAVE_CHANGED, Cause.SETTING)
    if not isinstance(value, (Instance, Dict)) or is_layer(value):
        return False
    return is_open(value) or any(
        type(part) is Dict and not part.slots for part in value.slots.values()
    )


def stub_member(m: Machine, module: str, name: str) -> Value:
    found = m.modules.find(module, ()).value
    return global_of(m, found, name) if isinstance(found, Module) else MISSING


def _submodule(m: Machine, module: Module, name: str) -> Value:
    return find(m, f"{module.name}.{name}", module.roots)


def global_of(m: Machine, module: Module, name: str) -> Value:
    """The value of a top-level name, or MISSING."""
    memo = module.loaded.get(name)
    if memo is None:
        if (scope := module.scope) is None:
            return MISSING
        if name in module.loading:
            return _resolved_global(m, scope.slots.get(name, MISSING), module, name)
        module.loading.add(name)
        try:
            # What is kept for every check must not come from the modules of one run.
            run, m.default_run = m.default_run, None
            memo = m.track(scope, partial(_load, m, module, scope, name))
        finally:
            m.default_run = run
            module.loading.discard(name)
        # Inside an import cycle a name may be missing only for now.
        if memo.value is not MISSING or not module.loading:
            module.loaded[name] = memo
    value = m.recall(memo)
    return m.own(value) if type(value) is Unknown else value


def from_stars(m: Machine, scope: Scope, name: str) -> Value:
    """`name` as the star imports of `scope` give it, or MISSING."""
    if not scope.stars or name.startswith("_"):
        return MISSING
    if hasattr(builtins, name) and scope.source.stars_only_declare:
        return MISSING
    for module in _likeliest_first(m, scope, name):
        if isinstance(module, External):
            value = externals.exported(module.name, name)
        elif module.source:
            _note_read(m, module.source)
            if not module.source.exports(name):
                continue
            loaded = _scope_of(m, module)
            is_bound = loaded is not None and name in loaded.slots
            value = member(m, module, name) if is_bound else _exported(m, module, name)
            note_global(m, module, value)
        else:
            continue
        if value is not MISSING:
            return value
    return MISSING


def _exported(m: Machine, module: Module, name: str) -> Value:
    """As `global_of`, but a submodule is not exported just because its file is there."""
    value, scope = global_of(m, module, name), module.scope
    is_submodule = type(value) is Module and value.name == f"{module.name}.{name}"
    if not is_submodule or scope is None or scope.source.loads_submodule(name):
        return value
    if name in module.loading:
        return MISSING
    module.loading.add(name)
    try:
        _run_once(m, module, scope, scope.source.binders("*"))
        return from_stars(m, scope, name)
    finally:
        module.loading.discard(name)


def _run_apart(m: Machine, scope: Scope, action: Callable[[Machine], Value]) -> Memo[Value]:
    """Run code of an imported module, whose result does not depend on who asked first."""
    sub = type(m)(m.modules, m.modules.policy, is_importing=True)
    sub.start(Frame(scope))

    def run() -> Value:
        try:
            return action(sub)
        except (PathEnds, OutOfSteps):
            return sub.unknown(Cause.BUDGET, "importing it was not followed to the end")

    with m.heap.imports_untouched():
        memo = sub.track(scope, run)
        _settle_tensors(sub)
        # Which other imported objects it wrote to depends on what is loaded by now, so those writes
        # are undone.
        sub.heap.revert_imports()
    m.heap.log_all_writes()
    _backdate(memo.value)
    return memo


def _settle_tensors(m: Machine) -> None:
    """Write in-place changes into the new tensors themselves, as `m.world` is about to go."""
    for tensor in m.world.slots:
        if type(tensor) is TensorValue and tensor.born:
            now = m.current(tensor)
            tensor.dims, tensor.has_run, tensor.dtype = now.dims, now.has_run, now.dtype
            tensor.layout = now.layout


def evaluate_apart(m: Machine, node: ast.expr, scope: Scope) -> Value:
    return m.recall(_run_apart(m, scope, lambda sub: sub.evaluate(node)))


def _note_read(m: Machine, source: Source) -> None:
    # Stubs are covered as a whole by the digest of the checker.
    if not source.is_stub:
        m.reads.add(source.file)


def _load(m: Machine, module: Module, scope: Scope, name: str) -> Value:
    """Run the statements that bind `name`. It is unknown if its module goes on to change it."""
    source = scope.source
    _note_read(m, source)
    if not source.may_bind(name):
        return MISSING
    if not (source.is_readable or source.is_stub or source.is_installed):
        m.reads.add(Search.run(m.modules.files, UNPARSED, source.path))
    binders = source.binders(name)
    if not binders and source.is_package and not source.is_stub:
        inner = _submodule(m, module, name)
        # A function may hide the module that it is named after, which a star import then shows.
        if inner is not MISSING and name not in source.starred_modules:
            return inner
    assigned = [s for s in binders if isinstance(s, (ast.Assign, ast.AugAssign, ast.For))]
    is_reassigned = bool(assigned) and len(binders) > 1
    is_rebound = name in source.rebound_globals
    if not source.is_stub and binders and (is_reassigned or is_rebound):
        return _changing(module, name)
    _run_once(m, module, scope, binders or source.binders("*"))
    value = scope.slots.get(name, MISSING)
    if value is MISSING:
        return from_stars(m, scope, name)
    value = _resolved_global(m, value, module, name)
    if _is_filled_later(source, name, value):
        changing = _changing(module, name)
        if all(isinstance(binder, syntax.IMPORTS) for binder in binders):
            # The module that defines it still takes it for known, so writes through this name must
            # reach it.
            changing.may_be = (value,)
        return changing
    _backdate(value)
    return value


def _is_filled_later(source: Source, name: str, value: Value) -> bool:
    """Whether the global `name` is an object that is changed in place after it is made."""
    # An empty list or dict is there for other modules to fill.
    is_empty = isinstance(value, (List, Dict)) and not getattr(value, "items", value.slots)
    if source.is_stub or not isinstance(value, (List, Dict, Instance)):
        return False
    return is_empty or changes.is_changed_in_place(name, source.tree, source.file.text)


def _changing(module: Module, name: str) -> Unknown:
    return Unknown(Cause.MAY_HAVE_CHANGED, f"{module.name}.{name} changes as the program runs")


def _run_once(m: Machine, module: Module, scope: Scope, statements: list[ast.stmt]) -> None:
    for statement in statements:
        if statement not in module.started:
            module.started[statement] = Memo(None, set())
            module.started[statement] = _run_apart(m, scope, partial(_run, statement))
        m.recall(module.started[statement])


def _run(statement: ast.stmt, m: Machine) -> None:
    # Settings and models are assigned. Conditions here mostly ask what is installed.
    is_conditional = isinstance(statement, (ast.If, ast.Try)) and not m.frame.source.is_stub
    with m.incidentally() if is_conditional else nullcontext():
        m.execute(statement)
    if m.frame.source.is_stub:
        return
    if not m.frame.source.is_installed:
        _allow_for_its_module(m, statement)
    elif isinstance(statement, (ast.Assign, ast.AnnAssign)):
        _fill_registries(m, statement)


def _allow_for_its_module(m: Machine, statement: ast.stmt) -> None:
    """The module's other code does not run, and may change the objects that this has made."""
    scope = m.frame.scope
    for name in syntax.bound_names(statement):
        made = scope.slots.get(name)
        parts = made.slots.values() if type(made) is Class else (made,)
        if not any(isinstance(one, _DATA) and one.born for one in objects_in(tuple(parts))):
            continue
        if code := changes.code_that_uses(
            name, statement, scope.source.tree, scope.source.file.text
        ):
            cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"its module may change {name}")
            forgetting.forget_traced(m, Function(code, scope, ""), Arguments((made,)), cause)


def _fill_registries(m: Machine, statement: ast.stmt) -> None:
    """An object that a library makes at import is complete once its module has added to it."""
    scope = m.frame.scope
    for name in syntax.bound_names(statement):
        made = scope.slots.get(name)
        if type(made) is not Instance or made.cls.is_stub or not made.born:
            continue
        for later, call in changes.registrations(scope.source.tree).get(name, ()):
            if isinstance(later, ast.Expr):
                m.evaluate(call)
            elif isinstance(later, ast.FunctionDef):
                function = definitions.new_function(m, later, later.name)
                m.call(m.evaluate(call), Arguments((function,)))
            elif isinstance(later, ast.ClassDef):
                added = m.unknown(Cause.NOT_FOLLOWED, "it is a class in a library's registry")
                m.call(m.evaluate(call), Arguments((added,)))


def _resolved_global(m: Machine, value: Value, module: Module, name: str) -> Value:
    """As `resolved`, without looping when a package imports its own submodule, or on a cycle."""
    if type(value) is Imported and (value.module, value.name) == (module.name, name):
        return _submodule(m, module, name)
    if type(value) is Imported and name in module.resolving:
        return MISSING
    module.resolving.add(name)
    try:
        return resolved(m, value)
    finally:
        module.resolving.discard(name)


def _likeliest_first(m: Machine, scope: Scope, name: str) -> list[Module | External]:
    """The star imports in the order to search them, which is last first, as the last one wins.

    A package with hundreds of them repeats no name, so there a module named like `name` comes
    first.
    """
    stars = [module_named(m, module, scope.source.roots) for module in reversed(scope.stars)]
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

"""Confirms an error of an own check, by forgetting all that other code may change.

`stability` goes by names alone, which is quick. Tracing the module's aliases and helpers, and the
files that use it, is too slow for every check.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from shapecheck._engine.driver import stability
from shapecheck._engine.driver.survey import mentioned
from shapecheck._engine.source import idioms, syntax, uses
from shapecheck._engine.source.places import Path
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.footprint import Footprint
from shapecheck._engine.state.holdings import member_of
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import (
    Alias,
    Arguments,
    Class,
    Function,
    Imported,
    Instance,
    Module,
    Notation,
    Scope,
    Value,
)

_Names: TypeAlias = frozenset[str]
Users: TypeAlias = Callable[[Machine, Source, _Names], list[tuple[Source, _Names]]]
_DECLARING = (*syntax.DEFINITIONS, *syntax.IMPORTS)
_DECLARED = (Class, Function, Imported, Notation, Alias)


def forget_own_changes(
    m: Machine, scope: Scope, functions: Sequence[Function], instance: Instance | None
) -> None:
    """`functions` are all those of the module `scope`. `instance` stands for any of its class."""
    footprint, own = Footprint(m, instance), instance.cls.mro if instance else []
    methods = stability.later_methods(instance)[0] if instance else []
    for method in [one for one in methods if one.source.is_installed]:
        footprint.add(method, Arguments((instance,)))
    # A library's base class hands the model to code that is not read, as to save it.
    footprint.untraced.clear()
    for method in [one for one in methods if not one.source.is_installed]:
        footprint.add(method, Arguments((instance,)))
    for function in (*functions, Function(_as_function(scope.source.tree), scope, "")):
        marks = map(syntax.last_name, getattr(function.node, "decorator_list", ()))
        if "classmethod" in marks:
            footprint.add(function, Arguments((function.owner,)))
        elif function.owner not in own:
            names = _taken_for(function, instance) if instance else []
            footprint.add(function, Arguments((), dict.fromkeys(names, instance)))
    for key, owner in list(footprint.changes.items()):
        if owner is instance and key[1].attribute and not key[1].method:
            # `stability` has weighed these.
            del footprint.changes[key]
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "other code of its module changes it")
    if scope.source.file.may_use("globals") and syntax.sets_globals(scope.source.tree):
        forgetting.forget_data(m, scope, cause)
    forgetting.forget(m, forgetting.forget_footprint(m, footprint, cause), cause, objects=False)


@syntax.remembered
def _as_function(module: ast.Module) -> ast.FunctionDef:
    """The top level without its definitions, as the body of a function."""
    return syntax.as_function([s for s in module.body if not isinstance(s, syntax.DEFINITIONS)])


def _taken_for(function: Function, instance: Instance) -> list[str]:
    """The parameters in which a function changes something under an attribute of `instance`."""
    used = uses.uses_of(function.node).by_variable
    names = [p.arg for p in syntax.parameters_of(function.node)[function.owner is not None :]]
    return [
        name
        for name in names
        for use in used.get(name, ())
        if isinstance(use, uses.Change) and (*use.owner, use.attribute)[1] in instance.slots
    ]


def forget_remodelled(m: Machine, instance: Instance, method: Function) -> None:
    for other in stability.remodellers_before(instance, method):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{other.title} may have changed it")
        forgetting.forget_traced(m, other, Arguments((instance,)), cause)


def forget_globals(m: Machine, scope: Scope, users: Users) -> None:
    """Forget those that other files change."""
    data = frozenset(name for name, value in scope.slots.items() if type(value) not in _DECLARED)
    code = [s for s in scope.source.tree.body if isinstance(s, syntax.DEFINITIONS)]
    data &= frozenset().union(*map(mentioned, code)) - {"__name__", "__file__"}
    module = scope.source.name.rpartition(".")[2]
    for user, _ in users(m, scope.source, data) if data else ():
        for path in map(_path_to, _changes_in(user.tree)):
            _forget_along(m, scope, path[path[0] == module :])


def forget_attributes(m: Machine, instance: Instance, users: Users) -> None:
    """Forget those that other files change in what they make of its class, or derive from it."""
    cls = instance.cls
    for user, names in users(m, cls.scope.source, frozenset((cls.name,))):
        holders = set(names)
        for own, code in _sequels(user.tree, names):
            holders.update(own)
            given: dict[str, Value] = {cls.name: cls, **dict.fromkeys(own, instance)}
            _trace(m, user, syntax.as_function(code, given), Arguments((), given), instance)
        found = [change for change in _changes_in(user.tree) if holders.intersection(change.owner)]
        for node in syntax.statements_in(user.tree, True):
            if type(node) is ast.ClassDef and any(names & mentioned(base) for base in node.bases):
                found += _changes_in(node)
        # An own check allows for casts and modes anyway. The instance may be any part on the way.
        for path in [_path_to(one) for one in found if one.method not in idioms.SWITCHING_METHODS]:
            for start in range(1, len(path)):
                _forget_along(m, instance, path[start:])


def _sequels(module: ast.Module, names: _Names) -> Iterator[tuple[list[str], list[ast.stmt]]]:
    """For each block that uses `names`: what it keeps their results in, and its code."""
    for outer in syntax.statements_in(module, True):
        block = [s for s in syntax.nested_statements(outer) if type(s) not in _DECLARING]
        plain = [s for s in block if type(s) in (ast.Assign, ast.Expr)]
        if making := [s for s in plain if names & mentioned(s.value)]:
            own = [syntax.last_name(t) for s in making for t in getattr(s, "targets", ())]
            yield own, list(_unavoidable(block, frozenset(own)))


def _unavoidable(block: list[ast.stmt], own: _Names) -> Iterator[ast.stmt]:
    """`block`, less each branch that a run can go around, to use the objects in `own` as built."""
    for index, statement in enumerate(block):
        if isinstance(statement, ast.Try):
            yield from _unavoidable([*statement.body, *statement.orelse, *statement.finalbody], own)
        elif isinstance(statement, ast.If):
            taken, other, later = (
                _using(code, own) for code in (statement.body, statement.orelse, block[index + 1 :])
            )
            # Every use is under some condition, which may be this one.
            is_guarded = len(taken + other + later) > 1 and all(type(s) is ast.If for s in later)
            if is_guarded or (taken and other):
                yield statement
        elif isinstance(statement, ast.stmt):
            yield statement


def _using(code: Sequence[ast.stmt], names: _Names) -> list[ast.stmt]:
    return [statement for statement in code if names & mentioned(statement)]


def _trace(
    m: Machine, user: Source, code: ast.FunctionDef, given: Arguments, instance: Instance
) -> None:
    module = m.recall(m.modules.find(user.name, user.roots))
    scope = module.scope if isinstance(module, Module) and module.scope else Scope(user)
    footprint = Footprint(m, instance)
    footprint.add(Function(code, scope, ""), given)
    # Every model is handed to code that is not read, as to a trainer, which takes it as it is.
    footprint.untraced.clear()
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{user.name} changes it")
    forgetting.forget(m, forgetting.forget_footprint(m, footprint, cause), cause, objects=False)


@syntax.remembered
def _changes_in(code: Any) -> Sequence[uses.Change]:
    """What a module or a class changes, other than the elements of arrays."""
    # Inside two functions no variable is local, so each starts paths of its own.
    used = uses.uses_of(syntax.as_function([syntax.as_function(code.body)])).by_variable
    found = [use for some in used.values() for use in some if type(use) is uses.Change]
    return [
        c for c in found if c.attribute or c.method or c.owner[-1] not in idioms.ARRAY_ATTRIBUTES
    ]


def _path_to(change: uses.Change) -> Path:
    return (*change.owner, change.attribute) if change.attribute else change.owner


def _forget_along(m: Machine, start: Scope | Instance, path: Path) -> None:
    """Forget the last slot that `path` leads to."""
    part = start.slots.get(path[0]) if path else None
    step = path[1] if len(path) > 1 else ""
    if type(part) is Instance and step.isidentifier() and not member_of(part.cls.mro, step):
        _forget_along(m, part, path[1:])
    elif path and type(part) not in _DECLARED:
        stability.forget_present(m, start, {path[0]})

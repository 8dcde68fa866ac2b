"""Forgets what the files that import a module change in its globals and in its objects."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from shapecheck._engine.driver import stability
from shapecheck._engine.driver.importers import Importers, Names, mentioned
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

_DECLARING = (*syntax.DEFINITIONS, *syntax.IMPORTS)
_DECLARED = (Class, Function, Imported, Notation, Alias)


def forget_globals(m: Machine, scope: Scope, importers: Importers) -> None:
    """Forget the variables that the module's functions read and that other files change."""
    data = frozenset(name for name, value in scope.slots.items() if type(value) not in _DECLARED)
    code = [s for s in scope.source.tree.body if isinstance(s, syntax.DEFINITIONS)]
    data &= frozenset().union(*map(mentioned, code)) - {"__name__", "__file__"}
    module = scope.source.name.rpartition(".")[2]
    for user, _ in importers.of(scope.source, data, m.reads) if data else ():
        for path in map(_path_to, _changes_in(user.tree)):
            _forget_along(m, scope, path[path[0] == module :])


def forget_attributes(m: Machine, instance: Instance, importers: Importers) -> None:
    """Forget what other files change in instances of its class, or of their own subclasses."""
    cls = instance.cls
    for user, names in importers.of(cls.scope.source, frozenset((cls.name,)), m.reads):
        holders = set(names)
        for own, code in _blocks_using(user.tree, names):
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


def _blocks_using(module: ast.Module, names: Names) -> Iterator[tuple[list[str], list[ast.stmt]]]:
    """For each block that uses `names`: the variables that hold the results, and its code."""
    for outer in syntax.statements_in(module, True):
        block = [s for s in syntax.nested_statements(outer) if type(s) not in _DECLARING]
        plain = [s for s in block if type(s) in (ast.Assign, ast.Expr)]
        if making := [s for s in plain if names & mentioned(s.value)]:
            own = [syntax.last_name(t) for s in making for t in getattr(s, "targets", ())]
            yield own, list(_unavoidable(block, frozenset(own)))


def _unavoidable(block: list[ast.stmt], own: Names) -> Iterator[ast.stmt]:
    """`block`, less each branch that a run can skip and still use the objects in `own`.

    Such a run uses them as they were built, so a change in that branch excuses no error.
    """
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


def _using(code: Sequence[ast.stmt], names: Names) -> list[ast.stmt]:
    return [statement for statement in code if names & mentioned(statement)]


def _trace(
    m: Machine, user: Source, code: ast.FunctionDef, given: Arguments, instance: Instance
) -> None:
    module = m.recall(m.modules.find(user.name, user.roots))
    scope = module.scope if isinstance(module, Module) and module.scope else Scope(user)
    footprint = Footprint(m, instance)
    footprint.add(Function(code, scope, ""), given)
    # Every model is handed to code that is not read, such as a trainer. That is taken to change
    # nothing.
    footprint.untraced.clear()
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{user.name} changes it")
    forgetting.forget_footprint(m, footprint, cause)


@syntax.remembered
def _changes_in(code: Any) -> Sequence[uses.Change]:
    """What a module or a class changes, other than the elements of arrays."""
    # Wrapped in two functions, no variable of the code is local, so each is the root of its own
    # paths.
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

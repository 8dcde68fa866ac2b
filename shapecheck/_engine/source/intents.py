"""What an `if` or an `assert` is there for, as far as its syntax shows."""

from __future__ import annotations

import ast
from typing import Any

from shapecheck._engine.source import idioms
from shapecheck._engine.source.syntax import (
    bound_names,
    last_name,
    own_statements,
    remembered,
    walk,
)

_BLIND_TO_SIZES = frozenset(("isinstance", "hasattr", "getattr", "callable", "type", "bool"))


@remembered
def last_assignments(function: Any) -> dict[str, ast.expr]:
    """The expression that each variable of a function is last assigned."""
    assignments = [s for s in own_statements(function) if type(s) is ast.Assign]
    return {name: statement.value for statement in assignments for name in bound_names(statement)}


def works_and_exits(block: list[ast.stmt]) -> bool:
    """Whether a block ends the program, and does more before that than complain."""
    last = block[-1] if block else None
    call = last.exc if isinstance(last, ast.Raise) else getattr(last, "value", None)
    if last_name(call) not in idioms.EXITS or any(
        isinstance(status, ast.Constant) and status.value for status in getattr(call, "args", ())
    ):
        return False
    called = {last_name(node) for one in block for node in walk(one) if type(node) is ast.Call}
    return bool(called - idioms.EXITS - idioms.OUTPUT_FUNCTIONS - idioms.LOGGING_METHODS)


def only_skips(node: ast.If) -> bool:
    """Whether an `if` does nothing but `continue` or return nothing."""
    last = node.body[-1]
    gives_nothing = (
        isinstance(last, ast.Return) and getattr(last.value, "value", last.value) is None
    )
    return len(node.body) == 1 and not node.orelse and (gives_nothing or type(last) is ast.Continue)


@remembered
def only_takes_note(node: Any) -> bool:
    """Whether an `if` only adds to a collection or a count, which later code may act on."""
    return not node.orelse and all(
        (type(s) is ast.AugAssign and type(s.value) in (ast.Constant, ast.JoinedStr, ast.List))
        or (type(s) is ast.Expr and last_name(s.value) in idioms.CHANGING_METHODS)
        for s in node.body
    )


@remembered
def measures_difference(test: Any) -> bool:
    """Whether a test uses a function whose result says little about its operands."""
    return any(
        type(node) in (ast.Set, ast.SetComp)
        or (type(node) is ast.Call and last_name(node) in ("abs", "max", "min", "set"))
        for node in walk(test)
    )


def concerns_sizes(test: ast.expr, function: Any) -> bool:
    """Whether `test` reads a tensor's size, itself or through a variable of `function`."""
    return _reads_sizes(test, _size_variables(function))


def may_read_sizes(test: ast.expr, function: Any) -> bool:
    """As `concerns_sizes`, or it calls something that may look at the sizes of its arguments."""
    calls = [node for node in walk(test) if isinstance(node, ast.Call) and node.args]
    named = [call.func for call in calls if getattr(call.func, "id", "") not in _BLIND_TO_SIZES]
    return bool(named) or concerns_sizes(test, function)


@remembered
def _size_variables(function: Any) -> set[str]:
    names: set[str] = set()
    for statement in own_statements(function):
        value = statement.value if isinstance(statement, (ast.Assign, ast.AnnAssign)) else None
        if value and _reads_sizes(value, names):
            names |= set(bound_names(statement))
    return names


def _reads_sizes(expression: ast.expr, variables: set[str]) -> bool:
    return any(
        getattr(node, "attr", None) in idioms.SIZE_ATTRIBUTES
        or getattr(node, "id", None) in variables
        for node in walk(expression)
    )


def only_raises(block: list[ast.stmt]) -> bool:
    """Whether a block ends in `raise`, after at most building or logging a message."""
    if not (block and isinstance(block[-1], ast.Raise)):
        return False
    return all(isinstance(statement, (ast.Assign, ast.Expr)) for statement in block[:-1])


@remembered
def takes_remainder(test: Any) -> bool:
    return any(type(node) is ast.BinOp and type(node.op) is ast.Mod for node in walk(test))

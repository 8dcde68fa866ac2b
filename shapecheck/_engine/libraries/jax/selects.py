"""Traced code works out both sides of a choice, so the side that is dropped may overrun an axis."""

from __future__ import annotations

import ast
from typing import Any

from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine

_SELECTS = ("where", "select", "select_n")


def may_drop_subscript(m: Machine) -> bool:
    """Whether the subscript being evaluated has a computed index, and goes into a side of one."""
    frame = m.caller
    node, around = frame.node, frame.function.node if frame.function else frame.source.tree
    if node is None or node not in _in_sides(around):
        return False
    return any(syntax.names_in(s.slice) for s in syntax.walk(node) if type(s) is ast.Subscript)


@syntax.remembered
def _in_sides(around: Any) -> set[ast.AST]:
    """The expressions in the sides of selects, and in what is assigned to a variable there."""
    nodes = syntax.walk(around)
    calls = [n for n in nodes if type(n) is ast.Call and syntax.last_name(n) in _SELECTS]
    sides: list[ast.AST] = [side for call in calls for side in call.args[1:]]
    names = {name for side in sides for name in syntax.names_in(side)}
    for node in nodes:
        if type(node) is ast.Assign and any(getattr(t, "id", "") in names for t in node.targets):
            sides.append(node.value)
    return {inner for side in sides for inner in syntax.walk(side)}

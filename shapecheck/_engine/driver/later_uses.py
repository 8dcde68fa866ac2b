"""What the code around a construction goes on to do with the object.

A survey stops at the last construction, so this is read from the syntax.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state.frames import Frame


class LaterUses(NamedTuple):
    is_cast: bool
    is_meant_to_fail: bool


def of(callers: Sequence[Frame]) -> LaterUses:
    """`callers` are the calls under way, each of which makes the object or one that holds it."""
    is_cast = is_meant_to_fail = False
    for frame in callers:
        if frame.source.is_stub or not hasattr(frame.node, "lineno"):
            continue
        code = _code_around(frame.node, frame.source.tree)
        assignments, cast, failing = _uses_in(code)
        holders = {
            ast.unparse(target)
            for statement in assignments
            if _contains(statement, frame.node)
            for target in syntax.targets_of(statement)
        }
        is_meant_to_fail |= not holders.isdisjoint(failing)
        if frame.function and frame.function.name == "__init__":
            holders.update(syntax.parameter_names(code)[:1])
        is_cast |= any(_contains(one, frame.node) or ast.unparse(one) in holders for one in cast)
    return LaterUses(is_cast, is_meant_to_fail)


def _contains(outer: Any, inner: Any) -> bool:
    start, end = (outer.lineno, outer.col_offset), (outer.end_lineno, outer.end_col_offset)
    return bool(start <= (inner.lineno, inner.col_offset) < end)


def _code_around(node: ast.AST, module: ast.Module) -> Any:
    """The innermost function or class as it was written, or else the module."""
    around: Any = module
    while inner := [
        s
        for top in around.body
        for s in syntax.statements_in(top)
        if isinstance(s, syntax.DEFINITIONS) and _contains(s, node)
    ]:
        around = inner[0]
    return around


@syntax.remembered
def _uses_in(code: Any) -> tuple[list[ast.stmt], list[ast.expr], set[str]]:
    """Its assignments, what it casts, and what it calls where a failure is expected."""
    nodes = syntax.walk(code)
    failing: set[str] = set()
    for block in nodes:
        managers = [item.context_expr for item in block.items] if type(block) is ast.With else []
        if not idioms.EXPECT_FAILURE.isdisjoint(map(syntax.last_name, managers)):
            for callee in [n.func for n in syntax.walk(block) if type(n) is ast.Call]:
                failing.update(map(ast.unparse, (callee, getattr(callee, "value", callee))))
    cast = [_receiver(node) for node in nodes if type(node) is ast.Call and _casts(node)]
    return [node for node in nodes if type(node) in (ast.Assign, ast.AnnAssign)], cast, failing


def _casts(call: ast.Call) -> bool:
    name = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    if name not in idioms.CASTING_IF_ASKED:
        return name in idioms.CASTING_METHODS
    words = [*map(syntax.last_name, call.args), *[keyword.arg or "" for keyword in call.keywords]]
    return any(part in word.lower() for word in words for part in idioms.PRECISION_NAMES)


def _receiver(call: ast.Call) -> ast.expr:
    """`model` for `model.eval().float()`."""
    assert isinstance(call.func, ast.Attribute)
    node = call.func.value
    while (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and not (node.args or node.keywords or node.func.attr[0].isupper())
    ):
        node = node.func.value
    return node

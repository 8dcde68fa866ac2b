"""Cuts the subscripts of `Tensor[...]` and `Array[...]` out of mypy's tree.

mypy would reject `H // 2` as a type, and look up `"B"` as a name. The shape pass loses nothing,
since it reads the source for itself.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from mypy import nodes, types

from ._aliases import alias_mark, without_shapes
from ._imports import NOTATION, Modules, origins
from ._internals import expressions_in
from ._written import dotted_name, items_of, last_name


def cut_subscripts(tree: nodes.MypyFile, modules: Modules) -> None:
    """Leave `Tensor[None]`, a valid spelling of the plain type, wherever a shape was written."""
    if "shapecheck._notation" not in modules:
        return

    @cache
    def is_notation(name: str) -> bool:
        return not NOTATION.isdisjoint(origins(tree, name, modules))

    @cache
    def mark_of(name: str) -> str | None:
        return alias_mark(tree, name, modules)

    def cut(written: types.Type | None) -> None:
        if isinstance(written, types.UnboundType) and written.args:
            if is_notation(written.name):
                written.args = (types.UnboundType("None"),)
            elif (mark := mark_of(written.name)) is not None:
                written.args = tuple(without_shapes(written.args, mark, types.UnboundType("None")))
        for part in _parts(written):
            cut(part)

    for statement in _statements(tree.defs):
        match statement:
            case nodes.FuncDef():
                cut(statement.type)
            case nodes.AssignmentStmt(
                type=types.UnboundType(name=name), rvalue=nodes.StrExpr() as quoted
            ) if name.endswith("TypeAlias"):
                quoted.value = _cut_text(quoted.value, is_notation)
            case nodes.AssignmentStmt():
                cut(statement.type)
    # Aliases, casts and the like are still expressions at this stage.
    for expression in expressions_in(tree):
        if isinstance(expression, nodes.IndexExpr):
            if is_notation(dotted_name(expression.base)):
                expression.index = _none_at(expression.index)
            elif (mark := mark_of(dotted_name(expression.base))) is not None:
                index = expression.index
                items = index.items if isinstance(index, nodes.TupleExpr) else [index]
                expression.index = nodes.TupleExpr(without_shapes(items, mark, _none_at(index)))
                expression.index.set_line(index)
            elif last_name(expression.base) != "Literal":
                for item in items_of(expression.index):
                    if isinstance(item, nodes.StrExpr) and "[" in item.value:
                        item.value = _cut_text(item.value, is_notation)
        elif isinstance(expression, nodes.CallExpr):
            _cut_shape_call(expression)


def _cut_shape_call(call: nodes.CallExpr) -> None:
    """mypy takes no call inside the type that `cast` or `assert_type` is given."""
    position = {"cast": 0, "assert_type": 1}.get(last_name(call.callee))
    if position is None or len(call.args) != 2:
        return
    match call.args[position]:
        case nodes.IndexExpr(index=nodes.TupleExpr(items=[_, nodes.CallExpr() as shape]) as pair):
            if last_name(shape.callee) == "Shape":
                pair.items[1] = _none_at(shape)


def _none_at(place: nodes.Expression) -> nodes.NameExpr:
    placeholder = nodes.NameExpr("None")
    placeholder.set_line(place)
    return placeholder


def _cut_text(text: str, is_notation: Callable[[str], bool]) -> str:
    """The same cut in a quoted type that mypy has yet to parse."""
    try:
        parsed = ast.parse(text.strip(), mode="eval")
        for node in ast.walk(parsed):
            if isinstance(node, ast.Subscript) and is_notation(ast.unparse(node.value)):
                node.slice = ast.Constant(None)
                text = ast.unparse(parsed)
        return text
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text


def _parts(written: types.Type | None) -> Iterable[types.Type]:
    if isinstance(written, types.ProperType):
        match written:
            case types.UnboundType():
                return written.args
            case types.CallableType():
                return [*written.arg_types, written.ret_type]
            case types.UnionType() | types.TypeList() | types.TupleType():
                return written.items
            case types.UnpackType():
                return [written.type]
    return ()


def _statements(outermost: Iterable[nodes.Node | None]) -> Iterator[nodes.Node | None]:
    pending = list(outermost)
    while pending:
        yield (statement := pending.pop())
        pending += _children(statement)


def _children(statement: nodes.Node | None) -> Iterable[nodes.Node | None]:
    match statement:
        case nodes.Block():
            return statement.body
        case nodes.FuncDef() | nodes.WithStmt():
            return [statement.body]
        case nodes.ClassDef():
            return [statement.defs]
        case nodes.Decorator():
            return [statement.func]
        case nodes.OverloadedFuncDef():
            return [*statement.items, statement.impl]
        case nodes.IfStmt():
            return [*statement.body, statement.else_body]
        case nodes.ForStmt() | nodes.WhileStmt():
            return [statement.body, statement.else_body]
        case nodes.TryStmt():
            return [
                statement.body,
                *statement.handlers,
                statement.else_body,
                statement.finally_body,
            ]
        case nodes.MatchStmt():
            return statement.bodies
    return ()

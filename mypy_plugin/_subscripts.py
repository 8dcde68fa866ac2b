"""Cuts the subscripts of `Tensor[...]` and `Array[...]` out of mypy's tree.

mypy would reject `H // 2` as a type, and look up `"B"` as a name. The shape pass loses nothing,
since it reads the source for itself.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from mypy import nodes, types

from ._imports import NOTATION, Modules, origins
from ._internals import expressions_in

_ALIAS_MARK = "__shapecheck_alias_{}__"


def alias_marks(tree: nodes.MypyFile, modules: Modules) -> Iterator[str]:
    """A hidden global to define for each alias such as `Vector = Tensor[float32, N]`.

    The cut takes such an alias's parameters away, so `Vector[3]` has to lose its arguments too.
    """
    for statement in tree.defs:
        match statement:
            case nodes.AssignmentStmt(
                lvalues=[nodes.NameExpr(name=name)], rvalue=nodes.IndexExpr(base=base)
            ) if not NOTATION.isdisjoint(origins(tree, dotted_name(base), modules)):
                yield _ALIAS_MARK.format(name)


def _is_alias(tree: nodes.MypyFile, name: str, modules: Modules) -> bool:
    for origin in (f"{tree.fullname}.{name}", *origins(tree, name, modules)):
        module, _, member = origin.rpartition(".")
        if module in modules and _ALIAS_MARK.format(member) in modules[module].names:
            return True
    return False


def cut_subscripts(tree: nodes.MypyFile, modules: Modules) -> None:
    """Leave `Tensor[None]`, a valid spelling of the plain type, wherever a shape was written."""
    if "shapecheck._notation" not in modules:
        return

    @cache
    def is_notation(name: str) -> bool:
        return not NOTATION.isdisjoint(origins(tree, name, modules))

    @cache
    def is_alias(name: str) -> bool:
        return _is_alias(tree, name, modules)

    def cut(written: types.Type | None) -> None:
        if isinstance(written, types.UnboundType) and written.args:
            if is_notation(written.name):
                written.args = (types.UnboundType("None"),)
            elif is_alias(written.name):
                written.args = ()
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


def items_of(index: nodes.Expression) -> list[nodes.Expression]:
    """The arguments in a subscript, with those of `Callable`'s inner list among them."""
    if isinstance(index, nodes.TupleExpr | nodes.ListExpr):
        return [inner for item in index.items for inner in items_of(item)]
    return [index]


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


def dotted_name(expression: nodes.Expression) -> str:
    """`a.b.c` as text; empty for any other kind of expression."""
    if isinstance(expression, nodes.MemberExpr):
        return nodes.get_member_expr_fullname(expression) or ""
    return expression.name if isinstance(expression, nodes.NameExpr) else ""


def last_name(expression: nodes.Expression) -> str:
    """The `c` of `a.b.c`; empty for any other kind of expression."""
    return expression.name if isinstance(expression, nodes.NameExpr | nodes.MemberExpr) else ""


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

"""Names and subscripts in mypy's expressions, as they were written."""

from __future__ import annotations

from mypy import nodes


def dotted_name(expression: nodes.Expression) -> str:
    """`a.b.c` as text; empty for any other kind of expression."""
    if isinstance(expression, nodes.MemberExpr):
        return nodes.get_member_expr_fullname(expression) or ""
    return expression.name if isinstance(expression, nodes.NameExpr) else ""


def last_name(expression: nodes.Expression) -> str:
    """The `c` of `a.b.c`; empty for any other kind of expression."""
    return expression.name if isinstance(expression, nodes.NameExpr | nodes.MemberExpr) else ""


def items_of(index: nodes.Expression) -> list[nodes.Expression]:
    """The arguments in a subscript, with those of `Callable`'s inner list among them."""
    if isinstance(index, nodes.TupleExpr | nodes.ListExpr):
        return [inner for item in index.items for inner in items_of(item)]
    return [index]

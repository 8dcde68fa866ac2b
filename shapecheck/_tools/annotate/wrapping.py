"""Breaks a signature that has grown too long over several lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import libcst as cst
from libcst import matchers

_WIDTH = 100


def wrapped(function: cst.FunctionDef, module: cst.Module, depth: int) -> cst.FunctionDef:
    """Break a long list of parameters as Black would, unless it holds comments."""
    indent, params = module.default_indent, function.params
    header = function.with_changes(
        body=cst.SimpleStatementSuite([cst.Pass()]),
        decorators=(),
        leading_lines=(),
        lines_after_decorators=(),
    )
    code, margin = (
        module.code_for_node(header).rstrip().removesuffix(" pass"),
        depth * len(indent.expandtabs(4)),
    )
    if margin + max(map(len, code.splitlines())) <= _WIDTH or "#" in code:
        return function

    def broken(extra: str) -> cst.ParenthesizedWhitespace:
        return cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace(extra))

    fields = ("posonly_params", "posonly_ind", "params", "star_arg", "kwonly_params", "star_kwarg")
    parts = {field: getattr(params, field) for field in fields}
    items = [
        item
        for part in parts.values()
        for item in (part if isinstance(part, Sequence) else [part])
        if isinstance(item, cst.CSTNode)
    ]

    def joined(between: cst.BaseParenthesizableWhitespace, end: cst.Comma | None) -> cst.Parameters:
        def ended(item: Any) -> Any:
            if not isinstance(item, cst.CSTNode):
                return item
            after: Any = {"comma": cst.Comma(whitespace_after=between)}
            if item is items[-1]:
                after = {"comma": end or cst.MaybeSentinel.DEFAULT}
            if isinstance(item, cst.Param):
                is_last = item is items[-1] and end is None
                after["whitespace_after_param"] = (
                    broken("") if is_last else cst.SimpleWhitespace("")
                )
            return item.with_changes(**after)

        return params.with_changes(
            **{
                f: [*map(ended, p)] if isinstance(p, Sequence) else ended(p)
                for f, p in parts.items()
            }
        )

    returns = function.returns
    if returns and margin + len(f"){module.code_for_node(returns.annotation)} -> :") > _WIDTH:
        result = _one_a_line(returns.annotation, broken(indent), broken(""))
        function = function.with_changes(returns=returns.with_changes(annotation=result))
    if not items:
        return function
    new = joined(cst.SimpleWhitespace(" "), None)
    fits = margin + len(indent.expandtabs(4)) + len(module.code_for_node(new).rstrip()) <= _WIDTH
    if not (fits and isinstance(items[-1], cst.Param)):
        new = joined(broken(indent), cst.Comma(whitespace_after=broken("")))
    return function.with_changes(params=new, whitespace_before_params=broken(indent))


def _one_a_line(
    note: cst.BaseExpression, inner: cst.ParenthesizedWhitespace, last: cst.ParenthesizedWhitespace
) -> cst.BaseExpression:
    """A tuple's annotation with each item on a line of its own."""
    if not matchers.matches(
        note, matchers.Subscript(matchers.Name("tuple") | matchers.Name("Tuple"))
    ):
        return note
    items = cst.ensure_type(note, cst.Subscript).slice
    return note.with_changes(
        lbracket=cst.LeftSquareBracket(inner),
        slice=[
            item.with_changes(
                comma=cst.Comma(
                    whitespace_after=inner if item is not items[-1] else cst.SimpleWhitespace("")
                )
            )
            for item in items
        ],
        rbracket=cst.RightSquareBracket(last),
    )

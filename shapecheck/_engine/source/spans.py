"""The stretch of source that a finding points at."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import Any

from shapecheck._findings import Span


def span_of(node: Any) -> Span:
    return Span(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)


def blamed_span(node: Any) -> Span:
    """As in a traceback, a method on a later line of a chain is blamed from its name on."""
    span, link = span_of(node), getattr(node, "func", node)
    if isinstance(link, ast.Attribute) and (line := link.end_lineno or 0) > span.line:
        return span._replace(line=line, column=(link.end_col_offset or 0) - len(link.attr.encode()))
    return span


def holds_any(definition: Any, lines: Collection[int]) -> bool:
    """Whether one of `lines` is in a definition or in its decorators."""
    if definition is None:
        return False
    first = min(node.lineno for node in (definition, *getattr(definition, "decorator_list", ())))
    return any(line in lines for line in range(first, definition.end_lineno + 1))

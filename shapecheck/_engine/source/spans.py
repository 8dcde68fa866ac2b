"""The stretch of source that a finding points at."""

from __future__ import annotations

import ast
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

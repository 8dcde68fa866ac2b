"""Columns as people and editors count them."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck._findings import Span


def in_characters(span: Span, lines: Sequence[str]) -> Span:
    """The span with its columns counted in characters, where `ast` counts UTF-8 bytes."""

    def column(line: int, offset: int) -> int:
        before = "".join(lines[line - 1 : line]).encode()[:offset]
        return offset - len(before) + len(before.decode(errors="ignore"))

    return span._replace(
        column=column(span.line, span.column), end_column=column(span.end_line, span.end_column)
    )

"""The lines on which a `# type: ignore` comment covers a finding."""

from __future__ import annotations

import ast
import warnings
from functools import cached_property

from shapecheck._findings import Finding, Span


class IgnoreLines:
    """Answers for one file, which is parsed only if it has both a finding and such a comment."""

    def __init__(self, source: str) -> None:
        self._source = source

    def of(self, finding: Finding) -> list[int]:
        return [*self._of(finding.span), *(self._of(finding.call) if finding.call else ())]

    def _of(self, span: Span) -> range:
        """The span's lines; for the whole value of a `return` or an assignment, the statement's.

        A formatter that wraps a long value in brackets leaves the comment on a bracket's line.
        """
        return self._statements.get(span, range(span.line, span.end_line + 1))

    @cached_property
    def _statements(self) -> dict[Span, range]:
        if "ignore" not in self._source:
            return {}
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(self._source)
        lines = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Return | ast.Assign | ast.AnnAssign) and (value := node.value):
                end = value.end_lineno or value.lineno, value.end_col_offset or 0
                span = Span(value.lineno, value.col_offset, *end)
                lines[span] = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        return lines

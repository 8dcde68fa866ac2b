"""Reads the comments that silence errors, as mypy reads them."""

from __future__ import annotations

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property

from shapecheck._findings import Finding, Span

_IGNORE = re.compile(r"#\s*type:\s*ignore(?:\s*\[([^\]#]*)\])?\s*(?:#|$)")
_OPTIONS = "# mypy: "
_OPTION = re.compile(r'([\w-]+)\s*(?:=\s*("[^"]*"|[^,]*))?')
_NOT_CODE = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE)


class IgnoreLines:
    """The lines of one file on which a `# type: ignore` comment covers a finding.

    The file is parsed only if it has both a finding and such a comment.
    """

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


class Ignores:
    """One file's `# type: ignore` and `# mypy:` comments, over the codes that the run enables."""

    def __init__(self, source: str, enabled: frozenset[str]) -> None:
        self.whole_file = False
        self._enabled = set(enabled)
        self._lines = IgnoreLines(source)
        self._by_line: dict[int, set[str]] = {}
        if re.search(r"type:\s*ignore|# mypy: ", source):
            self._read_comments(source)

    def hides(self, finding: Finding) -> bool:
        """Whether the finding's code is off, or a comment on one of its lines covers it."""
        if finding.code not in self._enabled:
            return True
        return any(self.covers(line, finding.code) for line in self._lines.of(finding))

    def covers(self, line: int, code: str) -> bool:
        """Whether an ignore comment on this line names the code, or names none."""
        codes = self._by_line.get(line)
        return codes is not None and (not codes or code in codes)

    def _read_comments(self, source: str) -> None:
        code_has_begun = False
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type not in _NOT_CODE:
                code_has_begun = True
            elif token.string.startswith(_OPTIONS) and token.start[1] == 0:
                for name, value in _OPTION.findall(token.string.removeprefix(_OPTIONS)):
                    self._set_option(name.replace("_", "-"), value.strip('" '))
            elif match := _IGNORE.search(token.string):
                self._by_line[token.start[0]] = _codes(match[1] or "")
                self.whole_file |= not code_has_begun and match.start() == 0 and not match[1]

    def _set_option(self, name: str, value: str) -> None:
        if name == "ignore-errors":
            self.whole_file |= value.lower() in ("", "true", "yes", "on", "1")
        elif name == "enable-error-code":
            self._enabled |= _codes(value)
        elif name == "disable-error-code":
            self._enabled -= _codes(value)


def _codes(text: str) -> set[str]:
    return set(text.replace(",", " ").split())


def innermost_places(
    inside: Iterable[tuple[str, Finding]], text_of: Callable[[str], str]
) -> dict[Span | None, tuple[str, Finding] | None]:
    """For each call, where its failure is shown, or None if a comment on that line hides it.

    A file that is silenced as a whole does not excuse its callers, so the next one out is taken.
    """
    places: dict[Span | None, tuple[str, Finding] | None] = {}
    for path, finding in inside:
        if finding.call not in places:
            ignores = Ignores(text_of(path), frozenset([finding.code]))
            alone = finding._replace(call=None)
            if not ignores.whole_file:
                places[finding.call] = None if ignores.hides(alone) else (path, alone)
    return places


def with_ignore(comment: str, code: str) -> str:
    """A line's comment, which may be empty, changed to silence `code` too."""
    if match := _IGNORE.search(comment):
        if not (listed := (match[1] or "").rstrip(", ")) or code in _codes(listed):
            return comment
        return f"{comment[: match.start(1)]}{listed}, {code}{comment[match.end(1) :]}"
    # mypy reads only the start of a comment, and a type comment has to stay there.
    parts = [f"# type: ignore[{code}]", comment]
    is_typed = comment.lstrip("# ").startswith("type:")
    return "  ".join(filter(None, reversed(parts) if is_typed else parts))

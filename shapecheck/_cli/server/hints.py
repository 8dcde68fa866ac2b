"""Inlay hints: the shape after each assignment's target, and after each returned value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lsprotocol import types as lsp

from shapecheck._cli.server.documents import Document, matching_lines
from shapecheck._findings import Span, in_characters
from shapecheck._tools.sightings import Occasion, Seen

_MAX_RUNS = 3


class Hint(NamedTuple):
    """Its place is a line of the source, and a count of characters."""

    line: int
    column: int
    text: str
    basis: str


class Hints(NamedTuple):
    """The hints for one version of a source."""

    lines: Sequence[str]
    hints: Sequence[Hint]

    @staticmethod
    def of(document: Document, shapes: Mapping[Span, Seen]) -> Hints:
        hints = [
            Hint(*in_characters(span, document.lines)[2:], seen.text, basis_of(seen.runs))
            for span, seen in shapes.items()
            if seen.is_target or seen.is_result
        ]
        return Hints(document.lines, hints)

    def moved_to(self, lines: Sequence[str]) -> Hints:
        """Those that still have their place in `lines`, which do not parse."""
        moved = {0: 0} | matching_lines(self.lines, lines)
        hints = []
        for hint in self.hints:
            # A line that is being typed in follows the one before, and keeps what is to the left.
            line = moved.get(hint.line) or moved.get(hint.line - 1, len(lines)) + 1
            start, now = self.lines[hint.line - 1][: hint.column], "".join(lines[line - 1 : line])
            goes_on = now[hint.column : hint.column + 1] not in ("", *" ,=:)];#")
            if now.startswith(start) and not goes_on:
                hints.append(hint._replace(line=line))
        return Hints(lines, hints)

    def within(self, document: Document, uri: str, shown: lsp.Range) -> list[lsp.InlayHint]:
        found = []
        for line, column, text, basis in self.hints:
            position = document.position(line, column)
            if document.written(line)[0].uri == uri and shown.start <= position <= shown.end:
                kind = lsp.InlayHintKind.Type
                found.append(lsp.InlayHint(position, f": {text}", kind, tooltip=basis or None))
        return found


def basis_of(runs: Sequence[Occasion]) -> str:
    """Which runs a shape is from, as the end of a sentence. Empty if it holds in all."""
    words = list(dict.fromkeys(filter(None, [run.words for run in runs])))
    more = [f"and {len(words) - _MAX_RUNS} more"] if words[_MAX_RUNS:] else []
    return "; ".join([*words[:_MAX_RUNS], *more])

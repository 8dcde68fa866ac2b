"""What is open in the editor, and the way between its positions and the checker's.

The checker sees one module, with lines from 1. The editor sees one text for a file or several for a
notebook, with lines from 0 and columns in the units that it chose, which are most often UTF-16.
"""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types as lsp

from shapecheck._cli.notebooks import Notebook
from shapecheck._engine.source.files import UNREADABLE, File
from shapecheck._findings import Span, in_characters

# Unlike `str.splitlines`, neither Python's parser nor the protocol ends a line at a form feed.
_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# Comparing lines takes quadratic time at worst.
_MAX_COMPARED = 400


class Units(NamedTuple):
    """How the editor counts columns."""

    encoding: str = "utf-16"

    def length(self, text: str) -> int:
        codec, width = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // width

    def characters(self, line: str, column: int) -> int:
        """How many characters of `line` lie before `column`."""
        index = min(column, len(line))
        while (excess := self.length(line[:index]) - column) > 0:
            index -= max(excess // 4, 1)
        return index

    def changed(self, text: str, change: lsp.TextDocumentContentChangeEvent) -> str:
        if isinstance(change, lsp.TextDocumentContentChangeWholeDocument):
            return change.text
        starts = [0, *[match.end() for match in _LINE_END.finditer(text)], len(text)]

        def offset(position: lsp.Position) -> int:
            if position.line >= len(starts) - 1:
                return len(text)
            start, end = starts[position.line : position.line + 2]
            return start + self.characters(text[start:end].rstrip("\r\n"), position.character)

        return text[: offset(change.range.start)] + change.text + text[offset(change.range.end) :]


class Text(NamedTuple):
    """A file's text, or a cell's. That of a cell with no Python in it is None."""

    uri: str
    content: str | None
    version: int | None = None


class Document:
    """One version of a file or a notebook. It never changes, so both threads may hold it."""

    def __init__(
        self, uri: str, path: str, texts: Sequence[Text], units: Units, is_code: bool = True
    ) -> None:
        self.uri, self.path, self.texts, self.units = uri, path, texts, units
        # Others, such as configuration files, only stand in for what is on disk.
        self.is_code = is_code
        self.is_notebook = [text.uri for text in texts] != [uri]

    @cached_property
    def content(self) -> str:
        """What stands in for the file on disk."""
        if not self.is_notebook:
            return _LINE_END.sub("\n", self.texts[0].content or "")
        cells = [
            {"cell_type": "raw" if text.content is None else "code", "source": text.content}
            for text in self.texts
        ]
        return json.dumps({"cells": cells})

    @cached_property
    def notebook(self) -> Notebook | None:
        with warnings.catch_warnings(action="ignore"):
            return Notebook(self.content.encode()) if self.is_notebook else None

    @cached_property
    def source(self) -> str:
        """The module that is checked."""
        return self.notebook.source if self.notebook else self.content.lstrip("\ufeff")

    @cached_property
    def lines(self) -> list[str]:
        return self.source.split("\n")

    @cached_property
    def tree(self) -> ast.Module | None:
        try:
            return File(self.path, self.source).tree
        except UNREADABLE:
            return None

    @cached_property
    def newline(self) -> str:
        match = _LINE_END.search("".join(text.content or "" for text in self.texts))
        return match[0] if match else "\n"

    @cached_property
    def _written(self) -> list[list[str]]:
        return [_LINE_END.split(text.content or "") for text in self.texts]

    def line_of(self, cell: int | None, line: int) -> int:
        """The line of the source for one that a message counts from the top of `cell`."""
        return self.notebook.line_of(cell, line) if self.notebook and cell else line

    def written(self, line: int) -> tuple[Text, int, str]:
        """The text that holds a line of the source, its number there, and how it reads there."""
        cell, line = self.notebook.place(line) if self.notebook else (1, line)
        lines = self._written[cell - 1]
        index = min(max(line, 1), len(lines)) - 1
        return self.texts[cell - 1], index, lines[index]

    def position(self, line: int, character: int) -> lsp.Position:
        _, index, written = self.written(line)
        before = written[: character + self._margin(line, written)]
        return lsp.Position(index, self.units.length(before))

    def location(self, span: Span) -> lsp.Location:
        """For a span that counts characters, as a message's does."""
        start, end = self.position(*span[:2]), self.position(*span[2:])
        return lsp.Location(self.written(span.line)[0].uri, lsp.Range(start, max(start, end)))

    def location_of_node(self, span: Span) -> lsp.Location:
        return self.location(in_characters(span, self.lines))

    def location_of_line(self, line: int) -> lsp.Location:
        text = "".join(self.lines[line - 1 : line])
        return self.location(Span(line, len(text) - len(text.lstrip()), line, len(text.rstrip())))

    def point(self, uri: str, position: lsp.Position) -> tuple[int, int] | None:
        """The line and the column, as `ast` counts them, of a position in one of the texts."""
        for number, text in enumerate(self.texts, 1):
            if text.uri == uri and text.content is not None:
                index = min(position.line, len(self._written[number - 1]) - 1)
                line, written = self.line_of(number, index + 1), self._written[number - 1][index]
                before = written[: self.units.characters(written, position.character)]
                return line, Units("utf-8").length(before[self._margin(line, written) :])
        return None

    def _margin(self, line: int, written: str) -> int:
        """The length of what the source leaves out: a byte order mark, or a cell's prompt."""
        read = "".join(self.lines[line - 1 : line])
        return len(written) - len(read) if written.endswith(read) else 0


def matching_lines(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Where each line that is still there has gone. Lines count from 1."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[~n] != new[~n]), most - head)
    blocks = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    # In a long stretch, this leaves out the lines that are too common to be worth matching.
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > _MAX_COMPARED)
    blocks += [(head + a, head + b, size) for a, b, size in matcher.get_matching_blocks()]
    return {a + n: b + n for a, b, size in blocks for n in range(1, size + 1)}

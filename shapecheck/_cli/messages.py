"""Turns one file into the messages to print for it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from importlib.util import decode_source
from typing import NamedTuple

from shapecheck._cli.files import SourceFile, search_path
from shapecheck._cli.ignores import Ignores
from shapecheck._cli.notebooks import Notebook
from shapecheck._columns import in_characters
from shapecheck._findings import Finding, Report, Span
from shapecheck._interpreter.checker import Checker


class Message(NamedTuple):
    """An error or a note. Its span counts characters; with none, it is about the whole file."""

    path: str
    text: str
    span: Span | None = None
    code: str | None = None
    notes: tuple[str, ...] = ()
    severity: str = "error"
    # The first line of the span, as it is in the file.
    source_line: str = ""
    # In a notebook, the span counts lines from the top of this cell.
    cell: int | None = None

    @property
    def is_fatal(self) -> bool:
        """Whether it says that something could not be checked at all."""
        return self.severity == "error" and self.code in (None, "syntax")


class FileChecker:
    """Checks the files of one run, in any order, sharing what has been parsed."""

    def __init__(
        self, files: Sequence[SourceFile], stub_paths: Sequence[str], enabled: frozenset[str]
    ) -> None:
        self._roots = list(dict.fromkeys(file.root for file in files))
        self._reported = {os.path.realpath(file.path) for file in files}
        self._stub_paths = stub_paths
        self._enabled = enabled
        self._current: tuple[str, Checker] | None = None

    def stub_messages(self) -> list[Message]:
        """The mistakes in the user's own stubs."""
        if not self._stub_paths:
            return []
        return [
            Message(os.path.relpath(path), found.message, found.span, found.code, found.notes)
            for path, found in Checker((), stub_paths=self._stub_paths).stub_problems()
        ]

    def check(self, file: SourceFile) -> list[Message]:
        """The file's messages in source order, or the one that says why it was not checked."""
        notebook = None
        try:
            with open(file.path, "rb") as stream:
                data = stream.read()
            # Python's warnings about the checked code, such as bad escapes, are not ours to print.
            with warnings.catch_warnings(action="ignore"):
                notebook = Notebook(data) if file.path.lower().endswith(".ipynb") else None
                source = notebook.source if notebook else _decode(data)
                report = self._checker(file).check(file.path, file.module, source)
            messages = self._messages(file.path, source, report)
        except OSError as error:
            return [Message(file.path, f"Cannot read file: {error.strerror}")]
        except SyntaxError as error:
            messages = [_syntax_message(file.path, error)]
        except ValueError as error:
            return [Message(file.path, f"Cannot read file: {error}")]
        except (RecursionError, MemoryError):
            # Python's parser raises either one for code nested past its limits.
            return [Message(file.path, "Cannot read file: it is too large or too deeply nested")]
        return [_in_cell(message, notebook) for message in messages] if notebook else messages

    def _checker(self, file: SourceFile) -> Checker:
        # Two folders of scripts may each have their own `model.py`, so each root has its checker.
        # Only the last is kept, which bounds memory: files arrive folder by folder.
        if self._current is None or self._current[0] != file.root:
            checker = Checker(
                search_path(file, self._roots),
                stub_paths=self._stub_paths,
                is_reported=lambda path: os.path.realpath(path) in self._reported,
            )
            self._current = (file.root, checker)
        return self._current[1]

    def _messages(self, path: str, source: str, report: Report) -> list[Message]:
        if not report.findings and not report.reveals:
            return []
        ignores = Ignores(source, self._enabled)
        if ignores.whole_file:
            return []
        shown = [(found, "error") for found in report.findings if not ignores.hides(found)]
        shown += [
            (Finding(reveal.span, "misc", f'Revealed type is "{reveal.text}"'), "note")
            for reveal in report.reveals
            if not ignores.covers(reveal.span.line, "misc")
        ]
        shown.sort(key=lambda item: item[0].span[:2])
        lines = source.split("\n")
        # Like mypy, say the same thing only once on a line.
        messages: dict[tuple[int, str], Message] = {}
        for (span, code, text, notes), severity in shown:
            line = "".join(lines[span.line - 1 : span.line])
            message = Message(path, text, in_characters(span, lines), code, notes, severity, line)
            messages.setdefault((span.line, text), message)
        return list(messages.values())


def _decode(data: bytes) -> str:
    try:
        return decode_source(data)
    except LookupError as error:
        raise ValueError("its coding comment names no text encoding") from error


def _syntax_message(path: str, error: SyntaxError) -> Message:
    if not error.lineno:
        return Message(path, f"Cannot read file: {error.msg}")
    line = (error.text or "").rstrip("\n")
    column = max((error.offset or 1) - 1, 0)
    span = Span(error.lineno, column, error.lineno, column + 1)
    return Message(path, error.msg[:1].upper() + error.msg[1:], span, "syntax", source_line=line)


def _in_cell(message: Message, notebook: Notebook) -> Message:
    span = message.span
    if span is None:
        return message
    cell, line = notebook.place(span.line)
    return message._replace(
        span=span._replace(line=line, end_line=line + span.end_line - span.line),
        cell=cell,
        text=notebook.with_cell_lines(message.text),
        notes=tuple(map(notebook.with_cell_lines, message.notes)),
    )

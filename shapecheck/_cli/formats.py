"""The ways to print a message."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shapecheck._cli.messages import Message
from shapecheck._codes import CODES
from shapecheck._findings import Span
from shapecheck._tools.wording import counted

if TYPE_CHECKING:
    from shapecheck._tools.coverage.counting import Counts

_BOLD, _RED, _GREEN, _YELLOW, _BLUE = "1", "1;31", "1;32", "33", "34"


class TextFormat:
    """mypy's lines. With `excerpts`, the source line follows an error, its span marked."""

    def __init__(self, *, columns: bool, excerpts: bool, colour: bool) -> None:
        self._columns = columns
        self._excerpts = excerpts
        self._colour = colour

    def __call__(self, message: Message) -> str:
        place, span = message.path, message.span
        if message.cell is not None:
            place += f":cell {message.cell}"
        if span is not None:
            place += f":{span.line}" + (f":{span.column + 1}" if self._columns else "")
        note = f"{place}: {self._paint('note:', _BLUE)} "
        code = "  " + self._paint(f"[{message.code}]", _YELLOW)
        if message.severity == "note":
            return note + message.text + code * (message.code in CODES)
        lines = [f"{place}: {self._paint('error:', _RED)} {self._paint(message.text, _BOLD)}"]
        if message.code:
            lines[0] += code
        if self._excerpts and span is not None and message.source_line.strip():
            lines += self._excerpt(message.source_line, span)
        return "\n".join(lines + [note + text for text in message.notes])

    def summary(self, errors: Sequence[Message], checked: int) -> str:
        """mypy's last line."""
        sources = counted(checked, "source file")
        if not errors:
            return self._paint(f"Success: no issues found in {sources}", _GREEN)
        files = counted(len({error.path for error in errors}), "file")
        found = f"Found {counted(len(errors), 'error')} in {files} (checked {sources})"
        return self._paint(found, _RED)

    def knowledge(self, counts: Counts) -> str:
        """How much the verdict is worth."""
        if not counts.total:
            return "No tensor operators were found"
        share = f"{counts.known:,} of {counts.total:,} operators ({counts.percent})"
        line = f"Shapes were known for {share}"
        return line + "; `shapecheck coverage` shows where the rest were lost" * bool(
            counts.unknown
        )

    def _excerpt(self, line: str, span: Span) -> list[str]:
        end = span.end_column if span.end_line == span.line else len(line)
        before, through = (
            _width(line[:column].lstrip().expandtabs()) for column in (span.column, end)
        )
        marks = self._paint("^" + "~" * (through - before - 1), _RED)
        return ["    " + line.strip().expandtabs(), "    " + " " * before + marks]

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour else text


def _width(text: str) -> int:
    """The terminal cells that the text takes."""
    import unicodedata

    visible = (char for char in text if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in visible)


def as_json(message: Message) -> str:
    """One object, with the keys of mypy's `--output json`, and `cell` for a notebook."""
    import json

    fields = {
        "file": message.path,
        **(message.span or Span(-1, -1, -1, -1))._asdict(),
        "message": message.text,
        "hint": "\n".join(message.notes) or None,
        "code": message.code,
        "severity": message.severity,
    }
    return json.dumps(fields if message.cell is None else {**fields, "cell": message.cell})


def as_github(message: Message) -> str:
    """Workflow commands, which GitHub Actions shows beside the lines.

    An error that was found through a call is also noted where it happens, which is the line that a
    pull request is likely to have changed.
    """
    if message.callee is None or message.span is None or message.cell is not None:
        return _command(message)
    path, line = message.callee
    caller = f"line {message.span.line} of {_in_repository(message.path)}"
    text = f"{message.text}\nwhen called from {caller}"
    inner = Message(path, text, Span(line, 0, line, 0), severity="note")
    return f"{_command(message)}\n{_command(inner, columns=False)}"


def _in_repository(path: str) -> str:
    """GitHub takes a path from the top of the checkout, whatever folder a step runs in."""
    top, full = os.environ.get("GITHUB_WORKSPACE"), os.path.abspath(path)
    if top and full.startswith(top := os.path.join(os.path.realpath(top), "")):
        path = full.removeprefix(top)
    return path.replace(os.sep, "/")


def _command(message: Message, columns: bool = True) -> str:
    span, text = message.span, "\n".join((message.text, *message.notes))
    fields: dict[str, object] = {"file": _in_repository(message.path)}
    if span is not None and message.cell is not None:
        # A cell's line is not a line of the notebook's file.
        text = f"cell {message.cell}, line {span.line}: {text}"
    elif span is not None:
        fields |= {"line": span.line, "endLine": span.end_line}
        if columns and span.line == span.end_line:
            fields |= {"col": span.column + 1, "endColumn": span.end_column}
    is_error = message.severity == "error"
    is_finding = is_error or message.code in CODES
    fields["title"] = message.code if message.code and is_finding else "shapecheck"
    listed = ",".join(f"{key}={_escape(str(value), ':,')}" for key, value in fields.items())
    return f"::{'error' if is_error else 'notice'} {listed}::{_escape(text)}"


def _escape(text: str, separators: str = "") -> str:
    return text.translate({ord(char): f"%{ord(char):02X}" for char in "%\r\n" + separators})

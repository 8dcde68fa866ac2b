"""What a command has to say of one file, before it is put into a format."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapecheck._engine.driver.report import Loss, Operator
from shapecheck._findings import Note, Place, Span, lines_of


class Message(NamedTuple):
    """An error or a note. Its span counts characters; with none, it is about the whole file."""

    path: str
    text: str
    span: Span | None = None
    code: str | None = None
    # The places of its notes count lines in a notebook's joined source, and not in a cell.
    explanation: tuple[Note, ...] = ()
    severity: str = "error"
    # The first line of the span, as it is in the file.
    source_line: str = ""
    # In a notebook, the span counts lines from the top of this cell.
    cell: int | None = None
    # Whether it is in another file than was checked, whose own check does not find it.
    is_from_call: bool = False
    # If it was found through a call, the innermost line of the project at which that fails.
    callee: Place | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return lines_of(self.explanation)

    @property
    def is_fatal(self) -> bool:
        """Whether it says that something could not be checked at all."""
        return self.severity == "error" and self.code in (None, "syntax")


class Result(NamedTuple):
    """A file's messages, and what `Report` says of the operators that its check came to."""

    messages: list[Message]
    operators: Mapping[str, Sequence[Operator]] = {}
    losses: Sequence[Loss] = ()
    # The project's modules that the check imported, and that cannot be parsed.
    unparsed: Sequence[str] = ()

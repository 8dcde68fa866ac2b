"""What the shape pass hands to its front ends."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Span(NamedTuple):
    """A stretch of source as `ast` counts it: lines from 1, columns in UTF-8 bytes from 0."""

    line: int
    column: int
    end_line: int
    end_column: int


def in_characters(span: Span, lines: Sequence[str]) -> Span:
    """The span with its columns counted in characters, where `ast` counts UTF-8 bytes."""

    def column(line: int, offset: int) -> int:
        before = "".join(lines[line - 1 : line]).encode()[:offset]
        return offset - len(before) + len(before.decode(errors="ignore"))

    return span._replace(
        column=column(span.line, span.column), end_column=column(span.end_line, span.end_column)
    )


class Place(NamedTuple):
    """A line that a note names. `file` is as it is shown, and empty for the note's own file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"line {self.line}"


class Note(NamedTuple):
    """One clause that explains a finding, with the places that a front end may link it to."""

    text: str
    places: tuple[Place, ...] = ()
    # Whether it is printed on the line of the clause before it.
    continues: bool = False
    # Whether its place is in a callee, on the way to where the finding fails.
    is_callee: bool = False

    @staticmethod
    def at(words: str, place: Place) -> Note:
        return Note(f"{words} ({place})", (place,))

    @staticmethod
    def from_json(row: list[Any]) -> Note:
        text, places, *flags = row
        return Note(text, tuple([Place(*place) for place in places]), *flags)

    def with_file_renamed(self, old: str, new: str) -> Note:
        """For showing it in another file than it was written for."""
        text, places = self.text, []
        for place in self.places:
            places.append(Place(new, place.line) if place.file == old else place)
            # Not `line 8` in `line 80`, nor `a.py:8` in `lib/a.py:8`.
            text = str(places[-1]).join(re.split(rf"(?<=[ (]){re.escape(str(place))}\b", text))
        return self._replace(text=text, places=tuple(places))


def lines_of(notes: Iterable[Note]) -> tuple[str, ...]:
    lines: list[str] = []
    for note in notes:
        lines.append(f"{lines.pop()}; {note.text}" if note.continues else note.text)
    return tuple(lines)


class Finding(NamedTuple):
    """One error or note, with the notes that are printed under it at the same place."""

    span: Span
    code: str
    message: str
    explanation: tuple[Note, ...] = ()
    # If it was moved to where it fails, the call that led there. A comment on either hides it.
    call: Span | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """The explanation as it is printed."""
        return lines_of(self.explanation)

    def with_notes(self, *notes: Note) -> Finding:
        return self._replace(explanation=(*self.explanation, *notes))


class Reveal(NamedTuple):
    """The answer to one `reveal_type` call; `span` is that of its argument."""

    span: Span
    text: str
    has_tensor: bool

"""What the shape pass hands to its front ends."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple


class Code(NamedTuple):
    """An error code's meaning, and whether it is reported unless switched off."""

    description: str
    on_by_default: bool = True
    # A note is shown and silenced as an error is, but does not fail the run.
    is_note: bool = False

    @property
    def is_mistake(self) -> bool:
        """Whether it fails a run with the default options."""
        return self.on_by_default and not self.is_note


CODES = {
    "shape-mismatch": Code("An operator, a layer, an unpacking or an assert cannot work"),
    "shape-arg": Code("An argument breaks its shape annotation"),
    "shape-return": Code("A returned value breaks its shape annotation"),
    "shape-assign": Code("An assigned value breaks its shape annotation"),
    "shape-dtype": Code("A tensor has the wrong dtype"),
    "shape-annotation": Code("A shape annotation is malformed"),
    "shape-broadcast": Code("A loss pairs each sample with every other"),
    "shape-scramble": Code("A reshape moves an axis, which only a transpose can do"),
    "shape-options": Code("A script does not accept the arguments that follow `--`"),
    "shape-internal": Code("The checker failed on one function"),
    "shape-limit": Code("A limit cut short the check of an annotated function", is_note=True),
    "shape-unproven": Code("A requirement on sizes was assumed", False),
    "shape-data-dependent": Code("A size depends on values, which forces a device sync", False),
    "shape-unknown": Code("An annotation could not be checked", False),
}


class Span(NamedTuple):
    """A stretch of source as `ast` counts it: lines from 1, columns in UTF-8 bytes from 0."""

    line: int
    column: int
    end_line: int
    end_column: int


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

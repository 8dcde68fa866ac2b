"""Messages as the editor shows them, with each place that a note names as a link."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator

from lsprotocol import types as lsp

from shapecheck._cli.messages import Message
from shapecheck._cli.server.documents import Document
from shapecheck._findings import Span

SOURCE = "shapecheck"
# The forms of `origins.place`, in brackets or after "from", and as a notebook rewords them.
_PLACE = re.compile(
    r"(?:\(|\bfrom )(?:(?:cell (?P<cell>\d+), )?line (?P<own>\d+)"
    r"|(?P<file>(?:(?!\bfrom | \()[^\n])+?\.\w+):(?P<line>\d+))(?=\)|,|$)"
)


def diagnostic_of(
    message: Message, document: Document, find: Callable[[str], Document | None], has_links: bool
) -> tuple[str, lsp.Diagnostic]:
    """Gives it with the URI of its file or cell. `find` opens a file that a note names.

    Unless the editor `has_links`, every note is in the text.
    """
    span = message.span or Span(1, 0, 1, 0)
    first, last = (document.line_of(message.cell, line) for line in (span.line, span.end_line))
    location = document.location(span._replace(line=first, end_line=last))
    lines, related = [message.text], []
    for note in message.notes:
        for clause in note.split("; ") if _PLACE.search(note) else [note]:
            places = list(_places_in(clause, document, find))
            related += [lsp.DiagnosticRelatedInformation(place, clause) for place in places]
            lines += [] if places and has_links else [clause]
    severity = lsp.DiagnosticSeverity.Error
    if message.is_fatal or message.severity == "note":
        # The other language server already says what is wrong with the syntax.
        severity = lsp.DiagnosticSeverity.Information
        lines[0] = f"Shapes are not checked: {lines[0]}" if message.is_fatal else lines[0]
    return location.uri, lsp.Diagnostic(
        range=location.range,
        message="\n".join(lines),
        severity=severity,
        code=message.code,
        source=SOURCE,
        related_information=related if has_links and related else None,
    )


def _places_in(
    clause: str, document: Document, find: Callable[[str], Document | None]
) -> Iterator[lsp.Location]:
    for match in _PLACE.finditer(clause):
        if match["own"]:
            cell = int(match["cell"]) if match["cell"] else None
            yield document.location_of_line(document.line_of(cell, int(match["own"])))
        elif other := find(os.path.normpath(match["file"])):
            yield other.location_of_line(int(match["line"]))

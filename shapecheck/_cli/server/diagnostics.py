"""Messages as the editor shows them, with each place that a note names as a link."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from lsprotocol import types as lsp

from shapecheck._cli.messages import Message
from shapecheck._cli.server.documents import Document
from shapecheck._findings import Note, Span

SOURCE = "shapecheck"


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
    for note in message.explanation:
        places = list(_locations(note, document, find))
        related += [lsp.DiagnosticRelatedInformation(place, note.text) for place in places]
        lines += [] if places and has_links else [note.text]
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


def _locations(
    note: Note, document: Document, find: Callable[[str], Document | None]
) -> Iterator[lsp.Location]:
    for file, line in note.places:
        if named := find(os.path.normpath(file)) if file else document:
            yield named.location_of_line(line)

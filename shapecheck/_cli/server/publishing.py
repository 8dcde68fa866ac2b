"""Keeps the editor's diagnostics up to date.

The check of one file may find errors in another, open or not. So each file shows what any check
has to say of it, and loses that when the check is repeated or its own file is closed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple, Protocol

from lsprotocol import types as lsp
from pygls.uris import from_fs_path

from shapecheck._cli.messages import Message
from shapecheck._cli.server.diagnostics import diagnostic_of
from shapecheck._cli.server.documents import Document, Text, Units
from shapecheck._cli.server.project import Project
from shapecheck._engine.source.files import UNREADABLE


class Editor(Protocol):
    """What the worker's thread may ask of the editor."""

    units: Units
    has_links: bool

    def show(self, text: Text, diagnostics: Sequence[lsp.Diagnostic]) -> None: ...
    def refresh_hints(self) -> None: ...
    def warn(self, message: str) -> None: ...
    def report_failure(self, error: Exception) -> None: ...


class _Entry(NamedTuple):
    # The version of the file in which the diagnostic has its place.
    document: Document
    uri: str
    diagnostic: lsp.Diagnostic


class Publisher:
    """`documents` are the open ones, by path."""

    def __init__(self, editor: Editor, documents: Mapping[str, Document]) -> None:
        self._editor, self._documents = editor, documents
        # By the file whose check found them, or by the project whose stubs have them.
        self._entries: dict[str, list[_Entry]] = {}
        self._checked: dict[str, Document] = {}
        self._shown: dict[str, tuple[int | None, list[lsp.Diagnostic]]] = {}

    def publish(
        self,
        project: Project,
        document: Document,
        messages: Iterable[Message],
        is_partial: bool = False,
    ) -> None:
        """What a check of `document` found. A partial one leaves other files as they are."""
        path, old = document.path, self._entries.get(document.path, [])
        if not project.settings.is_in_project(path):
            messages = []
        wanted = [message for message in messages if message.path == path or not is_partial]
        kept = [entry for entry in old if is_partial and entry.document.path != path]
        self._entries[path] = kept + self._placed(project, wanted, path)
        self._entries[project.root] = self._placed(project, project.stub_messages, project.root)
        self._checked[path] = document
        self._send(document.texts)

    def withdraw(self, owner: str) -> None:
        self._entries.pop(owner, None)
        self._checked.pop(owner, None)
        self._send(())

    def errors_in(self, document: Document) -> list[tuple[int, int, str]]:
        """The first line, the last and the code of what this version of a document shows."""
        entries = [entry for owned in self._entries.values() for entry in owned]
        found = []
        for _, uri, shown in [entry for entry in entries if entry.document is document]:
            ends = [document.point(uri, end) for end in (shown.range.start, shown.range.end)]
            if ends[0] and ends[1]:
                found.append((ends[0][0], ends[1][0], str(shown.code)))
        return found

    def _placed(self, project: Project, messages: Iterable[Message], owner: str) -> list[_Entry]:
        find, entries = cache(partial(self._find, project)), []
        for message in messages:
            if (document := find(message.path)) is None:
                continue
            # An open file's own check reports its own mistakes, and does so sooner.
            has_own_check = document.is_code and document.path in self._documents
            if document.path == owner or message.is_from_call or not has_own_check:
                placed = diagnostic_of(message, document, find, self._editor.has_links)
                entries.append(_Entry(document, *placed))
        return entries

    def _find(self, project: Project, name: str) -> Document | None:
        """A file is named from the project's root, or a library's from where it is imported."""
        for path in [os.path.join(top, name) for top in (project.root, *project.environment)]:
            path, real = os.path.normpath(path), os.path.realpath(path)
            for known, document in self._documents.items():
                if known == path or os.path.realpath(known) == real:
                    return document
            with suppress(*UNREADABLE):
                if os.path.isfile(path) and (uri := from_fs_path(path)):
                    text = Text(uri, project.session.files.get(path).text)
                    return Document(uri, path, [text], self._editor.units)
        return None

    def _send(self, checked: Sequence[Text]) -> None:
        """Send what has changed. A new version of a `checked` text is always answered."""
        texts = {text.uri: text for text in checked if text.content is not None}
        found: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in (*texts, *self._shown)}
        for document, uri, diagnostic in [e for owned in self._entries.values() for e in owned]:
            now = self._documents.get(document.path, document)
            shown = found.setdefault(uri, [])
            # An edit may have moved its place. The check that found it is due again.
            is_placed = now is document or now.content == document.content
            if is_placed and not any(_is_same(diagnostic, other) for other in shown):
                shown.append(diagnostic)
        # What a file shows stays until its own check has caught up with the edit.
        behind = [d for d in self._documents.values() if self._checked.get(d.path, d) is not d]
        waiting = {text.uri for document in behind for text in document.texts}
        for uri, diagnostics in found.items():
            version, old = self._shown.get(uri, (None, []))
            is_new_version = uri in texts and (
                uri not in self._shown or texts[uri].version != version
            )
            if uri not in waiting and (is_new_version or diagnostics != old):
                text = texts.get(uri, Text(uri, None))
                self._editor.show(text, diagnostics)
                self._shown[uri] = text.version if uri in texts else version, diagnostics
        opened = {text.uri for document in self._documents.values() for text in document.texts}
        self._shown = {
            uri: shown for uri, shown in self._shown.items() if shown[1] or uri in opened
        }


def _is_same(first: lsp.Diagnostic, second: lsp.Diagnostic) -> bool:
    return (first.range, first.code, first.message) == (second.range, second.code, second.message)

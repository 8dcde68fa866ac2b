"""Turns one file into the messages to print for it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from shapecheck._cli.files import roots_of
from shapecheck._cli.messages import Message, Result
from shapecheck._codes import CODES
from shapecheck._engine.driver.report import Report
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source.files import UNREADABLE, Files
from shapecheck._engine.source.project import SourceFile
from shapecheck._findings import Finding, Place, Reveal, Span, in_characters
from shapecheck._settings import Settings

if TYPE_CHECKING:
    from shapecheck._cli.notebooks import Notebook


class FileChecker:
    """Checks the files of one run, in any order, sharing what has been parsed."""

    def __init__(
        self,
        settings: Settings,
        enabled: frozenset[str],
        cache_folder: str | None,
        environment: Sequence[str],
        files: Files | None = None,
    ) -> None:
        self.session = Session(environment, settings, cache_folder, files)
        self._settings, self._enabled = settings, enabled

    def stub_messages(self) -> list[Message]:
        """The mistakes in the user's own stubs."""
        if not self._settings.stub_paths:
            return []
        return [
            Message(os.path.relpath(path), found.message, found.span, found.code, found.explanation)
            for path, found in self.session.checker.stub_problems()
        ]

    def check(self, file: SourceFile) -> Result:
        """The file's messages in source order, or the one that says why it was not checked."""
        return self._answer(file, self.session.check) or Result([])

    def recall(self, file: SourceFile) -> Result | None:
        """The same, if they are known without checking."""
        return self._answer(file, self.session.recall)

    def watch(self, file: SourceFile, check: Callable[[Session, Unit], Report]) -> Result:
        """The same, as found by a `check` of the caller's own."""
        return self._answer(file, lambda unit: check(self.session, unit)) or Result([])

    def _answer(self, file: SourceFile, ask: Callable[[Unit], Report | None]) -> Result | None:
        notebook, saved = None, self.session.files.get(os.path.abspath(file.path))
        try:
            notebook = _notebook(saved.data) if file.path.lower().endswith(".ipynb") else None
            source = notebook.source if notebook else saved.text
            report = ask(Unit(file.path, file.module, roots_of(file), source if notebook else None))
        except (*UNREADABLE, RecursionError, MemoryError) as error:
            return Result(_in_cells([_unreadable(file.path, error)], notebook))
        if report is None:
            return None
        own, inside = self._placed(file, source, report)
        messages = _in_cells(self._messages(file.path, source, own, report.reveals), notebook)
        messages += inside
        for path, finding in report.elsewhere:
            text = self.session.files.get(path).text
            messages += self._messages(os.path.relpath(path), text, [finding], ())
        read = _of_project(report.dependencies.files, file)
        messages = [message._replace(callee=_callee(message, read)) for message in messages]
        return Result(messages, report.operators, report.losses, report.dependencies.unparsed)

    def import_notes(self, paths: Iterable[str]) -> Iterator[Message]:
        """One for each imported module that cannot be parsed, and so gives no shapes."""
        for path in paths:
            shown, error = os.path.relpath(path), self.session.files.get(path).error
            if error and not self._settings.excludes(shown):
                message = _unreadable(shown, error)
                text = f"This imported module was not checked: {message.text}"
                yield message._replace(text=text, severity="note")

    def _placed(
        self, file: SourceFile, source: str, report: Report
    ) -> tuple[list[Finding], list[Message]]:
        """The findings to show in the file, and the messages of those that fail in others."""
        if not report.inside:
            return list(report.findings), []
        from shapecheck._ignores import innermost_places

        def text_of(path: str) -> str:
            return source if path == here else self.session.files.get(path).text

        here, own, inside = os.path.abspath(file.path), list[Finding](), list[Message]()
        places = innermost_places(report.inside, text_of)
        for found in report.findings:
            if found.span not in places or not CODES[found.code].is_mistake:
                own.append(found)
            elif (place := places[found.span]) and self._messages(file.path, source, [found], ()):
                path, moved = place
                if path == here:
                    own.append(moved)
                else:
                    shown = self._messages(os.path.relpath(path), text_of(path), [moved], ())
                    inside += [message._replace(is_from_call=True) for message in shown]
        return own, inside

    def _messages(
        self, path: str, source: str, findings: Sequence[Finding], reveals: Sequence[Reveal]
    ) -> list[Message]:
        if not findings and not reveals:
            return []
        from shapecheck._ignores import Ignores

        ignores = Ignores(source, self._enabled)
        if ignores.whole_file:
            return []
        shown = [
            (found, "note" if CODES[found.code].is_note else "error")
            for found in findings
            if not ignores.hides(found)
        ]
        shown += [
            (Finding(reveal.span, "misc", f'Revealed type is "{reveal.text}"'), "note")
            for reveal in reveals
            if not ignores.covers(reveal.span.line, "misc")
        ]
        shown.sort(key=lambda item: item[0].span[:2])
        lines = source.split("\n")
        # Like mypy, say the same thing only once on a line.
        messages: dict[tuple[int, str], Message] = {}
        for (span, code, text, notes, _), severity in shown:
            line = "".join(lines[span.line - 1 : span.line])
            message = Message(path, text, in_characters(span, lines), code, notes, severity, line)
            messages.setdefault((span.line, text), message)
        return list(messages.values())


def _of_project(paths: Iterable[str], file: SourceFile) -> list[str]:
    roots = tuple([os.path.join(root, "") for root in roots_of(file)])
    return [p for p in paths if p.startswith(roots) and p.endswith(".py") and "-packages" not in p]


def _callee(message: Message, project: Sequence[str]) -> Place | None:
    """A note calls a file outside the working folder by its path from the import root."""
    for name, line in reversed([note.places[0] for note in message.explanation if note.is_callee]):
        if not name:
            return Place(message.path, line)
        name = os.path.normpath(name)
        alike = [path for path in project if path.endswith(os.sep + name)]
        alike = [path for path in alike if path == os.path.abspath(name)] or alike
        if len(alike) == 1:
            return Place(os.path.relpath(alike[0]), line)
    return None


def _notebook(data: bytes) -> Notebook:
    from shapecheck._cli.notebooks import Notebook

    # Python's warnings about the checked code, such as bad escapes, are not ours to print.
    with warnings.catch_warnings(action="ignore"):
        return Notebook(data)


def _unreadable(path: str, error: BaseException) -> Message:
    if isinstance(error, SyntaxError):
        return _syntax_message(path, error)
    reason = error.strerror if isinstance(error, OSError) else str(error)
    if isinstance(error, LookupError):
        reason = "its coding comment names no text encoding"
    elif isinstance(error, (RecursionError, MemoryError)):
        # Python's parser raises either one for code nested past its limits.
        reason = "it is too large or too deeply nested"
    return Message(path, f"Cannot read file: {reason}")


def _syntax_message(path: str, error: SyntaxError) -> Message:
    if not error.lineno:
        return Message(path, f"Cannot read file: {error.msg}")
    line = (error.text or "").rstrip("\n")
    column = max((error.offset or 1) - 1, 0)
    span = Span(error.lineno, column, error.lineno, column + 1)
    return Message(path, error.msg[:1].upper() + error.msg[1:], span, "syntax", source_line=line)


def _in_cells(messages: list[Message], notebook: Notebook | None) -> list[Message]:
    return [_in_cell(message, notebook) for message in messages] if notebook else messages


def _in_cell(message: Message, notebook: Notebook) -> Message:
    span = message.span
    if span is None:
        return message
    cell, line = notebook.place(span.line)
    notes = [n._replace(text=notebook.with_cell_lines(n.text)) for n in message.explanation]
    return message._replace(
        span=span._replace(line=line, end_line=line + span.end_line - span.line),
        cell=cell,
        text=notebook.with_cell_lines(message.text),
        explanation=tuple(notes),
    )

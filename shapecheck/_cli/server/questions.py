"""Answers the editor's requests. Each method is one step of a job on the worker's thread."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types as lsp

from shapecheck._cli.server import actions, hover
from shapecheck._cli.server.actions import Fix
from shapecheck._cli.server.analysis import Analysis, OpenFile
from shapecheck._cli.server.documents import Document
from shapecheck._cli.server.hints import Hints
from shapecheck._cli.server.hover import Answer, Inspector
from shapecheck._cli.server.worker import AGAIN, Again
from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Unit
from shapecheck._findings import Span
from shapecheck._rules.libraries import library_of_module
from shapecheck._tools.annotate import edits_for
from shapecheck._tools.sightings import Seen


class Outdated(Exception):
    """The document has changed since the question was asked."""


class Offer(NamedTuple):
    """The fixes at a place, each with the code that it is for, and the line of a function there."""

    fixes: list[tuple[Fix, str]]
    function: int | None


class Questions:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        # The stretch that was last hovered over, and the checks that have been run again for it.
        self._inspected: tuple[int, str, range] | None = None
        self._inspectors: dict[str, Inspector] = {}

    def hints(self, document: Document, uri: str, shown: lsp.Range) -> list[lsp.InlayHint] | Again:
        file = self._file(document)
        if self._analysis.check_of(file).report is None:
            return file.hints.moved_to(document.lines).within(document, uri, shown)
        if (shapes := self._analysis.shapes(file)) is AGAIN:
            return AGAIN
        file.hints = Hints.of(document, shapes)
        return file.hints.within(document, uri, shown)

    def hover(
        self, document: Document, uri: str, position: lsp.Position
    ) -> tuple[Answer, lsp.Range] | Again | None:
        file, point, tree = self._file(document), document.point(uri, position), document.tree
        if not (tree and point and (span := hover.span_at(tree, point))):
            return None
        if (shapes := self._analysis.shapes(file)) is AGAIN:
            return AGAIN
        if not self._has_arrays(file, shapes):
            return None
        lines = hover.lines_around(tree, span.line)
        if (inspectors := self._inspect(file, lines, shapes)) is AGAIN:
            return AGAIN
        seen = inspectors[0].shapes(document.path, inspectors[1:]).get(span)
        accounts = {run: told for i in inspectors for run, told in i.accounts.get(span, {}).items()}
        if (answer := hover.answer_for(seen, accounts)) is None:
            return None
        if notebook := document.notebook:
            basis, *points = map(notebook.with_cell_lines, [answer.basis, *answer.points])
            answer = Answer(answer.title, basis, points)
        return answer, document.location_of_node(span).range

    def offer(self, document: Document, uri: str, chosen: lsp.Range) -> Offer:
        file, tree = self._file(document), document.tree
        start, end = document.point(uri, chosen.start), document.point(uri, chosen.end)
        if not (tree and start and end):
            return Offer([], None)
        function = None if document.is_notebook else actions.function_at(tree, start[0])
        if function:
            shapes = self._analysis.shapes(file, runs_callers=False)
            function = function if shapes is not AGAIN and self._has_arrays(file, shapes) else None
        fixes = dict[str, tuple[Fix, str]]()
        for fix, code in self._fixes(file, range(start[0], end[0] + 1)):
            fixes.setdefault(f"{fix.title} {fix.edit.range}", (fix, code))
        return Offer(list(fixes.values()), function.lineno if function else None)

    def annotation(self, document: Document, line: int) -> list[lsp.TextEdit]:
        file = self._file(document)
        source = edits_for(self._analysis.project_of(file).session, self._unit(file), line)
        return [] if source is None else actions.edits_to(document, source)

    def _fixes(self, file: OpenFile, lines: range) -> Iterator[tuple[Fix, str]]:
        document, check = file.document, self._analysis.check_of(file)
        # Assumptions are among the findings, whether or not they are shown.
        for finding in check.report.findings if check.report else ():
            if (
                document.tree
                and finding.span.line < lines.stop
                and lines[0] <= finding.span.end_line
            ):
                for fix in actions.proving(document, document.tree, finding):
                    yield fix, finding.code
        for first, last, code in self._analysis.publisher.errors_in(document):
            is_here = code in CODES and first < lines.stop and lines[0] <= last
            if is_here and (ignore := actions.ignoring(document, range(first, last + 1), code)):
                yield ignore, code

    def _inspect(
        self, file: OpenFile, lines: range, shapes: dict[Span, Seen]
    ) -> list[Inspector] | Again:
        """Run again the file's own check, and those from which `lines` have their hints."""
        analysis, path = self._analysis, file.document.path
        if self._inspected != (key := (analysis.revision, path, lines)):
            self._inspected, self._inspectors = key, {}
        project = analysis.project_of(file)
        runs = [run for span, seen in shapes.items() if span.line in lines for run in seen.runs]
        # One that has been deleted, or is being typed in, cannot be run.
        checks = {run.path: project.recall(run.path, path) for run in runs}
        callers = [caller for caller, check in checks.items() if check and check.report]
        for checked in [path, *callers]:
            if checked not in self._inspectors:
                inspector = Inspector(path, lines, analysis.worker.stop)
                unit = self._unit(file) if checked == path else project.unit(checked)
                inspector.watch(project.session, unit)
                self._inspectors[checked] = inspector
                return AGAIN
        return list(self._inspectors.values())

    def _has_arrays(self, file: OpenFile, shapes: dict[Span, Seen]) -> bool:
        """In other code, that a shape is not known would only be noise."""
        source = self._analysis.project_of(file).session.source(self._unit(file))
        return bool(shapes) or any(map(library_of_module, source.imported_packages))

    def _unit(self, file: OpenFile) -> Unit:
        document = file.document
        text = document.source if document.is_notebook else None
        return self._analysis.project_of(file).unit(document.path, text)

    def _file(self, document: Document) -> OpenFile:
        file = self._analysis.files.get(document.path)
        if file is None or file.document is not document:
            raise Outdated
        return file

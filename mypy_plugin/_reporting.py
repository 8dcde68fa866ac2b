"""Hands a module's findings to mypy."""

from __future__ import annotations

from shapecheck._codes import CODES
from shapecheck._engine.driver.report import Report
from shapecheck._engine.source.files import Files
from shapecheck._findings import in_characters
from shapecheck._ignores import IgnoreLines, Ignores, innermost_places

from ._codes import ERROR_CODES
from ._internals import ModuleCheck


def report_findings(module: ModuleCheck, report: Report, source: str, files: Files) -> None:
    ignored = module.tree.ignored_lines
    lines, ignore_lines = source.split("\n"), IgnoreLines(source)
    ignores = Ignores(source, frozenset())
    # mypy keeps a module's errors with that module, so these stay at the call.
    places = innermost_places(report.inside, lambda path: files.get(path).text)
    hidden = [call for call, place in places.items() if place is None]
    for found in [found for found in report.findings if found.span not in hidden]:
        covered = ignore_lines.of(found)
        # mypy drops the comments of a block that it thinks unreachable.
        if any(ignores.covers(n, found.code) for n in covered if n not in ignored):
            continue
        span, code = in_characters(found.span, lines), ERROR_CODES[found.code]
        if CODES[found.code].is_note:
            module.coded_note(span, found.message, code, covered)
        else:
            module.error(span, found.message, code, found.notes, covered)

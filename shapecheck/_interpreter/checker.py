"""The shape pass as its front ends see it."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence

from shapecheck._findings import Finding, Report, Reveal, Span
from shapecheck._interpreter import describing, own_check, stub_files
from shapecheck._interpreter.observing import Observer
from shapecheck._interpreter.reporting import Entry, Log, blamed_span
from shapecheck._interpreter.sources import Project, Source

# The interpreter recurses as the checked code does, some thirty frames for each of its calls.
_RECURSION_LIMIT = 4000


class Checker:
    """Checks modules that share a search path. It keeps the files that it has parsed.

    `is_reported` tells whether the user sees the findings of a file, so that a mistake inside it
    is not repeated at its callers.
    """

    def __init__(
        self,
        search_path: Sequence[str],
        *,
        stub_paths: Sequence[str] = (),
        is_reported: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.project = Project(search_path, stub_paths)
        self._stub_paths, self._is_reported = stub_paths, is_reported
        self._own_errors: dict[str, set[Span]] = {}
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def check(
        self,
        path: str,
        module_name: str,
        source: str | bytes | None = None,
        observer: Observer | None = None,
    ) -> Report:
        """Raises `SyntaxError` or `OSError` if the source cannot be parsed or read."""
        file = Source(path, module_name, source)
        if not file.tree.body:
            return Report((), (), {})
        try:
            return self._check(file, observer)
        except Exception as error:
            # A failure inside a function is contained there. No other may stop the whole run.
            message = "shapecheck failed, and skipped this file"
            cause = f"{type(error).__name__}: {error}"
            return Report((Finding(Span(1, 0, 1, 1), "shape-internal", message, (cause,)),), (), {})

    def _check(self, file: Source, observer: Observer | None) -> Report:
        path, module_name = file.path, file.name
        check = own_check.OwnCheck(self.project, file)
        check.m.observer = observer
        check.run()
        self._own_errors[os.path.abspath(path)] = _own_errors(check.log)
        findings: dict[tuple[Span, str], Finding] = {}
        for entry in check.log.entries:
            if not self._repeats(entry):
                # One call may lead to many failures, of which the first is the cause.
                kind = "" if entry.is_error else entry.finding.code
                findings.setdefault((entry.finding.span, kind), entry.finding)
        texts: dict[Span, str] = {}
        for span, text in check.log.reveals:
            texts[span] = describing.covering(texts.get(span, text), text)
        reveals = [Reveal(span, text, describing.has_tensor(text)) for span, text in texts.items()]
        files_read = {
            name: file for name, file in check.m.files_read.items() if name != module_name
        }
        return Report(tuple(sorted(findings.values())), tuple(sorted(reveals)), files_read)

    def stub_problems(self) -> list[tuple[str, Finding]]:
        """The mistakes in the user's own stubs, each with its file."""
        return stub_files.problems(self.project, self._stub_paths)

    def _repeats(self, entry: Entry) -> bool:
        """Whether the check of a function that the entry passes through has reported the same."""
        return any(
            hasattr(site.node, "lineno")
            and (blamed_span(site.node) in self._errors_in(site.source))
            for site in entry.trace
        )

    def _errors_in(self, source: Source) -> set[Span]:
        path = os.path.abspath(source.path)
        if path not in self._own_errors:
            self._own_errors[path] = set()
            if self._is_reported(source.path):
                check = own_check.OwnCheck(self.project, Source(source.path, source.name))
                check.run()
                self._own_errors[path] = _own_errors(check.log)
        return self._own_errors[path]


def _own_errors(log: Log) -> set[Span]:
    return {e.finding.span for e in log.entries if e.is_error}

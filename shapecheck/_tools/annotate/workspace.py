"""Checks the given files together, with their contents held in memory."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from shapecheck._findings import CODES, Finding
from shapecheck._interpreter.checker import Checker
from shapecheck._interpreter.sources import Project, Source
from shapecheck._tools.annotate.evidence import Collector, Evidence
from shapecheck._tools.annotate.outline import Outline


class File(NamedTuple):
    # The real path, by which the file is known throughout.
    path: str
    module: str
    search_path: tuple[str, ...]
    # As the user named it. Its imports are found from there, even if it is a link.
    given: str


class Survey(NamedTuple):
    """The outcome of checking one version of all the files."""

    contents: Mapping[str, bytes]
    outlines: dict[str, Outline]
    errors: dict[str, list[Finding]]
    evidence: Evidence


class _Checked(NamedTuple):
    # The contents that the outcome depends on.
    read: dict[str, bytes]
    errors: list[Finding]
    evidence: Evidence


class Workspace:
    """Each pass takes the files through `counted`, which may show progress."""

    def __init__(
        self,
        files: Sequence[File],
        stub_paths: Sequence[str],
        counted: Callable[[Sequence[File]], Iterable[File]],
    ) -> None:
        self._files, self._stub_paths, self._counted = files, stub_paths, counted
        self._checked: dict[str, _Checked] = {}
        self._outlines: dict[str, tuple[bytes, Outline]] = {}
        # Stubs and libraries, which every version shares.
        self._unchanging = Project((), ())
        self._real_path = cache(os.path.realpath)
        # Most files are the same from one version to the next, and need not be parsed again.
        self._source = lru_cache(maxsize=2 * len(files))(Source)

    def survey(self, contents: Mapping[str, bytes]) -> Survey:
        """Check again the files that read something which differs from the last version."""
        outlines = {file.path: self._outline(file, contents[file.path]) for file in self._files}
        survey = Survey(contents, outlines, {}, Evidence())
        checker, searched = None, None
        for file in self._counted(self._files):
            last = self._checked.get(file.path)
            if last is None or any(contents[path] != data for path, data in last.read.items()):
                if checker is None or searched != file.search_path:
                    checker, searched = self._checker(file, contents), file.search_path
                last = self._checked[file.path] = self._check(checker, file, survey)
            survey.errors[file.path] = last.errors
            survey.evidence.add(last.evidence)
        return survey

    def _outline(self, file: File, data: bytes) -> Outline:
        if self._outlines.get(file.path, (None,))[0] != data:
            self._outlines[file.path] = data, Outline(self._source(file.given, file.module, data))
        return self._outlines[file.path][1]

    def _checker(self, file: File, contents: Mapping[str, bytes]) -> Checker:
        real_path, unchanging, parsed = self._real_path, self._unchanging, self._source

        class InMemory(Project):
            def source(self, path: str, name: str) -> Source:
                data = contents.get(real_path(path))
                return unchanging.source(path, name) if data is None else parsed(path, name, data)

        checker = Checker(file.search_path, stub_paths=self._stub_paths)
        checker.project = InMemory(file.search_path, self._stub_paths)
        return checker

    def _check(self, checker: Checker, file: File, survey: Survey) -> _Checked:
        def locate(source: Source) -> tuple[str, Outline] | None:
            path = self._real_path(source.path)
            return (path, survey.outlines[path]) if path in survey.outlines else None

        collector, contents = Collector(locate), survey.contents
        report = checker.check(file.given, file.module, contents[file.path], collector)
        read = [file.path, *map(self._real_path, report.files_read.values())]
        return _Checked(
            {path: contents[path] for path in read if path in contents},
            [found for found in report.findings if CODES[found.code].on_by_default],
            collector.evidence,
        )

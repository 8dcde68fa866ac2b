"""Checks the given files together, with their contents held in memory."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from shapecheck._engine.driver.report import Report
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source.files import UNREADABLE
from shapecheck._engine.source.project import importers, locate
from shapecheck._engine.source.sources import Source
from shapecheck._findings import CODES, Finding
from shapecheck._tools.annotate.evidence import Collector, Evidence
from shapecheck._tools.annotate.outline import Outline


class File(NamedTuple):
    # The real path, by which the file is known throughout.
    path: str
    module: str
    roots: tuple[str, ...]
    # As the user named it. Its imports are found from there, even if it is a link.
    given: str

    @property
    def unit(self) -> Unit:
        return Unit(self.given, self.module, self.roots)


class Survey(NamedTuple):
    """The outcome of checking one version of all the files."""

    contents: Mapping[str, bytes]
    outlines: dict[str, Outline]
    errors: dict[str, list[Finding]]
    evidence: Evidence


class Workspace:
    """Each pass takes the files through `counted`, which may show progress."""

    def __init__(
        self,
        files: Sequence[File],
        session: Session,
        counted: Callable[[Sequence[File]], Iterable[File]],
    ) -> None:
        self._files, self._session, self._counted = files, session, counted
        self._checked: dict[str, tuple[Report, Evidence]] = {}
        self._outlines: dict[str, tuple[bytes, Outline]] = {}
        self._real_path = cache(os.path.realpath)

    def survey(self, contents: Mapping[str, bytes]) -> Survey:
        """Check again the files that read something which differs from the last version."""
        for file in self._files:
            if self._outlines.get(file.path, (None,))[0] != contents[file.path]:
                self._session.update(file.given, contents[file.path])
                self._checked.pop(file.path, None)
                outline = Outline(self._session.source(file.unit))
                self._outlines[file.path] = contents[file.path], outline
        outlines = {path: outline for path, (_, outline) in self._outlines.items()}
        survey = Survey(contents, outlines, {}, Evidence())
        for file in self._counted(self._files):
            last = self._checked.get(file.path)
            if last is None or not last[0].dependencies.hold(self._session.files):
                last = self._checked[file.path] = self._check(file, outlines)
            report, evidence = last
            survey.errors[file.path] = [f for f in report.findings if CODES[f.code].is_mistake]
            survey.evidence.add(evidence)
        return survey

    def star_importers(self, source: Source) -> list[Outline]:
        """The files of the project, given or not, that star imports hand the module's names to."""
        files, found, pending = self._session.files, {}, [source]
        given = [outline.source for _, outline in self._outlines.values()]
        while pending:
            word = pending.pop().name.rpartition(".")[2]
            paths = [path for root in source.roots for path in importers(files, root, word)]
            for other in [*given, *[Source(files.get(p), locate(p).module) for p in paths]]:
                if other.path not in found and word in other.starred_modules:
                    with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
                        # An importer that does not compile has no names to lose.
                        compile(other.tree, other.path, "exec", dont_inherit=True)
                        found[other.path] = Outline(other)
                        pending.append(other)
        return list(found.values())

    def _check(self, file: File, outlines: dict[str, Outline]) -> tuple[Report, Evidence]:
        def outline_of(source: Source) -> tuple[str, Outline] | None:
            path = self._real_path(source.path)
            return (path, outlines[path]) if path in outlines else None

        collector = Collector(outline_of)
        return self._session.watch(file.unit, collector, exhaustive=True), collector.evidence

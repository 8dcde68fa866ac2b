"""Checks the given files together, with their contents held in memory."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import decode_source
from tokenize import detect_encoding
from typing import NamedTuple

from shapecheck._codes import CODES
from shapecheck._engine.driver.report import Report
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source.files import UNREADABLE
from shapecheck._engine.source.project import importers, locate, outermost
from shapecheck._engine.source.sources import Source
from shapecheck._findings import Finding
from shapecheck._ignores import Ignores
from shapecheck._tools.annotate.evidence import Collector, Evidence
from shapecheck._tools.annotate.outline import Outline, star_imports
from shapecheck._tools.annotate.probes import Workbench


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


class Inspection(NamedTuple):
    """The outcome of checking one version of the files."""

    contents: Mapping[str, bytes]
    outlines: dict[str, Outline]
    errors: dict[str, list[Finding]]
    evidence: Evidence
    # The files that run into an error which is reported in another file.
    deferring: set[str]

    def reported(self, path: str) -> list[Finding]:
        """The errors in a file that no comment silences."""
        ignores = Ignores(self.outlines[path].source.file.text, frozenset(CODES))
        return [] if ignores.whole_file else [e for e in self.errors[path] if not ignores.hides(e)]


def require_compiles(data: bytes, name: str) -> None:
    """Raises one of `UNREADABLE` if Python would refuse the source."""
    with warnings.catch_warnings(action="ignore"):
        compile(decode_source(data), name, "exec", dont_inherit=True)


class Workspace:
    """Each pass takes the files through `with_progress`, which may count them."""

    def __init__(
        self,
        files: Sequence[File],
        session: Session,
        with_progress: Callable[[Sequence[File]], Iterable[File]] = iter,
        collector: type[Collector] = Collector,
    ) -> None:
        self._files, self._session, self._with_progress = files, session, with_progress
        self._collector = collector
        self._checked: dict[str, tuple[Report, Evidence]] = {}
        self._outlines: dict[str, tuple[bytes, Outline]] = {}
        self._units: dict[str, Unit] = {}
        self._neighbours: dict[str, Outline | None] = {}
        self._real_path = cache(os.path.realpath)

    def inspect(
        self, contents: Mapping[str, bytes], only: Collection[str] | None = None
    ) -> Inspection:
        """Check again the files that read something which differs from the last version."""
        for file in self._files:
            if self._outlines.get(file.path, (None,))[0] != contents[file.path]:
                unit = self._units[file.path] = self._edit(file, contents[file.path])
                self._checked.pop(file.path, None)
                self._outlines[file.path] = contents[file.path], Outline(self._session.source(unit))
        outlines = {path: outline for path, (_, outline) in self._outlines.items()}
        inspection = Inspection(contents, outlines, {}, Evidence(), set())
        for file in self._with_progress([f for f in self._files if only is None or f.path in only]):
            last = self._checked.get(file.path)
            if last is None or not last[0].dependencies.hold(self._session.files):
                collector = self._collector(self._locate)
                report = self._session.watch(self._units[file.path], collector)
                last = self._checked[file.path] = report, collector.evidence
            report, evidence = last
            inspection.errors[file.path] = [f for f in report.findings if CODES[f.code].is_mistake]
            inspection.evidence.add(evidence)
            inspection.deferring.update([file.path] if report.elsewhere else [])
        return inspection

    def workbench(self, inspection: Inspection, path: str) -> Workbench:
        """`inspection` is the latest."""
        modules = self._session.checker.modules
        return Workbench(modules, inspection.outlines[path], inspection.evidence, self._locate)

    def users_of(self, sources: Iterable[Source], by_star: bool = False) -> list[Outline]:
        """The files of the project, given or not, that import these, directly or through others."""
        files, pending = self._session.files, list(sources)
        found: dict[str, Outline] = {}
        searched: set[tuple[str, tuple[str, ...]]] = set()
        given = [outline.source.path for _, outline in self._outlines.values()]
        while pending:
            used = pending.pop()
            word, roots = used.name.rpartition(".")[2], used.roots
            if (word, roots) in searched:
                continue
            searched.add((word, roots))
            paths = [path for root in outermost(roots) for path in importers(files, root, word)]
            paths += [path for path in given if word in files.get(path).imported_words]
            for path in paths:
                user = self._outline_of(Source(files.get(path), locate(path).module, roots))
                if user and (not by_star or word in user.source.starred_modules):
                    found[self._real_path(path)] = user
                    pending.append(user.source)
        return list(found.values())

    def starred_by(self, source: Source) -> list[Outline]:
        """The modules whose names its star imports may bring in, but for modelled libraries."""
        modules, pending = self._session.checker.modules, [source]
        found: dict[str, Outline] = {}
        while pending:
            user = pending.pop()
            for star in star_imports(user):
                module = modules.find(user.absolute_name(star), user.roots).value
                other: Source | None = getattr(module, "source", None)
                if other is None or other.is_stub or other.path in found:
                    continue
                if outline := self._outline_of(other):
                    found[other.path] = outline
                    pending.append(other)
        return list(found.values())

    def _outline_of(self, source: Source) -> Outline | None:
        """None for a file that does not compile, and so has no part in any run."""
        path = self._real_path(source.path)
        if path in self._outlines:
            return self._outlines[path][1]
        if path not in self._neighbours:
            self._neighbours[path] = None
            with suppress(*UNREADABLE, RecursionError), warnings.catch_warnings(action="ignore"):
                compile(source.tree, source.path, "exec", dont_inherit=True)
                self._neighbours[path] = Outline(source)
        return self._neighbours[path]

    def _edit(self, file: File, data: bytes) -> Unit:
        self._session.update(file.given, data)
        return file.unit

    def _locate(self, source: Source) -> tuple[str, Outline] | None:
        path = "" if source.is_stub else self._real_path(source.path)
        return (path, self._outlines[path][1]) if path in self._outlines else None


class Buffer(Workspace):
    """One file of a session that lives on, and that must not see the drafts."""

    def __init__(self, unit: Unit, session: Session) -> None:
        self.path = os.path.realpath(unit.path)
        super().__init__([File(self.path, unit.module, unit.roots, unit.path)], session)
        file = session.source(unit).file
        self._encoding = detect_encoding(io.BytesIO(file.data).readline)[0].removesuffix("-sig")
        # An editor's text is held as UTF-8, whatever encoding its first lines name.
        is_recoded = (
            not file.data.isascii()
            and file.data.decode(errors="replace").split() == file.text.split()
        )
        self.data = file.data.decode().encode(self._encoding) if is_recoded else file.data

    def text_of(self, data: bytes) -> str:
        return data.decode(self._encoding)

    def _edit(self, file: File, data: bytes) -> Unit:
        return file.unit._replace(text=decode_source(data))

"""The shape pass as its front ends see it.

A session checks any number of files, and shares among them all that it has parsed and imported. It
keeps each report with its dependencies, and gives it again for as long as they hold. The command,
the plugin and the tools all go through it, so they agree on what an edit makes stale.

The interpreter is imported only once there is something to check: a run that is answered from the
cache is over in less time than that import takes.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from shapecheck._engine.driver.report import Report
from shapecheck._engine.source.files import File, Files
from shapecheck._engine.source.sources import Source
from shapecheck._settings import Settings

if TYPE_CHECKING:
    from shapecheck._engine.driver.cache import Cache
    from shapecheck._engine.driver.checker import Checker
    from shapecheck._engine.state.observer import Observer


class Unit(NamedTuple):
    """A file to check as a module. `roots` are the project's folders that its imports search."""

    path: str
    module: str
    roots: tuple[str, ...] = ()
    # What to check in place of the file, as for a notebook. Other modules do not see it.
    text: str | None = None


class Session:
    """`environment` holds the folders of installed packages."""

    def __init__(
        self,
        environment: Sequence[str] = (),
        settings: Settings | None = None,
        cache_folder: str | None = None,
        files: Files | None = None,
    ) -> None:
        self.files = files or Files()
        self._environment, self._settings = tuple(environment), settings or Settings()
        self._reports: dict[str, tuple[str, Report]] = {}
        self._cache = self._open_cache(cache_folder) if cache_folder else None
        self._is_edited = False

    def check(self, unit: Unit) -> Report:
        """Raises one of `UNREADABLE` if the file cannot be read or parsed."""
        report = self.recall(unit)
        if report is None:
            source = self.source(unit)
            key, report = _key(source), self.checker.check(source)
            self._reports[source.path] = key, report
            if self._cache:
                self._cache.store(source.path, key, report)
        return report

    def recall(self, unit: Unit) -> Report | None:
        """The report of an earlier check, if nothing that it was computed from has changed."""
        source = self.source(unit)
        key = _key(source)
        known, report = self._reports.get(source.path, ("", None))
        if known != key:
            report = self._cache.load(source.path, key) if self._cache else None
        return report if report and report.dependencies.hold(self.files) else None

    def watch(self, unit: Unit, observer: Observer) -> Report:
        """Check afresh. `observer` is told of each step."""
        return self.checker.check(self.source(unit), observer)

    def preview(self, unit: Unit, lines: Collection[int], observer: Observer) -> Report:
        """A quick answer after an edit: the findings at and around the definitions at `lines`.

        It takes each class to be built as it was at the last check, so a check must follow.
        """
        return self.checker.preview(self.source(unit), lines, observer)

    def update(self, path: str, text: str | bytes | None = None) -> None:
        """A file was edited, made or deleted. `text` stands in for what is on disk, if given."""
        self.files.update(path, text)
        self._is_edited = True

    def source(self, unit: Unit) -> Source:
        path = os.path.abspath(unit.path)
        file = self.files.get(path) if unit.text is None else File(path, unit.text)
        return Source(file, unit.module, tuple(map(os.path.abspath, unit.roots)))

    @property
    def checker(self) -> Checker:
        if self._is_edited:
            self._is_edited = False
            self._checker.refresh()
        return self._checker

    @cached_property
    def _checker(self) -> Checker:
        from shapecheck._engine.driver.checker import Checker

        return Checker(self.files, self._environment, self._settings)

    def _open_cache(self, folder: str) -> Cache:
        from shapecheck._engine.driver.cache import Cache

        # Notes name other files by their paths from the working folder.
        settings = self._settings
        return Cache(folder, settings.stub_paths, [settings, self._environment, os.getcwd()])


def _key(source: Source) -> str:
    return ascii([source.name, source.roots, source.file.digest])

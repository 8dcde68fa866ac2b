"""One folder of the workspace: its settings, its session, and the latest check of each file."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from shapecheck._cli.environment import package_folders
from shapecheck._cli.file_checker import FileChecker
from shapecheck._cli.files import roots_of
from shapecheck._cli.messages import Message
from shapecheck._cli.server.disk import WatchedFiles
from shapecheck._cli.server.watching import Interruptible, Signal
from shapecheck._engine.driver.report import Report
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source.project import importers, locate, nearest_importers, outermost
from shapecheck._settings import Settings, SettingsError, load_settings

_MAX_CALLERS = 8
_MAX_IMPORTS_BETWEEN = 3


class Options(NamedTuple):
    """What the command line says."""

    enabled: frozenset[str]
    config_file: str | None
    # The folders of installed packages, if a Python was named.
    environment: Sequence[str] | None


class Check(NamedTuple):
    """One check of a file. It has no report if the file could not be read."""

    digest: str
    messages: list[Message]
    report: Report | None
    sightings: Interruptible


class Project:
    """`buffers` hold the editor's text, by path. Use a project only after `enter`."""

    def __init__(self, root: str, options: Options, buffers: Mapping[str, str]) -> None:
        self.root, self._options, self._buffers = root, options, buffers
        self.settings, self.environment = Settings(), list[str]()
        # What is wrong with the settings on disk. The last good ones stay in use.
        self.problem = ""
        self._checks: dict[str, Check] = {}
        self._readable: dict[str, Check] = {}
        self.enter()
        self._read_settings()
        self._restart()

    def enter(self) -> None:
        """As for the command, paths in notes and in scripts start at the working folder."""
        os.chdir(self.root)

    def update(self, path: str) -> None:
        """The buffer for `path` has changed, come or gone."""
        if self._is_stub(path):
            self._restart()
        else:
            self.session.update(path, self._buffers.get(path))

    def poll(self) -> bool:
        """Take in what has changed on disk, and tell whether anything has."""
        changed = self._files.changed()
        if self._read_settings() or any(map(self._is_stub, changed)):
            self._restart()
            return True
        opened = set(map(os.path.realpath, self._buffers)) if changed else set()
        changed = [path for path in changed if os.path.realpath(path) not in opened]
        for path in changed:
            self.session.update(path)
        return bool(changed)

    def unit(self, path: str, text: str | None = None) -> Unit:
        file = locate(path)
        return Unit(path, file.module, roots_of(file), text)

    def recall(self, path: str, watched: str) -> Check | None:
        """The latest check of a file, if it still holds and had its eye on the `watched` one."""
        check = self._checks.get(path)
        if check is None or check.digest != self._files.get(path).digest:
            return None
        return check if check.sightings.watches(watched) and self._holds(check) else None

    def check(self, path: str, watched: Collection[str], stop: Signal) -> Check:
        """Check a file, and see on the way what it makes of the `watched` ones."""
        sightings = Interruptible(watched, stop)
        messages, report = self._answer(path, lambda unit: self.session.watch(unit, sightings))
        check = Check(self._files.get(path).digest, messages, report, sightings)
        if report:
            self._readable[path] = check
        self._checks[path] = check
        return check

    def preview(self, path: str, lines: Collection[int], stop: Signal) -> list[Message]:
        observer = Interruptible((), stop)
        return self._answer(path, lambda unit: self.session.preview(unit, lines, observer))[0]

    def last_readable(self, path: str) -> Check | None:
        """For a caller that is being typed in: the last check of it that had a report."""
        check = self._readable.get(path)
        return check if check and self._holds(check, but=path) else None

    def callers(self, path: str) -> list[str]:
        """The nearest files that import this one, directly or through others."""
        if not self.settings.is_in_project(path):
            return []
        tops = outermost(self.unit(path).roots)

        def search(used: str, word: str) -> list[str]:
            if word == "__main__":
                return []
            return [user for top in tops for user in importers(self._files, top, word)]

        def admit(used: str, user: str) -> bool:
            return self.settings.is_in_project(user)

        return nearest_importers(path, search, admit, _MAX_IMPORTS_BETWEEN, _MAX_CALLERS)

    def keep_only(self, paths: Collection[str]) -> None:
        """Drop the checks of all other files."""
        self._checks = {path: check for path, check in self._checks.items() if path in paths}
        self._readable = {path: check for path, check in self._readable.items() if path in paths}

    def _holds(self, check: Check, but: str = "") -> bool:
        if check.report is None:
            return True
        read = check.report.dependencies
        others = {path: digest for path, digest in read.files.items() if path != but}
        return read._replace(files=others).hold(self._files)

    def _answer(
        self, path: str, ask: Callable[[Unit], Report]
    ) -> tuple[list[Message], Report | None]:
        reports: list[Report] = []

        def kept(session: Session, unit: Unit) -> Report:
            reports.append(ask(unit))
            return reports[0]

        messages = self._checker.watch(locate(path), kept).messages
        return messages, reports[0] if reports else None

    def _is_stub(self, path: str) -> bool:
        """The user's stubs are no dependency of any one check, but of the session as a whole."""
        return any((path + os.sep).startswith(top + os.sep) for top in self.settings.stub_paths)

    def _read_settings(self) -> bool:
        """Whether they, or the environment, differ from those in use."""
        old, options = (self.settings, self.environment), self._options
        self.environment = list(options.environment or package_folders(None, []))
        try:
            self.settings, self.problem = load_settings(options.config_file), ""
        except SettingsError as error:
            self.problem = str(error)
        return old != (self.settings, self.environment)

    def _restart(self) -> None:
        self._files = WatchedFiles()
        enabled = self._options.enabled
        self._checker = FileChecker(self.settings, enabled, None, self.environment, self._files)
        self.session = self._checker.session
        self.keep_only(())
        for path, text in self._buffers.items():
            self.session.update(path, text)
        self.stub_messages = self._checker.stub_messages()

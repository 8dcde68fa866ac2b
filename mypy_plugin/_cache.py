"""Makes mypy's cache stale when anything that a module's shape findings came from has changed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from os import listdir
from os.path import dirname, isdir
from pathlib import Path

from shapecheck._settings import Settings

_OWN_PACKAGES = ("shapecheck", "shapecheck.stubs", "shapecheck.mypy_plugin")


def file_digest(path: str | Path) -> str:
    """A digest of the file's bytes; empty if it cannot be read."""
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return ""


def _folder_digest(folder: str) -> str:
    """A digest of the names that can be imported from the folder."""
    try:
        names = {name.removesuffix(".py") for name in listdir(folder)} - {"__pycache__"}
    except OSError:
        return ""
    return _digest_of(sorted(filter(str.isidentifier, names)))


class Fingerprints:
    """Computes the value that mypy stores with a module and compares on the next run.

    mypy does not show a plugin the stored value, so the list of files behind it is kept in a record
    beside mypy's cache. A lost or damaged record yields another value, which only costs a recheck.
    """

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder = folder
        self._settings = settings
        self._files_read: dict[str, list[str]] = {}
        self._digests: dict[str, str] = {}

    def remember(
        self, module: str, files_read: Collection[str], search_path: Iterable[str]
    ) -> None:
        """Note that the shape pass ran on a module, what it read and where it sought imports."""
        # The folders count because a module that was missing may since have been installed.
        self._files_read[module] = sorted({*files_read, *map(dirname, files_read), *search_path})

    def to_store(self, module: str) -> str | None:
        """The value for a module that has just been checked."""
        files = self._files_read.get(module)
        with suppress(OSError):
            if files is not None:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._record(module).write_text(json.dumps(files))
            elif self._record(module).name in self._records:
                self._record(module).unlink()
        return None if files is None else self._fingerprint(files)

    def to_compare(self, module: str) -> str | None:
        """The value for a cached module, given the files as they are now."""
        if f"{module}.json" not in self._records:
            return None
        try:
            return self._fingerprint(json.loads(self._record(module).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def _record(self, module: str) -> Path:
        return self._folder / f"{module}.json"

    def _fingerprint(self, files: list[str]) -> str:
        for path in files:
            if path not in self._digests:
                self._digests[path] = _folder_digest(path) if isdir(path) else file_digest(path)
        return _digest_of([self._checker_digest, [(path, self._digests[path]) for path in files]])

    @cached_property
    def _records(self) -> frozenset[str]:
        try:
            return frozenset(listdir(self._folder))
        except OSError:
            return frozenset()

    @cached_property
    def _checker_digest(self) -> str:
        """Covers shapecheck's own code and stubs, hence its version, and the user's settings."""
        own = [folder for name in _OWN_PACKAGES for folder in import_module(name).__path__]
        files = [
            (path.relative_to(folder).as_posix(), file_digest(path))
            for folder in (*own, *self._settings.stub_paths)
            for path in sorted(Path(folder).rglob("*.py*"))
            if path.suffix in (".py", ".pyi")
        ]
        return _digest_of([files, self._settings.exclude])


def _digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()

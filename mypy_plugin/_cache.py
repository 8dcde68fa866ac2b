"""Makes mypy's cache stale when anything that a module's shape findings came from has changed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from os import listdir, walk
from os.path import dirname, isdir, join
from pathlib import Path

from shapecheck._settings import Settings

_OWN_PACKAGES = ("shapecheck", "shapecheck.stubs", "shapecheck.mypy_plugin")


def file_digest(path: str) -> str:
    """A digest of the file's bytes; empty if it cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:
            return hashlib.sha256(file.read()).hexdigest()
    except OSError:
        return ""


def _folder_digest(folder: str) -> str:
    """A digest of the names that can be imported from the folder."""
    try:
        names = {name.removesuffix(".py") for name in listdir(folder)} - {"__pycache__"}
    except OSError:
        return ""
    return _digest_of(sorted(filter(str.isidentifier, names)))


def _sources_digest(top: str) -> str:
    """A digest of the Python files and stubs below a folder, wherever that folder is."""
    files = []
    # Every run pays for this, and `pathlib` would take longer than the reading.
    for folder, subfolders, names in walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths = (join(folder, name) for name in names if name.endswith((".py", ".pyi")))
        files += [(path.removeprefix(top), file_digest(path)) for path in paths]
    return _digest_of(sorted(files))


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

    def remember(self, module: str, files_read: Iterable[str], folders: Iterable[str]) -> None:
        """Note the files that a module's findings came from, and where its imports were sought."""
        # The folders count because a module that was missing may since have been installed.
        self._files_read[module] = sorted({*files_read, *folders})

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
        # Installed from a wheel, the first package holds the other two.
        own = [folder for folder in own if dirname(folder) not in own]
        sources = [_sources_digest(folder) for folder in (*own, *self._settings.stub_paths)]
        return _digest_of([sources, self._settings.exclude])


def _digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()

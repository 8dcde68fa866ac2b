"""Makes mypy's cache stale when anything that a module's shape findings came from has changed."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from os import listdir
from pathlib import Path

from shapecheck._engine.driver.cache import checker_digest, digest_of
from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._engine.source.files import Files
from shapecheck._settings import Settings

from ._shadows import Shadows


class Fingerprints:
    """Computes the value that mypy stores with a module and compares on the next run.

    mypy does not show a plugin the stored value, so the dependencies behind it are kept in a
    record beside mypy's cache. A lost or damaged record yields another value,
    which only costs a recheck.
    """

    def __init__(
        self, folder: Path, settings: Settings, shadows: Shadows, environment: list[str]
    ) -> None:
        self._folder = folder
        self._settings = settings
        self._environment = environment
        self._dependencies: dict[str, Dependencies] = {}
        self._files = Files()
        shadows.apply(self._files.update)

    def remember(self, module: str, dependencies: Dependencies) -> None:
        """Note what a module's findings came from."""
        self._dependencies[module] = dependencies

    def remember_absent(self, module: str, stems: Iterable[str]) -> None:
        """Note that a module would gain findings if one of these modules were made."""
        self.remember(module, Dependencies({}, dict.fromkeys(stems, ""), {}).now(self._files))

    def to_store(self, module: str) -> str | None:
        """The value for a module that has just been checked."""
        found = self._dependencies.get(module)
        with suppress(OSError):
            if found is not None:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._record(module).write_text(json.dumps(found))
            elif self._record(module).name in self._records:
                self._record(module).unlink()
        return None if found is None else self._fingerprint(found)

    def to_compare(self, module: str) -> str | None:
        """The value for a cached module, given the files as they are now."""
        if f"{module}.json" not in self._records:
            return None
        try:
            stored = Dependencies(*json.loads(self._record(module).read_bytes()))
            return self._fingerprint(stored.now(self._files))
        except (OSError, LookupError, ValueError, TypeError, AttributeError):
            return None

    def _record(self, module: str) -> Path:
        return self._folder / f"{module}.json"

    def _fingerprint(self, dependencies: Dependencies) -> str:
        return digest_of([self._checker_digest, *[sorted(part.items()) for part in dependencies]])

    @cached_property
    def _records(self) -> frozenset[str]:
        try:
            return frozenset(listdir(self._folder))
        except OSError:
            return frozenset()

    @cached_property
    def _checker_digest(self) -> str:
        # A record names the folders that it searched, and so cannot tell when they are others.
        settings = self._settings
        return digest_of([checker_digest(settings.stub_paths), settings.exclude, self._environment])

"""Makes mypy's cache stale when anything that a module's shape findings came from has changed."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from os import listdir
from pathlib import Path
from typing import TYPE_CHECKING

from shapecheck._settings import Settings

from ._shadows import Shadows

if TYPE_CHECKING:
    from shapecheck._engine.source.dependencies import Dependencies

    from ._fingerprints import Fingerprints


class Records:
    """Gives the value that mypy stores with a module and compares on the next run.

    mypy does not show a plugin the stored value, so the dependencies behind it are kept in a
    record beside mypy's cache. A lost or damaged record yields another value,
    which only costs a recheck. A project with no records imports nothing of the engine.
    """

    def __init__(
        self, folder: Path, settings: Settings, shadows: Shadows, environment: list[str]
    ) -> None:
        self._folder = folder
        self._settings = settings
        self._shadows = shadows
        self._environment = environment
        self._dependencies: dict[str, Dependencies] = {}

    def remember(self, module: str, dependencies: Dependencies) -> None:
        """Note what a module's findings came from."""
        self._dependencies[module] = dependencies

    def remember_absent(self, module: str, stems: Iterable[str]) -> None:
        """Note that a module would gain findings if one of these modules were made."""
        self.remember(module, self._fingerprints.probe(stems))

    def to_store(self, module: str) -> str | None:
        """The value for a module that has just been checked."""
        found = self._dependencies.get(module)
        with suppress(OSError):
            # Also before writing: ext4 waits for the disk when a file is overwritten.
            if module in self._recorded:
                self._record(module).unlink(missing_ok=True)
            if found is not None:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._record(module).write_text(json.dumps(found))
        return None if found is None else self._fingerprints.of(found)

    def to_compare(self, module: str) -> str | None:
        """The value for a cached module, given the files as they are now."""
        if module not in self._recorded:
            return None
        try:
            return self._fingerprints.of_record(self._record(module).read_bytes())
        except OSError:
            return None

    def _record(self, module: str) -> Path:
        return self._folder / f"{module}.json"

    @cached_property
    def _recorded(self) -> frozenset[str]:
        try:
            names = listdir(self._folder)
        except OSError:
            return frozenset()
        return frozenset(name.removesuffix(".json") for name in names if name.endswith(".json"))

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        from ._fingerprints import Fingerprints

        return Fingerprints(str(self._folder), self._settings, self._shadows, self._environment)

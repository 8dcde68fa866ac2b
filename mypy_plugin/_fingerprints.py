"""Condenses all that a module's shape findings came from into one value."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cached_property

from shapecheck._engine.driver.store import Store, checker_digest, digest_of
from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._engine.source.files import Files
from shapecheck._settings import Settings

from ._shadows import Shadows


class Fingerprints:
    """Judges dependencies by the files as this run sees them."""

    def __init__(
        self, folder: str, settings: Settings, shadows: Shadows, environment: list[str]
    ) -> None:
        self._folder = folder
        self._settings = settings
        self._environment = environment
        self._files = Files()
        shadows.apply(self._files.update)

    def of(self, dependencies: Dependencies) -> str:
        return digest_of([self._checker_digest, *[sorted(part.items()) for part in dependencies]])

    def of_record(self, record: bytes) -> str | None:
        """The value for the places that a record names, with what they hold now."""
        try:
            return self.of(Dependencies(*json.loads(record)).now(self._files))
        except (LookupError, ValueError, TypeError, AttributeError):
            return None

    def probe(self, stems: Iterable[str]) -> Dependencies:
        """What stands at each of these places, where a module may be made."""
        return Dependencies({}, dict.fromkeys(stems, ""), {}).now(self._files)

    @cached_property
    def _checker_digest(self) -> str:
        checker = checker_digest(self._settings.stub_paths, Store(self._folder))
        # A record names the folders that it searched, and so cannot tell when they are others.
        return digest_of([checker, self._settings.exclude, self._environment])

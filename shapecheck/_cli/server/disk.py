"""Notices changes on disk to whatever a session has read.

Editors watch only their workspace, and some watch nothing. Asking the disk covers installed
packages and configuration files of any name too, and costs one `stat` for each.
"""

from __future__ import annotations

import os
from typing import TypeAlias

from shapecheck._engine.source.files import File, Files
from shapecheck._engine.source.sources import STUB_FOLDER

_Stamp: TypeAlias = tuple[int, ...] | None


class WatchedFiles(Files):
    def __init__(self) -> None:
        super().__init__()
        # Each is taken before the reading, so that a change in between is not missed.
        self._stamps: dict[str, _Stamp] = {}

    def get(self, path: str) -> File:
        self._note(path)
        return super().get(path)

    def listing(self, folder: str) -> frozenset[str]:
        self._note(folder)
        return super().listing(folder)

    def changed(self) -> list[str]:
        """The files and folders that have changed since they were read or last reported."""
        now = {path: _stamp_of(path) for path in self._stamps}
        found = [path for path, stamp in now.items() if stamp != self._stamps[path]]
        self._stamps = now
        return found

    def _note(self, path: str) -> None:
        if path not in self._stamps and not path.startswith(STUB_FOLDER):
            self._stamps[path] = _stamp_of(path)


def _stamp_of(path: str) -> _Stamp:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino

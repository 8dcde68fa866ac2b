"""The text that `--shadow-file` puts in place of a file, as an editor does with an unsaved one."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mypy.options import Options


class Shadows:
    """Reads the files anew each time, since the daemon outlives their contents."""

    def __init__(self, options: Options) -> None:
        self._by_source = {pair[0]: pair[1] for pair in options.shadow_file or ()}

    def file_for(self, path: str) -> str:
        """The file to read for `path`. As in mypy, it matches however its path is spelled."""
        for source, shadow in self._by_source.items():
            with suppress(OSError):
                if os.path.samefile(path, source):
                    return shadow
        return path

    def digest_for(self, path: str) -> str:
        """A digest of what is read for `path`."""
        from shapecheck._engine.source.files import File

        return File(self.file_for(path)).digest

    def apply(self, update: Callable[[str, bytes], None]) -> None:
        """Give `update` each shadowed file, with the contents that stand in for it."""
        for source, shadow in self._by_source.items():
            # mypy reports a file that it cannot read.
            with suppress(OSError):
                update(source, Path(shadow).read_bytes())

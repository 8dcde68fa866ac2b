"""The mypy plugin: `plugins = ["shapecheck.mypy_plugin"]`."""

from __future__ import annotations

import re

OLDEST_MYPY = (1, 19)


def plugin(version: str) -> type:
    """The entry point that mypy calls with its own version."""
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_MYPY:
        oldest = ".".join(map(str, OLDEST_MYPY))
        return _refusal(f"shapecheck needs mypy {oldest} or newer; this is mypy {version}")
    # Only now, since an older mypy lacks names that this imports.
    from ._hooks import ShapePlugin

    return ShapePlugin


def _refusal(message: str) -> type:
    """A plugin that stops mypy, or a check by its daemon, with this line and nothing else."""
    from mypy.errors import CompileError
    from mypy.plugin import Plugin

    class Refusal(Plugin):
        # Raised any earlier, the error would come with a line about a broken plugin.
        def set_modules(self, modules: object) -> None:
            raise CompileError([message])

    return Refusal

"""The mypy plugin: `plugins = ["shapecheck.mypy_plugin"]`."""

from __future__ import annotations

import re
import sys

OLDEST_MYPY = (1, 19)


def plugin(version: str) -> type:
    """The entry point that mypy calls with its own version."""
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_MYPY:
        oldest = ".".join(map(str, OLDEST_MYPY))
        print(f"shapecheck needs mypy {oldest} or newer; this is mypy {version}", file=sys.stderr)
        raise SystemExit(2)
    # Only now, since an older mypy lacks names that this imports.
    from ._hooks import ShapePlugin

    return ShapePlugin

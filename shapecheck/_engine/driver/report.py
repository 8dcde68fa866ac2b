"""The result of checking one module."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._findings import Finding, Reveal


class Report(NamedTuple):
    """Findings are of every code, in source order."""

    findings: tuple[Finding, ...]
    reveals: tuple[Reveal, ...]
    # Errors that it ran into in other files of the project, whose own checks report them. By path.
    elsewhere: tuple[tuple[str, Finding], ...]
    # Some of `findings` again, as they read at the line of another file where they fail. By path.
    inside: tuple[tuple[str, Finding], ...]
    dependencies: Dependencies

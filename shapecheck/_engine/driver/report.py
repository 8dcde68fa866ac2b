"""The result of checking one module."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._findings import Finding, Reveal, Span

# An operator that is reached several times counts as the earliest of these that it comes to.
OUTCOMES = ("failed", "proved", "assumed", "unknown")


class Loss(NamedTuple):
    """Where a shape was lost. `detail` completes "the shape was lost because ..."."""

    path: str
    line: int
    # The name of a `Cause`.
    cause: str
    detail: str


class Operator(NamedTuple):
    """One operator in a file of the project, at the best that any call of it did."""

    span: Span
    label: str
    # One of `OUTCOMES`.
    outcome: str
    # If it is unknown, why it was in each run that came to it, as indices into `Report.losses`.
    losses: tuple[int, ...]


class Report(NamedTuple):
    """Findings are of every code, in source order."""

    findings: tuple[Finding, ...]
    reveals: tuple[Reveal, ...]
    # Errors that it ran into in other files of the project, whose own checks report them. By path.
    elsewhere: tuple[tuple[str, Finding], ...]
    # Some of `findings` again, as they read in each file on the way to where they fail, that one
    # first. By path.
    inside: tuple[tuple[str, Finding], ...]
    dependencies: Dependencies
    # By path, since a check follows calls into other files.
    operators: dict[str, list[Operator]]
    losses: tuple[Loss, ...]

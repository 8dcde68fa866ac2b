"""All that a check has found: its findings, and how each call of an operator went.

A trial run takes its part of the record back, and a memoised call plays its part again, so the
record describes the run as if neither shortcut had been taken.
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from shapecheck._codes import CODES
from shapecheck._engine.state.values import Site, Value
from shapecheck._findings import Finding, Span


class Entry(NamedTuple):
    """A finding, and the places inside calls that led to it, outermost first."""

    finding: Finding
    trace: tuple[Site, ...]
    # Whether the calling line has no part in the mistake, so that it is best shown where it fails.
    is_inner: bool = False

    @property
    def is_error(self) -> bool:
        return CODES[self.finding.code].is_mistake


class Outcome(Enum):
    PROVED = "every requirement was proved"
    ASSUMED = "a requirement was undecided, and was taken to hold"
    UNKNOWN = "the shape of the result is not known"
    FAILED = "a requirement cannot hold"
    UNSEEN = "nothing is known of the operand, so no rule ran"


class OperatorCall(NamedTuple):
    site: Site
    label: str
    outcome: Outcome
    # If its shape is lost, `losses.cause_of` says why.
    result: Value


class Reporter:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        # The span of each `reveal_type` argument, with its text each time that it is reached.
        self.reveals: list[tuple[Span, str]] = []
        self.operators: list[OperatorCall] = []
        # Above zero, nothing is reported: the failure is expected, or the path may be impossible.
        self.quiet = 0
        # Above zero, even the checked function's own undecided branches are not reported.
        self.cautious = 0
        # How many requirements have failed, and how many of those were reported.
        self.failures = self.reported = 0
        # How many operators were given a position that may lie past an end.
        self.overruns = 0
        # How many findings were held back only because their path was not certain.
        self.withheld = 0

    def errors_since(self, count: int) -> list[Entry]:
        """The errors after the first `count` entries."""
        return [entry for entry in self.entries[count:] if entry.is_error]

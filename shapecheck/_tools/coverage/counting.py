"""Merges what the checks of several files found of each operator, and counts the outcomes.

A model's own check often knows nothing of its input, while the check of the script that trains it
does. So an operator counts as the best that any check did with it.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from shapecheck._engine.driver.report import OUTCOMES, Loss, Operator
from shapecheck._findings import Span


class Counts(NamedTuple):
    failed: int
    proved: int
    assumed: int
    unknown: int

    @staticmethod
    def of(operators: Iterable[SeenOperator]) -> Counts:
        found = Counter(operator.outcome for operator in operators)
        return Counts(*[found[outcome] for outcome in OUTCOMES])

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def known(self) -> int:
        return self.total - self.unknown

    @property
    def share(self) -> float:
        """The percentage that is known."""
        return 100 * self.known / self.total if self.total else 100.0

    @property
    def percent(self) -> str:
        """Rounded down, so that 100% means all."""
        return f"{int(self.share)}%"


class SeenOperator(NamedTuple):
    """An operator, with each loss that left it unknown in some check."""

    span: Span
    label: str
    outcome: str
    losses: tuple[Loss, ...]


class Coverage:
    """Only the operators in the files at `paths` count, whichever check came to them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._found: dict[str, dict[tuple[Span, str], SeenOperator]] = {path: {} for path in paths}
        self._real_path = cache(os.path.realpath)
        self._listed: dict[str, str] = {}

    def add(self, operators: Mapping[str, Sequence[Operator]], losses: Sequence[Loss]) -> None:
        for path, rows in operators.items():
            found = self._found.get(self.listed(path), {})
            for span, label, outcome, numbers in rows:
                earlier = found.get((span, label), SeenOperator(span, label, outcome, ()))
                outcome = min(outcome, earlier.outcome, key=OUTCOMES.index)
                causes = dict.fromkeys([*earlier.losses, *[losses[n] for n in numbers]])
                kept = tuple(causes) if outcome == "unknown" else ()
                found[span, label] = SeenOperator(span, label, outcome, kept)

    def listed(self, path: str) -> str:
        """The path under which a file was listed, or else `path` itself."""
        self._listed = self._listed or {self._real_path(own): own for own in self._found}
        return self._listed.get(self._real_path(path), path)

    def files(self) -> dict[str, list[SeenOperator]]:
        """The operators of each file that has any, in source order."""
        return {path: sorted(found.values()) for path, found in self._found.items() if found}

    def counts(self) -> Counts:
        return Counts.of(seen for found in self._found.values() for seen in found.values())

    def ranked_losses(self) -> list[tuple[Loss, int]]:
        """The losses, with how many operators each leaves unknown, most first.

        An operator that several leave unknown counts for the one with the most in all.
        """
        causes = [seen.losses for found in self._found.values() for seen in found.values()]
        reach = Counter(loss for losses in causes for loss in losses)
        blamed = Counter(min(c, key=lambda loss: (-reach[loss], loss)) for c in causes if c)
        return sorted(blamed.items(), key=lambda pair: (-pair[1], pair[0]))

"""The work that a check has done. It is counted in steps, so every machine gets the same result."""

from __future__ import annotations

import ast
from collections import Counter
from math import inf
from typing import NamedTuple

from shapecheck._engine.state.values import FunctionNode


class OutOfSteps(Exception):
    pass


class Abandoned(Exception):
    """A speculative call has cost too much."""


class Cut(NamedTuple):
    """A limit has left code unchecked: where in the checked function, and why."""

    node: ast.AST | None
    reason: str


class Budget:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        # The functions whose speculative calls were abandoned, and the most that one was allowed.
        self.abandoned: dict[FunctionNode, int] = {}
        # The steps that calls of each function have spent without coming near a shape.
        self.fruitless: Counter[FunctionNode] = Counter()
        # The steps that checks of little effort have spent in each function of an imported module.
        self.borrowed: Counter[FunctionNode] = Counter()
        # The functions whose effects could not be traced, each with the allowance that it overran.
        self.untraceable: set[tuple[FunctionNode, int]] = set()
        # The steps taken before the last renewal, and the total at which all work stops.
        self._earlier = self.steps = 0
        self._end = inf
        self.renew()

    def renew(self) -> None:
        """Begin on another function, or another statement of the top level."""
        self._earlier = self.total
        self.end_at(self._end)
        self.steps = self.speculated = self.recursions = 0
        # The steps at which an operator was last called, and a layer last built or called.
        self.last_operator = self.last_built = self.last_layer = 0
        self.first_cut: Cut | None = None

    @property
    def total(self) -> int:
        return self._earlier + self.steps

    def end_at(self, total: float) -> None:
        """Stop all work at `total` steps. `ceiling` is the count of `steps` that raises."""
        self._end, self.ceiling = total, min(2 * self.limit, total - self._earlier)

    def note_cut(self, node: ast.AST | None, reason: str) -> None:
        self.first_cut = self.first_cut or Cut(node, reason)

    def refund(self, steps: int, is_speculative: bool) -> None:
        self.steps -= steps
        self.speculated -= steps if is_speculative else 0

    @property
    def is_exhausted(self) -> bool:
        return self.steps > self.limit

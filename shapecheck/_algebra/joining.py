"""One size, dtype or shape that covers those of two paths, each under its own facts."""

from __future__ import annotations

from math import inf

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import AnyDType, DTypeVar, one_of
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Dims, Run, split_at_run
from shapecheck._algebra.sizes import Expr, Size, Symbol, unknown_size


class ShapeJoiner:
    """Gives `mine` itself where that covers both, and the same answer for the same pair of sizes.

    With a finite `loop_start` it widens: what was made since then stands for any of its kind.
    """

    def __init__(self, my_facts: Facts, their_facts: Facts, loop_start: float) -> None:
        self.my_facts, self.their_facts, self.loop_start = my_facts, their_facts, loop_start
        self._made: dict[tuple[Size, Size], Size] = {}
        # What each size that an earlier pass made has been taken to stand for.
        self._covers: dict[Size, Size] = {}

    def sizes(self, mine: Size, other: Size) -> Size:
        if mine == other:
            return mine
        left, right = self.my_facts.resolve(mine), self.their_facts.resolve(other)
        symbol = mine.atom if isinstance(mine, Expr) else None
        if isinstance(symbol, Symbol) and symbol.born > self.loop_start and symbol.high == inf:
            within = symbol.low == -inf or self.their_facts.decide(at_least(right, int(symbol.low)))
            if within and self._covers.setdefault(mine, right) == right:
                return mine
        if not self._are_unrelated(mine, other):
            if self.loop_start < inf and self.their_facts.decide(equal(mine, other)):
                return mine
            if left == right or self.their_facts.decide(equal(left, right)):
                return mine if left == mine or self.loop_start < inf else left
            if self.my_facts.decide(equal(left, right)):
                return right
        if (left, right) not in self._made:
            bounds = (*self.my_facts.interval(left), *self.their_facts.interval(right))
            low, high = min(bounds), max(bounds)
            if self.loop_start < inf:
                low, high = 0 if low >= 0 else -inf, inf
            self._made[left, right] = unknown_size(low=low, high=high)
        return self._made[left, right]

    def _are_unrelated(self, mine: Size, other: Size) -> bool:
        """A quick answer for the commonest pair: two counts of which nothing is known."""
        here, there = self.my_facts.leaves_free, self.their_facts.leaves_free
        return here(mine) and here(other) and there(mine) and there(other)

    def dtypes(self, mine: AnyDType, other: AnyDType) -> AnyDType:
        left, right = self.my_facts.resolve_dtype(mine), self.their_facts.resolve_dtype(other)
        if self.their_facts.resolve_dtype(left) is right:
            return mine if self.loop_start < inf else left
        is_general = isinstance(mine, DTypeVar) and mine.born > self.loop_start
        if is_general and right.members <= mine.members:
            return mine
        if self.my_facts.resolve_dtype(right) is left:
            return right
        return one_of(left.members | right.members)

    def dims(self, mine: Dims, right: Dims) -> Dims:
        """`right` is the other path's shape, which its facts have resolved already."""
        left = self.my_facts.resolve_dims(mine)
        if self.their_facts.resolve_dims(left) == right:
            return left
        if self.my_facts.resolve_dims(right) == left:
            return right
        left_head, left_run, left_tail = split_at_run(left)
        head, run, tail = split_at_run(right)
        if left_run is run and len(left_head) == len(head) and len(left_tail) == len(tail):
            pairs = zip(left, right, strict=True)
            return tuple(
                [
                    a if isinstance(a, Run) or isinstance(b, Run) else self.sizes(a, b)
                    for a, b in pairs
                ]
            )
        back = min(len(left_tail), len(tail))
        ends = [self.sizes(left_tail[i], tail[i]) for i in range(-back, 0)]
        fronts = zip(
            left_head if left_run else left_tail[: len(left_tail) - back],
            head if run else tail[: len(tail) - back],
            strict=False,
        )
        starts = [self.sizes(a, b) for a, b in fronts]
        is_general = left_run and left_run.root is left_run and left_run.born > self.loop_start
        unchanged = len(starts) == len(left_head) and back == len(left_tail)
        return (*starts, left_run if left_run and is_general and unchanged else Run(), *ends)

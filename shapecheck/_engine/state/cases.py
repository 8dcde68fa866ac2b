"""Notes the branches and loops that an own check joins, so that it can be run again on each way.

A join covers two paths with sizes that are not known, and those fit any annotation, so it may hide
a broken contract. A rerun goes one way at one fork, and joins the others as usual. So it never
pairs the outcomes of two tests, which might be related in a way that is not seen.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from math import inf
from typing import NamedTuple, TypeAlias

from shapecheck._algebra.conditions import (
    AllOf,
    Condition,
    Flag,
    Not,
    Zero,
    all_of,
    equal,
    flags_in,
    negate,
    symbols_in,
)
from shapecheck._algebra.sizes import Expr, Kind, Size, Symbol
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.path import PathState
from shapecheck._engine.state.record import Entry
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Site


class Turn(NamedTuple):
    """The way taken at one fork: the outcome of a test, or a number of passes."""

    site: Site
    way: bool | int


Route: TypeAlias = tuple[Turn, ...]
# No pass at all is seldom what a loop is written for.
_PASSES = (1, 2)
_MAX_BOUND = 8


class Cases:
    """What one run meets along `route`. The parameters were made between the two ticks `born`."""

    def __init__(self, born: tuple[int, int], route: Route | None = None) -> None:
        self.born, self.is_rerun = born, route is not None
        self._has_turned = bool(route)
        self._ahead = {turn.site.node: turn.way for turn in route or ()}
        # The turns that could have been taken, once those of the route were.
        self.turns: list[Turn] = []
        # The sizes that an operator assumed not to be 1.
        self.not_one: list[Expr] = []
        # Whether some annotation held only by assumption.
        self.is_in_doubt = False
        # The findings that are about annotations.
        self.breaches: list[Entry] = []

    def at_test(
        self,
        path: PathState,
        frames: Sequence[Frame],
        node: ast.AST,
        test: Condition,
        is_whole: bool,
    ) -> Condition:
        """`test`, or its outcome on this route. `is_whole` says that both ways have code."""
        if not _is_reached_once(frames) or path.facts.decide(test) is not None:
            return test
        if (way := self._ahead.pop(node, None)) is not None:
            _assume(path, test if way else negate(test))
            return bool(way)
        made = _latest(test)
        is_given = made < self.born[1]
        # A test of a parameter can go either way. An object's flags may be tied to each other, so
        # after one turn the next test of them may have only one outcome.
        is_free = is_given and (made > self.born[0] or not self._has_turned)
        # A callee's branch may be one that this caller never takes.
        if not self._ahead and (len(frames) == 1 or (is_given and not _reads_data(test))):
            site = Site(frames[-1].source, node)
            self.turns.append(Turn(site, True))
            if is_whole or (is_free and not _picks_an_option(test)):
                self.turns.append(Turn(site, False))
        return test

    def at_loop(self, path: PathState, frames: Sequence[Frame], node: ast.AST, count: Size) -> bool:
        """Whether this route settles `count`, a number of passes that the caller chooses."""
        count = path.facts.resolve(count)
        if not (_is_reached_once(frames) and isinstance(count, Expr)):
            return False
        if (way := self._ahead.pop(node, None)) is not None:
            # Find values of its symbols that give this count, which proves that the count is
            # possible.
            for value in range(_MAX_BOUND):
                setting = all_of([equal(symbol.size, value) for symbol in count.symbols])
                if (facts := path.facts.assume(setting)) and facts.resolve(count) == way:
                    _assume(path, setting)
                    return True
            raise PathEnds
        self._offer_passes(frames, node, count.symbols)
        return False

    def at_while(
        self, path: PathState, frames: Sequence[Frame], node: ast.AST, test: Condition
    ) -> Condition:
        """`test`, or its outcome on this route, if the caller's numbers alone decide it."""
        if not _is_reached_once(frames) or flags_in(test) or path.facts.decide(test) is not None:
            return test
        if node not in self._ahead or not self._are_chosen(symbols_in(test)):
            self._offer_passes(frames, node, symbols_in(test))
            return test
        if left := self._ahead.pop(node):
            self._ahead[node] = left - 1
        _assume(path, test if left else negate(test))
        return bool(left)

    def _offer_passes(
        self, frames: Sequence[Frame], node: ast.AST, symbols: frozenset[Symbol]
    ) -> None:
        if not self._ahead and self._are_chosen(symbols):
            self.turns += [Turn(Site(frames[-1].source, node), way) for way in _PASSES]

    def _are_chosen(self, symbols: frozenset[Symbol]) -> bool:
        """Whether they come from parameters. An object's counts may be tied to each other."""
        return bool(symbols) and all(self.born[0] < s.born < self.born[1] for s in symbols)


def _is_reached_once(frames: Sequence[Frame]) -> bool:
    return all(frame.is_certain and not frame.repeats for frame in frames)


def _assume(path: PathState, condition: Condition) -> None:
    facts = path.facts.assume(condition)
    if facts is None:
        raise PathEnds
    path.facts = facts
    path.steered += 1


def _latest(test: Condition) -> float:
    """When the newest thing that `test` is about was made."""
    ticks: list[float] = [symbol.born for symbol in symbols_in(test)]
    for key in flags_in(test):
        subjects = (
            [part.born for part in key if type(part) is Unknown] if type(key) is tuple else []
        )
        ticks += [key] if type(key) is int else subjects or [inf]
    return max(ticks, default=inf)


def _reads_data(test: Condition) -> bool:
    """Whether `test` is about an unbounded size that no annotation describes."""
    return any(s.kind is Kind.UNDECLARED and s.high == inf for s in symbols_in(test))


def _picks_an_option(test: Condition) -> bool:
    """Whether `test` may end a chain of options, as of modes, and so is never false there."""
    if isinstance(test, Zero):
        # A choice between None and a value is one of two.
        return any(s.kind is not Kind.DECLARED and s.high > 1 for s in test.size.symbols)
    if isinstance(test, Not):
        return isinstance(test.claim, AllOf) and any(
            _picks_an_option(negate(part)) for part in test.claim.claims
        )
    if isinstance(test, AllOf):
        return any(map(_picks_an_option, test.claims))
    return (
        isinstance(test, Flag) and type(test.key) is tuple and test.key[0] not in ("none", "true")
    )

"""Runs code under each outcome of a condition that is not decided."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from shapecheck._algebra.conditions import Condition, negate
from shapecheck._algebra.facts import Facts
from shapecheck._interpreter import chance, joins, reporting
from shapecheck._interpreter.machine import Machine, Marks, PathEnds, State
from shapecheck._interpreter.values import Choice, Value

Case: TypeAlias = tuple[Condition, Callable[[], Value]]


def branch(
    m: Machine, condition: Condition, then: Callable[[], Value], otherwise: Callable[[], Value]
) -> Value:
    """Run whichever of two actions `condition` allows, and join what they leave and return."""
    verdict = m.facts.decide(condition)
    if verdict is not None:
        return then() if verdict else otherwise()
    return explore(m, [(condition, then), (negate(condition), otherwise)])


def explore(
    m: Machine, cases: Sequence[Case], by_chance: bool = False, quiet: bool = False
) -> Value:
    """Run each action under its condition, from the same state."""
    start, frame, returned = m.snapshot(), m.frame, len(m.frame.returns)
    possible = [(facts, action) for when, action in cases if (facts := m.facts.assume(when))]
    if len(possible) == 1:
        m.facts = possible[0][0]
        return possible[0][1]()
    by_chance = by_chance or (len(m.frames) > 1 and bool(cases) and chance.decides(cases[0][0]))
    ends, reported, failed = [], m.reported, 0
    for facts, action in possible:
        m.heap.restore(start.version)
        m.facts, failures = facts, m.failures
        frame.forks += 1
        frame.chances += by_chance
        m.quiet += quiet
        try:
            ends.append(m.snapshot(action()))
        except PathEnds:
            continue
        finally:
            frame.forks -= 1
            frame.chances -= by_chance
            m.quiet -= quiet
            failed += m.failures > failures
    if possible and failed == len(possible) and m.reported == reported:
        # The returns that these paths made would put each other in doubt.
        theirs, frame.returns[returned:] = frame.returns[returned:], []
        try:
            _blame_all(m, start, possible)
        finally:
            frame.returns += theirs
    return joins.merge(m, ends, cases[0][0] if len(cases) == 2 else None)


def for_each_option(m: Machine, choice: Choice, action: Callable[[Value], Value]) -> Value:
    """Apply `action` to every option. One alone is not blamed, as it may not be the one."""
    return explore(m, [(when, partial(action, v)) for when, v in choice.options], quiet=True)


def _blame_all(m: Machine, start: State, paths: list[tuple[Facts, Callable[[], Value]]]) -> None:
    """Something failed on each path. Report the first, if each fails when taken for certain."""
    log, reported = m.log, m.reported
    if log is None or not reporting.is_reportable(m):
        return
    firsts = []
    for facts, action in paths:
        m.restore(State(start.version, facts))
        marks, known = Marks(m), len(log.entries)
        with suppress(PathEnds):
            action()
        firsts += [entry for entry in log.entries[known:] if entry.is_error][:1]
        marks.roll_back()
    m.reported = reported
    if len(firsts) == len(paths):
        log.entries.append(firsts[0])
        m.reported += 1

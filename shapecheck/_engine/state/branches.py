"""Runs code under each outcome of a condition that is not decided."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from shapecheck._algebra.conditions import Condition, Flag, flags_in, is_unread, negate, unread_test
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import tick
from shapecheck._engine.state import chance, joins, reporting
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.values import Choice, Value, one_of_unread

Case: TypeAlias = tuple[Condition, Callable[[], Value]]


def branch(
    m: Machine, condition: Condition, then: Callable[[], Value], otherwise: Callable[[], Value]
) -> Value:
    """Run whichever of two actions `condition` allows, and join what they leave and return."""
    verdict = m.decide(condition)
    if verdict is not None:
        return then() if verdict else otherwise()
    return explore(m, [(condition, then), (negate(condition), otherwise)])


def on_route(m: Machine, node: ast.AST, test: Condition, is_whole: bool = True) -> Condition:
    """`test`, or its fixed outcome if one case of a contract is being run. See `Cases.at_test`."""
    if m.cases is None or m.reporter.quiet:
        return test
    return m.cases.at_test(m, m.frames, node, test, is_whole)


def explore(
    m: Machine, cases: Sequence[Case], by_chance: bool = False, quiet: bool = False
) -> Value:
    """Run each action under its condition, from the same state."""
    start, frame, returned = m.snapshot(), m.frame, len(m.frame.returns)
    possible = [(facts, action) for when, action in cases if (facts := m.facts.assume(when))]
    m.steered += len(possible) < len(cases)
    if len(possible) == 1:
        m.facts = possible[0][0]
        return possible[0][1]()
    if cases and not by_chance and (len(m.frames) > 1 or m.default_run):
        by_chance = chance.decides(cases[0][0])
    ends, reported, failed = [], m.reporter.reported, 0
    for facts, action in possible:
        m.heap.restore(start.version)
        m.facts, failures = facts, m.reporter.failures
        frame.forks += 1
        frame.chances += by_chance
        m.reporter.quiet += quiet
        try:
            ends.append(m.snapshot(action()))
        except PathEnds:
            continue
        finally:
            frame.forks -= 1
            frame.chances -= by_chance
            m.reporter.quiet -= quiet
            failed += m.reporter.failures > failures
    if possible and failed == len(possible) and m.reporter.reported == reported:
        # Each path is run again as if it were certain, which the returns of the others would
        # prevent.
        theirs, frame.returns[returned:] = frame.returns[returned:], []
        try:
            _blame_all(m, start, possible)
        finally:
            frame.returns += theirs
    return joins.merge(m, ends, cases[0][0] if len(cases) == 2 else None)


def first_of(
    m: Machine,
    cases: Sequence[tuple[Callable[[], Condition], Callable[[], object]]],
    otherwise: Callable[[], object],
) -> None:
    """Run the action of the first test that holds, for any number of tests, without recursion."""
    ends, is_forked = [], False
    for test, action in [*cases, (lambda: True, otherwise)]:
        with suppress(PathEnds), m.forked(is_forked):
            holds = test()
            taken, passed = m.facts.assume(holds), m.facts.assume(negate(holds))
            m.steered += taken is None or passed is None
            start = m.snapshot()
            if taken is not None:
                m.facts, is_forked = taken, is_forked or passed is not None
                with suppress(PathEnds), m.forked(is_forked):
                    action()
                    ends.append(m.snapshot())
            if passed is not None:
                m.restore(State(start.version, passed))
                continue
        break
    joins.merge(m, ends)


def for_each_option(m: Machine, choice: Choice, action: Callable[[Value], Value]) -> Value:
    """Apply `action` to every option. A failure is reported only if it comes with all of them."""
    result = explore(m, [(when, partial(action, v)) for when, v in choice.options], quiet=True)
    if len(choice.options) > 2 and any(map(is_unread, flags_in(choice.options[0][0]))):
        # A join of more than two paths does not keep what tells them apart.
        if type(result) is Choice:
            return one_of_unread([option for _, option in result.options])
        if type(result) is Flag:
            return unread_test(tick())
    return result


def _blame_all(m: Machine, start: State, paths: list[tuple[Facts, Callable[[], Value]]]) -> None:
    """Something failed on each path. Report the first, if each fails when taken for certain."""
    log, reported = m.reporter, m.reporter.reported
    if not reporting.is_reportable(m):
        return
    firsts = []
    for facts, action in paths:
        m.restore(State(start.version, facts))
        checkpoint, known = Checkpoint(m), len(log.entries)
        with suppress(PathEnds):
            action()
        firsts += log.errors_since(known)[:1]
        checkpoint.roll_back()
    m.reporter.reported = reported
    if len(firsts) == len(paths):
        log.entries.append(firsts[0])
        m.reporter.reported += 1

"""The `if` statement."""

from __future__ import annotations

import ast
from contextlib import suppress
from functools import partial

from shapecheck._algebra.conditions import Condition, flags_in, negate, unread_test
from shapecheck._engine.evaluation import expressions, guards, progress, statements
from shapecheck._engine.source import intents, syntax
from shapecheck._engine.state import branches, chance
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import (
    MISSING,
    Alias,
    Class,
    External,
    Function,
    Notation,
    Value,
)


def run_if(m: Machine, node: ast.If) -> None:
    if syntax.is_long_chain(node):
        _run_chain(m, node)
        return
    m.compared = ()
    test = expressions.condition(m, node.test)
    if test is False and syntax.is_for_type_checkers(node):
        _run_for_annotations(m, node)
        return
    if type(test) is not bool:
        _note_guard(m, node)
    if m.cases and not intents.only_raises(node.body):
        is_whole = bool(node.orelse) or isinstance(node.body[-1], (ast.Return, ast.Continue))
        test = _on_route(m, node.test, test, is_whole)
    verdict = m.decide(test)
    if verdict is not None:
        block = node.body if verdict else node.orelse
        if intents.only_raises(block):
            guards.trips(m, node.test, verdict, block)
        statements.run_block(m, block)
        return
    progress.note_stop(m, node, test)
    if flags_in(test):
        guards.note_check(m, node.test)
        if not m.handlers and any(map(intents.only_raises, (node.body, node.orelse))):
            m.facts = m.facts.having_passed(test)
    body, orelse = (partial(statements.run_block, m, part) for part in (node.body, node.orelse))
    if intents.only_raises(node.body):
        # Every run that goes on takes the other branch, so that one is certain.
        branches.explore(m, [(test, body), (negate(test), lambda: None)])
        orelse()
        return
    # Code that skips a batch that is empty, or too small, is there for the others.
    # A script's own loop sooner or later comes to every nth pass, however it counts them.
    is_periodic = len(m.frames) == 1 and bool(m.frame.loops) and intents.takes_remainder(node.test)
    is_reached = is_periodic or intents.only_skips(node)
    by_chance = is_reached and chance.decides(test, True)
    branches.explore(m, [(test, body), (negate(test), orelse)], by_chance=by_chance)
    is_choice = m.default_run and m.default_run.is_particular and not chance.decides(test)
    if is_choice and any(map(intents.works_and_exits, (node.body, node.orelse))):
        # What follows is in effect the other branch, which the default run need not take.
        m.facts = m.facts.assume(unread_test(node)) or m.facts


def _note_guard(m: Machine, node: ast.If) -> None:
    if isinstance(node.body[-1], (ast.Raise, ast.Return)):
        guards.note_measure(m, node.test)
    elif intents.only_takes_note(node):
        guards.note_check(m, node.test)


def _run_for_annotations(m: Machine, node: ast.If) -> None:
    """`if TYPE_CHECKING` never runs, but annotations use the names that it alone defines."""
    scope = m.frame.scope
    bound = [name for statement in node.body for name in syntax.bound_names(statement)]
    before = {name: scope.slots.get(name, MISSING) for name in bound}
    with suppress(PathEnds):
        statements.run_block(m, node.body)
    declared = {name: scope.slots.get(name, MISSING) for name in bound}
    for name, old in before.items():
        # A method that is only declared would hide the one that is inherited.
        if old is not MISSING or (scope.is_class and isinstance(declared[name], Function)):
            m.heap.write(scope, name, old)
    statements.run_block(m, node.orelse)
    for name, value in declared.items():
        actual = scope.slots.get(name, value)
        if actual is not value and _is_annotation(m.resolved(value), m.resolved(actual)):
            m.heap.write(scope, name, value)


def _is_annotation(value: Value, actual: Value) -> bool:
    """Whether `value` is a type, for which `actual` only holds the place at run time."""
    if type(actual) is External and actual.name == "typing.Any":
        return True
    return isinstance(value, (Alias, Notation)) or (type(value) is Class and value.is_array_class)


def _on_route(m: Machine, node: ast.expr, test: Condition, is_whole: bool) -> Condition:
    outcome = branches.on_route(m, node, test, is_whole)
    if outcome is not test and flags_in(test):
        guards.note_check(m, node)
    return outcome


def _run_chain(m: Machine, node: ast.If) -> None:
    def test_of(link: ast.If) -> Condition:
        test = expressions.condition(m, link.test)
        return _on_route(m, link.test, test, bool(link.orelse)) if m.cases else test

    links = syntax.chain_of(node)
    cases = [
        (partial(test_of, link), partial(statements.run_block, m, link.body)) for link in links
    ]
    branches.first_of(m, cases, partial(statements.run_block, m, links[-1].orelse))

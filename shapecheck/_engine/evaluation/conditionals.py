"""The `if` statement."""

from __future__ import annotations

import ast
from functools import partial

from shapecheck._algebra.conditions import Condition, flags_in, negate
from shapecheck._engine.evaluation import expressions, guards, statements
from shapecheck._engine.source import syntax
from shapecheck._engine.state import branches, chance
from shapecheck._engine.state.machine import Machine


def run_if(m: Machine, node: ast.If) -> None:
    if syntax.is_long_chain(node):
        _run_chain(m, node)
        return
    m.compared = ()
    test = expressions.condition(m, node.test)
    if m.cases and not syntax.only_raises(node.body):
        is_whole = bool(node.orelse) or isinstance(node.body[-1], (ast.Return, ast.Continue))
        test = _on_route(m, node.test, test, is_whole)
    verdict = m.decide(test)
    if verdict is not None:
        block = node.body if verdict else node.orelse
        if syntax.only_raises(block):
            guards.trips(m, node.test, verdict, block)
        statements.run_block(m, block)
        return
    if flags_in(test):
        guards.note_check(m, node.test)
    if syntax.only_raises(node.body):
        # Every run that goes on takes the other branch, so that one is certain.
        branches.explore(
            m, [(test, lambda: statements.run_block(m, node.body)), (negate(test), lambda: None)]
        )
        statements.run_block(m, node.orelse)
        return
    cases = [
        (test, lambda: statements.run_block(m, node.body)),
        (negate(test), lambda: statements.run_block(m, node.orelse)),
    ]
    # Code that skips a batch that is empty, or too small, is there for the others.
    branches.explore(m, cases, by_chance=syntax.only_skips(node) and chance.decides(test, True))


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

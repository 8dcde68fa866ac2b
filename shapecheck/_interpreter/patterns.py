"""The `match` statement."""

from __future__ import annotations

import ast

from shapecheck._algebra.conditions import Condition, all_of, any_of, at_least, equal
from shapecheck._interpreter import (
    attributes,
    comparisons,
    expressions,
    joins,
    names,
    sequences,
    statements,
)
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives import kinds
from shapecheck._interpreter.values import Choice, List, Unknown, Value, unknown_truth


def run_match(m: Machine, node: ast.Match) -> None:
    subject = expressions.evaluate(m, node.subject)

    def attempt(index: int) -> None:
        if index == len(node.cases):
            return
        case = node.cases[index]

        def body() -> None:
            statements.run_block(m, case.body)

        matched = _matches(m, case.pattern, subject)
        if case.guard and (narrowed := m.facts.assume(matched)):
            before, m.facts = m.facts, narrowed
            with m.forked():
                matched = all_of([matched, expressions.condition(m, case.guard)])
            m.facts = before
        joins.branch(m, matched, body, lambda: attempt(index + 1))

    attempt(0)


def _matches(m: Machine, pattern: ast.pattern, value: Value) -> Condition:
    """When `value` matches. The names in the pattern are bound either way."""
    value = m.settle(value)
    if isinstance(pattern, ast.MatchValue):
        return comparisons.equals(m, value, expressions.evaluate(m, pattern.value))
    if isinstance(pattern, ast.MatchSingleton):
        return comparisons.identical(m, value, pattern.value)
    if isinstance(pattern, ast.MatchAs):
        if pattern.name:
            names.bind(m, pattern.name, value)
        return _matches(m, pattern.pattern, value) if pattern.pattern else True
    if isinstance(pattern, ast.MatchOr) and not _captures(pattern):
        return any_of([_matches(m, option, value) for option in pattern.patterns])
    if isinstance(pattern, ast.MatchSequence) and not isinstance(value, (Unknown, Choice)):
        return isinstance(value, (tuple, List)) and _matches_items(m, pattern.patterns, value)
    if isinstance(pattern, ast.MatchClass) and not pattern.patterns:
        is_one = kinds.is_instance(m, value, expressions.evaluate(m, pattern.cls))
        if is_one is False:
            return False
        parts = [attributes.get(m, value, name) for name in pattern.kwd_attrs]
        pairs = zip(pattern.kwd_patterns, parts, strict=True)
        return all_of([is_one, *[_matches(m, inner, part) for inner, part in pairs]])
    for name in _captures(pattern):
        names.bind(m, name, m.unknown("this kind of pattern is not followed"))
    return unknown_truth()


def _matches_items(m: Machine, patterns: list[ast.pattern], value: Value) -> Condition:
    star = next((i for i, inner in enumerate(patterns) if isinstance(inner, ast.MatchStar)), None)
    length = sequences.count_of(sequences.items_of(m, value))
    fits = equal(length, len(patterns)) if star is None else at_least(length, len(patterns) - 1)
    before, narrowed = m.facts, m.facts.assume(fits)
    if narrowed is None:
        return False
    m.facts = narrowed
    parts = sequences.unpack(m, value, len(patterns), star)
    found = [fits]
    for inner, part in zip(patterns, parts, strict=True):
        if not isinstance(inner, ast.MatchStar):
            found.append(_matches(m, inner, part))
        elif inner.name:
            names.bind(m, inner.name, part)
    m.facts = before
    return all_of(found)


def _captures(pattern: ast.pattern) -> list[str]:
    found = (
        getattr(node, "name", None) or getattr(node, "rest", None) for node in ast.walk(pattern)
    )
    return [name for name in found if name]

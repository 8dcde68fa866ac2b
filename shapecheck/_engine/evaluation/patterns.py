"""The `match` statement."""

from __future__ import annotations

import ast
from functools import partial

from shapecheck._algebra.conditions import Condition, all_of, any_of, at_least, equal
from shapecheck._engine.evaluation import expressions, names, statements
from shapecheck._engine.objects import attributes, comparisons, mappings, reflection, sequences
from shapecheck._engine.source import syntax
from shapecheck._engine.state import branches
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import count_of
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    Class,
    Dict,
    External,
    Instance,
    List,
    ListKind,
    Range,
    Value,
    unknown_truth,
)


def run_match(m: Machine, node: ast.Match) -> None:
    subject = expressions.evaluate(m, node.subject)
    cases = [
        (
            partial(_is_taken, m, case, subject, case is node.cases[-1]),
            partial(statements.run_block, m, case.body),
        )
        for case in node.cases
    ]

    def attempt(index: int) -> None:
        if index < len(cases):
            test, body = cases[index]
            branches.branch(m, test(), body, partial(attempt, index + 1))

    if len(cases) > syntax.LONG_CHAIN:
        branches.first_of(m, cases, lambda: None)
    else:
        attempt(0)


def _is_taken(m: Machine, case: ast.match_case, subject: Value, is_last: bool) -> Condition:
    matched = _matches(m, case.pattern, subject)
    if case.guard and (narrowed := m.facts.assume(matched)):
        before, m.facts = m.facts, narrowed
        with m.forked():
            matched = all_of([matched, expressions.condition(m, case.guard)])
        m.facts = before
    return branches.on_route(m, case.pattern, matched, is_whole=not is_last)


def _matches(m: Machine, pattern: ast.pattern, value: Value) -> Condition:
    """When `value` matches. The names in the pattern are bound either way."""
    value = m.settle(value)
    if isinstance(pattern, ast.MatchValue):
        return comparisons.matches(m, value, expressions.evaluate(m, pattern.value))
    if isinstance(pattern, ast.MatchSingleton):
        return comparisons.identical(m, value, pattern.value)
    if isinstance(pattern, ast.MatchAs):
        if pattern.name:
            names.bind(m, pattern.name, value)
        return _matches(m, pattern.pattern, value) if pattern.pattern else True
    if isinstance(pattern, ast.MatchOr) and not _captures(pattern):
        return any_of([_matches(m, option, value) for option in pattern.patterns])
    if isinstance(pattern, ast.MatchSequence) and (is_sequence := _is_sequence(value)) is not None:
        return is_sequence and _matches_items(m, pattern.patterns, value)
    if isinstance(pattern, ast.MatchClass):
        return _matches_class(m, pattern, value)
    if isinstance(pattern, ast.MatchMapping):
        return _matches_entries(m, pattern, value)
    return _undecided(m, pattern)


def _matches_entries(m: Machine, pattern: ast.MatchMapping, value: Value) -> Condition:
    if not isinstance(value, (Dict, Instance, Unknown, Choice, External)):
        return False
    if not isinstance(value, Dict) or pattern.rest:
        return _undecided(m, pattern)
    found = [mappings.find(m, value, expressions.evaluate(m, key)) for key in pattern.keys]
    if any(entry is MISSING for entry in found):
        return False
    pairs = zip(pattern.patterns, found, strict=True)
    inner = [_matches(m, part, mappings.if_there(m, entry)) for part, entry in pairs]
    return all_of([*map(mappings.presence, found), *inner])


def _is_sequence(value: Value) -> bool | None:
    """Whether a sequence pattern looks at its items; None if that is not known."""
    if isinstance(value, List):
        return None if value.kind is ListKind.SEQUENCE else value.kind is ListKind.LIST
    if isinstance(value, (Unknown, Choice, Instance, External)):
        return None
    return isinstance(value, (tuple, Range))


def _matches_class(m: Machine, pattern: ast.MatchClass, value: Value) -> Condition:
    cls = expressions.evaluate(m, pattern.cls)
    is_one = comparisons.truth(m, m.call(External("builtins.isinstance"), Arguments((value, cls))))
    if is_one is False:
        return False
    count = len(pattern.patterns)
    fields = _positional_names(m, cls)[:count] if isinstance(cls, Class) else []
    # `int(n)` and its like capture the whole value.
    whole = [value] if count == 1 and getattr(cls, "name", "").startswith("builtins.") else []
    if len(whole + fields) != count:
        return _undecided(m, pattern)
    parts = whole + [attributes.get(m, value, name) for name in fields + pattern.kwd_attrs]
    pairs = zip(pattern.patterns + pattern.kwd_patterns, parts, strict=True)
    return all_of([is_one, *[_matches(m, inner, part) for inner, part in pairs]])


def _positional_names(m: Machine, cls: Class) -> list[str]:
    stated = attributes.in_classes(m, cls.mro, "__match_args__")
    if stated is MISSING:
        return list(reflection.fields_of(cls))
    return [name for name in stated if type(name) is str] if isinstance(stated, tuple) else []


def _undecided(m: Machine, pattern: ast.pattern) -> Condition:
    for name in _captures(pattern):
        names.bind(m, name, m.unknown(Cause.NOT_MODELLED, "this kind of pattern is not followed"))
    return unknown_truth()


def _matches_items(m: Machine, patterns: list[ast.pattern], value: Value) -> Condition:
    star = next((i for i, inner in enumerate(patterns) if isinstance(inner, ast.MatchStar)), None)
    length = count_of(sequences.items_of(m, value))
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

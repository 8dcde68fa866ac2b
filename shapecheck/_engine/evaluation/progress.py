"""Conditions on how far a loop has come, such as `if step == last`.

An item that follows many others, as a short last batch does, has a pass of its own. The passes
before it were widened, which loses their counters and flags. So it may not be known whether a run
gets to that pass, or to a branch in it, and nothing there may be reported.
"""

from __future__ import annotations

import ast

from shapecheck._algebra.conditions import Claim, Condition, flags_in, symbols_in, unread_test
from shapecheck._algebra.sizes import symbols_of, tick
from shapecheck._engine.source import idioms, intents, syntax
from shapecheck._engine.state.frames import Loop
from shapecheck._engine.state.heap import Write
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import count_of
from shapecheck._engine.state.values import List, is_size


def note_blurred(loop: Loop, widened: list[Write]) -> None:
    """Note the flags, counts and lengths that are exact in a real run but were widened here."""
    for store, key, _, _ in widened:
        value = count_of(store.items) if isinstance(store, List) else store.slots.get(key)
        if isinstance(value, Claim):
            loop.blurred.update(flags_in(value), symbols_in(value))
        elif is_size(value):
            loop.blurred.update(symbols_of(value))


def unless_blurred(m: Machine, node: ast.expr, test: Condition) -> Condition:
    """`test`, or one under which nothing is blamed if it asks for a value that was lost."""
    blurred = [loop.blurred for loop in m.frame.loops if loop.blurred]
    if not blurred or m.facts.decide(test) is not None or intents.takes_remainder(node):
        return test
    asked = {*flags_in(test), *symbols_in(test)}
    return unread_test(tick()) if any(asked & lost for lost in blurred) else test


def note_stop(m: Machine, node: ast.If, test: Condition) -> None:
    """Raising on a count ends a loop as `break` does. Raising on a bad loss is only a guard."""
    if not any(block and _stops(block[-1]) for block in (node.body, node.orelse)):
        return
    newest = max((symbol.born for symbol in symbols_in(test)), default=0)
    for loop in [loop for frame in m.frames for loop in frame.loops]:
        loop.may_have_stopped |= newest > loop.born
        loop.stop_names.update(map(syntax.last_name, syntax.walk(node.test)))


def may_have_stopped(loop: Loop, widened: list[Write]) -> bool:
    """Whether a pass may have raised or exited on a count, or on a flag that an earlier one set."""
    flags = {key for _, key, _, new in widened if isinstance(new, Claim)}
    return loop.may_have_stopped or not flags.isdisjoint(loop.stop_names)


def _stops(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return syntax.last_name(statement.value) in idioms.EXITS
    return isinstance(statement, ast.Raise)

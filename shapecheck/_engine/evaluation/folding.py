"""Takes the passes of a counted loop together, where that loses nothing.

Whether passes differ cannot be told from syntax: a counter may pick a layer three calls down. So
one pass is run as it is, and the rest are tried as one. The trial stands if the record of operators
shows no result less exact than in that pass, and no shape in the state had to be widened.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Sequence
from typing import TypeAlias

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.sizes import Expr, tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import sequences
from shapecheck._engine.state import chance
from shapecheck._engine.state.frames import Loop, PathEnds
from shapecheck._engine.state.heap import Write
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.record import OperatorCall, Outcome
from shapecheck._engine.state.stretches import count_of
from shapecheck._engine.state.values import (
    Bound,
    Class,
    Function,
    Instance,
    Items,
    List,
    Many,
    Unknown,
    Value,
)

# A loop with no more steps than this to go is simply unrolled.
_CHEAP = 100
_LOST = 1000

Vagueness: TypeAlias = dict[ast.AST, int]


def is_counted(item: Value) -> bool:
    """Whether an item only tells its pass from others, as a number does, and is not a layer."""
    if isinstance(item, tuple):
        return all(map(is_counted, item))
    return isinstance(item, (int, float, Expr, Unknown, TensorValue))


def holds_model(item: Value) -> bool:
    """Whether an item is, or is paired with, an object that a pass may work on or change."""
    return (
        any(map(holds_model, item))
        if isinstance(item, tuple)
        else isinstance(item, (Instance, TensorValue, Function, Bound, Class))
    )


def is_worth_trying(m: Machine, loop: Loop, began: int, passes: int) -> bool:
    """Whether to try folding `passes` more like the one that ran from step `began`."""
    budget = m.budget
    if not m.policy.takes_shortcuts or loop.nest.alike.get(loop.node, {}) is None:
        return False
    return (
        budget.last_built <= began < budget.last_operator
        and (budget.steps - began) * passes > _CHEAP
    )


def together(m: Machine, items: Items) -> Items:
    """One stretch for all of `items`. Evenly spaced ints stay a counter."""
    numbers = [item for item in items if type(item) is int]
    steps = {b - a for a, b in itertools.pairwise(numbers)}
    if len(numbers) == len(items) and len(steps) == 1:
        since = tick()
        return (Many(numbers[0] + steps.pop() * chance.count(len(items) - 1), len(items), since),)
    return sequences.summary(m, items, count_of(items))


def vagueness(calls: Sequence[OperatorCall]) -> Vagueness:
    """For each place, how much was left open by its least exact call."""
    found: Vagueness = {}
    for site, _, outcome, result in calls:
        open_sizes = sum(type(dim) is not int for dim in getattr(result, "dims", ()))
        is_lost = outcome is Outcome.UNKNOWN or outcome is Outcome.FAILED
        score = _LOST if is_lost else 2 * open_sizes + (outcome is Outcome.ASSUMED)
        found[site.node] = max(score, found.get(site.node, 0))
    return found


def attempt(m: Machine, loop: Loop, run: Callable[[], list[Write]], exact: Vagueness) -> bool:
    """`run` takes the passes together. It is undone unless it is as exact as `exact`."""
    reporter = m.reporter
    start, checkpoint, recorded = m.snapshot(), Checkpoint(m), len(reporter.operators)
    failures, reported, last_built = reporter.failures, reporter.reported, m.budget.last_built
    try:
        is_lossless = all(map(_is_harmless, run()))
    except PathEnds:
        is_lossless = False
    if is_lossless and reporter.failures == failures and m.budget.last_built == last_built:
        folded = vagueness(reporter.operators[recorded:])
        if all(folded.get(place, _LOST) <= score for place, score in exact.items()):
            loop.nest.alike[loop.node] = exact
            return True
    checkpoint.roll_back()
    m.restore(start)
    reporter.failures, reporter.reported = failures, reported
    loop.nest.alike[loop.node] = None
    return False


def _is_harmless(write: Write) -> bool:
    """Whether widening a slot lost only what loops tally, such as a loss or a count of steps."""
    store, _, old, new = write
    if isinstance(store, List) and isinstance(new, tuple):
        added = [entry.item for entry in new[-1:] if isinstance(entry, Many)]
        is_longer = isinstance(old, tuple) and len(new) >= len(old)
        return is_longer and bool(added) and all(map(_is_measurement, added))
    if isinstance(old, TensorValue) and isinstance(new, TensorValue):
        return old.dims == new.dims and old.dtype is new.dtype
    return isinstance(old, (int, float, Expr, Claim, Unknown))


def _is_measurement(item: Value) -> bool:
    if isinstance(item, TensorValue):
        return all(type(dim) is int for dim in item.dims)
    return isinstance(item, (float, Unknown))

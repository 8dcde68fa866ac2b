"""Takes the passes of a counted loop together, where that loses nothing.

Whether passes differ cannot be told from syntax: a counter may pick a layer three calls down. So
one pass is run as it is, and the rest are tried as one. The trial stands if the record of operators
shows no result less exact than in that pass, no path left the loop, and the state lost no shape,
count or flag. So a branch on the counter may log, but not change what later code depends on.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from shapecheck._algebra.conditions import Claim, equal
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import Expr, tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.evaluation import widening
from shapecheck._engine.objects import sequences
from shapecheck._engine.source import liveness
from shapecheck._engine.state import chance, copying
from shapecheck._engine.state.frames import Loop, PathEnds
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.record import OperatorCall, Outcome
from shapecheck._engine.state.stretches import count_of
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Bound,
    Choice,
    Class,
    Function,
    Instance,
    Items,
    List,
    Many,
    Store,
    Stretch,
    Value,
    is_size,
    parts_of,
)

# A loop with no more steps than this to go is simply unrolled.
_CHEAP = 100
# The vagueness of a call whose shape is unknown, which exceeds that of any other.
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
        if outcome is Outcome.UNSEEN:
            continue
        is_lost = outcome is Outcome.UNKNOWN or outcome is Outcome.FAILED
        score = _LOST if is_lost else 2 * _open_sizes(result) + (outcome is Outcome.ASSUMED)
        found[site.node] = max(score, found.get(site.node, 0))
    return found


def attempt(
    m: Machine,
    loop: Loop,
    body: Callable[[Value], object],
    rest: Stretch,
    last: Value,
    exact: Vagueness,
    may_retry: bool,
) -> bool:
    """Take the passes `rest`, which end with `last`, together. Undone if that loses anything.

    With `may_retry`, `exact` comes from the first pass, and the second may be tried in its place.
    """
    reporter = m.reporter
    start, checkpoint, recorded = m.snapshot(), Checkpoint(m), len(reporter.operators)
    failures, reported, raised = reporter.failures, reporter.reported, list(map(len, m.handlers))
    alike, began, since = {**loop.nest.alike}, m.budget.steps, tick()
    with suppress(PathEnds):
        is_state_kept = _run_together(m, loop, body, rest, last)
        if is_state_kept and _is_as_exact(reporter.operators[recorded:], exact, since):
            loop.nest.alike[loop.node] = exact
            return True
    # Unrolling goes on, with its allowance of steps and its knowledge of inner loops as before the
    # trial.
    loop.nest.alike = alike
    loop.first_step += m.budget.steps - began
    # A first pass often does more than the others, as under `if i == 0`. The next may be like them.
    if not may_retry or exact.keys() <= vagueness(reporter.operators[recorded:]).keys():
        loop.nest.alike[loop.node] = None
    checkpoint.roll_back()
    for states, count in zip(m.handlers, raised, strict=True):
        del states[count:]
    m.restore(start)
    reporter.failures, reporter.reported = failures, reported
    return False


def _run_together(
    m: Machine, loop: Loop, body: Callable[[Value], object], rest: Stretch, last: Value
) -> bool:
    """Run the trial. True if it failed nowhere, built no layer, took no exit and lost no state."""
    events = m.reporter.failures, m.budget.last_built, _exits(m, loop)
    private = sorted(liveness.variables_of(loop.node).private)
    before, items = {name: m.frame.scope.slots.get(name, MISSING) for name in private}, []

    def run_pass() -> None:
        items.append(copying.one_of_many(m, rest))
        body(items[-1])

    widened = widening.first_values(widening.repeat(m, loop, run_pass, count_of((rest,))))
    _end_on(m, private, items[-1], last)
    return (
        (m.reporter.failures, m.budget.last_built, _exits(m, loop)) == events
        and all(_is_harmless(s, old, s.slots.get(k, MISSING)) for (s, k), old in widened.items())
        and not any(_has_lost_what_is_read(m, loop, name, old) for name, old in before.items())
    )


def _exits(m: Machine, loop: Loop) -> int:
    """How many paths have left the loop. Only single passes can tell whether the rest go on."""
    return widening.exits_of(m, loop) + sum(map(len, m.handlers))


def _end_on(m: Machine, variables: list[str], item: Value, last: Value) -> None:
    """After the loop, its counter and what is derived from that have their last values."""
    facts, scope, pairs = m.facts, m.frame.scope, [(item, last)]
    for general, particular in pairs:
        if isinstance(general, tuple) and isinstance(particular, tuple):
            pairs += zip(general, particular, strict=False)
        elif isinstance(general, Expr) and is_size(particular):
            facts = facts.assume(equal(general, particular)) or facts
    for name in variables:
        if isinstance(value := scope.slots.get(name), Expr):
            m.heap.write(scope, name, facts.resolve(value))


def _is_as_exact(calls: Sequence[OperatorCall], exact: Vagueness, since: int) -> bool:
    """Whether the operators of a trial that began at `since` did as well as in a single pass."""
    folded = vagueness(calls)
    if any(folded.get(place, _LOST) > score for place, score in exact.items()):
        return False
    # A branch that the single pass did not take has nothing to be compared with but the rest.
    usual = max(exact.values(), default=0)
    return not any(
        folded[call.site.node] > usual or _varies(call.result, since)
        for call in calls
        if call.site.node not in exact and call.outcome is not Outcome.UNSEEN
    )


def _varies(result: Value, since: int) -> bool:
    """Whether a shape depends on the number of the pass."""
    sizes = [dim for dim in getattr(result, "dims", ()) if isinstance(dim, Expr)]
    return any(
        chance.decides(equal(symbol.size, 0)) and symbol.born > since
        for size in sizes
        for symbol in size.symbols
    )


def _is_harmless(store: Store[Any], old: Value, new: Value) -> bool:
    """Whether widening a slot lost only what loops measure, such as a loss."""
    if isinstance(store, List) and isinstance(old, tuple) and isinstance(new, tuple):
        return _only_gathers(old, new)
    if isinstance(old, TensorValue) and isinstance(new, TensorValue):
        return old.dims == new.dims and old.dtype is new.dtype and type(old.data) is not int
    return type(old) is type(new) is int or isinstance(old, (float, Expr, Claim, Unknown))


def _only_gathers(old: Items, new: Items) -> bool:
    """Whether a list has only gained like tensors, in a known number, or measurements."""
    if len(new) < len(old) or not (new and isinstance(new[-1], Many)):
        return False
    item = new[-1].item
    is_length_lost = type(count_of(old)) is int and type(count_of(new)) is not int
    if isinstance(item, TensorValue):
        return not is_length_lost and all(type(dim) is int for dim in item.dims)
    # Of a log it is enough to know that it is not empty.
    return isinstance(item, (float, Unknown)) and (bool(old) or not is_length_lost)


def _has_lost_what_is_read(m: Machine, loop: Loop, name: str, old: Value) -> bool:
    """Whether a variable that is private to each pass is now vaguer, and is read after the loop."""
    is_vaguer = _is_vaguer(old, m.frame.scope.slots.get(name, MISSING))
    return is_vaguer and widening.is_read_later(m, loop, name)


def _is_vaguer(old: Value, new: Value, depth: int = 2) -> bool:
    if old is new or old is MISSING or isinstance(old, (float, Expr, Claim, Unknown, Choice)):
        return False
    if isinstance(old, TensorValue) and isinstance(new, TensorValue):
        is_dtype_lost = type(old.dtype) is DType and type(new.dtype) is not DType
        return is_dtype_lost or _open_sizes(new) > _open_sizes(old)
    before, after = parts_of(old), parts_of(new)
    if before is None or after is None or type(new) is Choice:
        return type(old) is not type(new)
    pairs = itertools.zip_longest(before, after)
    return depth > 0 and any(_is_vaguer(a, b, depth - 1) for a, b in pairs)


def _open_sizes(value: Value) -> int:
    return sum(type(dim) is not int for dim in getattr(value, "dims", ()))

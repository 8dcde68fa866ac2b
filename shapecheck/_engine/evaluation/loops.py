"""Loops: unrolled while their passes are few and may differ, and otherwise taken together.

Unrolling is what follows a stack of unlike layers exactly. `folding` ends it once the passes prove
alike, and `widening` runs any number of passes as one.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from typing import Any

from shapecheck._algebra.conditions import Claim, at_least, negate
from shapecheck._algebra.sizes import Symbol, unknown_size
from shapecheck._engine.evaluation import (
    expressions,
    folding,
    following,
    laziness,
    names,
    progress,
    statements,
    widening,
)
from shapecheck._engine.objects import sequences
from shapecheck._engine.source import changes, syntax
from shapecheck._engine.state import copying, iterators, joins
from shapecheck._engine.state.frames import YIELDED, Loop, Nest, PathEnds
from shapecheck._engine.state.heap import Write
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.policy import MAX_UNROLL
from shapecheck._engine.state.stretches import ENDLESS, count_of, is_exact, is_left_over, is_stretch
from shapecheck._engine.state.values import (
    Items,
    List,
    Many,
    Range,
    Stretch,
    Value,
    is_layer,
    is_size,
    parts_of,
)

# Once one loop has spent this share of the budget, its remaining passes are taken together.
_UNROLL_SHARE = 4
# So are those of a loop that only counts, after this many steps without a layer: of its own, or of
# all the loops around it.
_MAX_STEPS_OF_COUNTING, _MAX_STEPS_OF_WHILE, _MAX_STEPS_OF_NEST = 500, 200, 1000
# And those of a loop over a table, after this many without an operator.
_MAX_STEPS_OF_TABLE = 100
_FEW, _SEVERAL = 5, 12


def run_for(m: Machine, node: ast.For) -> None:
    iterable = expressions.evaluate(m, node.iter)
    m.frame.node = node.iter

    def run_pass(item: Value) -> None:
        names.assign(m, node.target, item)
        statements.run_block(m, node.body)

    run = partial(_run_for, m, node, iterable)
    laziness.go_over(m, iterable, run_pass, run, partial(_may_leave, node))


def _run_for(
    m: Machine, node: ast.For, iterable: Value, items: Items, run_pass: laziness.Body
) -> None:
    if (
        m.cases
        and not m.reporter.quiet
        and m.cases.at_loop(m, m.frames, node.iter, count_of(items))
    ):
        items = sequences.items_of(m, iterable if isinstance(iterable, Range) else items)
    # `last` is the final counter of a range that is too long to unroll. `allowed` is the highest
    # counter that agrees with what the passes assumed, as when one indexes an axis of known size
    # with it.
    last = allowed = _last_of(m, iterable) if not is_exact(items) else None

    def body(item: Value) -> None:
        nonlocal allowed
        run_pass(item)
        if allowed is not None and is_size(item):
            allowed = min(allowed, m.facts.interval(item)[1])

    start, overruns = m.snapshot(), m.reporter.overruns
    with _loop(m, node) as loop:
        _run_passes(m, loop, items, body, not _indexes_by_counter(node))
        is_in_doubt = allowed != last or m.reporter.overruns > overruns
        if last is not None and is_in_doubt and not loop.breaks:
            # The last pass may be out of range, so it is run on its own.
            before_last = State(m.heap.snapshot(), start.facts)
            widening.look_for_failures(m, loop, partial(body, int(last)), before_last)
        if node.orelse:
            iterators.pass_on(m, iterable)
        _run_else(m, loop, node.orelse)


@syntax.remembered
def _may_leave(loop: Any) -> bool:
    """Whether a loop holds a statement that may end it early."""
    return any(type(s) in (ast.Break, ast.Return, ast.Raise) for s in syntax.statements_in(loop))


@syntax.remembered
def _indexes_by_counter(loop: Any) -> bool:
    """Whether a `for` uses its variables in a subscript."""
    subscripts = [node for node in syntax.walk(loop) if type(node) is ast.Subscript]
    counters = set(syntax.names_in(loop.target))
    return any(counters.intersection(syntax.names_in(node.slice)) for node in subscripts)


def run_over(
    m: Machine, items: Items, body: Callable[[Value], object], node: ast.AST | None = None
) -> None:
    """Run `body` for each of `items`. `node` tells this loop from others in the same expression."""
    with _loop(m, node or m.frame.node) as loop:
        _run_passes(m, loop, items, body, False)


def run_through(
    m: Machine, iterable: Value, body: laziness.Body, node: ast.AST | None = None
) -> None:
    """As `run_over`, for all the items of `iterable`."""
    laziness.go_over(m, iterable, body, partial(run_over, m, node=node or m.frame.node))


def run_while(m: Machine, node: ast.While) -> None:
    with _loop(m, node) as loop:

        def guarded(only_if_decided: bool = False) -> None:
            test = expressions.condition(m, node.test)
            if m.cases and not m.reporter.quiet:
                test = m.cases.at_while(m, m.frames, node.test, test)
            staying, leaving = m.facts.assume(test), m.facts.assume(negate(test))
            m.steered += isinstance(test, Claim) and (staying is None or leaving is None)
            if leaving is not None:
                start, m.facts = m.snapshot(), leaving
                with suppress(PathEnds), m.forked(staying is not None):
                    _run_else(m, loop, node.orelse)
                    loop.breaks.append(m.snapshot())
                m.restore(start)
            if staying is None:
                raise PathEnds
            m.facts = staying
            if not (only_if_decided and loop.breaks):
                with m.forked(leaving is not None):
                    statements.run_block(m, node.body)

        _unroll_while(m, loop, partial(guarded, True))
        widening.repeat(m, loop, guarded, unknown_size(low=1))
        if YIELDED in m.frame.scope.slots and not loop.breaks:
            # A generator that never ends is left where its consumer stops.
            m.frame.returns.append(m.exit_state())
        raise PathEnds


def _unroll_while(m: Machine, loop: Loop, body: Callable[[], None]) -> None:
    """Run passes for as long as it is certain that the loop goes on, if they are cheap.

    Those that work out a size are. A costly one is a simulation, which goes on for far longer.
    """
    began = m.budget.steps
    for done in range(0 if loop.node in loop.nest.alike else MAX_UNROLL):
        is_long = _spent(m, began) > _MAX_STEPS_OF_WHILE or _is_repeating(m, loop.nest.first_step)
        # The second pass is the first to see what a pass leaves behind.
        if (is_long and done > 1) or m.budget.is_exhausted:
            break
        start, checkpoint = m.snapshot(), Checkpoint(m)
        widening.run_pass(m, loop, body)
        if loop.breaks:
            # Whether it goes on is undecided from here, so this pass stands for them all.
            checkpoint.roll_back(keep_findings=True)
            m.restore(start)
            break
    loop.nest.alike[loop.node] = None


def _run_passes(
    m: Machine, loop: Loop, items: Items, body: Callable[[Value], object], are_alike: bool
) -> None:
    """`are_alike` says that an item does not pick what its pass works on."""

    def fold(exact: folding.Vagueness) -> bool:
        (rest,) = folding.together(m, tuple(reversed(pending)))
        is_early = len(pending) == len(items) - 1
        return is_stretch(rest) and folding.attempt(
            m, loop, body, rest, pending[0], exact, is_early
        )

    pending, returns, operators = list(reversed(items)), len(m.frame.returns), m.reporter.operators
    may_fold = len(items) > 1 and all(map(folding.is_counted, items))
    exact = loop.nest.alike.get(loop.node)
    may_have_ended = False
    while pending:
        if may_fold and exact and not loop.breaks:
            if fold(exact):
                return
            exact = None
        is_counted = type(pending[-1]) is int
        # Once two passes may have left the loop, more of the same tell nothing new.
        may_have_left = widening.exits_of(m, loop) - returns > 1
        is_spent = may_have_left and is_counted and len(pending) > _FEW
        if is_spent or (len(pending) > 1 and _has_run_long(m, loop, pending, are_alike)):
            pending = list(folding.together(m, tuple(reversed(pending))))
        entry, began, recorded = pending.pop(), m.budget.steps, len(operators)
        # Once a pass may have left the loop, later ones may never run, so nothing in them is
        # reported. A single `break` that only chance decides is the exception: some run gets past
        # it.
        is_by_chance = len(loop.breaks) == 1 and not loop.breaks[0].is_doubtful
        with m.silenced(may_have_ended or (bool(loop.breaks) and not is_by_chance)):
            if is_stretch(entry):
                widened = _run_stretch(m, loop, entry, body)
                may_have_ended = len(m.frame.returns) > returns
                may_have_ended |= progress.may_have_stopped(loop, widened)
                if pending and not (may_have_ended or loop.breaks):
                    progress.note_blurred(loop, widened)
            else:
                widening.run_pass(m, loop, partial(body, entry))
        if may_fold and pending and folding.is_worth_trying(m, loop, began, len(pending)):
            exact = folding.vagueness(operators[recorded:])
    loop.nest.finished.add(loop.node)


def _run_stretch(m: Machine, loop: Loop, entry: Stretch, body: laziness.Body) -> list[Write]:
    """Run the passes for all the items that `entry` stands for. Gives the widened slots."""
    count = count_of((entry,))
    low, high = m.facts.interval(count)
    # A count with bounds from 0 comes of a join, so its items exist on some paths only.
    is_doubtful = low == 0 and high < inf and isinstance(getattr(count, "atom", 0), Symbol)
    # An iterator that other code has taken from is most often empty.
    with m.forked(is_doubtful), m.silenced(low == 0 and is_left_over(count)):
        return widening.repeat(m, loop, lambda: body(copying.one_of_many(m, entry)), count)


def _last_of(m: Machine, iterable: Value) -> float | None:
    if not isinstance(iterable, Range):
        return None
    start, stop, step = map(m.facts.resolve, (iterable.start, iterable.stop, iterable.step))
    return stop - 1 if isinstance(start, int) and isinstance(stop, int) and step == 1 else None


def _has_run_long(m: Machine, loop: Loop, pending: list[Value], are_alike: bool) -> bool:
    """Whether the remaining passes are to be taken together, whatever that loses."""
    budget = m.budget
    if budget.is_exhausted or budget.steps - loop.first_step > budget.limit // _UNROLL_SHARE:
        return True
    if len(pending) > _FEW and following.has_lost_patience(m, loop.first_step):
        return True
    if not m.policy.takes_shortcuts:
        return False
    if not folding.is_counted(pending[-1]):
        return _is_revisit(m, loop, pending) or _is_long_table(m, loop, pending)
    if _spent(m, loop.first_step) > _MAX_STEPS_OF_COUNTING:
        return True
    # A short loop may be growing a shape, and is not made to pay for the loops around it.
    since = loop.nest.first_step if len(pending) > _SEVERAL else loop.first_step
    return _spent(m, since) > _MAX_STEPS_OF_NEST or (are_alike and _is_repeating(m, since))


def _is_revisit(m: Machine, loop: Loop, pending: list[Value]) -> bool:
    """Whether a loop goes over many objects again, as each training step does over the weights.

    One that sets attributes stays unrolled, or each write would blur all the items.
    """
    return (
        loop.node in loop.nest.finished
        and any(frame.repeats for frame in m.frames)
        and len(pending) > _SEVERAL
        and _spent(m, loop.first_step) > _MAX_STEPS_OF_TABLE
        and not changes.attributes_set(loop.node)
    )


def _is_long_table(m: Machine, loop: Loop, pending: list[Value]) -> bool:
    """Whether a loop over plain data has many items to go, and has long met no operator."""
    # These may be setting the sizes of a configuration one by one: a constructor, code that has
    # read a configuration file, and a stub that turns options into arguments.
    is_building = (
        any(frame.function and frame.function.name == "__init__" for frame in m.frames)
        or (m.default_run and m.default_run.has_read_files)
        or m.frame.source.is_stub
    )
    return (
        len(pending) > (MAX_UNROLL if is_building else _FEW)
        and not folding.holds_model(pending[-1])
        and _spent(m, max(loop.first_step, m.budget.last_operator)) > _MAX_STEPS_OF_TABLE
    )


def _is_repeating(m: Machine, since: int) -> bool:
    """Whether code has gone on for long, after step `since`, with the layers that it has."""
    return m.budget.steps - max(m.budget.last_built, since) > _MAX_STEPS_OF_NEST


def _spent(m: Machine, since: int) -> int:
    """The steps taken after `since` in which no layer was built or called."""
    return m.budget.steps - max(since, m.budget.last_built, m.budget.last_layer)


@contextmanager
def _loop(m: Machine, node: ast.AST) -> Iterator[Loop]:
    """Continue after a loop from its normal end and from each `break`."""
    frame = m.frame
    nest = next((outer.loops[0].nest for outer in m.frames if outer.loops), None) or Nest(
        m.budget.steps
    )
    loop = Loop(node, frame.loops[0].first_step if frame.loops else m.budget.steps, nest)
    frame.loops.append(loop)
    try:
        yield loop
        ends = [*loop.breaks, m.snapshot()] if loop.breaks else None
    except PathEnds:
        ends = loop.breaks
    finally:
        frame.loops.pop()
    if ends is not None:
        joins.merge(m, ends)
    for target in loop.may_fill:
        _doubt_layers(m, target)


def _doubt_layers(m: Machine, target: List) -> None:
    """Bound the count of layers that only some passes add: `_run_stretch` then doubts them."""
    items = target.slots["items"]
    for entry in items[-1:] if isinstance(items, tuple) else ():
        if type(entry) is Many and any(map(is_layer, parts_of(entry.item) or [entry.item])):
            m.facts = m.facts.assume(at_least(ENDLESS // 2 - entry.count, 0)) or m.facts


def _run_else(m: Machine, loop: Loop, otherwise: list[ast.stmt]) -> None:
    """Run a loop's `else`, where `break` belongs to the loop around it."""
    if otherwise:
        frame = m.frame
        frame.loops.pop()
        try:
            with m.forked(bool(loop.breaks)):
                statements.run_block(m, otherwise)
        finally:
            frame.loops.append(loop)

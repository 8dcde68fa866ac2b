"""Loops: unrolled where the passes are few and known, and otherwise run to a fixed point."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from shapecheck._algebra.conditions import at_least, negate
from shapecheck._algebra.sizes import Size, symbols_of, tick
from shapecheck._interpreter import (
    changes,
    copying,
    effort,
    expressions,
    joins,
    names,
    reporting,
    sequences,
    statements,
    syntax,
)
from shapecheck._interpreter.machine import MAX_UNROLL, Loop, Machine, Marks, PathEnds, State
from shapecheck._interpreter.values import List, Many, Range, Value

# Once one loop has spent this share of the budget, its remaining passes are taken together.
_UNROLL_SHARE = 4
_MAX_ROUNDS = 5


def run_for(m: Machine, node: ast.For) -> None:
    iterable = expressions.evaluate(m, node.iter)
    m.frame.node = node.iter

    def body(item: Value) -> None:
        names.assign(m, node.target, item)
        statements.run_block(m, node.body)

    items = sequences.items_of(m, iterable)
    if isinstance(iterable, List) and changes.changes_its_iterable(node):
        items = sequences.unknown_items(m.unknown("the loop changes what it goes over"))
    are_alike = isinstance(iterable, Range) and not syntax.indexes_near_counter(node)
    if isinstance(iterable, Range) and m.is_thorough and not are_alike:
        items = _with_last_apart(m, iterable) or items
    run_over(m, items, body, node.orelse, are_alike)


def _with_last_apart(m: Machine, span: Range) -> sequences.Items:
    """The items of a long range, whose last pass is the one that may index past an end."""
    start, stop, step = map(m.facts.resolve, (span.start, span.stop, span.step))
    if not (isinstance(start, int) and isinstance(stop, int) and step == 1 and start < stop):
        return ()
    return (*sequences.range_items(m, Range(start, stop - 1, 1)), stop - 1)


def run_over(
    m: Machine,
    items: sequences.Items,
    body: Callable[[Value], object],
    otherwise: list[ast.stmt] | None = None,
    are_alike: bool = False,
) -> None:
    """Run `body` for each of `items`, and then `otherwise` unless it broke off.

    `are_alike` says that an item does not pick what its pass works on.
    """
    pending, returns = list(reversed(items)), len(m.frame.returns)
    with _loop(m) as loop:
        while pending:
            is_idle = len(pending) > _MAX_ROUNDS and effort.is_idle(m, loop.first_step)
            # Once two passes may have left the loop, more of the same tell nothing new.
            exits = len(loop.breaks) + len(m.frame.returns) - returns
            is_counted = len(pending) > _MAX_ROUNDS and type(pending[-1]) is int
            is_idle |= is_counted and (exits > 1 or (are_alike and effort.only_repeats(m, loop)))
            if is_idle or (len(pending) > 1 and _is_over_budget(m, loop.first_step)):
                rest = tuple(reversed(pending))
                pending = list(sequences.summary(m, rest, sequences.count_of(rest)))
            entry = pending.pop()
            # After a pass that may have broken off, the next may be one that never happens.
            # Chance does not always stop a loop at its first pass, though.
            is_second = len(loop.breaks) == 1 and not loop.breaks[0].is_doubtful
            with m.silenced(bool(loop.breaks) and not is_second):
                if sequences.is_stretch(entry):
                    each = partial(_pass_over_one, m, entry, body)
                    _repeat(m, loop, each, sequences.count_of((entry,)))
                else:
                    _pass(m, loop, partial(body, entry))
        _finish(m, loop, otherwise)


def run_while(m: Machine, node: ast.While) -> None:
    with _loop(m) as loop:
        exits = len(loop.breaks)

        def guarded() -> None:
            test = expressions.condition(m, node.test)
            staying, leaving = m.facts.assume(test), m.facts.assume(negate(test))
            if leaving is not None:
                start, m.facts = m.snapshot(), leaving
                with suppress(PathEnds), m.forked(staying is not None):
                    _finish(m, loop, node.orelse)
                    loop.breaks.append(m.snapshot())
                m.restore(start)
            if staying is None:
                raise PathEnds
            m.facts = staying
            with m.forked(leaving is not None):
                statements.run_block(m, node.body)

        start, marks = m.snapshot(), Marks(m)
        for done in range(MAX_UNROLL):
            if _is_over_budget(m, loop.first_step) or effort.is_idle(m, loop.first_step):
                break
            if done:
                start, marks = m.snapshot(), Marks(m)
            _pass(m, loop, guarded)
            if len(loop.breaks) > exits:
                # Whether it goes on is undecided from here, so this pass stands for them all.
                marks.roll_back()
                m.restore(start)
                break
        _repeat(m, loop, guarded, 1)
        raise PathEnds


def _is_over_budget(m: Machine, first_step: int) -> bool:
    return m.is_exhausted or m.steps - first_step > m.budget // _UNROLL_SHARE


@contextmanager
def _loop(m: Machine) -> Iterator[Loop]:
    """Continue after a loop from its normal end and from each `break`."""
    frame = m.frame
    loop = Loop(frame.loops[0].first_step if frame.loops else m.steps)
    frame.loops.append(loop)
    try:
        yield loop
        if not loop.breaks:
            return
        ends = [*loop.breaks, m.snapshot()]
    except PathEnds:
        ends = loop.breaks
    finally:
        frame.loops.pop()
    joins.merge(m, ends)


def _finish(m: Machine, loop: Loop, otherwise: list[ast.stmt] | None) -> None:
    """Run a loop's `else`, where `break` belongs to the loop around it."""
    if otherwise:
        frame = m.frame
        frame.loops.pop()
        try:
            with m.forked(bool(loop.breaks)):
                statements.run_block(m, otherwise)
        finally:
            frame.loops.append(loop)


def _pass_over_one(m: Machine, many: Many, body: Callable[[Value], object]) -> None:
    body(copying.one_of_many(m, many))


def _pass(m: Machine, loop: Loop, body: Callable[[], object]) -> None:
    m.step()
    try:
        body()
        if not loop.continues:
            return
        ends = [*loop.continues, m.snapshot()]
    except PathEnds:
        ends = loop.continues
    loop.continues = []
    joins.merge(m, ends)


def _repeat(m: Machine, loop: Loop, body: Callable[[], object], count: Size) -> None:
    """Run `body` `count` times, by widening the state until one more pass changes nothing."""
    start, since, breaks = m.snapshot(), tick(), len(loop.breaks)
    head = start
    growth: dict[List, Size] = {}
    for round_number in range(_MAX_ROUNDS + 1):
        marks, withheld = Marks(m), m.log.withheld if m.log else 0
        m.frame.repeats += 1
        # A join costs as much as many statements, and more the deeper loops nest.
        m.steps += m.frame.repeats**2
        try:
            # The first pass pairs the first state with any item, so a branch may be impossible.
            with m.careful(round_number == 0):
                _pass(m, loop, body)
        except PathEnds:
            if m.facts.decide(at_least(count, 1)) and round_number == 0:
                raise
            m.restore(head)
            return
        finally:
            m.frame.repeats -= 1
        end = m.snapshot()
        joiner = joins.Joiner(m, head, loop_start=since)
        joiner.join_heaps()
        growth = _steady_growth(growth if round_number else None, joiner.appended, since)
        held_back = round_number == 0 and m.log is not None and m.log.withheld > withheld
        if not (joiner.grew or held_back) or round_number == _MAX_ROUNDS:
            break
        marks.roll_back(keep_findings=round_number == 0)
        if round_number == 0 and joiner.reshaped and start.facts.decide(at_least(count, 2)):
            _try_second_pass(m, loop, body, end)
        if round_number == _MAX_ROUNDS - 1:
            _forget_changes(m, joiner, since)
        m.facts = start.facts
        head = m.snapshot()
    widened = {target: target.items for target in growth}
    at_least_once = start.facts.decide(at_least(count, 1))
    joins.merge(m, [end] if at_least_once else [start, end])
    for target, added in growth.items() if len(loop.breaks) == breaks else ():
        *before, last = widened[target]
        if isinstance(last, Many) and last.born > since:
            m.heap.write(target, "items", (*before, last.with_count(added * count)))


def _try_second_pass(m: Machine, loop: Loop, body: Callable[[], object], first: State) -> None:
    """Look for failures in the state that the first pass left, which widening would blur."""
    if not m.is_thorough or not reporting.is_reportable(m):
        return
    widened, marks = m.snapshot(), Marks(m)
    m.restore(first)
    with suppress(PathEnds), m.careful():
        _pass(m, loop, body)
    marks.roll_back(keep_findings=True)
    m.restore(widened)


def _steady_growth(
    known: dict[List, Size] | None, appended: dict[List, sequences.Items], since: int
) -> dict[List, Size]:
    """The lists to which every pass adds the same number of items, and that number."""
    counts = {target: sequences.count_of(items) for target, items in appended.items()}
    return {
        target: count
        for target, count in counts.items()
        if all(symbol.born < since for symbol in symbols_of(count))
        and (known is None or known.get(target) == count)
    }


def _forget_changes(m: Machine, joiner: joins.Joiner, since: int) -> None:
    cause = m.unknown("a loop keeps changing it")
    for store, slots in joiner.difference.theirs.items():
        for key in slots if store.born < since else ():
            vague = sequences.unknown_items(cause) if isinstance(store, List) else cause.derived()
            m.heap.write(store, key, vague)

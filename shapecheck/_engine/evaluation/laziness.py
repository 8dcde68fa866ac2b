"""Loops over something that their own body may change: a list, a dict's view or an iterator.

The items are worked out before the first pass. If a pass turns out to change those still to come,
the loop is run again on unknown items.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from shapecheck._engine.objects import attributes, sequences
from shapecheck._engine.source import syntax
from shapecheck._engine.state import iterators
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.stretches import (
    count_of,
    is_exact,
    is_left_over,
    leftovers,
    unknown_items,
)
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Function,
    Instance,
    Items,
    List,
    Value,
    method,
)

Body: TypeAlias = Callable[[Value], object]


class _Disturbed(Exception):
    """A pass has changed the items that are still to come."""


def _own_iter(m: Machine, instance: Instance) -> Value:
    """Its `__iter__`, if that is a generator in the checked code."""
    found = attributes.in_classes(m, instance.cls.mro, "__iter__")
    if isinstance(found, Function) and not found.source.is_stub and syntax.is_generator(found.node):
        return method(found, instance)
    return MISSING


def _values_viewed(source: List) -> Items:
    """The values of the dict that `source` is a live view of, unless it shows only the keys."""
    mapping, place = source.view_of or (None, 0)
    return () if mapping is None or place == 0 else tuple(mapping.slots.values())


def go_over(
    m: Machine,
    iterable: Value,
    body: Body,
    run: Callable[[Items, Body], object],
    may_stop: Callable[[], bool] = bool,
) -> None:
    """Have `run` apply `body` to the items of `iterable`, to the last unless it `may_stop`."""
    source = m.present(iterable)
    if type(source) is Instance and (start_of := _own_iter(m, source)) is not MISSING:
        iterable = source = m.present(m.call(start_of, Arguments()))
    if type(source) is not List or m.frame.source.is_stub:
        run(sequences.items_of(m, iterable), body)
        return
    plan = iterators.advance(m, source)
    items = sequences.take_items(m, source)
    left, taken = source.slots["items"], 0
    # Whether some path has left the latest pass by a jump, and so missed `check_items`.
    has_jumped = False
    start, checkpoint = m.snapshot(), Checkpoint(m)
    is_lazy = iterators.is_iterator(source)
    if plan and (plan.findings or plan.facts_after is not plan.facts_before) and not may_stop():
        iterators.reach_end(m, plan)

    viewed = _values_viewed(source)

    def check_items() -> None:
        if viewed and iterators.differ(_values_viewed(source)[taken:], viewed[taken:]):
            raise _Disturbed(source)
        now = source.slots["items"]
        if now is not left and (is_lazy or iterators.has_changed(source, items, taken)):
            raise _Disturbed(source)
        if iterators.is_stale(m, source, taken):
            raise _Disturbed(source)

    def watched(item: Value) -> None:
        nonlocal taken, has_jumped
        if has_jumped:
            check_items()
        taken, has_jumped = taken + 1, True
        resumed(item)
        has_jumped = bool(m.frame.loops[-1].continues)
        check_items()

    def resumed(item: Value) -> None:
        iterators.pass_on(m, source)
        body(item)

    def after_change(item: Value) -> None:
        iterators.rerun(m, source)
        resumed(item)

    try:
        run(items, watched)
        if has_jumped:
            check_items()
        # One without a plan may stand for a library's view, which can be gone over again.
        if source.plans and is_exact(items) and not may_stop():
            m.heap.write(source, "items", ())
    except _Disturbed as signal:
        if signal.args[0] is not source:
            raise
        checkpoint.roll_back()
        m.restore(start)
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "the loop changes what it goes over")
        replace = leftovers if is_left_over(count_of(items)) else unknown_items
        run(replace(cause, before=items), after_change)
        iterators.rerun(m, source)
    iterators.pass_on(m, source)

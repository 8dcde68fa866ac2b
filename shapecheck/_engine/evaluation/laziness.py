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
Runner: TypeAlias = Callable[[Items, Body], object]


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


class _Watch:
    """Runs the passes over `source`, and raises `_Disturbed` if one changes the later `items`."""

    def __init__(self, m: Machine, source: List, items: Items, body: Body) -> None:
        self.m, self._source, self._items, self._body = m, source, items, body
        self._left, self._viewed = source.slots["items"], _values_viewed(source)
        self._taken = 0
        # Whether some path has left the latest pass by a jump, and so was not checked.
        self._has_jumped = False

    def run_pass(self, item: Value) -> None:
        self.check_jumps()
        self._taken, self._has_jumped = self._taken + 1, True
        iterators.pass_on(self.m, self._source)
        self._body(item)
        self._has_jumped = bool(self.m.frame.loops[-1].continues)
        self._check()

    def check_jumps(self) -> None:
        if self._has_jumped:
            self._check()

    def _check(self) -> None:
        source, taken, viewed = self._source, self._taken, self._viewed
        if viewed and iterators.differ(_values_viewed(source)[taken:], viewed[taken:]):
            raise _Disturbed(source)
        if source.slots["items"] is not self._left and (
            iterators.is_iterator(source) or iterators.has_changed(source, self._items, taken)
        ):
            raise _Disturbed(source)
        if iterators.is_stale(self.m, source, taken):
            raise _Disturbed(source)


def go_over(
    m: Machine, iterable: Value, body: Body, run: Runner, may_stop: Callable[[], bool] = bool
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
    watch, start, checkpoint = _Watch(m, source, items, body), m.snapshot(), Checkpoint(m)
    if plan and (plan.findings or plan.facts_after is not plan.facts_before) and not may_stop():
        iterators.reach_end(m, plan)
    try:
        run(items, watch.run_pass)
        watch.check_jumps()
        # One without a plan may stand for a library's view, which can be gone over again.
        if source.plans and is_exact(items) and not may_stop():
            m.heap.write(source, "items", ())
    except _Disturbed as signal:
        if signal.args[0] is not source:
            raise
        checkpoint.roll_back()
        m.restore(start)
        _run_on_unknowns(m, source, items, body, run)
    iterators.pass_on(m, source)


def _run_on_unknowns(m: Machine, source: List, items: Items, body: Body, run: Runner) -> None:
    """Run the loop on any number of unknown items, in place of the `items` that it disturbs."""

    def run_pass(item: Value) -> None:
        iterators.rerun(m, source)
        iterators.pass_on(m, source)
        body(item)

    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "the loop changes what it goes over")
    replace = leftovers if is_left_over(count_of(items)) else unknown_items
    run(replace(cause, before=items), run_pass)
    iterators.rerun(m, source)

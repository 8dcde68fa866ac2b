"""The states that a block passes through, at any of which an exception may break it off."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state import holdings, joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.heap import Journal, Version, blurred
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.stretches import leftovers
from shapecheck._engine.state.values import MISSING, List, Scope, Store, Value, parts_of

_AT_ANY_POINT = "an exception may come at any point"


def run(m: Machine, start: State, block: Callable[[], None]) -> tuple[list[State], list[State]]:
    """Run `block` from `start`, which is the latest snapshot.

    Gives two lists of at most one state: that at the end of the block, and one that covers the
    stages in between, unless `start` and the end already do.
    """
    with m.heap.trail() as trail:
        try:
            block()
            ends = [m.snapshot()]
        except PathEnds:
            ends = []
    held = _held(trail, start.version.sealed)
    changed = {id(key if store is m.world else store) for store, key in held}
    is_uncovered = False
    # A join of two tensors reads what they have become in place, so that comes first.
    for store, key in sorted(held, key=lambda slot: slot[0] is not m.world):
        first, *values = held[store, key]
        # The old object may have been changed before it was replaced.
        if store.born > start.version.sealed or _holds_any(first, changed):
            values.append(first)
        if type(store) is List and any(_is_shorter(value, first) for value in values):
            # The block has removed items. They remain only if it raises first, which may never
            # happen, so they count as leftovers, on which nothing is reported.
            values.append(leftovers(m.unknown(Cause.JOIN, _AT_ANY_POINT)))
        values = list({id(value): value for value in values}.values())
        if not (ends and len(values) == 1 and values[0] is store.slots.get(key, MISSING)):
            m.heap.write(store, key, _any_of(m, store, values), is_join=True)
            is_uncovered = True
    return ends, [State(m.heap.snapshot(), start.facts)] if is_uncovered else []


def _held(trail: list[Version], since: int) -> Journal:
    """All that each slot has held. A newer object counts once it is stored in an older one."""
    held: Journal = {}
    stored: set[Store[Any]] = set()
    for version in trail:
        for store, key, old, new in version.writes:
            if store.born < since or store in stored:
                held.setdefault((store, key), [old]).append(new)
                if isinstance(new, Store):
                    stored.update([v for v in (new, *new.slots.values()) if isinstance(v, Store)])
    return held


def _is_shorter(items: Value, before: Value) -> bool:
    return isinstance(items, tuple) and isinstance(before, tuple) and len(items) < len(before)


def _holds_any(value: Value, ids: set[int]) -> bool:
    """Whether `value` is one of some objects, or has one as a part."""
    if not isinstance(value, (Store, TensorValue)):
        return any(id(part) in ids for part in parts_of(value) or ())
    return any(id(part) in ids for part in holdings.inside([value]))


def _any_of(m: Machine, store: Store[Any], values: list[Value]) -> Value:
    if len(values) > joins.MAX_OPTIONS + 1:
        cause = m.unknown(Cause.JOIN, _AT_ANY_POINT)
        return blurred(store, joins.covering(cause, values), values)
    if type(store) is Scope or store is m.world:
        values = [value for value in values if value is not MISSING] or values
    return joins.join_values(m, values)

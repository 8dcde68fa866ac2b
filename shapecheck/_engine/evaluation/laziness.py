"""Generators and `map` are run at once, though Python runs them as their items are asked for.

What could differ between the two orders is forgotten.
"""

from __future__ import annotations

import ast
from typing import Any

from shapecheck._engine.source import changes
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.heap import Version
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import unknown_items
from shapecheck._engine.state.values import Class, Dict, Instance, List, ListKind, Scope, Store


def forget_writes(m: Machine, since: Version) -> None:
    """A generator has run from `since`. Its consumer may see any stage of what it wrote."""
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a generator sets it as it goes")
    for store, key in m.heap.written(since):
        if isinstance(store, List) and store.kind is not ListKind.ITERATOR:
            m.heap.write(store, "items", unknown_items(cause))
        elif isinstance(store, (Instance, Dict, Class, Scope)):
            owner: Store[Any] = store
            m.heap.write(owner, key, cause.derived())


def note_kept(m: Machine, iterator: List, statement: ast.Assign) -> None:
    """`statement` keeps `iterator` for later."""
    around = m.frame.function.node if m.frame.function else m.frame.source.tree
    if iterator.code and (outer := changes.names_read(iterator.code)):
        _forget_if(m, iterator, bool(outer & changes.changed_while_kept(statement, around)))


def note_consumed(m: Machine, iterator: List, loop: ast.For) -> None:
    if iterator.code:
        changed = changes.names_changed(loop)
        _forget_if(m, iterator, bool(changed & changes.names_read(iterator.code)))


def _forget_if(m: Machine, iterator: List, is_stale: bool) -> None:
    if is_stale:
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator reads what changes before it runs")
        m.heap.write(iterator, "items", unknown_items(cause))

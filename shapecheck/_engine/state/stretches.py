"""The entries of a tuple or a list, of which a stretch stands for a number of items."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeGuard

from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import Size, symbols_of, tick, total, unknown_size
from shapecheck._engine.state.holdings import objects_in
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Choice,
    Class,
    Items,
    Many,
    Record,
    Stretch,
    Value,
    is_size,
)

if TYPE_CHECKING:
    from typing_extensions import TypeIs

_STRETCHES = frozenset((Many, Run))
# The length of an endless iterator.
ENDLESS = 2**62


def is_stretch(entry: Value) -> TypeIs[Stretch]:
    return type(entry) is Many or type(entry) is Run


def is_exact(items: Items) -> bool:
    """Whether each entry is one item."""
    return _STRETCHES.isdisjoint(map(type, items))


def count_of(items: Items) -> Size:
    if is_exact(items):
        return len(items)
    if len(items) == 1 and type(only := items[0]) is Many:
        return only.count
    return total(e.count if type(e) is Many else e.length if type(e) is Run else 1 for e in items)


def new_record(cls: Class, items: Iterable[Value]) -> Record:
    made = Record(items)
    made.cls = cls
    return made


def unknown_items(cause: Unknown, count: Size | None = None, before: Value = ()) -> Items:
    """Any of them may be one of the objects in `before`, which they replace."""
    since = tick()
    item = cause.derived(str if cause.kind is str else None)
    if before:
        item.may_be = tuple(dict.fromkeys(objects_in(before)))
    return (Many(item, unknown_size() if count is None else count, since),)


def leftovers(cause: Unknown, before: Value = ()) -> Items:
    """What an iterator has left after other code took from it, which may well be nothing.

    The bound `ENDLESS` on the count marks it, for `is_left_over`.
    """
    return unknown_items(cause, unknown_size(high=ENDLESS), before)


def is_left_over(count: Size) -> bool:
    """Whether `count` comes of that of some `leftovers`."""
    return any(symbol.high == ENDLESS for symbol in symbols_of(count))


def may_be_absent(value: Value) -> TypeGuard[Choice]:
    return type(value) is Choice and any(option is MISSING for _, option in value.options)


def as_dims(items: Items) -> Dims | None:
    """`items` as a shape, if all are sizes but for one run at most."""
    dims = [entry for entry in items if is_size(entry) or type(entry) is Run]
    is_shape = len(dims) == len(items) and sum(type(dim) is Run for dim in dims) < 2
    return tuple(dims) if is_shape else None


def _map_entry(entry: Value, change: Callable[[Value], Value]) -> Value:
    """`entry` with `change` applied to each item that it stands for."""
    return (
        Many(change(entry.item), entry.count, entry.since) if type(entry) is Many else change(entry)
    )


def column(pairs: Items, index: int) -> Items:
    """The first or the second of each pair."""
    return tuple(
        [
            _map_entry(e, lambda pair: pair[index] if isinstance(pair, tuple) else pair)
            for e in pairs
        ]
    )

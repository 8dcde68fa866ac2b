"""Builtins that go over iterables. See `state/iterators.py` for when their code runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce, wraps
from math import inf
from typing import Any

from shapecheck._algebra.conditions import (
    Claim,
    Condition,
    all_of,
    any_of,
    at_least,
    equal,
    flags_in,
    is_unread,
    unread_test,
)
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, minimum, tick, unknown_int, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.evaluation import loops
from shapecheck._engine.objects import attributes, candidates, comparisons, sequences
from shapecheck._engine.state import branches, chance, copying, iterators, joins, raising
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import (
    ENDLESS,
    count_of,
    is_exact,
    is_stretch,
    unknown_items,
)
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Choice,
    Class,
    Dict,
    Function,
    Instance,
    Items,
    List,
    ListKind,
    Many,
    Range,
    Value,
    is_size,
    unknown_truth,
)

# Columns of more entries than this are not paired entry by entry.
_MAX_PAIRED = 8


def iterator(items: tuple[Value, ...]) -> List:
    return List(items, ListKind.ITERATOR)


def lazy(function: Callable[..., Value], in_step: bool = False) -> Callable[..., Value]:
    """A native that gives an iterator. `in_step`: its nth item is made of its arguments' nth."""

    @wraps(function)
    def run(m: Machine, *given: Value, **named: Value) -> Value:
        work = partial(function, m, *given, **named)
        if in_step:
            return iterators.make(m, (), work, given)
        return iterators.make(m, (*given, *named.values()), work)

    return run


def as_size(m: Machine, value: Value) -> Size:
    """A value where Python needs an int."""
    value = m.present(value)
    if isinstance(value, TensorValue):
        value = value.data
    if isinstance(value, Unknown) and value.kind is None:
        value.is_only_compared = False
        return value.as_size()
    return value + 0 if is_size(value) or type(value) is bool else unknown_int()


@native("builtins.len")
def length(m: Machine, value: Value) -> Value:
    value = m.present(value)
    if isinstance(value, str):
        return len(value)
    if isinstance(value, (tuple, List)):
        return m.facts.resolve(
            count_of(value if isinstance(value, tuple) else sequences.present_items(m, value))
        )
    if isinstance(value, (Dict, Range, Class)):
        return count_of(sequences.items_of(m, value))
    if isinstance(value, Choice):
        return branches.for_each_option(m, value, partial(length, m))
    if isinstance(value, (TensorValue, Instance)):
        value = attributes.call_special(m, value, "__len__")
        return value if is_size(value) else unknown_size()
    return m.facts.resolve(value.length()) if isinstance(value, Unknown) else unknown_size()


@native("builtins.range")
def _range(m: Machine, first: Value, stop: Value = MISSING, step: Value = 1) -> Value:
    bounds = (0, first, step) if stop is MISSING else (first, stop, step)
    return Range(*[as_size(m, bound) for bound in bounds])


@native("builtins.slice")
def _slice(m: Machine, *bounds: Value) -> Value:
    return slice(*bounds) if 1 <= len(bounds) <= 3 else MISSING


@native("builtins.iter")
def _iter(m: Machine, value: Value) -> Value:
    if iterators.is_iterator(value):
        return value
    if isinstance(value, Instance):
        made = attributes.call_special(m, value, "__iter__")
        if isinstance(made, (List, Instance)):
            return made
        return iterator(sequences.items_of(m, value if made is MISSING else made))
    return iterators.make(m, (), lambda: iterator(sequences.items_of(m, value)), (value,))


@native("builtins.next")
def _next(m: Machine, source: Value, default: Value = MISSING) -> Value:
    if isinstance(source, Unknown):
        candidates.take_items(m, source)
    if not isinstance(source, List):
        m.stops += default is MISSING
        return attributes.call_special(m, source, "__next__")
    iterators.advance(m, source)
    items = source.items
    if default is MISSING and not m.facts.decide(at_least(count_of(items), 1)):
        m.stops += 1
        raising.note_risk(m, "StopIteration")
    if m.planning:
        m.planning.given.append(source)
    if not items and default is MISSING and m.handlers:
        raising.raises(m, "StopIteration")
    if not items:
        return raising.fails(m, "StopIteration") if default is MISSING else default
    _drop_first(m, source)
    first = sequences.index_into(m, items, 0)
    is_there = default is MISSING or m.decide(at_least(count_of(items), 1))
    return first if is_there else joins.join_values(m, [first, default])


@native("builtins.generator.close")
def _close(m: Machine, source: List) -> None:
    raising.note_risk(m, "AttributeError")
    raising.may_raise(m)
    iterators.abandon(m, source, m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator was closed"))


def _drop_first(m: Machine, source: List) -> None:
    """An iterator that `source` may be keeps its kind of item, though not their number."""
    for other in m.heap.aliases.others(source):
        if isinstance(other, List):
            m.heap.write_alone(other, "items", sequences.summary(m, other.items, unknown_size()))
    if source in m.heap.summaries:
        left = sequences.summary(m, source.items, unknown_size())
    else:
        left = sequences.slice_of(m, source.items, slice(1, None))
    m.heap.write_alone(source, "items", left)


def _enumerate(m: Machine, iterable: Value, start: Value = 0) -> Value:
    position, pairs = as_size(m, start), []
    for entry in sequences.items_of(m, iterable):
        count = count_of((entry,))
        if is_stretch(entry):
            since = tick()
            last = count - 1 if isinstance(count, int) and 1 < count < ENDLESS else inf
            pair = position + chance.count(last), copying.one_of_many(m, entry)
            entry = Many(pair, count, since)
        else:
            entry = position, entry
        pairs.append(entry)
        position += count
    return iterator(tuple(pairs))


native("builtins.enumerate")(lazy(_enumerate, in_step=True))


@native("builtins.zip", raw=True)
def _zip(m: Machine, arguments: Arguments) -> Value:
    return iterators.make(m, (), partial(zipped, m, arguments), arguments.positional)


def zipped(m: Machine, arguments: Arguments) -> Value:
    if not is_exact(arguments.positional):
        return _transposed(m, arguments.positional)
    columns = _columns(m, arguments.positional)
    if not columns or all(map(is_exact, columns)):
        return iterator(tuple(zip(*columns, strict=False)))
    counts = [count_of(column) for column in columns]
    if arguments.keywords.get("strict") is True:
        m.facts = m.facts.assume(all_of([equal(counts[0], n) for n in counts[1:]])) or m.facts
    exact = [count for count, column in zip(counts, columns, strict=True) if is_exact(column)]
    count = m.facts.resolve(reduce(minimum, [c for c in counts if c != ENDLESS] or [ENDLESS]))
    if exact and isinstance(count, int):
        rows = [
            tuple([sequences.index_into(m, c, index) for c in columns]) for index in range(count)
        ]
        return iterator(tuple(rows))
    # Full batches are paired with full ones, for as long as every column has them.
    leading = [count_of(column[:1]) for column in columns]
    if 1 < max(map(len, columns)) <= _MAX_PAIRED and all(
        type(n) is int and 0 < n < ENDLESS for n in leading
    ):
        shared = reduce(minimum, leading)
        firsts, rests = zip(*[_cut(column, shared) for column in columns], strict=True)
        return iterator(
            paired(m, firsts, shared) + sequences.items_of(m, zipped(m, Arguments(rests)))
        )
    return iterator(paired(m, columns, count))


def _columns(m: Machine, iterables: Items) -> list[Items]:
    """The items of iterables that take turns, until one of them ends."""
    if len(iterables) == 1:
        return [sequences.items_of(m, iterables[0])]
    columns, lazy_ones = [], [one for one in iterables if iterators.is_iterator(one)]
    plans = [iterators.advance(m, one) for one in iterables]
    for one in iterables:
        take = sequences.take_items(m, one) if isinstance(one, List) else None
        columns.append(sequences.some_items_of(m, one) if take is None else take)
    if len(set(map(id, lazy_ones))) < len(lazy_ones) or (
        len(lazy_ones) > 1 and any(iterators.is_stale(m, one) for one in lazy_ones)
    ):
        return [unknown_items(m.unknown(Cause.MAY_HAVE_CHANGED, "iterators share a source"))] * len(
            columns
        )
    counts = [count_of(column) for column in columns]
    for plan, count in zip(plans, counts, strict=True):
        if plan and all(m.facts.decide(at_least(other - count, 0)) for other in counts):
            iterators.reach_end(m, plan)
    return columns


def _cut(column: Items, count: Size) -> tuple[Items, Items]:
    """The first `count` items, which lie within the first entry, and the others."""
    first, left = column[0], count_of(column[:1]) - count
    rest = (first.with_count(left),) if left != 0 and isinstance(first, Many) else ()
    return column[:1], rest + column[1:]


def paired(m: Machine, columns: Sequence[Items], count: Size) -> Items:
    since = tick()
    return (Many(tuple([sequences.any_item(m, column) for column in columns]), count, since),)


def _transposed(m: Machine, rows: tuple[Value, ...]) -> Value:
    """`zip(*rows)` for an unknown number of rows."""
    since = tick()
    row = m.present(sequences.any_item(m, rows))
    if not (isinstance(row, (tuple, List)) and is_exact(items := sequences.items_of(m, row))):
        return MISSING
    return iterator(tuple([(Many(item, count_of(rows), since),) for item in items]))


def reversed_items(m: Machine, value: Value) -> List:
    items = sequences.items_of(m, value)
    return iterator(tuple([Run() if type(entry) is Run else entry for entry in reversed(items)]))


native("builtins.reversed")(lazy(reversed_items))


def apply_key(m: Machine, key: Value, items: Items) -> None:
    """Call a sort's `key` on each item, for what it may change."""
    if isinstance(key, (Function, Bound)):
        with m.silenced(), m.incidentally():
            loops.run_over(m, items, lambda item: m.call(key, Arguments((item,))))


@native("builtins.sorted")
def _sorted(m: Machine, iterable: Value, *, key: Value = None, reverse: Value = False) -> Value:
    items = (
        iterable.items
        if isinstance(iterable, List) and iterable.kind is ListKind.SET
        else sequences.items_of(m, iterable)
    )
    apply_key(m, key, items)
    kinds = {
        str if isinstance(item, str) else float if isinstance(item, (int, float)) else None
        for item in items
    }
    if key is None and type(reverse) is bool and kinds in ({str}, {float}):
        comparable: Sequence[Any] = items
        return List(tuple(sorted(comparable, reverse=reverse)))
    return List(sequences.summary(m, items, count_of(items)) if items[1:] else items)


@native("builtins.map")
def _map(m: Machine, function: Value, *iterables: Value) -> Value:
    return lazy(starmap)(m, function, _zip(m, Arguments(iterables)))


@native("builtins.filter")
@lazy
def _filter(m: Machine, test: Value, iterable: Value) -> Value:
    result = iterator(())

    def each(item: Value) -> None:
        kept = comparisons.truth(m, item if test is None else m.call(test, Arguments((item,))))
        branches.branch(
            m, kept, lambda: sequences.extend(m, result, (m.settle(item),)), lambda: None
        )
        iterators.note_item(m)

    return _unless_stopped(m, iterable, each, result)


def _unless_stopped(
    m: Machine, iterable: Value, each: Callable[[Value], None], result: List
) -> Value:
    """`result` as `each` fills it, unless a `StopIteration` from there may be taken for its end."""
    facts, may_have_stopped = m.facts, False

    def watched(item: Value) -> None:
        nonlocal may_have_stopped
        stops = m.stops
        try:
            with m.silenced(may_have_stopped):
                each(item)
        finally:
            may_have_stopped |= m.stops > stops

    loops.run_through(m, iterable, watched)
    if not may_have_stopped:
        return result
    m.facts = facts
    return m.unknown(Cause.UNDECIDED, "a StopIteration may end the iterator early")


def _quantified(
    combine: Callable[[list[Condition]], Condition], m: Machine, iterable: Value
) -> Value:
    items = sequences.some_items_of(m, iterable)
    return combine([_of_stretch(e) if is_stretch(e) else comparisons.truth(m, e) for e in items])


def _of_stretch(entry: Value) -> Condition:
    """What several items come to, which is as unread as the test that made each."""
    item = getattr(entry, "item", None)
    is_test = isinstance(item, Claim) and any(map(is_unread, flags_in(item)))
    return unread_test(tick()) if is_test else unknown_truth()


native("builtins.all")(partial(_quantified, all_of))
native("builtins.any")(partial(_quantified, any_of))


def starmap(m: Machine, function: Value, rows: Value) -> Value:
    result = iterator(())

    def each(row: Value) -> None:
        given = Arguments(sequences.items_of(m, row))
        sequences.extend(m, result, (m.call(function, given),))
        iterators.note_item(m)

    return _unless_stopped(m, rows, each, result)

"""Builtins and `itertools` functions that go over iterables. All are evaluated at once."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Sequence
from functools import partial, reduce
from math import inf

from shapecheck._algebra.conditions import all_of, any_of, at_least
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, minimum, product, tick, unknown_int, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter import (
    attributes,
    branches,
    calls,
    chance,
    comparisons,
    copying,
    guards,
    joins,
    loops,
    operators,
    sequences,
)
from shapecheck._interpreter.heap import MISSING, Store
from shapecheck._interpreter.machine import MAX_UNROLL, Machine
from shapecheck._interpreter.natives.registry import FUNCTIONS, native
from shapecheck._interpreter.values import (
    Arguments,
    Choice,
    Class,
    Dict,
    Instance,
    List,
    Many,
    Range,
    Unknown,
    Value,
    is_size,
    unknown_truth,
)

# The length of an endless iterator.
_ENDLESS = 2**62


def iterator(items: tuple[Value, ...]) -> List:
    return List(items, "iterator")


def as_size(m: Machine, value: Value) -> Size:
    """A value where Python needs an int."""
    value = m.present(value)
    if isinstance(value, TensorValue):
        value = value.data
    if isinstance(value, Unknown) and value.kind is None:
        value.parts.pop(int, None)
        return value.as_size()
    return value + 0 if is_size(value) or type(value) is bool else unknown_int()


@native("builtins.len")
def length(m: Machine, value: Value) -> Value:
    value = m.present(value)
    if isinstance(value, str):
        return len(value)
    if isinstance(value, (tuple, List)):
        return m.facts.resolve(
            sequences.count_of(value if isinstance(value, tuple) else value.items)
        )
    if isinstance(value, (Dict, Range, Class)):
        return sequences.count_of(sequences.items_of(m, value))
    if isinstance(value, Choice):
        return branches.for_each_option(m, value, partial(length, m))
    if isinstance(value, (TensorValue, Instance)):
        found = attributes.special_method(m, value, "__len__")
        value = value if found is MISSING else calls.call(m, found, Arguments())
        return value if is_size(value) else unknown_size()
    return m.facts.resolve(value.length()) if isinstance(value, Unknown) else unknown_size()


@native("builtins.range")
def _range(m: Machine, first: Value, stop: Value = MISSING, step: Value = 1) -> Value:
    bounds = (0, first, step) if stop is MISSING else (first, stop, step)
    return Range(*[as_size(m, bound) for bound in bounds])


@native("builtins.slice")
def _slice(m: Machine, *bounds: Value) -> Value:
    return slice(*bounds) if 1 <= len(bounds) <= 3 else NotImplemented


@native("builtins.iter")
def _iter(m: Machine, value: Value) -> Value:
    is_one = isinstance(value, List) and value.kind == "iterator"
    return value if is_one else iterator(sequences.items_of(m, value))


@native("builtins.next")
def _next(m: Machine, source: Value, default: Value = MISSING) -> Value:
    if not isinstance(source, List):
        found = (
            attributes.special_method(m, source, "__next__")
            if isinstance(source, Instance)
            else MISSING
        )
        return NotImplemented if found is MISSING else calls.call(m, found, Arguments())
    items = source.items
    if not items:
        return guards.fails(m, "StopIteration") if default is MISSING else default
    m.heap.write(source, "items", sequences.slice_of(m, items, slice(1, None)))
    first = sequences.index_into(m, items, 0)
    is_there = default is MISSING or m.facts.decide(at_least(sequences.count_of(items), 1))
    return first if is_there else joins.join_values(m, [first, default])


@native("builtins.enumerate")
def _enumerate(m: Machine, iterable: Value, start: Value = 0) -> Value:
    position, pairs = as_size(m, start), []
    for entry in sequences.items_of(m, iterable):
        count = sequences.count_of((entry,))
        if sequences.is_stretch(entry):
            since = tick()
            pair = position + chance.count(inf), copying.one_of_many(m, entry)
            entry = Many(pair, count, since)
        else:
            entry = position, entry
        pairs.append(entry)
        position += count
    return iterator(tuple(pairs))


@native("builtins.zip", raw=True)
def _zip(m: Machine, arguments: Arguments) -> Value:
    if not sequences.is_exact(arguments.positional):
        return _transposed(m, arguments.positional)
    columns = [sequences.items_of(m, iterable) for iterable in arguments.positional]
    if not columns or all(map(sequences.is_exact, columns)):
        return iterator(tuple(zip(*columns, strict=False)))
    counts = [sequences.count_of(column) for column in columns]
    exact = [
        count for count, column in zip(counts, columns, strict=True) if sequences.is_exact(column)
    ]
    count = m.facts.resolve(reduce(minimum, [c for c in counts if c != _ENDLESS] or [_ENDLESS]))
    if exact and isinstance(count, int):
        rows = [
            tuple([sequences.index_into(m, c, index) for c in columns]) for index in range(count)
        ]
        return iterator(tuple(rows))
    # Full batches are paired with full ones, for as long as every column has them.
    leading = [sequences.count_of(column[:1]) for column in columns]
    if any(column[1:] for column in columns) and all(
        type(n) is int and 0 < n < _ENDLESS for n in leading
    ):
        shared = reduce(minimum, leading)
        firsts, rests = zip(*[_cut(column, shared) for column in columns], strict=True)
        return iterator(_paired(m, firsts, shared) + _zip(m, Arguments(rests)).items)
    return iterator(_paired(m, columns, count))


def _cut(column: sequences.Items, count: Size) -> tuple[sequences.Items, sequences.Items]:
    """The first `count` items, which lie within the first entry, and the others."""
    left = sequences.count_of(column[:1]) - count
    return column[:1], ((column[0].with_count(left),) if left != 0 else ()) + column[1:]


def _paired(m: Machine, columns: Sequence[sequences.Items], count: Size) -> sequences.Items:
    since = tick()
    return (Many(tuple([sequences.any_item(m, column) for column in columns]), count, since),)


def _transposed(m: Machine, rows: tuple[Value, ...]) -> Value:
    """`zip(*rows)` for an unknown number of rows."""
    since = tick()
    row = m.present(sequences.any_item(m, rows))
    if not (
        isinstance(row, (tuple, List)) and sequences.is_exact(items := sequences.items_of(m, row))
    ):
        return NotImplemented
    return iterator(tuple([(Many(item, sequences.count_of(rows), since),) for item in items]))


@native("builtins.reversed")
def _reversed(m: Machine, value: Value) -> Value:
    items = sequences.items_of(m, value)
    return iterator(tuple([Run() if type(entry) is Run else entry for entry in reversed(items)]))


@native("builtins.sorted")
def _sorted(m: Machine, iterable: Value, *, key: Value = None, reverse: Value = False) -> Value:
    items = (
        iterable.items
        if isinstance(iterable, List) and iterable.kind == "set"
        else sequences.items_of(m, iterable)
    )
    kinds = {
        str if isinstance(item, str) else float if isinstance(item, (int, float)) else None
        for item in items
    }
    if key is None and type(reverse) is bool and kinds in ({str}, {float}):
        return List(tuple(sorted(items, reverse=reverse)))
    return List(sequences.summary(m, items, sequences.count_of(items)) if items[1:] else items)


@native("builtins.map")
def _map(m: Machine, function: Value, *iterables: Value) -> Value:
    return _starmap(m, function, _zip(m, Arguments(iterables)))


@native("builtins.filter")
def _filter(m: Machine, test: Value, iterable: Value) -> Value:
    result = iterator(())

    def each(item: Value) -> None:
        kept = comparisons.truth(
            m, item if test is None else calls.call(m, test, Arguments((item,)))
        )
        branches.branch(
            m, kept, lambda: sequences.extend(m, result, (m.settle(item),)), lambda: None
        )

    loops.run_over(m, sequences.items_of(m, iterable), each)
    return result


def _quantified(combine: Value, m: Machine, iterable: Value) -> Value:
    items = sequences.items_of(m, iterable)
    return combine(
        [unknown_truth() if sequences.is_stretch(e) else comparisons.truth(m, e) for e in items]
    )


FUNCTIONS["builtins.all"] = partial(_quantified, all_of)
FUNCTIONS["builtins.any"] = partial(_quantified, any_of)


@native("functools.reduce")
def _reduce(m: Machine, function: Value, iterable: Value, initial: Value = MISSING) -> Value:
    start = None if initial is MISSING else initial
    return _accumulate(m, iterable, function, initial=start, keep=False)


@native("itertools.accumulate")
def _accumulate(
    m: Machine, iterable: Value, func: Value = None, *, initial: Value = None, keep: bool = True
) -> Value:
    items = sequences.items_of(m, iterable)
    items = items if initial is None else (initial, *items)
    if not items:
        return iterator(()) if keep else NotImplemented
    state = Store({"total": sequences.index_into(m, items, 0)})
    result = iterator((state.slots["total"],))

    def each(item: Value) -> None:
        pair = state.slots["total"], item
        total = (
            operators.binary(m, ast.Add(), *pair)
            if func is None
            else calls.call(m, func, Arguments(pair))
        )
        m.heap.write(state, "total", total)
        sequences.extend(m, result, (total,) if keep else ())

    loops.run_over(m, sequences.slice_of(m, items, slice(1, None)), each)
    return result if keep else state.slots["total"]


@native("itertools.chain")
def _chain(m: Machine, *iterables: Value) -> Value:
    return _flatten(m, iterables)


@native("itertools.chain.from_iterable")
def _flatten(m: Machine, iterables: Value) -> Value:
    result = iterator(())
    outer = sequences.items_of(m, iterables)
    loops.run_over(
        m, outer, lambda inner: sequences.extend(m, result, sequences.items_of(m, inner))
    )
    return result


@native("itertools.repeat")
def _repeat(m: Machine, value: Value, times: Value = _ENDLESS) -> Value:
    return iterator(sequences.repeated(m, (value,), as_size(m, times)))


@native("itertools.cycle")
def _cycle(m: Machine, iterable: Value) -> Value:
    return iterator(sequences.summary(m, sequences.items_of(m, iterable), _ENDLESS))


@native("itertools.count")
def _count(m: Machine, start: Value = 0, step: Value = 1) -> Value:
    since = tick()
    return (
        iterator((Many(unknown_int(), _ENDLESS, since),))
        if is_size(start) and is_size(step)
        else NotImplemented
    )


@native("itertools.islice")
def _islice(m: Machine, iterable: Value, *bounds: Value) -> Value:
    items = sequences.items_of(m, iterable)
    if isinstance(iterable, List) and iterable.kind == "iterator":
        m.heap.write(iterable, "items", sequences.summary(m, items, unknown_size()))
    return (
        iterator(sequences.slice_of(m, items, slice(*bounds)))
        if 1 <= len(bounds) <= 3
        else NotImplemented
    )


@native("itertools.pairwise")
def _pairwise(m: Machine, iterable: Value) -> Value:
    items = sequences.items_of(m, iterable)
    return _zip(m, Arguments((items, sequences.slice_of(m, items, slice(1, None)))))


@native("itertools.product")
def _product(m: Machine, *iterables: Value, repeat: Value = 1) -> Value:
    if type(repeat) is not int or repeat > 8:
        return NotImplemented
    columns = [sequences.items_of(m, iterable) for iterable in iterables] * repeat
    count = product(map(sequences.count_of, columns))
    if all(map(sequences.is_exact, columns)) and isinstance(count, int) and count <= MAX_UNROLL:
        return iterator(tuple(itertools.product(*columns)))
    return iterator(_paired(m, columns, count))


@native("random.choice")
def _choice(m: Machine, options: Value) -> Value:
    return sequences.any_item(m, sequences.items_of(m, options))


@native("itertools.starmap")
def _starmap(m: Machine, function: Value, rows: Value) -> Value:
    result = iterator(())

    def each(row: Value) -> None:
        given = Arguments(sequences.items_of(m, row))
        sequences.extend(m, result, (calls.call(m, function, given),))

    loops.run_over(m, sequences.items_of(m, rows), each)
    return result


def _rearranged(name: str, m: Machine, *given: Value, **options: Value) -> Value:
    """A function that only picks among items, and so can run as it is on few and exact ones."""
    values: list[Value] = [v if type(v) is int else sequences.items_of(m, v) for v in given]
    if not all(0 <= v <= 4 if type(v) is int else sequences.is_exact(v) for v in values):
        return NotImplemented
    try:
        rows = getattr(itertools, name)(*values, **options)
    except TypeError:
        return NotImplemented
    found = tuple(itertools.islice(rows, MAX_UNROLL + 1))
    return iterator(found) if len(found) <= MAX_UNROLL else NotImplemented


for _name in ("combinations", "permutations", "zip_longest"):
    FUNCTIONS[f"itertools.{_name}"] = partial(_rearranged, _name)

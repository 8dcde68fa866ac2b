"""`itertools` and `functools.reduce`."""

from __future__ import annotations

import ast
import itertools
from functools import partial

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.sizes import product, tick, unknown_int, unknown_size
from shapecheck._engine.evaluation import loops
from shapecheck._engine.libraries.builtins import iteration
from shapecheck._engine.objects import operators, sequences
from shapecheck._engine.state import iterators
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.policy import MAX_UNROLL
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import ENDLESS, count_of, is_exact, is_left_over
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Items,
    List,
    ListKind,
    Many,
    Store,
    Value,
    is_size,
)


@native("functools.reduce")
def _reduce(m: Machine, function: Value, iterable: Value, initial: Value = MISSING) -> Value:
    return _fold(m, iterable, function, initial, keep=False)


@native("itertools.accumulate")
@iteration.lazy
def _accumulate(m: Machine, iterable: Value, func: Value = None, *, initial: Value = None) -> Value:
    return _fold(m, iterable, func, MISSING if initial is None else initial, keep=True)


def _fold(m: Machine, iterable: Value, func: Value, initial: Value, keep: bool) -> Value:
    """The last total, or with `keep` an iterator over them all."""
    items = sequences.items_of(m, iterable)
    items = items if initial is MISSING else (initial, *items)
    if not items:
        return iteration.iterator(()) if keep else MISSING
    state = Store({"total": sequences.index_into(m, items, 0)})
    result = iteration.iterator((state.slots["total"],))

    def each(item: Value) -> None:
        pair = state.slots["total"], item
        total = (
            operators.binary(m, ast.Add(), *pair) if func is None else m.call(func, Arguments(pair))
        )
        m.heap.write(state, "total", total)
        sequences.extend(m, result, (total,) if keep else ())

    stops = m.stops
    loops.run_over(m, sequences.slice_of(m, items, slice(1, None)), each)
    if keep and m.stops > stops:
        return m.unknown(Cause.UNDECIDED, "a StopIteration may end the iterator early")
    if iterators.is_stale(m, iterable):
        return m.unknown(Cause.MAY_HAVE_CHANGED, "the function changes what it goes over")
    if keep and not m.decide(at_least(count_of(items), 1)):
        return iteration.iterator(sequences.summary(m, result.items, count_of(items)))
    return result if keep else state.slots["total"]


@native("itertools.chain")
def _chain(m: Machine, *iterables: Value) -> Value:
    return _flatten(m, iterables)


@native("itertools.chain.from_iterable")
@iteration.lazy
def _flatten(m: Machine, iterables: Value) -> Value:
    result = iteration.iterator(())
    outer = sequences.items_of(m, iterables)
    loops.run_over(
        m, outer, lambda inner: sequences.extend(m, result, sequences.items_of(m, inner))
    )
    return result


@native("itertools.repeat")
def _repeat(m: Machine, value: Value, times: Value = ENDLESS) -> Value:
    return iteration.iterator(sequences.repeated(m, (value,), iteration.as_size(m, times)))


@native("itertools.cycle")
@iteration.lazy
def _cycle(m: Machine, iterable: Value) -> Value:
    return iteration.iterator(sequences.summary(m, sequences.some_items_of(m, iterable), ENDLESS))


@native("itertools.count")
def _count(m: Machine, start: Value = 0, step: Value = 1) -> Value:
    since = tick()
    return (
        iteration.iterator((Many(unknown_int(), ENDLESS, since),))
        if is_size(start) and is_size(step)
        else MISSING
    )


@native("itertools.islice")
@iteration.lazy
def _islice(m: Machine, iterable: Value, *bounds: Value) -> Value:
    items = sequences.some_items_of(m, iterable)
    if isinstance(iterable, List) and iterable.kind is ListKind.ITERATOR:
        m.heap.write(iterable, "items", sequences.summary(m, items, unknown_size()))
    if len(items) == 1 and is_left_over(count_of(items)):
        return iteration.iterator(sequences.summary(m, items, unknown_size(high=ENDLESS)))
    return (
        iteration.iterator(sequences.slice_of(m, items, slice(*bounds)))
        if 1 <= len(bounds) <= 3
        else MISSING
    )


@native("itertools.pairwise")
@iteration.lazy
def _pairwise(m: Machine, iterable: Value) -> Value:
    items = sequences.items_of(m, iterable)
    return iteration.zipped(m, Arguments((items, sequences.slice_of(m, items, slice(1, None)))))


@native("itertools.product")
def _product(m: Machine, *iterables: Value, repeat: Value = 1) -> Value:
    if type(repeat) is not int or repeat > 8:
        return MISSING
    columns = [sequences.items_of(m, iterable) for iterable in iterables] * repeat
    count = product(map(count_of, columns))
    if all(map(is_exact, columns)) and isinstance(count, int) and count <= MAX_UNROLL:
        return iteration.iterator(tuple(itertools.product(*columns)))
    return iteration.iterator(iteration.paired(m, columns, count))


def _rearranged(name: str, m: Machine, *given: Value, **options: Value) -> Value:
    """A function that only picks among items, and so can run as it is on few and exact ones."""
    values: list[int | Items] = [v if type(v) is int else sequences.items_of(m, v) for v in given]
    if not all(0 <= v <= 4 if isinstance(v, int) else is_exact(v) for v in values):
        return MISSING
    try:
        rows = getattr(itertools, name)(*values, **options)
    except TypeError:
        return MISSING
    found = tuple(itertools.islice(rows, MAX_UNROLL + 1))
    return iteration.iterator(found) if len(found) <= MAX_UNROLL else MISSING


native("itertools.starmap")(iteration.lazy(iteration.starmap))
for _name in ("combinations", "permutations", "zip_longest"):
    native(f"itertools.{_name}")(iteration.lazy(partial(_rearranged, _name)))

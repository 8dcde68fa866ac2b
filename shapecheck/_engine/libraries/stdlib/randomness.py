"""`random`, and the clock."""

from __future__ import annotations

from shapecheck._algebra.sizes import unknown_int
from shapecheck._engine.libraries.builtins import containers, iteration, numbers
from shapecheck._engine.objects import sequences
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import MISSING, List, Value, is_size


@native("random.randrange")
def _random_below(m: Machine, start: Value, stop: Value = None, step: Value = 1) -> Value:
    start, stop = (0, start) if stop is None else (start, stop)
    return (
        start + numbers.below(m, stop - start)
        if is_size(start) and is_size(stop)
        else unknown_int()
    )


@native("random.randint")
def _random_int(m: Machine, a: Value, b: Value) -> Value:
    return _random_below(m, a, b + 1) if is_size(b) else unknown_int()


@native("random.random", "random.uniform", "random.gauss", "time.time", "time.perf_counter")
def _random_float(m: Machine, *bounds: Value) -> Value:
    number = m.unknown(Cause.DATA, "it is a float", float)
    number.is_measured = True
    return number


@native("random.choice")
def _choice(m: Machine, options: Value) -> Value:
    return sequences.any_item(m, sequences.items_of(m, options))


@native("random.sample")
def _sample(m: Machine, population: Value, k: Value) -> Value:
    items = sequences.items_of(m, population)
    return List(sequences.summary(m, items, iteration.as_size(m, k))) if items else MISSING


@native("random.choices")
def _choices(m: Machine, population: Value, weights: Value = None, *, k: Value = 1) -> Value:
    return _sample(m, population, k)


native("random.shuffle")(containers.reorder)

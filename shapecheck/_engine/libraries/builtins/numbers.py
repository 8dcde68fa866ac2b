"""Conversions and functions of numbers."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from shapecheck._algebra.conditions import Claim, at_least
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    Undecided,
    any_within,
    ceil_divide,
    maximum,
    minimum,
    unknown_int,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.builtins import iteration
from shapecheck._engine.objects import attributes, comparisons, operators, sequences
from shapecheck._engine.state import copying, joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_stretch
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Many,
    Ratio,
    Value,
    are_sizes,
    is_constant,
    is_size,
)


def concretely(function: Callable[..., Any], *values: Value) -> Value:
    """The real result if all is known, or else MISSING."""
    try:
        return function(*values) if all(map(is_constant, values)) else MISSING
    except (ArithmeticError, TypeError, ValueError):
        return MISSING


def plain_number(m: Machine, value: Value) -> Value:
    """`value`, with the contents in place of a tensor whose one element is known."""
    value = m.present(value)
    if isinstance(value, Ratio):
        top, bottom = m.facts.resolve(value.top), m.facts.resolve(value.bottom)
        return top / bottom if type(top) is type(bottom) is int and bottom else value
    data = value.data if isinstance(value, TensorValue) else None
    return data if isinstance(data, (int, float, Expr)) else value


def rounded(real: Callable[[Any], Any], m: Machine, value: Value) -> Value:
    value = plain_number(m, value)
    if (known := concretely(real, value)) is not MISSING or is_size(value):
        return value if known is MISSING else known
    if isinstance(value, Ratio) and m.decide(at_least(value.bottom, 0)) is not False:
        top, bottom = value.top, value.bottom
        try:
            if top % bottom == 0 or real is math.floor:
                return m.facts.resolve(top // bottom)
            # A size that is cut to an int is taken not to be negative.
            if real is int and m.decide(at_least(top, 0)) is not False:
                return m.facts.resolve(top // bottom)
            if real is math.ceil:
                return m.facts.resolve(ceil_divide(top, bottom))
        except Undecided:
            pass
    if isinstance(value, Unknown) and value.recipe is None and real is int:
        return value.part(int, value.name).as_size()
    found = attributes.call_special(m, value, "__int__") if real is int else MISSING
    return found if is_size(found) else unknown_int()


native("builtins.int")(lambda m, value=0: rounded(int, m, value))


@native("builtins.round")
def _round(m: Machine, value: Value, ndigits: Value = None) -> Value:
    if ndigits is None:
        return rounded(round, m, value)
    known = (
        concretely(round, value, ndigits) if type(ndigits) is int and abs(ndigits) < 99 else MISSING
    )
    return m.unknown(Cause.DATA, "it is a rounded number") if known is MISSING else known


@native("builtins.float")
def _float(m: Machine, value: Value = 0.0) -> Value:
    value = plain_number(m, value)
    if (known := concretely(float, value)) is not MISSING:
        return known
    attributes.call_special(m, value, "__float__")
    return operators.as_ratio(value) or m.unknown(Cause.DATA, "it is a float", float)


@native("builtins.bool")
def _bool(m: Machine, value: Value = False) -> Value:
    return comparisons.truth(m, value)


@native("builtins.abs")
def _abs(m: Machine, value: Value) -> Value:
    if isinstance(value, Expr):
        return m.facts.resolve(maximum(value, -value))
    found = concretely(abs, value)
    return attributes.call_special(m, value, "__abs__") if found is MISSING else found


def _extreme(
    name: str, m: Machine, *values: Value, key: Value = None, default: Value = MISSING
) -> Value:
    items = sequences.items_of(m, values[0]) if len(values) == 1 else values
    if not items:
        return MISSING if default is MISSING else default
    if key is not None:
        iteration.apply_key(m, key, items)
        return sequences.any_item(m, items)
    numbers = [m.present(item) for item in items]
    if (known := concretely(min if name == "min" else max, tuple(numbers))) is not MISSING:
        return known
    for number in numbers if len(values) > 1 else ():
        if isinstance(number, TensorValue):
            # Comparing it asks for one truth value.
            attributes.call_special(m, number, "__bool__")
    if are_sizes(numbers):
        return m.facts.resolve(reduce(minimum if name == "min" else maximum, numbers))
    if any(isinstance(number, (float, Ratio)) for number in numbers):
        return m.unknown(Cause.UNDECIDED, f"it is the {name} of numbers that are not known")
    picked = sequences.any_item(m, items if default is MISSING else (*items, default))
    return picked.derived() if isinstance(picked, Unknown) else picked


native("builtins.min")(partial(_extreme, "min"))
native("builtins.max")(partial(_extreme, "max"))


@native("builtins.sum")
def _sum(m: Machine, values: Value, start: Value = 0) -> Value:
    total = start
    for entry in sequences.items_of(m, values):
        if not is_stretch(entry):
            total = operators.binary(m, ast.Add(), total, entry)
            continue
        item = copying.one_of_many(m, entry)
        if is_size(total) and (is_size(item) or isinstance(item, Claim)):
            if isinstance(entry, Many) and is_size(item) and item == entry.item:
                total = total + item * entry.count
            else:
                total = unknown_int()
        else:
            once = operators.binary(m, ast.Add(), total, item)
            with m.silenced():
                twice = operators.binary(m, ast.Add(), once, copying.one_of_many(m, entry))
            total = joins.join_values(m, [once, twice])
    return total


def prod(m: Machine, values: Value, start: Value = 1) -> Value:
    total = start
    for entry in sequences.items_of(m, values):
        if isinstance(entry, Many):
            return unknown_int() if is_size(entry.item) else MISSING
        total = operators.binary(
            m, ast.Mult(), total, entry.numel if isinstance(entry, Run) else entry
        )
    return total


@native("builtins.divmod")
def _divmod(m: Machine, left: Value, right: Value) -> Value:
    return tuple([operators.binary(m, op, left, right) for op in (ast.FloorDiv(), ast.Mod())])


def apply_operator(op: ast.operator, m: Machine, left: Value, right: Value) -> Value:
    return operators.binary(m, op, left, right)


native("builtins.pow")(partial(apply_operator, ast.Pow()))


def below(m: Machine, stop: Value) -> Size:
    """Any int from 0 up to, but not including, `stop`."""
    stop = m.present(stop)
    if not is_size(stop):
        return unknown_size()
    m.facts = m.facts.assume(at_least(stop, 1)) or m.facts
    return any_within(0, stop)

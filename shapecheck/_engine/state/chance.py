"""Conditions that come out either way whatever the shapes are.

A caller's arguments may rule out a branch on an option, so a failure there proves nothing. They
cannot rule out one on a loss, a random number, the hardware or the number of the pass.
"""

from __future__ import annotations

import ast

from shapecheck._algebra.conditions import Condition, Flag, flags_in, symbols_in
from shapecheck._algebra.dtypes import BOOL, FLOATING
from shapecheck._algebra.sizes import Expr, tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.values import Origin

_MARK = "by chance"
_MAX_STEPS_BACK = 4


def truth(subject: object = None) -> Flag:
    """A flag that only chance decides. Those for one `subject` are the same flag."""
    return Flag((_MARK, subject or tick()))


def count(high: float) -> Expr:
    """A size up to `high` that only chance decides."""
    size = unknown_size(high=high)
    next(iter(size.symbols)).owner = _MARK
    return size


def decides(condition: Condition, any_size: bool = False) -> bool:
    """Whether only chance decides `condition`. With `any_size`, all sizes count as chance."""
    flags, symbols = flags_in(condition), symbols_in(condition)
    if not (any_size or all(symbol.owner is _MARK for symbol in symbols)):
        return False
    return bool(flags or symbols) and all(map(_is_by_chance, flags))


def tests_values(tensor: TensorValue) -> bool:
    """Whether `tensor` is a test of floating data, as whether any of it is infinite."""
    for _ in range(_MAX_STEPS_BACK):
        inputs = getattr(tensor.source, "inputs", ())
        if tensor.dtype is not BOOL or not inputs:
            break
        tensor = inputs[0]
    return tensor.dtype.members <= FLOATING


def tests_sizes(tensor: TensorValue) -> bool:
    """Whether `tensor` is a test of numbers that are known, as those of a shape are."""
    for _ in range(_MAX_STEPS_BACK):
        origin = tensor.source
        if tensor.dtype is not BOOL or type(origin) is not Origin or origin.unknown:
            return False
        if all(one.data is not None for one in origin.inputs):
            # An annotation has no inputs either.
            return bool(origin.inputs) or type(origin.site.node) is ast.Call
        tensor = origin.inputs[0]
    return False


def _is_by_chance(key: object) -> bool:
    parts = key if isinstance(key, tuple) else ()
    return any(part is _MARK or getattr(part, "is_measured", False) for part in parts)

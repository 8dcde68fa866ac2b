"""Whether a shape is lost, in whole or in part, and where that happened.

A shape is lost if `reveal_type` would show `Any` or `...` among its axes. A count of selected
elements is the exception: nothing more can be known of it.
"""

from __future__ import annotations

from typing import TypeAlias

from shapecheck._algebra.printing import declared_name
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Selection, Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Origin, Value

Causes: TypeAlias = dict[TensorValue | Unknown, Unknown | None]


def is_lost_axis(dim: Size | Run) -> bool:
    if type(dim) is Expr:
        return not all(declared_name(s) or type(s.owner) is Selection for s in dim.symbols)
    return type(dim) is Run and not dim.root.name


def is_lost(tensor: TensorValue) -> bool:
    return any(map(is_lost_axis, tensor.dims))


def cause_of(value: Value, known: Causes | None = None) -> Unknown | None:
    """The unknown that left `value` without a whole shape. `known` keeps answers between calls."""
    known, chain = {} if known is None else known, []
    while isinstance(value, (TensorValue, Unknown)) and value not in known:
        # Loops make cycles, and this ends them.
        known[value] = value if type(value) is Unknown else None
        chain.append(value)
        value = _lost_operand(value) if type(value) is Unknown else _lost_source(value)
    cause = known[value] if isinstance(value, (TensorValue, Unknown)) else None
    cause = cause or next((link for link in reversed(chain) if type(link) is Unknown), None)
    known.update(dict.fromkeys(chain, cause))
    return cause


def _lost_operand(unknown: Unknown) -> Value:
    for operand in unknown.operands:
        if type(operand) is TensorValue and is_lost(operand):
            return operand
        if type(operand) is Unknown and (operand.is_operand or operand.cause is Cause.INPUT):
            return operand
    return None


def _lost_source(tensor: TensorValue) -> Value:
    """One step back: the operand that had lost its shape already, or else the cause."""
    origin = tensor.source
    if not isinstance(origin, Origin):
        return origin if isinstance(origin, Unknown) else None
    lost = [operand for operand in origin.inputs if is_lost(operand)]
    if tensor.has_run:
        lost = [operand for operand in lost if operand.has_run]
    if lost:
        return min(lost, key=lambda operand: bool(operand.role))
    if origin.unknown:
        return origin.unknown
    part = "the result" if tensor.has_run else "a size"
    return Unknown(
        Cause.UNDECIDED, f"{part} of {origin.label} could not be worked out", origin.site
    )

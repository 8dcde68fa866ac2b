"""Whether 64-bit dtypes are enabled. Where they are not, JAX narrows every dtype to 32 bits."""

from __future__ import annotations

import ast

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import FLOAT32, FLOAT64, AnyDType, DType, one_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import comparisons
from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import Operator, native
from shapecheck._engine.state.values import MISSING, Value
from shapecheck._rules.libraries import JAX

_NARROWER = {
    dtypes.INT64: dtypes.INT32,
    dtypes.UINT64: dtypes.UINT32,
    FLOAT64: FLOAT32,
    dtypes.COMPLEX128: dtypes.COMPLEX64,
}
# Code with one of these words may count on an environment or a caller that enables them.
_HINTS = ("_x64", "_X64", "Float64", "Int64", "Complex128")
_HINTS_TO_CALLERS = ("float64", "int64", "complex128")


def is_wide(m: Machine, operator: Operator) -> bool | None:
    """Whether they are enabled for this call, or None if they may be."""
    if (dtype := m.world.slots.get(JAX, MISSING)) is not MISSING:
        return dtype is FLOAT64 if isinstance(dtype, DType) else None
    for value in operator.values.values():
        if type(value) is TensorValue and value.library is JAX and value.dtype in _NARROWER:
            return True
    start = m.frames[0]
    is_called = start.function is not None and start.function.has_contract
    hints = _HINTS + _HINTS_TO_CALLERS if is_called else _HINTS
    source = start.source
    if not any(map(source.file.may_use, hints)):
        return False
    return None if any(hint in word for word in _words(source.tree) for hint in hints) else False


@syntax.remembered
def _words(module: ast.Module) -> list[str]:
    """The attributes, imported names and strings with a 64 or a 128, other than docstrings."""
    nodes = syntax.walk(module)
    prose = {node.value for node in nodes if type(node) is ast.Expr}
    words = [node.attr for node in nodes if type(node) is ast.Attribute]
    words += [node.name for node in nodes if type(node) is ast.alias]
    words += [str(n.value) for n in nodes if type(n) is ast.Constant and n not in prose]
    return list({word for word in words if "64" in word or "128" in word})


def default_float(is_wide: bool | None) -> AnyDType:
    return one_of((FLOAT32, FLOAT64)) if is_wide is None else FLOAT64 if is_wide else FLOAT32


def either_float(dtype: AnyDType) -> AnyDType:
    return default_float(None) if dtype in (FLOAT32, FLOAT64) else dtype


def narrowed_operand(dtype: AnyDType) -> AnyDType:
    return _NARROWER.get(dtype, dtype) if isinstance(dtype, DType) else dtype


def settled(dtype: AnyDType, is_wide: bool | None) -> AnyDType:
    """What becomes of the dtype that a rule gave."""
    if is_wide:
        return dtype
    members = {_NARROWER.get(member, member) for member in dtype.members}
    if dtypes.OTHER in members:
        return dtype if members <= dtype.members else dtypes.unknown_dtype()
    if is_wide is None:
        members |= dtype.members
    elif len(members) > 1 and members <= dtype.members:
        # A family of dtypes keeps its name.
        return dtype
    return dtype if members == dtype.members else one_of(members)


@native("_jax_precision.switch")
def _switch(m: Machine, is_on: Value) -> Value:
    """Gives the setting as it was, for `restore`."""
    before = m.world.slots.get(JAX)
    m.heap.write(m.world, JAX, default_float(m.decide(comparisons.truth(m, is_on))))
    return before


@native("_jax_precision.restore")
def _restore(m: Machine, before: Value) -> None:
    m.heap.write(m.world, JAX, MISSING if before is None else before)

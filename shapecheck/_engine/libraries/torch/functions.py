"""The functions of torch that no rule can express."""

from __future__ import annotations

import ast

from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._engine.arrays import sharing
from shapecheck._engine.evaluation import guards
from shapecheck._engine.libraries.builtins import iteration, numbers
from shapecheck._engine.objects import comparisons, sequences
from shapecheck._engine.state import forgetting, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_stretch
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import MISSING, Arguments, Sizes, Value, is_constant
from shapecheck._rules.elements import require_differentiable
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.op import ShapeError


@native("torch.is_known")
def _is_known(m: Machine, value: Value) -> bool:
    """Lets a stub take the usual case for granted where the checker cannot tell."""
    return is_constant(value)


@native("torch._assert", "torch._check")
def _assert(m: Machine, condition: Value, message: Value = None) -> None:
    node = m.frame.node
    test = node.args[0] if isinstance(node, ast.Call) and node.args else ast.Constant(False)
    guards.require(m, comparisons.truth(m, condition), test)


@native("torch.with_role")
def with_role(m: Machine, value: Value, role: Value) -> Value:
    """`value` as a parameter or a buffer, which follows its module's dtype, or as neither."""
    kind = Role(role) if role else None
    if kind is Role.PARAMETER:
        value = m.present(value)
        value = value.as_tensor(TORCH) if isinstance(value, Unknown) else value
    if not isinstance(value, TensorValue):
        return value
    now = m.current(value)
    tensor = now.like().holding(now.data if kind is Role.BUFFER else None)
    tensor.role, tensor.source = kind, now.source
    if now.data is not None or value.views:
        sharing.link(value, tensor)
    if kind is not Role.PARAMETER:
        # A parameter is a new object, but a buffer is the very tensor that was given.
        tensor.twins = value.twins = value.twins or [value]
        tensor.twins.append(tensor)
    return tensor


@native("torch.overwrite")
def _overwrite(m: Machine, tensor: Value) -> None:
    if isinstance(tensor, TensorValue):
        forgetting.forget_values(tensor)


_FOR_EACH = """abs acos add addcdiv addcmul asin atan ceil clamp_max clamp_min copy cos cosh div erf
    erfc exp expm1 floor frac lerp lgamma log log10 log1p log2 maximum minimum mul neg pow
    reciprocal round rsqrt sigmoid sign sin sinh sqrt sub tan tanh trunc zero"""


@native(*[f"torch._foreach_{name}_" for name in _FOR_EACH.split()], raw=True)
def _overwrite_each(m: Machine, arguments: Arguments) -> Value:
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it was written in place")
    forgetting.forget(m, sequences.items_of(m, arguments.first), cause, objects=False)
    return MISSING


@native("torch.require_gradient")
def require_gradient(m: Machine, label: Value, tensor: Value, is_required: Value) -> Value:
    """`tensor`, or an unknown if it is asked for a gradient that it cannot have."""
    if is_required is True and isinstance(tensor, TensorValue):
        # An optimiser may change it.
        forgetting.forget_values(tensor)
        now = m.current(tensor)
        try:
            require_differentiable(m.op(TORCH), now)
        except ShapeError as error:
            return reporting.report_error(m, str(label), error, [now])
    return tensor


@native("torch.parameter")
def _parameter(m: Machine, data: Value, requires_grad: Value) -> Value:
    data = require_gradient(m, "Parameter", data, requires_grad)
    return with_role(m, data, Role.PARAMETER.value)


@native("torch.Size")
def _size(m: Machine, sizes: Value = ()) -> Value:
    items = sequences.items_of(m, sizes)
    return Sizes([entry if is_stretch(entry) else iteration.as_size(m, entry) for entry in items])


native("builtins.tuple.numel")(numbers.prod)

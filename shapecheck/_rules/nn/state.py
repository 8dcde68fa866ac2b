"""What the rules of layers share: their parameters, and the batches that they take."""

from __future__ import annotations

from typing import Any, TypeAlias

from shapecheck._algebra.dtypes import FLOAT64, FLOATING, AnyDType, one_of
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, Shape, peel
from shapecheck._algebra.sizes import Expr, Size
from shapecheck._algebra.tensors import Role, TensorValue, unknown_tensor
from shapecheck._rules.axes import rank_between, trailing
from shapecheck._rules.elements import as_dtype, require_floating
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Opaque, flag

Attributes: TypeAlias = dict[str, Any]


def as_weight(value: Any) -> TensorValue:
    """A layer's weight, which its user may have replaced by anything."""
    return value if isinstance(value, TensorValue) else unknown_tensor(TORCH)


def state_dtype(op: Op, dtype: Any) -> AnyDType:
    """The dtype of the parameters of a layer that is built with `dtype=`."""
    return one_of(FLOATING) if isinstance(dtype, Opaque) else as_dtype(dtype, op.default_float)


def parameter(
    op: Op, dims: Dims, dtype: AnyDType, present: Any = True, role: Role = Role.PARAMETER
) -> TensorValue | Opaque | None:
    """A new parameter or buffer, which exists only if the option `present` is set."""
    exists = flag(present)
    if not exists:
        return OPAQUE if exists is None else None
    tensor = op.tensor(dims, dtype)
    for size in tensor.dims:
        if isinstance(size, int) and size < 0:
            op.fail("cannot have a {0} of shape {1}", role.value, tensor.dims)
    tensor.role = role
    return tensor


def as_buffers(op: Op, **options: Any) -> Attributes:
    """The options that a layer registers as buffers, if they are tensors."""
    return {
        name: parameter(op, value.dims, value.dtype, role=Role.BUFFER)
        for name, value in options.items()
        if isinstance(value, TensorValue)
    }


def resized(tensor: Any, dims: Dims) -> Any:
    """A lazy layer's parameter or buffer, once its shape is known."""
    if not isinstance(tensor, TensorValue):
        return tensor
    result = tensor.like(dims)
    result.role = tensor.role
    return result


def is_unset(size: Any) -> bool:
    """Whether a lazy layer has yet to see an input. Until then torch gives its size as 0."""
    return isinstance(size, int) and size == 0


def spread(op: Op, value: Any, count: int) -> Any:
    """An argument as a layer stores it, a tuple. One of the wrong length fails only when used."""
    if isinstance(value, (tuple, list)):
        return tuple(value)
    return (value,) * count if isinstance(value, (int, float, Expr)) else OPAQUE


def as_floats(**options: Any) -> Attributes:
    """The options that a layer stores as floats. A symbol is left out, to keep its size."""
    floats: Attributes = {}
    for name, value in options.items():
        numbers = value if isinstance(value, tuple) else (value,)
        if all(isinstance(each, (int, float)) and abs(each) < 2**53 for each in numbers):
            floats[name] = tuple(map(float, value)) if numbers is value else float(value)
    return floats


def batched(op: Op, tensor: TensorValue, count: int) -> tuple[Dims, Shape]:
    """The batch axis, which may be absent, and the `count` sizes of one sample."""
    dims = rank_between(op, tensor, count, count + 1)
    if Run in map(type, dims[1:]) and len(dims) <= count:
        # The first size is known, and may tell whether it is the batch.
        raise RankUnknown
    _, batch, sample = peel(dims, 0, count)
    return batch, sample


def channels_first(op: Op, tensor: TensorValue, least: int = 2) -> tuple[Size, Size, Dims]:
    """The batch size, the channels and the other axes of a tensor with `least` axes or more."""
    trailing(op, tensor, least)
    (batch, channels), rest, _ = peel(op.facts.resolve_dims(tensor.dims), 2, 0)
    return batch, channels, rest


def mixed_precision(op: Op, input: TensorValue, **others: Any) -> AnyDType:
    """Require floating tensors of one dtype, except that float32 and the half types may mix.

    Some kernels take that mixture and autocast reconciles it for the rest, but never float64.
    """
    dtype = require_floating(op, input)
    for name, other in others.items():
        if isinstance(other, TensorValue):
            pair = dtype, require_floating(op, other, name)
            if FLOAT64 in pair and any(FLOAT64 not in each.members for each in pair):
                template = "expects one dtype, got input {0} and {1} {2}"
                op.fail(template, input, name, other, code="shape-dtype")
    return dtype

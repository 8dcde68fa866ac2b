"""Activations and dropout, where a signature cannot say what they need."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import FLOATING, INEXACT, NUMBER
from shapecheck._algebra.shapes import peel, rank_of
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import axis, can_be_one, may_be_one, rank_between, replaced, trailing
from shapecheck._rules.elements import (
    as_dtype,
    dtype_of,
    require_dtype,
    require_floating,
    require_inexact,
    to_inexact,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.nn.linear import weights_dtype
from shapecheck._rules.nn.state import Attributes, as_weight, parameter, state_dtype
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_each
from shapecheck._rules.values import flag

_POINTWISE = {
    "floating": (FLOATING, "a floating"),
    "inexact": (INEXACT, "a floating"),
    "number": (NUMBER, "a numeric"),
}
_HALVES = "needs an even size to halve, got {0} in {2}"


def pointwise(
    op: Op, input: TensorValue, accepts: str = "floating", keeps_strides: bool = True
) -> TensorValue:
    """An elementwise function that keeps its dtype. The input is known to have one that fits."""
    require_dtype(op, input, *_POINTWISE[accepts])
    result = input.like(dtype=dtype_of(op, input))
    return (results.copied if keeps_strides else results.reformatted)(result, input)


def squash(op: Op, input: TensorValue, accepts: str = "any") -> TensorValue:
    """An elementwise function that makes integers floating."""
    require_each(op, accepts, input)
    return results.copied(input.like(dtype=to_inexact(op, dtype_of(op, input))), input)


def softmax(op: Op, input: TensorValue, dim: Any, dtype: Any = None) -> TensorValue:
    if isinstance(dim, int) and not input.has_run:
        axis(op, dim, input)
    result = input.like(dtype=as_dtype(dtype, input.dtype))
    return results.recomputed(result.like(dtype=require_floating(op, result)), input)


def image_softmax(op: Op, input: TensorValue) -> TensorValue:
    return input.like(rank_between(op, input, 3, 4), require_floating(op, input))


def glu(op: Op, input: TensorValue, dim: Any) -> TensorValue:
    dtype = require_floating(op, input)
    leading, (size,) = trailing(op, input, 1)
    if dim == -1:
        op.require_divisible(size, 2, _HALVES, input)
        return input.like((*leading, size // 2), dtype)
    index = axis(op, dim, input)
    op.require_divisible(input.shape[index], 2, _HALVES, input)
    return input.like(replaced(input.shape, index, input.shape[index] // 2), dtype)


def new_prelu(op: Op, num_parameters: Size, dtype: Any) -> Attributes:
    return {"weight": parameter(op, (num_parameters,), state_dtype(op, dtype))}


def prelu(op: Op, input: TensorValue, weight: Any) -> TensorValue:
    weight = as_weight(weight)
    rank_between(op, weight, 0, 1, "weight")
    slopes = op.resolve(weight.numel)
    has_channels = op.decide(at_least(rank_of(input.dims), 2))
    if has_channels is not None and not may_be_one(op, slopes):
        channels = peel(input.dims, 2, 0)[0][1] if has_channels else 1
        if not (can_be_one(op, slopes) and op.allows(equal(slopes, channels))):
            op.require_equal(slopes, channels, "expects {0} channels, got {1} in {2}", input)
    require_floating(op, input)
    return input.like(dtype=weights_dtype(op, input, weight))


def dropout(op: Op, input: TensorValue, p: Any, training: Any, ranks: Any = None) -> TensorValue:
    if isinstance(ranks, tuple):
        rank_between(op, input, *ranks)
    # Otherwise the input is passed on as it is, or multiplied by zero.
    if flag(training) and isinstance(p, float) and 0 < p < 1 and input.numel != 0:
        require_inexact(op, input)
    return results.copied(input.like(), input)

"""Linear and bilinear maps of the last axis."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra import conditions
from shapecheck._algebra.dtypes import AnyDType
from shapecheck._algebra.shapes import Dims
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    expect_optional,
    expect_shape,
    rank_between,
    require_expands,
    trailing,
    with_rank,
)
from shapecheck._rules.elements import dtype_of
from shapecheck._rules.layouts import results
from shapecheck._rules.nn.state import (
    Attributes,
    as_weight,
    is_unset,
    parameter,
    resized,
    state_dtype,
)
from shapecheck._rules.op import Op

FEATURES = "expects {0} input features, got {1} in {2}"


def weights_dtype(op: Op, input: TensorValue, *weights: Any, name: str = "input") -> AnyDType:
    """Require that `input` has the dtype of the weights that are present, and return it."""
    for weight in weights:
        if isinstance(weight, TensorValue) and not op.admits(
            conditions.same_dtype(input.dtype, weight.dtype)
        ):
            template = "has {0} weights, got {1} {2}"
            op.fail(template, weight.dtype, name, input, code="shape-dtype")
    return dtype_of(op, input)


def new_linear(op: Op, in_features: Size, out_features: Size, bias: Any, dtype: Any) -> Attributes:
    dtype = state_dtype(op, dtype)
    return {
        "weight": parameter(op, (out_features, in_features), dtype),
        "bias": parameter(op, (out_features,), dtype, bias),
    }


def linear(op: Op, input: TensorValue, weight: Any, bias: Any = None) -> TensorValue:
    leading, (features,) = trailing(op, input, 1)
    # A layer's weight is a matrix, whatever it was replaced by.
    if not isinstance(weight, TensorValue):
        weight = as_weight(weight).like((unknown_size(), unknown_size()))
    if weight.has_run and len(weight.dims) == 1 and isinstance(bias, TensorValue) and bias.dims:
        with_rank(op, weight, 2, "weight")
    outputs, (expected,) = trailing(op, weight.like(rank_between(op, weight, 1, 2, "weight")), 1)
    op.require_equal(expected, features, FEATURES, input)
    dims: Dims = (*leading, *outputs)
    if isinstance(bias, TensorValue):
        require_expands(op, bias, dims, "bias")
    # Only for a matrix is the bias always part of the product. Otherwise it may be added in place.
    fused = bias if len(leading) == 1 and not input.has_run else None
    return results.computed(op, input.like(dims, weights_dtype(op, input, weight, fused)), input)


def new_lazy_linear(op: Op, out_features: Size, bias: Any, dtype: Any) -> Attributes:
    return new_linear(op, unknown_size(), out_features, bias, dtype) | {"in_features": 0}


def lazy_linear(
    op: Op, input: TensorValue, weight: Any, bias: Any, in_features: Any
) -> TensorValue:
    if is_unset(in_features) and isinstance(weight, TensorValue):
        _, (features,) = trailing(op, input, 1)
        weight = resized(weight, (*weight.dims[:-1], features))
        op.updates = {"weight": weight, "in_features": features}
    return linear(op, input, weight, bias)


def new_bilinear(
    op: Op, in1_features: Size, in2_features: Size, out_features: Size, bias: Any, dtype: Any
) -> Attributes:
    dtype = state_dtype(op, dtype)
    return {
        "weight": parameter(op, (out_features, in1_features, in2_features), dtype),
        "bias": parameter(op, (out_features,), dtype, bias),
    }


def bilinear(
    op: Op, input1: TensorValue, input2: TensorValue, weight: Any, bias: Any = None
) -> TensorValue:
    outputs, *expected = with_rank(op, as_weight(weight), 3, "weight")
    leading, first = trailing(op, input1, 1)
    _, second = trailing(op, input2, 1)
    op.require_equal(expected[0], first[0], FEATURES, input1)
    op.require_equal(expected[1], second[0], FEATURES, input2)
    expect_shape(op, input2, (*leading, *second), "input2")
    expect_optional(op, bias, (outputs,), "bias")
    weights_dtype(op, input2, weight)
    return input1.like((*leading, outputs), weights_dtype(op, input1, weight, bias))

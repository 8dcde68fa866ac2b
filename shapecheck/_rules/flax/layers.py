"""What layers make of their inputs, which have their features last and any batch axes first."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import FLOAT32, FLOATING, INTEGER, AnyDType, one_of
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size, Undecided, maximum, product
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axes,
    broadcast,
    expect_shape,
    size_list,
    trailing,
    unknown_sizes,
    without_axes,
)
from shapecheck._rules.elements import (
    as_dtype,
    either_dtype,
    maybe_in,
    promote,
    require_dtype,
    to_inexact,
)
from shapecheck._rules.flax.weights import sizes_along
from shapecheck._rules.nn.linear import FEATURES
from shapecheck._rules.op import Op
from shapecheck._rules.padded_windows import dilated, for_each_axis, padded_counts, paddings
from shapecheck._rules.values import Opaque

_KEEP_SIZE = ("CIRCULAR", "REFLECT", "CAUSAL")


def computed_dtype(op: Op, dtype: Any, *operands: Any) -> AnyDType:
    """A layer computes in its `dtype`, or else in the inexact one that suits all operands."""
    if dtype is not None:
        return as_dtype(dtype, op.default_float)
    known = [one_of(FLOATING) if isinstance(part, Opaque) else part for part in operands]
    return to_inexact(op, promote(op, *known))


def _product_dtype(
    op: Op, dtype: Any, preferred: Any, input: TensorValue, kernel: Any, bias: Any
) -> AnyDType:
    """The product has the `preferred` dtype, which a bias may then widen."""
    computed = computed_dtype(op, dtype, input, kernel, if_known(bias))
    if preferred is None:
        return computed
    preferred = as_dtype(preferred, computed)
    return either_dtype(preferred, promote(op, preferred, computed))


def if_known(weight: Any) -> TensorValue | None:
    """A further weight, such as a bias. One that is not known is taken to change no dtype."""
    return weight if isinstance(weight, TensorValue) else None


def stored_dtype(weight: Any) -> AnyDType:
    return weight.dtype if isinstance(weight, TensorValue) else one_of(FLOATING)


def weight_shape(weight: Any, rank: int) -> Shape:
    """A weight may have been replaced by anything, or stacked with others."""
    if not isinstance(weight, TensorValue) or weight.has_run:
        return unknown_sizes(rank)
    if weight.ndim != rank:
        raise Undecided
    return weight.shape


def linear(
    op: Op,
    input: TensorValue,
    kernel: Any,
    dtype: Any,
    bias: Any = None,
    preferred_element_type: Any = None,
) -> TensorValue:
    leading, (features,) = trailing(op, input, 1)
    expected, outputs = weight_shape(kernel, 2)
    op.require_equal(expected, features, FEATURES, input)
    dtype = _product_dtype(op, dtype, preferred_element_type, input, kernel, bias)
    return op.tensor((*leading, outputs), dtype)


def linear_general(
    op: Op,
    input: TensorValue,
    kernel: Any,
    axis: Any,
    dtype: Any,
    bias: Any = None,
    preferred_element_type: Any = None,
) -> TensorValue:
    given = size_list(axis)
    if set(given) == set(range(-len(given), 0)):
        kept, summed = trailing(op, input, len(given))
    else:
        chosen, summed = axes(op, axis, input), sizes_along(op, input, axis)
        kept = without_axes(input.shape, chosen)
    for expected, features in zip(kernel.shape, summed, strict=False):
        op.require_equal(expected, features, FEATURES, input)
    outputs = kernel.shape[len(summed) :]
    dtype = _product_dtype(op, dtype, preferred_element_type, input, kernel, bias)
    return op.tensor((*kept, *outputs), dtype)


def conv(
    op: Op,
    input: TensorValue,
    kernel: Any,
    kernel_size: Any,
    strides: Any,
    padding: Any,
    input_dilation: Any,
    kernel_dilation: Any,
    feature_group_count: Any,
    dtype: Any,
    bias: Any = None,
    preferred_element_type: Any = None,
) -> TensorValue:
    count = len(size_list(kernel_size))
    batch, (*sizes, features) = trailing(op, input, count + 1)
    *window, expected, outputs = weight_shape(kernel, count + 2)
    op.require_equal(expected * as_size(feature_group_count), features, FEATURES, input)
    gaps = for_each_axis(op, input_dilation, count, "input_dilation")
    if isinstance(padding, str) and padding in _KEEP_SIZE:
        if gaps != (1,) * count:
            raise Undecided
        padding = "SAME"
    spread = dilated(sizes, gaps)
    counts = padded_counts(op, spread, window, strides, padding, kernel_dilation)
    dtype = _product_dtype(op, dtype, preferred_element_type, input, kernel, bias)
    return op.tensor((*batch, *counts, outputs), dtype)


def conv_transpose(
    op: Op,
    input: TensorValue,
    kernel: Any,
    kernel_size: Any,
    strides: Any,
    padding: Any,
    kernel_dilation: Any,
    transpose_kernel: Any,
    dtype: Any,
    bias: Any = None,
    preferred_element_type: Any = None,
) -> TensorValue:
    count = len(size_list(kernel_size))
    batch, (*sizes, features) = trailing(op, input, count + 1)
    *window, expected, outputs = weight_shape(kernel, count + 2)
    if transpose_kernel:
        expected, outputs = outputs, expected
    op.require_equal(expected, features, FEATURES, input)
    steps = for_each_axis(op, strides, count, "strides")
    gaps = for_each_axis(op, kernel_dilation, count, "kernel_dilation")
    if padding in ("SAME", "CIRCULAR"):
        counts = tuple([size * step for size, step in zip(sizes, steps, strict=True)])
    elif padding == "VALID":
        each = zip(sizes, steps, dilated(window, gaps), strict=True)
        counts = tuple([(size - 1) * step + maximum(span, step) for size, step, span in each])
    else:
        spread = dilated(sizes, steps)
        counts = padded_counts(op, spread, window, 1, paddings(padding, count), gaps)
    dtype = _product_dtype(op, dtype, preferred_element_type, input, kernel, bias)
    return op.tensor((*batch, *counts, outputs), dtype)


def pool(
    op: Op,
    input: TensorValue,
    window_shape: Any,
    strides: Any,
    padding: Any,
    averages: bool,
    count_include_pad: Any = True,
) -> TensorValue:
    window = size_list(window_shape)
    batch, (*sizes, features) = trailing(op, input, len(window) + 1)
    is_unset = isinstance(strides, (int, tuple, list)) and not strides
    counts = padded_counts(op, sizes, window, 1 if is_unset else strides, padding)
    dtype = to_inexact(op, input.dtype) if averages else input.dtype
    result = op.tensor((*batch, *counts, features), dtype)
    return (
        result
        if count_include_pad is True
        else maybe_in(result, promote(op, dtype, op.default_float))
    )


def embed(op: Op, input: TensorValue, embedding: Any, dtype: Any) -> TensorValue:
    require_dtype(op, input, INTEGER, "an integer")
    stored = stored_dtype(embedding)
    return op.tensor((*input.dims, weight_shape(embedding, 2)[1]), as_dtype(dtype, stored))


def attend(op: Op, input: TensorValue, embedding: Any, dtype: Any) -> TensorValue:
    leading, (features,) = trailing(op, input, 1)
    count, expected = weight_shape(embedding, 2)
    op.require_equal(expected, features, FEATURES, input)
    return op.tensor((*leading, count), computed_dtype(op, dtype, input, embedding))


def norm(
    op: Op,
    input: TensorValue,
    scale: Any,
    dtype: Any,
    feature_axes: Any = -1,
    num_groups: Any = None,
    bias: Any = None,
    mean: Any = None,
) -> TensorValue:
    features = product(sizes_along(op, input, feature_axes))
    if isinstance(scale, TensorValue):
        op.require_equal(scale.numel, features, FEATURES, input)
    if num_groups is not None:
        template = "expects features that its {1} groups divide, got {0} in {2}"
        op.require_divisible(features, as_size(num_groups), template, input)
    others = if_known(bias), if_known(mean)
    return op.tensor(input.dims, computed_dtype(op, dtype, input, scale, *others))


def head_size(op: Op, features: Size, num_heads: Size) -> Size:
    op.require_divisible(features, num_heads, "expects features that its {1} heads divide, got {0}")
    return features // num_heads


def attention(
    op: Op,
    query: TensorValue,
    key: TensorValue,
    value: TensorValue,
    bias: Any = None,
    mask: Any = None,
    dtype: Any = None,
    force_fp32_for_softmax: Any = False,
) -> TensorValue:
    batch, (length, heads, depth) = trailing(op, query, 3, "query")
    _, (keys, shared, _) = trailing(op, key, 3, "key")
    _, (_, _, outputs) = trailing(op, value, 3, "value")
    expect_shape(op, key, (*batch, keys, shared, depth), "key")
    expect_shape(op, value, (*batch, keys, shared, outputs), "value")
    op.require_divisible(heads, shared, "expects heads that the key's {1} divide, got {0}")
    weights = (*batch, heads, length, keys)
    for extra in (bias, mask):
        if isinstance(extra, TensorValue):
            weights = broadcast(op, weights, extra)
    # A mask with more axes adds them to the result. One that is not known is taken not to.
    if any(isinstance(extra, TensorValue) and not extra.has_run for extra in (bias, mask)):
        batch, (heads, length, _) = trailing(op, query.like(weights), 3)
    dtype = computed_dtype(op, dtype, query, key, value)
    result = op.tensor((*batch, length, heads, outputs), dtype)
    return result if force_fp32_for_softmax is False else maybe_in(result, FLOAT32)


def attention_mask(
    op: Op, query_input: TensorValue, key_input: TensorValue, extra_batch_dims: Any, dtype: Any
) -> TensorValue:
    (first, queries), (second, keys) = trailing(op, query_input, 1), trailing(op, key_input, 1)
    dims = (*(1,) * extra_batch_dims, *broadcast(op, first, second), 1, *queries, *keys)
    return op.tensor(dims, as_dtype(dtype, op.default_float))


def combined_masks(op: Op, masks: Any, dtype: Any) -> TensorValue | None:
    given = [mask for mask in masks if mask is not None]
    if not all(isinstance(mask, TensorValue) for mask in given):
        raise Undecided
    if len({mask.ndim for mask in given}) > 1:
        op.fail("expects masks with the same number of axes, got {0}", given)
    return op.tensor(broadcast(op, *given), as_dtype(dtype, op.default_float)) if given else None


def step(
    op: Op,
    input: TensorValue,
    hidden: TensorValue,
    kernel: Any,
    width: Any,
    dtype: Any,
    only_gates: Any,
) -> TensorValue:
    """The next hidden state of a recurrent cell, whose `kernel` projects its input.

    With `only_gates`, the old state counts only through projections, which compute in `dtype`.
    """
    projected = linear(op, input, kernel, dtype)
    leading, (features,) = trailing(op, hidden, 1, "carry")
    template = "expects a carry of {0} features, got {1} in {2}"
    op.require_equal(as_size(width), features, template, hidden)
    dims = (*broadcast(op, projected.dims[:-1], leading), features)
    is_cast = only_gates is True and dtype is not None
    return op.tensor(dims, projected.dtype if is_cast else promote(op, projected, hidden))

"""The layers of Equinox, which take one sample, with its channels first."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.shapes import Dims, Shape, rank_of
from shapecheck._algebra.sizes import Size, Undecided, ceil_divide
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    broadcast,
    expect_shape,
    per_axis,
    resolved,
    size_list,
    unknown_sizes,
    with_rank,
)
from shapecheck._rules.elements import number_kind, promote, to_inexact
from shapecheck._rules.flax.layers import computed_dtype, if_known, stored_dtype, weight_shape
from shapecheck._rules.nn.convolution import CHANNELS
from shapecheck._rules.nn.linear import FEATURES
from shapecheck._rules.nn.state import Attributes, parameter, state_dtype
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.padded_windows import dilated, padded_counts, padding_name, paddings
from shapecheck._rules.values import OPAQUE, Opaque

_USE_VMAP = "; it takes one sample, so map it over a batch with jax.vmap"


def _sample(op: Op, input: TensorValue, rank: int, name: str = "input") -> Shape:
    """The sizes of an input that has no batch axis."""
    if not op.admits(equal(rank_of(input.dims), rank)):
        advice = _USE_VMAP if len(input.dims) > rank else ""
        op.fail("expects a {0}-d {1}, got {2}" + advice, rank, name, input)
    return with_rank(op, input, rank)


def _is_scalar(features: Any) -> bool:
    return isinstance(features, str)


def new_linear(
    op: Op, in_features: Any, out_features: Any, use_bias: Any, dtype: Any
) -> Attributes:
    rows, columns = (1 if _is_scalar(n) else as_size(n) for n in (out_features, in_features))
    return {
        "weight": parameter(op, (rows, columns), state_dtype(op, dtype)),
        "bias": parameter(op, (rows,), state_dtype(op, dtype), use_bias),
    }


def linear(
    op: Op, input: Any, weight: Any, bias: Any, in_features: Any, out_features: Any
) -> TensorValue:
    """`weight @ input + bias`, which also takes a matrix whose columns are samples."""
    rows, columns = weight_shape(weight, 2)
    dims: Dims = (rows,)
    if not isinstance(input, TensorValue):
        if not (_is_scalar(in_features) or _is_scalar(out_features)):
            raise Undecided
    elif _is_scalar(in_features):
        _sample(op, input, 0)
    elif _is_scalar(out_features) or input.ndim < 2:
        op.require_equal(columns, _sample(op, input, 1)[0], FEATURES, input)
    else:
        template = "expects {0} input features along axis -2, got {1} in {2}" + _USE_VMAP
        op.require_equal(columns, input.shape[-2], template, input)
        dims = (*input.shape[:-2], rows, input.shape[-1])
        if isinstance(bias, Opaque):
            raise Undecided
        try:
            dims = dims if bias is None else broadcast(op, dims, bias)
        except ShapeError:
            op.fail("expects a 1-d input, got {0}" + _USE_VMAP, input)
    # A count that is not known may be "scalar".
    if isinstance(out_features, Opaque) and not isinstance(weight, TensorValue):
        raise Undecided
    dtype = computed_dtype(op, None, input, weight, if_known(bias))
    return op.tensor(() if _is_scalar(out_features) else dims, dtype)


def new_conv(
    op: Op,
    num_spatial_dims: Any,
    in_channels: Size,
    out_channels: Size,
    kernel_size: Any,
    groups: Size,
    use_bias: Any,
    dtype: Any,
) -> Attributes:
    if type(num_spatial_dims) is not int:
        raise Undecided
    op.require_divisible(
        in_channels, groups, "expects channels that its {1} groups divide, got {0}"
    )
    window = per_axis(op, kernel_size, num_spatial_dims, "kernel_size")
    dtype = state_dtype(op, dtype)
    return {
        "num_spatial_dims": num_spatial_dims,
        "kernel_size": window,
        "weight": parameter(op, (out_channels, in_channels // groups, *window), dtype),
        "bias": parameter(op, (out_channels, *(1,) * num_spatial_dims), dtype, use_bias),
    }


def _convolved(
    op: Op, input: TensorValue, weight: Any, count: Any, groups: Any
) -> tuple[Size, list[Size], list[Size]]:
    """The output channels, the spatial sizes of the input, and those of the kernel."""
    if type(count) is not int:
        raise Undecided
    channels, *sizes = _sample(op, input, count + 1)
    outputs, expected, *window = weight_shape(weight, count + 2)
    op.require_equal(expected * as_size(groups), channels, CHANNELS, input)
    return outputs, sizes, window


def conv(
    op: Op,
    input: TensorValue,
    weight: Any,
    bias: Any,
    num_spatial_dims: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    groups: Any,
) -> TensorValue:
    outputs, sizes, window = _convolved(op, input, weight, num_spatial_dims, groups)
    counts = padded_counts(op, sizes, window, stride, padding, dilation)
    return op.tensor((outputs, *counts), computed_dtype(op, None, input, weight, if_known(bias)))


def conv_transpose(
    op: Op,
    input: TensorValue,
    weight: Any,
    bias: Any,
    num_spatial_dims: Any,
    stride: Any,
    padding: Any,
    output_padding: Any,
    dilation: Any,
    groups: Any,
    padding_mode: Any,
) -> TensorValue:
    outputs, sizes, window = _convolved(op, input, weight, num_spatial_dims, groups)
    count, name = len(sizes), padding_name(padding)
    steps, gaps = per_axis(op, stride, count, "stride"), per_axis(op, dilation, count, "dilation")
    extras = per_axis(op, output_padding, count, "output_padding")
    if padding_name(padding_mode) != "ZEROS" or isinstance(padding, Opaque):
        counts = list(unknown_sizes(count))
    elif name in ("SAME", "SAME_LOWER"):
        counts = [n * step - extra for n, step, extra in zip(sizes, steps, extras, strict=True)]
    else:
        pads = paddings(0 if name == "VALID" else padding, count)
        each = zip(sizes, steps, dilated(window, gaps), pads, extras, strict=True)
        counts = [(n - 1) * step + span - sum(pad) + extra for n, step, span, pad, extra in each]
    return op.tensor((outputs, *counts), computed_dtype(op, None, input, weight, if_known(bias)))


def pool(
    op: Op,
    input: TensorValue,
    num_spatial_dims: int,
    kernel_size: Any,
    stride: Any,
    padding: Any,
    use_ceil: Any,
    averages: bool,
) -> TensorValue:
    channels, *sizes = _sample(op, input, num_spatial_dims + 1)
    window = per_axis(op, kernel_size, num_spatial_dims, "kernel_size")
    if use_ceil:
        steps = per_axis(op, stride, num_spatial_dims, "stride")
        each = zip(sizes, window, steps, paddings(padding, num_spatial_dims), strict=True)
        counts = tuple([ceil_divide(n + sum(pad) - k, step) + 1 for n, k, step, pad in each])
    else:
        counts = padded_counts(op, sizes, window, stride, padding)
    return op.tensor((channels, *counts), to_inexact(op, input.dtype) if averages else input.dtype)


def adaptive_pool(
    op: Op, input: TensorValue, num_spatial_dims: int, target_shape: Any, averages: bool
) -> TensorValue:
    channels, *_ = _sample(op, input, num_spatial_dims + 1)
    sizes = per_axis(op, target_shape, num_spatial_dims, "target_shape")
    return op.tensor((channels, *sizes), to_inexact(op, input.dtype) if averages else input.dtype)


def new_embedding(
    op: Op, num_embeddings: Any, embedding_size: Any, weight: Any, dtype: Any
) -> Attributes:
    if weight is None:
        sizes = as_size(num_embeddings), as_size(embedding_size)
        return {"weight": parameter(op, sizes, state_dtype(op, dtype))}
    count, size = weight_shape(weight, 2)
    return {"num_embeddings": count, "embedding_size": size}


def embedding(op: Op, input: Any, weight: Any) -> TensorValue:
    if isinstance(input, TensorValue):
        _sample(op, input, 0, "index")
    elif not (isinstance(input, Opaque) or number_kind(input)):
        raise Undecided
    return op.tensor(weight_shape(weight, 2)[1:], stored_dtype(weight))


def new_layer_norm(op: Op, shape: Any, use_weight: Any, use_bias: Any, dtype: Any) -> Attributes:
    dims = size_list(shape)
    return {
        "shape": dims,
        "weight": parameter(op, dims, state_dtype(op, dtype), use_weight),
        "bias": parameter(op, dims, state_dtype(op, dtype), use_bias),
    }


def layer_norm(op: Op, input: TensorValue, shape: Any, weight: Any) -> TensorValue:
    if isinstance(weight, TensorValue) and weight.ndim != len(shape):
        raise Undecided
    if isinstance(shape, tuple):
        _sample(op, input, len(shape))
        expect_shape(op, input, size_list(shape), "input")
    return resolved(op, input)


def new_channel_norm(
    op: Op, channels: Any, channelwise_affine: Any, dtype: Any, has_state: bool = False
) -> Attributes:
    dims, dtype = (as_size(channels or 0),), state_dtype(op, dtype)
    made = {name: parameter(op, dims, dtype, channelwise_affine) for name in ("weight", "bias")}
    return made | ({"state_index": OPAQUE} if has_state else {})


def channel_norm(op: Op, input: TensorValue, weight: Any, groups: Any = 1) -> TensorValue:
    if input.ndim and isinstance(weight, TensorValue) and weight_shape(weight, 1) != (1,):
        op.require_equal(weight.shape[0], input.shape[0], CHANNELS, input)
    if input.ndim:
        template = "expects channels that its {1} groups divide, got {0} in {2}"
        op.require_divisible(input.shape[0], as_size(groups), template, input)
    return input.like()


def attention(
    op: Op,
    query: TensorValue,
    key: TensorValue,
    value: TensorValue,
    mask: Any,
    num_heads: Any,
    to_query: Any,
    to_key: Any,
    to_value: Any,
    to_output: Any,
) -> TensorValue:
    lengths = []
    given = {"query": (query, to_query), "key": (key, to_key), "value": (value, to_value)}
    for name, (tensor, weight) in given.items():
        length, features = _sample(op, tensor, 2, name)
        template = "expects {0} {3} features, got {1} in {2}"
        op.require_equal(weight_shape(weight, 2)[1], features, template, tensor, name)
        lengths.append(length)
    op.require_equal(lengths[1], lengths[2], "expects as many values as its {0} keys, got {1}")
    if isinstance(mask, TensorValue) and not mask.has_run:
        heads = (as_size(num_heads),) if mask.ndim == 3 else ()
        expect_shape(op, mask, (*heads, *lengths[:2]), "mask")
    dtype = computed_dtype(op, None, query, key, value, to_output)
    return op.tensor((lengths[0], weight_shape(to_output, 2)[0]), dtype)


def new_cell(
    op: Op, input_size: Size, hidden_size: Size, use_bias: Any, dtype: Any, gates: int
) -> Attributes:
    rows, dtype = gates * hidden_size, state_dtype(op, dtype)
    made = {
        "weight_ih": parameter(op, (rows, input_size), dtype),
        "weight_hh": parameter(op, (rows, hidden_size), dtype),
        "bias": parameter(op, (rows,), dtype, use_bias),
    }
    return made | ({"bias_n": parameter(op, (hidden_size,), dtype, use_bias)} if gates == 3 else {})


def cell(op: Op, input: TensorValue, hidden: TensorValue, weight_ih: Any, weight_hh: Any) -> Any:
    for name, tensor, weight in (("input", input, weight_ih), ("hidden", hidden, weight_hh)):
        # A matrix is taken for columns of samples, as by a linear layer.
        size = tensor.shape[-2] if tensor.ndim > 1 else _sample(op, tensor, 1, name)[0]
        template = "expects {0} {3} features, got {1} in {2}" + _USE_VMAP * (tensor.ndim > 1)
        op.require_equal(weight_shape(weight, 2)[1], size, template, tensor, name)
    if input.ndim > 1 or hidden.ndim > 1:
        raise Undecided
    return op.tensor(hidden.dims, computed_dtype(op, None, input, hidden, weight_ih))


def rotary(op: Op, input: TensorValue, embedding_size: Any) -> TensorValue:
    length, features = _sample(op, input, 2)
    op.require_equal(as_size(embedding_size), features, FEATURES, input)
    return op.tensor((length, features), promote(op, input))

"""Batch, instance, group and layer normalisation."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import INT64, NUMBER
from shapecheck._algebra.shapes import Dims, Run, numel_of
from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._rules.axes import (
    as_size,
    axes,
    bounded,
    expect_optional,
    rank_between,
    size_list,
    trailing,
)
from shapecheck._rules.elements import dtype_of, require_dtype, require_inexact, to_inexact
from shapecheck._rules.layouts import results
from shapecheck._rules.nn.state import (
    Attributes,
    batched,
    channels_first,
    is_unset,
    mixed_precision,
    parameter,
    resized,
    state_dtype,
)
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, both, flag

_CHANNELS = "expects {0} channels, got {1} in {2}"
_RUNNING_STATE = ("weight", "bias", "running_mean", "running_var")
_GROUPS = "cannot split {0} channels into {1} groups"


def new_running_norm(
    op: Op,
    affine: Any,
    track_running_stats: Any,
    bias: Any,
    dtype: Any,
    num_features: Size | None = None,
) -> Attributes:
    """The attributes of a batch or instance norm, which is lazy if it has no `num_features`."""
    dtype = state_dtype(op, dtype)
    shape = (unknown_size() if num_features is None else num_features,)
    return {
        "num_features": 0 if num_features is None else num_features,
        "weight": parameter(op, shape, dtype, affine),
        "bias": parameter(op, shape, dtype, both(affine, bias)),
        "running_mean": parameter(op, shape, dtype, track_running_stats, Role.BUFFER),
        "running_var": parameter(op, shape, dtype, track_running_stats, Role.BUFFER),
        "num_batches_tracked": parameter(op, (), INT64, track_running_stats, Role.BUFFER),
    }


def batch_norm(
    op: Op,
    input: TensorValue,
    running_mean: Any,
    running_var: Any,
    weight: Any,
    bias: Any,
    training: Any,
    ranks: Any = None,
    num_features: Any = None,
) -> TensorValue:
    if isinstance(ranks, tuple):
        rank_between(op, input, *ranks)
    if 0 in input.dims and not is_unset(num_features):
        # torch returns an empty input before it looks at the channels.
        return input.like()
    batch, channels, rest = channels_first(op, input)
    state = dict(zip(_RUNNING_STATE, (weight, bias, running_mean, running_var), strict=True))
    _per_channel(op, input, channels, state, num_features)
    if flag(training):
        _require_spread(op, input, (batch, *rest), "channel when training")
    return results.filtered(op, input.like(dtype=mixed_precision(op, input, **state)), input)


def instance_norm(
    op: Op,
    input: TensorValue,
    running_mean: Any,
    running_var: Any,
    weight: Any,
    bias: Any,
    spatial: Any = None,
    num_features: Any = None,
    use_input_stats: Any = None,
) -> TensorValue:
    rest: Dims
    if isinstance(spatial, int):
        _, sample = batched(op, input, spatial + 1)
        channels, rest = sample[0], sample[1:]
    else:
        _, channels, rest = channels_first(op, input)
    state = dict(zip(_RUNNING_STATE, (weight, bias, running_mean, running_var), strict=True))
    _per_channel(op, input, channels, state, num_features)
    if flag(use_input_stats) or running_mean is None:
        _require_spread(op, input, rest, "channel of each sample")
    return input.like(dtype=mixed_precision(op, input, weight=weight, bias=bias))


def new_group_norm(
    op: Op, num_groups: Size, num_channels: Size, affine: Any, bias: Any, dtype: Any
) -> Attributes:
    op.require_divisible(num_channels, num_groups, _GROUPS)
    dtype = state_dtype(op, dtype)
    return {
        "weight": parameter(op, (num_channels,), dtype, affine),
        "bias": parameter(op, (num_channels,), dtype, both(affine, bias)),
    }


def group_norm(op: Op, input: TensorValue, num_groups: Any, weight: Any, bias: Any) -> TensorValue:
    (groups,) = bounded(op, num_groups, 1, "num_groups")
    _, channels, _ = channels_first(op, input)
    _per_channel(op, input, channels, {"weight": weight, "bias": bias})
    op.require_divisible(channels, groups, _GROUPS + " in {2}", input)
    return input.like(dtype=mixed_precision(op, input, weight=weight, bias=bias))


def new_layer_norm(
    op: Op, normalized_shape: Any, elementwise_affine: Any, dtype: Any, bias: Any
) -> Attributes:
    dtype = state_dtype(op, dtype)
    if isinstance(normalized_shape, (int, Expr)):
        normalized_shape = (normalized_shape,)
    known = isinstance(normalized_shape, (tuple, list))
    dims: Any = _sizes(normalized_shape) if known else (Run(),)
    state = {"weight": elementwise_affine, "bias": both(elementwise_affine, bias)}
    attributes: Attributes = {"normalized_shape": dims if known else OPAQUE}
    return attributes | {name: parameter(op, dims, dtype, has) for name, has in state.items()}


def layer_norm(
    op: Op, input: TensorValue, normalized_shape: Any, weight: Any, bias: Any
) -> TensorValue:
    _require_last_axes(op, input, normalized_shape, weight=weight, bias=bias)
    result = input.like(dtype=mixed_precision(op, input, weight=weight, bias=bias))
    return results.recomputed(result, input)


def new_rms_norm(op: Op, normalized_shape: Any, elementwise_affine: Any, dtype: Any) -> Attributes:
    attributes = new_layer_norm(op, normalized_shape, elementwise_affine, dtype, False)
    del attributes["bias"]
    return attributes


def rms_norm(op: Op, input: TensorValue, normalized_shape: Any, weight: Any) -> TensorValue:
    _require_last_axes(op, input, normalized_shape, weight=weight)
    return input.like(dtype=require_inexact(op, input))


def local_response_norm(op: Op, input: TensorValue, size: Any) -> TensorValue:
    channels_first(op, input, least=3)
    bounded(op, size, 1, "size")
    if input.numel == 0:
        # torch hands an empty input back as it is.
        return input.like()
    require_dtype(op, input, NUMBER, "a floating")
    return input.like(dtype=to_inexact(op, dtype_of(op, input)))


def normalize(op: Op, input: TensorValue, dim: Any) -> TensorValue:
    if not input.has_run and isinstance(dim, int):
        axes(op, dim, input)
    return input.like(dtype=require_inexact(op, input))


def _sizes(values: Any) -> Dims:
    return tuple([value if isinstance(value, Run) else as_size(value) for value in values])


def _per_channel(
    op: Op, input: TensorValue, channels: Size, state: Attributes, num_features: Any = None
) -> None:
    """Require one value for each channel in `state`, or give a lazy layer's state that shape."""
    if is_unset(num_features):
        op.updates = {name: resized(tensor, (channels,)) for name, tensor in state.items()}
        op.updates["num_features"] = channels
        return
    for tensor in state.values():
        if isinstance(tensor, TensorValue):
            op.require_equal(tensor.numel, channels, _CHANNELS, input)


def _require_spread(op: Op, input: TensorValue, dims: Dims, where: str) -> None:
    if numel_of(op.facts.resolve_dims(dims)) == 1:
        op.fail("needs more than one value in each {0}, got {1}", where, input)


def _require_last_axes(op: Op, input: TensorValue, normalized_shape: Any, **state: Any) -> None:
    if not isinstance(normalized_shape, (tuple, list)) or Run in map(type, normalized_shape):
        return
    sizes = size_list(normalized_shape)
    if not sizes:
        op.fail("needs at least one axis to normalize")
    template = "expects the last axes to be {3}, got {2}: sizes {0} and {1} differ"
    if len(sizes) == 1:
        template = "expects {0} features, got {1} in {2}"
    for expected, got in zip(sizes, trailing(op, input, len(sizes))[1], strict=True):
        op.require_equal(expected, got, template, input, sizes)
    for name, tensor in state.items():
        expect_optional(op, tensor, sizes, name)

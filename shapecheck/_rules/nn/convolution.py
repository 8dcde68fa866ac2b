"""Convolutions and transposed convolutions over `spatial` axes."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.sizes import Size, maximum, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    bounded,
    expect_optional,
    per_axis,
    unknown_sizes,
    with_rank,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.nn.linear import weights_dtype
from shapecheck._rules.nn.padding import require_paddable
from shapecheck._rules.nn.state import (
    Attributes,
    as_weight,
    batched,
    is_unset,
    parameter,
    resized,
    spread,
    state_dtype,
)
from shapecheck._rules.nn.windows import NO_OUTPUT, requested_sizes, require_within, window_counts
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, as_sequence, may_be_anything

CHANNELS = "expects {0} input channels, got {1} in {2}"
GROUPS = "cannot split {0} {2} channels into {1} groups"


def new_convolution(
    op: Op,
    spatial: int,
    out_channels: Size,
    kernel_size: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    groups: Size,
    bias: Any,
    dtype: Any,
    in_channels: Size | None = None,
    output_padding: Any = 0,
    transposed: bool = False,
) -> Attributes:
    """The attributes of a layer, which is lazy if it has no `in_channels`."""
    groups, dtype = _group_count(op, groups), state_dtype(op, dtype)
    if in_channels is not None:
        op.require_divisible(in_channels, groups, GROUPS, "input")
    op.require_divisible(out_channels, groups, GROUPS, "output")
    if isinstance(padding, str):
        _check_named_padding(op, padding, stride)
    kernel = spread(op, kernel_size, spatial)
    inputs = unknown_size() if in_channels is None else in_channels
    channels = (inputs, out_channels // groups) if transposed else (out_channels, inputs // groups)
    sizes = unknown_sizes(spatial) if may_be_anything(kernel) else tuple(map(as_size, kernel))
    padding = padding if isinstance(padding, str) else spread(op, padding, spatial)
    return {
        "in_channels": 0 if in_channels is None else in_channels,
        "kernel_size": sizes,
        "stride": spread(op, stride, spatial),
        "padding": padding,
        "_first_padding": padding,
        "dilation": spread(op, dilation, spatial),
        "output_padding": spread(op, output_padding, spatial),
        "transposed": transposed,
        "weight": parameter(op, (*channels, *sizes), dtype),
        "bias": parameter(op, (out_channels,), dtype, bias),
    }


def convolve(
    op: Op,
    input: TensorValue,
    weight: Any,
    bias: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    groups: Any,
    spatial: int,
    padding_mode: Any = "zeros",
    in_channels: Any = None,
    _first_padding: Any = None,
    _reversed_padding_repeated_twice: Any = None,
) -> TensorValue:
    if isinstance(padding_mode, str) and padding_mode != "zeros" and _first_padding is not None:
        # These modes pad by amounts that the layer works out once, unless they are replaced too.
        padding = _first_padding if _reversed_padding_repeated_twice is None else OPAQUE
    batch, sample = batched(op, input, spatial + 1)
    groups, sizes = _group_count(op, groups), sample[1:]
    shape = with_rank(op, as_weight(weight), spatial + 2, "weight")
    if is_unset(in_channels):
        op.require_divisible(sample[0], groups, GROUPS, "input")
        shape = (shape[0], sample[0] // groups, *shape[2:])
        op.updates = {"in_channels": sample[0], "weight": resized(weight, shape)}
    op.require_equal(op.resolve(shape[1] * groups), sample[0], CHANNELS, input)
    op.require_divisible(shape[0], groups, GROUPS, "output")
    expect_optional(op, bias, shape[:1], "bias")
    if isinstance(padding, str):
        _check_named_padding(op, padding, stride)
        padding = None if padding == "same" else 0
    elif isinstance(padding_mode, str) and padding_mode != "zeros":
        for size, pad in zip(sizes, per_axis(op, padding, spatial, "padding"), strict=True):
            require_paddable(op, input, size, pad, padding_mode)
        padding = _after_cropping(padding)
    if padding is not None:
        kernel = bounded(op, shape[2:], spatial, "kernel_size")
        sizes = window_counts(op, input, sizes, kernel, stride, padding, dilation)
    # Several kernels copy the bias into their result, which converts it from any dtype.
    result = input.like((*batch, shape[0], *sizes), weights_dtype(op, input, weight))
    return results.filtered(op, result, input)


def convolve_transposed(
    op: Op,
    input: TensorValue,
    weight: Any,
    bias: Any,
    stride: Any,
    padding: Any,
    output_padding: Any,
    groups: Any,
    dilation: Any,
    spatial: int,
    output_size: Any = None,
    in_channels: Any = None,
) -> TensorValue:
    batch, sample = batched(op, input, spatial + 1)
    groups = _group_count(op, groups)
    shape = with_rank(op, as_weight(weight), spatial + 2, "weight")
    if is_unset(in_channels):
        shape = (sample[0], *shape[1:])
        op.updates = {"in_channels": sample[0], "weight": resized(weight, shape)}
    op.require_equal(shape[0], sample[0], CHANNELS, input)
    op.require_divisible(shape[0], groups, GROUPS, "input")
    channels = op.resolve(shape[1] * groups)
    expect_optional(op, bias, (channels,), "bias")
    steps, gaps = bounded(op, stride, spatial, "stride"), bounded(op, dilation, spatial, "dilation")
    pads = bounded(op, padding, spatial, "padding", least=0)
    extras = bounded(op, output_padding, spatial, "output_padding", least=0)
    wanted = requested_sizes(op, output_size, spatial)
    sizes = []
    for i, (size, width) in enumerate(zip(sample[1:], shape[2:], strict=True)):
        least = (size - 1) * steps[i] - 2 * pads[i] + gaps[i] * (width - 1) + 1
        if wanted:
            require_within(op, input, wanted[i], least, least + steps[i] - 1)
        elif extras[i] != 0:
            template = "expects output_padding below the stride or the dilation, got {2}"
            op.require_at_least(maximum(steps[i], gaps[i]), extras[i] + 1, template, extras)
        sizes.append(wanted[i] if wanted else least + extras[i])
        # Some kernels give an empty result where others raise.
        op.require_at_least(sizes[i], 0, NO_OUTPUT, input)
    result = input.like((*batch, channels, *sizes), weights_dtype(op, input, weight))
    return results.filtered(op, result, input)


def _group_count(op: Op, groups: Any) -> Size:
    return bounded(op, as_size(groups), 1, "groups")[0]


def _after_cropping(padding: Any) -> Any:
    """Other modes than zeros go through `pad`, which also takes negative amounts."""
    crops = isinstance(padding, tuple) and any(isinstance(p, int) and p < 0 for p in padding)
    return OPAQUE if crops else padding


def _check_named_padding(op: Op, padding: str, stride: Any) -> None:
    if padding not in ("same", "valid"):
        op.fail('expects "same", "valid" or sizes for padding, got "{0}"', padding)
    steps = as_sequence(stride)
    if padding == "same" and any(isinstance(step, int) and step != 1 for step in steps):
        op.fail('needs a stride of 1 for padding="same", got {0}', stride)

"""Pooling over the last `spatial` axes, and unpooling."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import FLOATING, INT64, INTEGER
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import bounded, expect_shape, per_axis, trailing, unknown_sizes
from shapecheck._rules.elements import dtype_of, require_dtype, require_floating, to_inexact
from shapecheck._rules.layouts import results
from shapecheck._rules.nn.resampling import scaled
from shapecheck._rules.nn.state import Attributes, as_buffers, batched, spread
from shapecheck._rules.nn.windows import NO_OUTPUT, requested_sizes, require_within, window_counts
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Opaque, flag


def pool(
    op: Op,
    input: TensorValue,
    kernel_size: Any,
    stride: Any,
    ceil_mode: Any,
    spatial: int,
    padding: Any = 0,
    dilation: Any = 1,
    return_indices: Any = False,
) -> Any:
    batch, sample = batched(op, input, spatial + 1)
    require_dtype(op, input, FLOATING | INTEGER, "a floating")
    kernel = bounded(op, kernel_size, spatial, "kernel_size")
    for width, pad in zip(kernel, per_axis(op, padding, spatial, "padding"), strict=True):
        if isinstance(width, int) and isinstance(pad, int) and 2 * pad > width:
            op.fits_windows = True
            op.clash(pad, width, "cannot pad by {0}, more than half of its kernel size {1}")
    stride = _stride_or(stride, kernel)
    sizes = window_counts(op, input, sample[1:], kernel, stride, padding, dilation, ceil_mode)
    result = results.filtered(op, input.like((*batch, sample[0], *sizes)), input)
    return _with_indices(result, return_indices)


def power_pool(
    op: Op, input: TensorValue, kernel_size: Any, stride: Any, ceil_mode: Any, spatial: int
) -> Any:
    powers = input.like(dtype=to_inexact(op, dtype_of(op, input)))
    op.shown[powers] = input
    return pool(op, powers, kernel_size, stride, ceil_mode, spatial)


def adaptive_pool(
    op: Op, input: TensorValue, output_size: Any, spatial: int, return_indices: Any = False
) -> Any:
    batch, sample = batched(op, input, spatial + 1)
    sizes = _adapted(op, sample[1:], output_size)
    result = input.like((*batch, sample[0], *sizes), require_floating(op, input))
    return _with_indices(result, return_indices)


def adaptive_average(op: Op, input: TensorValue, output_size: Any, spatial: int) -> Any:
    targets = _adapted(op, unknown_sizes(spatial), output_size)
    if spatial == 1 or any(op.decide(equal(size, 1)) is False for size in targets):
        return adaptive_pool(op, input, output_size, spatial)
    # Pooling to a single value is a mean, which takes any number of leading axes.
    trailing(op, input, spatial + isinstance(output_size, (tuple, list)))
    leading, sizes = trailing(op, input, spatial)
    return input.like((*leading, *_adapted(op, sizes, output_size)), require_floating(op, input))


def fractional_pool(
    op: Op,
    input: TensorValue,
    kernel_size: Any,
    output_size: Any,
    output_ratio: Any,
    return_indices: Any,
    spatial: int,
) -> Any:
    batch, sample = batched(op, input, spatial + 1)
    if output_size is None:
        given = isinstance(output_ratio, (tuple, list)) and len(output_ratio) == spatial
        ratios = output_ratio if given else (output_ratio,) * spatial
        sizes = tuple(map(scaled, sample[1:], ratios))
    else:
        sizes = bounded(op, output_size, spatial, "output_size", least=0)
    kernel = bounded(op, kernel_size, spatial, "kernel_size")
    template = "needs a size of at least {1} for its kernel and output size, got {0} in {2}"
    op.fits_windows = True
    for size, width, count in zip(sample[1:], kernel, sizes, strict=True):
        op.require_at_least(size, count + width - 1, template, input)
    result = input.like((*batch, sample[0], *sizes), require_floating(op, input))
    return _with_indices(result, return_indices)


def unpool(
    op: Op,
    input: TensorValue,
    indices: TensorValue,
    kernel_size: Any,
    stride: Any,
    padding: Any,
    output_size: Any,
    spatial: int,
) -> TensorValue:
    batch, sample = batched(op, input, spatial + 1)
    expect_shape(op, indices, input.dims, "indices")
    require_dtype(op, indices, INT64.members, "int64", "indices")
    kernel = per_axis(op, kernel_size, spatial, "kernel_size")
    steps = per_axis(op, _stride_or(stride, kernel), spatial, "stride")
    pads = per_axis(op, padding, spatial, "padding")
    sizes = tuple(
        (size - 1) * step + width - 2 * pad
        for size, step, width, pad in zip(sample[1:], steps, kernel, pads, strict=True)
    )
    wanted = requested_sizes(op, output_size, spatial)
    for asked, size, step in zip(wanted, sizes, steps, strict=False):
        require_within(op, input, asked, size - step + 1, size + step - 1)
    for size in wanted or sizes:
        op.require_at_least(size, 0, NO_OUTPUT, input)
    return input.like((*batch, sample[0], *(wanted or sizes)), require_floating(op, input))


def new_pool(op: Op, kernel_size: Any, stride: Any) -> Attributes:
    return {"stride": kernel_size} if stride is None else {}


def new_pool_of_tuples(
    op: Op, kernel_size: Any, stride: Any, padding: Any, spatial: int
) -> Attributes:
    stride = kernel_size if stride is None else stride
    return _as_tuples(op, spatial, kernel_size=kernel_size, stride=stride, padding=padding)


def new_fractional_pool(
    op: Op,
    kernel_size: Any,
    output_size: Any,
    output_ratio: Any,
    _random_samples: Any,
    spatial: int,
) -> Attributes:
    return as_buffers(op, _random_samples=_random_samples) | _as_tuples(
        op, spatial, kernel_size=kernel_size, output_size=output_size, output_ratio=output_ratio
    )


def _as_tuples(op: Op, spatial: int, **given: Any) -> Attributes:
    """Some layers keep each option as a tuple, where the others keep it as it was given."""
    return {name: spread(op, value, spatial) for name, value in given.items() if value is not None}


def _stride_or(stride: Any, kernel: Shape) -> Any:
    return (
        kernel if stride is None or (isinstance(stride, (tuple, list)) and not stride) else stride
    )


def _adapted(op: Op, sizes: Shape, output_size: Any) -> tuple[Size, ...]:
    """The sizes that `output_size` asks for, where None keeps one of `sizes`."""
    if isinstance(output_size, (tuple, list)):
        if len(output_size) != len(sizes):
            op.fail("expects {0} values for output_size, got {1}", len(sizes), output_size)
        pairs = zip(sizes, output_size, strict=True)
        output_size = [size if asked is None else asked for size, asked in pairs]
    elif output_size is None or isinstance(output_size, Opaque):
        return unknown_sizes(len(sizes))
    return bounded(op, output_size, len(sizes), "output_size", least=0)


def _with_indices(result: TensorValue, return_indices: Any) -> Any:
    wanted = flag(return_indices)
    if wanted is None:
        return OPAQUE
    return (result, result.like(dtype=INT64)) if wanted else result

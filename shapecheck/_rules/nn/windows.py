"""Sliding windows: how many fit, and `unfold` and `fold`, which lay them out as columns."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import BOOL, INEXACT
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size, ceil_divide, minimum, product
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import bounded, size_list, unknown_sizes
from shapecheck._rules.elements import require_dtype
from shapecheck._rules.nn.state import batched
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque, flag

NO_OUTPUT = "would give an output of size {0} for {2}"
_TOO_SMALL = "needs a size of at least {1} to fit its kernel, got {0} in {2}"


def window_counts(
    op: Op,
    shown: object,
    sizes: Shape,
    kernel: Shape,
    stride: Any,
    padding: Any,
    dilation: Any = 1,
    ceil_mode: Any = False,
) -> Shape:
    """How many windows fit along each of `sizes`, which belong to `shown`."""
    count, rounds_up = len(sizes), flag(ceil_mode)
    if rounds_up is None or any(isinstance(each, Opaque) for each in (stride, padding, dilation)):
        return unknown_sizes(count)
    steps, gaps = bounded(op, stride, count, "stride"), bounded(op, dilation, count, "dilation")
    pads = bounded(op, padding, count, "padding", least=0)
    counts, op.fits_windows = [], True
    for size, width, step, pad, gap in zip(sizes, kernel, steps, pads, gaps, strict=True):
        least = gap * (width - 1) + 1 - 2 * pad
        if rounds_up:
            op.require_at_least(size, least - step + 1, _TOO_SMALL, shown)
            # The last window may overhang, but must not start in the padding.
            counts.append(ceil_divide(size + minimum(step - least, pad), step))
        else:
            op.require_at_least(size, least, _TOO_SMALL, shown)
            counts.append((size - least) // step + 1)
    op.fits_windows = False
    return tuple(counts)


def requested_sizes(op: Op, output_size: Any, spatial: int) -> Shape:
    """The last `spatial` sizes of an `output_size` argument, or none if it is None."""
    if output_size is None:
        return ()
    if not isinstance(output_size, (tuple, list)):
        return unknown_sizes(spatial)
    sizes = size_list(output_size)
    if not spatial <= len(sizes) <= spatial + 2:
        op.fail("expects {0} values for output_size, got {1}", spatial, sizes)
    return sizes[-spatial:]


def require_within(op: Op, input: TensorValue, size: Size, low: Size, high: Size) -> None:
    template = "can give sizes from {3} to {4} for {2}, but output_size asks for {5}"
    op.require_at_least(size, low, template, input, low, high, size)
    op.require_at_least(high, size, template, input, low, high, size)


def unfold(
    op: Op, input: TensorValue, kernel_size: Any, dilation: Any, padding: Any, stride: Any
) -> TensorValue:
    batch, sample = batched(op, input, 3)
    require_dtype(op, input, INEXACT | {BOOL}, "a floating")
    kernel = bounded(op, kernel_size, 2, "kernel_size")
    counts = window_counts(op, input, sample[1:], kernel, stride, padding, dilation)
    return input.like((*batch, sample[0] * product(kernel), product(counts)))


def fold(
    op: Op,
    input: TensorValue,
    output_size: Any,
    kernel_size: Any,
    dilation: Any,
    padding: Any,
    stride: Any,
) -> TensorValue:
    batch, (rows, columns) = batched(op, input, 2)
    require_dtype(op, input, INEXACT | {BOOL}, "a floating")
    sizes = bounded(op, output_size, 2, "output_size")
    kernel = bounded(op, kernel_size, 2, "kernel_size")
    template = "expects a multiple of the kernel's {1} elements, got {0} in {2}"
    op.require_divisible(rows, product(kernel), template, input)
    counts = window_counts(op, sizes, sizes, kernel, stride, padding, dilation)
    template = "expects {0} blocks for output size {3}, got {1} in {2}"
    op.require_equal(product(counts), columns, template, input, sizes)
    return input.like((*batch, rows // product(kernel), *sizes))

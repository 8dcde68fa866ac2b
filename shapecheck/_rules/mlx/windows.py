"""Convolutions, pooling and upsampling, with channels last."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import FLOAT32
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, bounded, per_axis, trailing, with_rank
from shapecheck._rules.elements import promote
from shapecheck._rules.literals import as_array
from shapecheck._rules.mlx.refusals import own_array
from shapecheck._rules.nn.convolution import GROUPS
from shapecheck._rules.nn.resampling import scaled
from shapecheck._rules.nn.windows import window_counts
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_each, result_dtype
from shapecheck._rules.padded_windows import dilated


def convolve(
    op: Op,
    input: Any,
    weight: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    spatial: int | None = None,
    groups: Any = 1,
    bias: Any = None,
    input_dilation: Any = 1,
    output_padding: Any = None,
) -> TensorValue:
    """With an `output_padding` the convolution is transposed.

    Without `spatial` the weight tells how many axes there are, as it does even for `conv1d`.
    """
    x, filters = own_array(op, input), as_array(op, weight)
    ranked = x if filters.has_run else filters
    count = ranked.ndim - 2 if spatial is None else spatial
    if not 1 <= count <= 3:
        op.fail("expects 1 to 3 spatial axes between the first and the last, got {0}", ranked)
    batch, *sizes, channels = with_rank(op, x, count + 2)
    outputs, *kernel, inputs = with_rank(op, filters, count + 2, "weight")
    require_each(op, "floating", x)
    groups = as_size(groups)
    template = "expects {0} input channels on the last axis, got {1} in {2}"
    op.require_equal(op.resolve(inputs * groups), channels, template, x)
    op.require_divisible(outputs, groups, GROUPS, "output")
    steps, gaps = bounded(op, stride, count, "stride"), bounded(op, dilation, count, "dilation")
    margins = _margins(op, padding, count)
    spans = dilated(kernel, gaps)
    if output_padding is None:
        spread = dilated(sizes, bounded(op, input_dilation, count, "input_dilation"))
        counts = [_fitted(op, x, *row) for row in zip(spread, spans, steps, margins, strict=True)]
    else:
        extras = per_axis(op, output_padding, count, "output_padding")
        rows = zip(sizes, spans, steps, margins, extras, strict=True)
        counts = [(n - 1) * step + span - margin + extra for n, span, step, margin, extra in rows]
        for size in counts:
            op.require_at_least(size, 1, "would give an output of size {0} for {2}", x)
    dtype = promote(op, x, filters, None if bias is None else as_array(op, bias))
    return op.tensor((batch, *counts, outputs), dtype)


def pool(
    op: Op,
    input: Any,
    kernel_size: Any,
    stride: Any,
    padding: Any,
    spatial: int,
    gives: str = "same",
) -> TensorValue:
    x = as_array(op, input)
    batch, *sizes, channels = with_rank(op, x, spatial + 2)
    kernel = bounded(op, kernel_size, spatial, "kernel_size")
    steps = kernel if stride is None else bounded(op, stride, spatial, "stride")
    rows = zip(sizes, kernel, steps, _margins(op, padding, spatial), strict=True)
    counts = [_fitted(op, x, *row, overhangs=False) for row in rows]
    return op.tensor((batch, *counts, channels), result_dtype(op, gives, x.dtype))


def upsample(op: Op, input: Any, scale_factor: Any, mode: Any) -> TensorValue:
    x = as_array(op, input)
    trailing(op, x, 3)
    if isinstance(scale_factor, (tuple, list)):
        batch, *sizes, channels = with_rank(op, x, len(scale_factor) + 2)
    else:
        batch, *sizes, channels = x.shape
        scale_factor = [scale_factor] * len(sizes)
    dtype = x.dtype if mode == "nearest" else promote(op, x, FLOAT32)
    return op.tensor((batch, *map(scaled, sizes, scale_factor), channels), dtype)


def _margins(op: Op, padding: Any, count: int) -> Shape:
    """What padding adds to each axis. It may be a pair, of all that goes before and after."""
    is_pair = isinstance(padding, (tuple, list)) and len(padding) == 2
    sides = padding if is_pair and isinstance(padding[0], (tuple, list)) else (padding, padding)
    low, high = (per_axis(op, side, count, "padding") for side in sides)
    return tuple([before + after for before, after in zip(low, high, strict=True)])


def _fitted(
    op: Op, x: TensorValue, size: Size, span: Size, step: Size, margin: Size, overhangs: bool = True
) -> Size:
    """How many windows fit. A near miss gives a convolution one, and pooling none."""
    spare = op.resolve(size + margin - span)
    if isinstance(spare, int) and isinstance(step, int) and overhangs - step <= spare < 0:
        return int(overhangs)
    return window_counts(op, x, (size,), (span - margin,), step, 0)[0]

"""The convolutions and pooling of `jax.lax`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Undecided, maximum
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, size_list, with_rank
from shapecheck._rules.elements import as_dtype, promote
from shapecheck._rules.jax.lax import require_one_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.padded_windows import dilated, for_each_axis, padded_counts, padding_name

_CHANNELS = (
    "expects {0} input channels for its kernel {2}, got {1} in {3}, whose channels are axis {4}"
)


def convolve(
    op: Op,
    lhs: Any,
    rhs: Any,
    window_strides: Any,
    padding: Any,
    lhs_dilation: Any = None,
    rhs_dilation: Any = None,
    dimension_numbers: Any = None,
    feature_group_count: Any = 1,
    batch_group_count: Any = 1,
    preferred_element_type: Any = None,
) -> TensorValue:
    require_one_dtype(op, lhs, rhs)
    input, kernel = as_array(op, lhs), as_array(op, rhs)
    rank = len(dimension_numbers[0]) if dimension_numbers else 2 + len(window_strides)
    if rank != 2 + len(window_strides):
        op.fail("expects {0} window strides, got {1}", rank - 2, window_strides)
    of_input, of_kernel, of_result = _layouts(dimension_numbers, rank)
    shape, weights = with_rank(op, input, rank), with_rank(op, kernel, rank, "kernel")
    batch, channels, *sizes = (shape[place] for place in of_input)
    features, taken, *window = (weights[place] for place in of_kernel)
    groups, batch_groups = as_size(feature_group_count), as_size(batch_group_count)
    op.require_at_least(groups, 1, "expects a positive feature_group_count, got {0}")
    op.require_at_least(batch_groups, 1, "expects a positive batch_group_count, got {0}")
    op.require_equal(taken * groups, channels, _CHANNELS, kernel, input, of_input[1])
    op.require_divisible(features, groups, "cannot split {0} output channels into {1} groups")
    op.require_divisible(batch, batch_groups, "cannot split a batch of {0} into {1} groups")
    spread = _dilated_input(op, tuple(sizes), lhs_dilation, padding)
    counts = padded_counts(op, spread, window, window_strides, padding, rhs_dilation)
    placed = dict(zip(of_result, (batch // batch_groups, features, *counts), strict=True))
    dtype = as_dtype(preferred_element_type, promote(op, input, kernel))
    return op.tensor([placed[place] for place in range(rank)], dtype)


def convolve_transposed(
    op: Op,
    lhs: Any,
    rhs: Any,
    strides: Any,
    padding: Any,
    rhs_dilation: Any,
    dimension_numbers: Any,
    transpose_kernel: Any,
    preferred_element_type: Any,
) -> TensorValue:
    """A convolution of the input spread out by `strides`, with its channels last by default."""
    kernel, count = as_array(op, rhs), len(strides)
    if dimension_numbers is None:
        spatial = "HWD"[:count]
        dimension_numbers = f"N{spatial}C", f"{spatial}IO", f"N{spatial}C"
    layouts = _layouts(dimension_numbers, count + 2)
    if transpose_kernel:
        layouts[1] = [layouts[1][1], layouts[1][0], *layouts[1][2:]]
    if isinstance(padding, str):
        weights = with_rank(op, kernel, count + 2, "kernel")
        gaps = for_each_axis(op, rhs_dilation, count, "rhs_dilation")
        spans = dilated([weights[place] for place in layouts[1][2:]], gaps)
        # Only the sum of the two ends matters.
        padding = [
            (span + step - 2, maximum(span - step, 0) if padding == "VALID" else 0)
            for span, step in zip(spans, size_list(strides), strict=True)
        ]
    options = strides, rhs_dilation, layouts, 1, 1, preferred_element_type
    return convolve(op, lhs, kernel, (1,) * count, padding, *options)


def dimension_numbers(op: Op, lhs_shape: Any, given: Any) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, _layouts(given, len(given[0] if given else lhs_shape))))


def reduce_window(
    op: Op,
    operand: TensorValue,
    window_dimensions: Any,
    window_strides: Any,
    padding: Any,
    base_dilation: Any,
    window_dilation: Any,
) -> TensorValue:
    window = size_list(window_dimensions)
    shape = with_rank(op, operand, len(window), f"operand for a window of {len(window)} axes")
    spread = _dilated_input(op, shape, base_dilation, padding)
    counts = padded_counts(op, spread, window, window_strides, padding, window_dilation)
    return op.tensor(counts, operand.dtype)


def _dilated_input(op: Op, sizes: Shape, dilation: Any, padding: Any) -> Shape:
    gaps = for_each_axis(op, dilation, len(sizes), "the dilation of the input")
    if padding_name(padding) not in ("", "VALID") and any(gap != 1 for gap in gaps):
        raise Undecided
    return dilated(sizes, gaps)


def _layouts(dimension_numbers: Any, rank: int) -> list[list[int]]:
    """For the input, the kernel and the result: the two axes that are not spatial, and the rest."""
    layouts = [list(range(rank))] * 3 if dimension_numbers is None else list(dimension_numbers)
    if len(layouts) == 3 and all(isinstance(layout, str) for layout in layouts):
        # The kernel gives the spatial axes their order.
        spatial = [letter for letter in layouts[1] if letter not in ("O", "I")]
        layouts = [
            [str(layout).find(str(letter)) for letter in (*own, *spatial)]
            for layout, own in zip(layouts, ("NC", "OI", "NC"), strict=True)
        ]
    if [sorted(layout) for layout in layouts] != [list(range(rank))] * 3:
        raise Undecided
    return layouts

"""Sliding windows as the layers built on JAX state them, with padding by name or for each end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size, Undecided, ceil_divide
from shapecheck._rules.axes import as_size, bounded, unknown_sizes
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque


def for_each_axis(op: Op, value: Any, count: int, name: str) -> Shape:
    """A stride or a dilation, which is 1 unless it is given."""
    return bounded(op, 1 if value is None else value, count, name)


def dilated(sizes: Sequence[Size], gaps: Sequence[Size]) -> Shape:
    """How far `sizes` reach once their elements are `gaps` apart."""
    return tuple([(size - 1) * gap + 1 for size, gap in zip(sizes, gaps, strict=True)])


def padding_name(padding: Any) -> str:
    """The name of a kind of padding in capitals, or "" for anything else."""
    return padding.upper() if isinstance(padding, str) else ""


def paddings(padding: Any, count: int) -> list[tuple[Size, Size]]:
    """What is added before and after each of `count` axes."""
    given = padding if isinstance(padding, (tuple, list)) else [padding] * count
    ends = [part if isinstance(part, (tuple, list)) else (part, part) for part in given]
    if len(ends) != count or any(len(pair) != 2 for pair in ends):
        raise Undecided
    return [(as_size(before), as_size(after)) for before, after in ends]


def padded_counts(
    op: Op,
    sizes: Sequence[Size],
    window: Sequence[Size],
    strides: Any,
    padding: Any,
    dilation: Any = 1,
) -> Shape:
    """How many windows fit along each of `sizes`. A window that is too large is no error."""
    if isinstance(padding, Opaque) or isinstance(strides, Opaque):
        return unknown_sizes(len(sizes))
    count, name = len(sizes), padding_name(padding)
    steps = for_each_axis(op, strides, count, "strides")
    if name in ("SAME", "SAME_LOWER"):
        return tuple(map(ceil_divide, sizes, steps))
    pads = paddings(0 if name == "VALID" else padding, count)
    spans, counts = dilated(window, for_each_axis(op, dilation, count, "dilation")), []
    for size, span, step, pad in zip(sizes, spans, steps, pads, strict=True):
        room = size + sum(pad) - span
        counts.append(room // step + 1 if op.admits(at_least(room, 0)) else 0)
    return tuple(counts)

"""torchvision's transforms that change the height and width of an image."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.images.layout import as_side, is_pillow, sides, with_sides
from shapecheck._rules.op import Op
from shapecheck._rules.values import flag


def unchanged(op: Op, input: TensorValue) -> TensorValue:
    # Handing back the very pixels lets `RandomApply` join its two outcomes without a choice.
    return input if is_pillow(input) else input.like()


def any_sides(op: Op, input: TensorValue) -> TensorValue:
    return with_sides(op, input, unknown_size(), unknown_size())


def rotate(op: Op, input: TensorValue, expand: Any) -> TensorValue:
    return unchanged(op, input) if flag(expand) is False else any_sides(op, input)


def resize(op: Op, input: TensorValue, size: Any, max_size: Any = None) -> TensorValue:
    """One number is the length of the shorter side."""
    sizes = _sizes(op, size)
    if len(sizes) == 2:
        return with_sides(op, input, *sizes)
    (height, width), (short,) = sides(op, input), sizes
    if max_size is None and op.knows(equal(height, width)):
        return with_sides(op, input, short, short)
    is_known = isinstance(short, int) and (max_size is None or isinstance(max_size, int))
    if not (is_known and isinstance(height, int) and isinstance(width, int) and height and width):
        return any_sides(op, input)
    long = short * max(height, width) // min(height, width)
    if max_size is not None and max_size < long:
        short, long = max_size * short // long, max_size
    return with_sides(op, input, *((long, short) if width <= height else (short, long)))


def to_size(op: Op, input: TensorValue, size: Any) -> TensorValue:
    """A crop that pads or rescales, so that any image will do."""
    return with_sides(op, input, *(_sizes(op, size) * 2)[:2])


def pad(op: Op, input: TensorValue, padding: Any) -> TensorValue:
    if isinstance(padding, (int, Expr)):
        padding = (padding,)
    if not isinstance(padding, (tuple, list)) or any(isinstance(p, float) for p in padding):
        return any_sides(op, input)
    if len(padding) not in (1, 2, 4):
        op.fail("expects 1, 2 or 4 values for padding, got {0}", padding)
    if not all(isinstance(amount, (int, Expr)) for amount in padding):
        # An amount that is not known may be negative.
        return any_sides(op, input)
    left, top, right, bottom = (tuple(padding) * 4)[:4]
    height, width = sides(op, input)
    return with_sides(op, input, height + top + bottom, width + left + right)


def crop_within(
    op: Op, input: TensorValue, size: Any, padding: Any = None, pad_if_needed: Any = False
) -> TensorValue:
    result = to_size(op, input, size)
    if pad_if_needed is False:
        padded = input if padding is None else pad(op, input, padding)
        for have, want in zip(sides(op, padded), sides(op, result), strict=True):
            # Only numbers are compared: one sample's bound says nothing of the next.
            if isinstance(have, int) and isinstance(want, int):
                text = "cannot take {1} pixels from a side of {0} in {2}"
                op.require_at_least(have, want, text, input)
    return result


def several_crops(op: Op, input: TensorValue, size: Any, count: int) -> tuple[TensorValue, ...]:
    first = crop_within(op, input, size)
    return tuple([first.like() for _ in range(count)])


def _sizes(op: Op, size: Any) -> tuple[Size, ...]:
    """One size or two. What is not known may be a pair."""
    if isinstance(size, (int, Expr)):
        return (size,)
    if not isinstance(size, (tuple, list)):
        return unknown_size(), unknown_size()
    if len(size) not in (1, 2):
        op.fail("expects a size of one number or (height, width), got {0}", size)
    return tuple(map(as_side, size))

"""The two layouts of an image: `(..., C, H, W)` for a tensor, and `(H, W, C)` for an array.

A Pillow image reaches a rule as an array of three axes, even if it has one band.
"""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, trailing, with_rank
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import Op


def is_pillow(image: TensorValue) -> bool:
    return image.library is NUMPY


def as_side(side: Any) -> Size:
    """A length in pixels. Whether a float is rounded or refused depends on the function."""
    return unknown_size() if isinstance(side, float) else as_size(side)


def zoomed(side: Size, factor: Any) -> Size:
    """`side * factor`, to the nearest pixel."""
    if isinstance(factor, (int, Expr)):
        return side * factor
    is_known = isinstance(factor, float) and isinstance(side, int) and 0 <= factor < 2**31
    return round(side * factor) if is_known else unknown_size()


def sides(op: Op, image: TensorValue) -> tuple[Size, Size]:
    """The height and the width."""
    found = with_rank(op, image, 3) if is_pillow(image) else trailing(op, image, 2, "an image")[1]
    return found[0], found[1]


def with_sides(op: Op, image: TensorValue, height: Size, width: Size) -> TensorValue:
    if is_pillow(image):
        return image.like((height, width, channels(op, image)))
    return image.like((*trailing(op, image, 2, "an image")[0], height, width))


def channels(op: Op, image: TensorValue) -> Size:
    if is_pillow(image):
        return with_rank(op, image, 3)[2]
    return trailing(op, image, 3, "an image")[1][0]


def with_channels(op: Op, image: TensorValue, count: Size) -> TensorValue:
    if is_pillow(image):
        return image.like((*sides(op, image), count))
    leading, last = trailing(op, image, 3, "an image")
    return image.like((*leading, count, *last[1:]))


def require_among(op: Op, size: Size, allowed: tuple[int, ...], text: str, shown: object) -> None:
    """Fail if `size` is a number other than those `allowed`. `text` has it as {0}."""
    size = op.resolve(size)
    if isinstance(size, int) and size not in allowed:
        op.fail(text, size, shown)

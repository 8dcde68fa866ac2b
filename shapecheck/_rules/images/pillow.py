"""Pillow, whose sizes are (width, height). The pixels of an image are an array `(H, W, C)`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT32,
    UINT8,
    AnyDType,
    unknown_dtype,
)
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.elements import require_dtype
from shapecheck._rules.images.layout import as_side, channels, require_among, sides, with_sides
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import Op

_BANDS = {
    **dict.fromkeys(("1", "L", "P", "I", "F"), 1),
    **dict.fromkeys(("LA", "La", "PA"), 2),
    **dict.fromkeys(("RGB", "YCbCr", "LAB", "HSV"), 3),
    **dict.fromkeys(("RGBA", "RGBa", "RGBX", "CMYK"), 4),
}
_DTYPES = {"1": BOOL, "I": INT32, "F": FLOAT32}
_GREY = (UINT8, *_DTYPES.values())


def pixels(height: Size, width: Size, bands: Size, dtype: AnyDType) -> TensorValue:
    return TensorValue((height, width, bands), dtype, NUMPY)


def in_mode(height: Size, width: Size, mode: Any) -> TensorValue:
    if isinstance(mode, str) and mode in _BANDS:
        return pixels(height, width, _BANDS[mode], _DTYPES.get(mode, UINT8))
    return pixels(height, width, unknown_size(low=1, high=4), unknown_dtype())


def height_and_width(op: Op, size: Any) -> tuple[Size, Size]:
    """From a size that is given as (width, height)."""
    if not isinstance(size, (tuple, list)):
        return unknown_size(), unknown_size()
    if len(size) != 2:
        op.fail("expects a size of (width, height), got {0}", size)
    width, height = map(as_side, size)
    return height, width


def new(op: Op, mode: Any, size: Any = None) -> TensorValue:
    return in_mode(*height_and_width(op, size), mode)


def convert(op: Op, input: TensorValue, mode: Any) -> TensorValue:
    return in_mode(*sides(op, input), mode)


def resize(op: Op, input: TensorValue, size: Any) -> TensorValue:
    return with_sides(op, input, *height_and_width(op, size))


def crop(op: Op, input: TensorValue, box: Any) -> TensorValue:
    """The box is (left, upper, right, lower), and may reach outside the image."""
    if box is None:
        return input
    if not (isinstance(box, (tuple, list)) and len(box) == 4):
        return resize(op, input, None)
    height, width = [
        stop - start
        if isinstance(start, (int, Expr)) and isinstance(stop, (int, Expr))
        else unknown_size()
        for start, stop in (box[1::2], box[::2])
    ]
    return with_sides(op, input, height, width)


def size_of(op: Op, input: TensorValue) -> tuple[Size, Size]:
    height, width = sides(op, input)
    return width, height


def from_array(op: Op, input: Any, mode: Any) -> TensorValue:
    if not isinstance(input, TensorValue):
        return new(op, mode)
    if input.has_run:
        height, width = [
            input.dims[i] if Run not in map(type, input.dims[: i + 1]) else None for i in (0, 1)
        ]
        return new(op, mode, (width, height) if height and width else None)
    if input.ndim not in (1, 2, 3):
        op.fail("expects an array of shape (H, W) or (H, W, C), got {0}", input)
    height, width = (*input.shape, 1)[:2]
    if mode is not None:
        # The bytes are then read as that mode has them, whatever the array's dtype.
        return in_mode(height, width, mode)
    if input.ndim < 3:
        dtype = FLOAT32 if input.dtype is FLOAT64 else input.dtype
        return pixels(height, width, 1, dtype if dtype in _GREY else unknown_dtype())
    text = "expects 2, 3 or 4 channels in the last axis, got {0} in {1}"
    require_among(op, input.shape[2], (2, 3, 4), text, input)
    require_dtype(op, input, UINT8.members, "a uint8", "colour image")
    return pixels(height, width, input.shape[2], UINT8)


def to_array(op: Op, input: TensorValue) -> TensorValue:
    bands = channels(op, input)
    is_grey = op.decide(equal(bands, 1))
    return input.like((*sides(op, input), *((Run(),) if is_grey is None else (bands,)[is_grey:])))

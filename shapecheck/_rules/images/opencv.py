"""OpenCV, whose sizes are (width, height), and whose results have no axis for a single channel."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import FLOAT32, FLOAT64, UINT8, UINT16, AnyDType, unknown_dtype
from shapecheck._algebra.shapes import Run, peel
from shapecheck._algebra.sizes import Size, Undecided, total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import expect_shape, may_be_one
from shapecheck._rules.elements import require_dtype
from shapecheck._rules.images.layout import require_among, zoomed
from shapecheck._rules.images.pillow import height_and_width
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import Op
from shapecheck._rules.values import Scalar, flag

# By the number of their depth. Other dtypes are converted on the way in, or refused.
_DEPTHS = (UINT8, dtypes.INT8, UINT16, dtypes.INT16, dtypes.INT32, FLOAT32, FLOAT64)
# By a colour conversion's code, the channels that it takes and those that it gives.
_CONVERSIONS = {
    **dict.fromkeys((0, 2, 5), ((1, 3, 4), 4)),
    **dict.fromkeys((1, 3, 4), ((1, 3, 4), 3)),
    **dict.fromkeys((6, 7, 10, 11), ((3, 4), 1)),
    8: ((1,), 3),
    9: ((1,), 4),
    **dict.fromkeys((*range(32, 42), 44, 45, *range(50, 62), *range(82, 86)), ((3, 4), 3)),
}


def read(op: Op, flags: Any) -> TensorValue:
    count = {0: 1, 1: 3, 256: 3}.get(flags) if isinstance(flags, int) else None
    return _image(op, unknown_size(), unknown_size(), count, UINT8 if count else unknown_dtype())


def write(op: Op, img: TensorValue) -> Scalar:
    if img.ndim == 3:
        text = "expects at most 4 channels in the last axis, got {0} in {1}"
        require_among(op, img.shape[2], (1, 2, 3, 4), text, img)
    return Scalar(bool)


def same(op: Op, input: TensorValue, ddepth: Any = -1, channels: int | None = None) -> TensorValue:
    """`ddepth` numbers the dtype of the result, and is -1 for that of the input."""
    height, width, count = _parts(op, input)
    is_depth = isinstance(ddepth, int) and -1 <= ddepth < len(_DEPTHS)
    dtype = (*_DEPTHS, _dtype(input))[ddepth] if is_depth else unknown_dtype()
    return _image(op, height, width, channels or count, dtype)


def threshold(op: Op, input: TensorValue) -> tuple[Any, TensorValue]:
    return Scalar(float), same(op, input)


def resize(op: Op, input: TensorValue, dsize: Any, fx: Any, fy: Any) -> TensorValue:
    height, width, count = _parts(op, input, is_strict=True)
    sides = _given_sides(op, dsize)
    sides = sides or (zoomed(height, fy), zoomed(width, fx))
    return _image(op, *sides, count, _dtype(input))


def warp(op: Op, input: TensorValue, matrix: Any, dsize: Any, rows: int) -> TensorValue:
    if isinstance(matrix, TensorValue):
        expect_shape(op, matrix, (rows, 3), "a matrix")
    height, width, count = _parts(op, input)
    return _image(op, *(_given_sides(op, dsize) or (height, width)), count, _dtype(input))


def remap(op: Op, input: TensorValue, map1: TensorValue) -> TensorValue:
    return _image(op, *_parts(op, map1)[:2], _parts(op, input)[2], _dtype(input))


def rotate(op: Op, input: TensorValue, code: Any) -> TensorValue:
    height, width, count = _parts(op, input)
    if not isinstance(code, int):
        height, width = unknown_size(), unknown_size()
    elif code != 1:
        height, width = width, height
    return _image(op, height, width, count, _dtype(input))


def add_border(
    op: Op, input: TensorValue, top: Size, bottom: Size, left: Size, right: Size
) -> TensorValue:
    height, width, count = _parts(op, input)
    return _image(op, height + top + bottom, width + left + right, count, _dtype(input))


def convert_colour(op: Op, input: TensorValue, code: Any, channels: Any) -> TensorValue:
    height, width, count = _parts(op, input, is_strict=True)
    if not isinstance(code, int) or code not in _CONVERSIONS:
        # Some of the others change the height too.
        return _image(op, unknown_size(), unknown_size(), None, unknown_dtype())
    takes, gives = _CONVERSIONS[code]
    wanted = " or ".join(map(str, takes))
    if count is not None:
        text = f"expects {wanted} channels in the last axis, got {{0}} in {{1}}"
        require_among(op, count, takes, text, input)
    allowed = frozenset((UINT8, UINT16, FLOAT32))
    require_dtype(op, input, allowed, "a uint8, uint16 or float32", "image")
    return _image(op, height, width, gives if flag(channels) is False else None, input.dtype)


def split(op: Op, input: TensorValue) -> tuple[TensorValue, ...]:
    height, width, count = _parts(op, input)
    if not isinstance(count, int) or count > 16:
        raise Undecided
    return tuple([_image(op, height, width, 1, _dtype(input)) for _ in range(count)])


def merge(op: Op, input: Any) -> TensorValue:
    if not (isinstance(input, (tuple, list)) and {type(plane) for plane in input} == {TensorValue}):
        raise Undecided
    parts = [_parts(op, plane) for plane in input]
    for plane, part in zip(input, parts, strict=True):
        for expected, got in zip(parts[0][:2], part[:2], strict=True):
            text = "expects planes of one size, got {2} and {3}"
            op.require_equal(expected, got, text, input[0], plane)
    counts = [part[2] for part in parts if part[2] is not None]
    count = total(counts) if len(counts) == len(parts) else None
    return _image(op, *parts[0][:2], count, _dtype(input[0]))


def kernel(op: Op, ksize: Any) -> TensorValue:
    return TensorValue(height_and_width(op, ksize), UINT8, NUMPY)


def _parts(op: Op, image: TensorValue, is_strict: bool = False) -> tuple[Size, Size, Size | None]:
    """The height, the width, and the channels if it is known whether they have an axis."""
    if image.has_run:
        if Run in map(type, image.dims[:2]):
            return unknown_size(), unknown_size(), None
        height, width = peel(image.dims, 2, 0)[0]
        return height, width, None
    if is_strict and image.ndim > 3:
        op.fail("expects an image of shape (H, W) or (H, W, C), got {0}", image)
    if image.ndim not in (2, 3):
        raise Undecided
    return image.shape[0], image.shape[1], (*image.shape, 1)[2]


def _image(op: Op, height: Size, width: Size, count: Size | None, dtype: AnyDType) -> TensorValue:
    if count == 1:
        return TensorValue((height, width), dtype, NUMPY)
    last = Run() if count is None or may_be_one(op, count) else count
    return TensorValue((height, width, last), dtype, NUMPY)


def _dtype(image: TensorValue) -> AnyDType:
    return image.dtype if image.dtype.members <= set(_DEPTHS) else unknown_dtype()


def _given_sides(op: Op, dsize: Any) -> tuple[Size, Size] | None:
    """None for no size, or one of zeros, which leaves it to be worked out."""
    if dsize is None:
        return None
    sides = height_and_width(op, dsize)
    return None if 0 in sides else sides

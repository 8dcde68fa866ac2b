"""torchvision's transforms that change the channels, the dtype or the kind of an image."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import BOOL, FLOATING, UINT8, UINT16, AnyDType, unknown_dtype
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, may_stretch, unknown_sizes
from shapecheck._rules.elements import as_dtype, require_dtype
from shapecheck._rules.images import pillow
from shapecheck._rules.images.layout import channels, is_pillow, require_among, sides, with_channels
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.op import Op


def to_image(op: Op, input: TensorValue) -> TensorValue:
    """A tensor with its channels first, and its dtype as it is."""
    if input.library is TORCH:
        return input.like((1, *input.shape) if input.ndim == 2 else None)
    if input.ndim < 2:
        return TensorValue(unknown_sizes(3), input.dtype, TORCH)
    height, width, count = _as_three_axes(op, input)
    return TensorValue((count, height, width), input.dtype, TORCH)


def to_tensor(op: Op, input: TensorValue, default_float: AnyDType) -> TensorValue:
    height, width, count = _as_three_axes(op, input)
    dtype = default_float if input.dtype is UINT8 else input.dtype
    if input.dtype is not UINT8 and dtype.members & {BOOL, UINT8, UINT16}:
        # For two of these, an image and an array give different dtypes.
        dtype = unknown_dtype()
    return TensorValue((count, height, width), dtype, TORCH)


def to_pillow(op: Op, input: TensorValue, mode: Any = None) -> TensorValue:
    height, width, count = _as_three_axes(op, input)
    is_tensor = input.library is TORCH
    if is_tensor and input.ndim == 3:
        count, height, width = input.shape
    place = "first" if is_tensor else "last"
    text = f"expects at most 4 channels in the {place} axis, got {{0}} in {{1}}"
    require_among(op, count, (1, 2, 3, 4), text, input)
    is_bytes = mode is None and input.dtype.members <= FLOATING | {UINT8}
    if isinstance(mode, str):
        return pillow.in_mode(height, width, mode)
    return pillow.pixels(height, width, count, UINT8 if is_bytes else unknown_dtype())


def to_dtype(op: Op, input: TensorValue, dtype: Any) -> TensorValue:
    return input.like(dtype=as_dtype(dtype, input.dtype))


def normalize(
    op: Op, input: TensorValue, mean: Any, std: Any, inplace: Any = True, widens: bool = False
) -> TensorValue:
    """With `widens`, as in v2, several means may turn one channel into as many."""
    require_dtype(op, input, FLOATING, "a floating", "image")
    count, means = channels(op, input), _count(mean)
    if widens and inplace is not True and means != 1 and may_stretch(op, count):
        count = unknown_size() if means is None else means
    for name, given in (("mean", means), ("standard deviation", _count(std))):
        if given is not None and not may_stretch(op, given):
            text = f"expects {{0}} channels, one for each {name}, got {{1}} in {{2}}"
            op.require_equal(given, count, text, input)
    return with_channels(op, input, op.resolve(count))


def grayscale(
    op: Op, input: TensorValue, num_output_channels: Any, widens: bool = False
) -> TensorValue:
    """Without `widens`, as in v1, a tensor of one channel keeps just that."""
    wanted = as_size(num_output_channels)
    if is_pillow(input):
        return pillow.pixels(*sides(op, input), wanted, UINT8)
    count = channels(op, input)
    if widens or wanted == 1 or op.knows(equal(count, 3)):
        return with_channels(op, input, wanted)
    return with_channels(op, input, 1 if count == 1 else unknown_size())


def to_rgb(op: Op, input: TensorValue) -> TensorValue:
    if is_pillow(input):
        return pillow.convert(op, input, "RGB")
    count = channels(op, input)
    return with_channels(op, input, 3 if count in (1, 3) else unknown_size())


def dimensions(op: Op, input: TensorValue, order: str) -> list[Size]:
    """The sizes that the letters of `order` name."""
    height, width = sides(op, input)
    count = 1 if "c" not in order or input.ndim == 2 else channels(op, input)
    return [{"c": count, "h": height, "w": width}[letter] for letter in order]


def _as_three_axes(op: Op, image: TensorValue) -> tuple[Size, ...]:
    if image.ndim not in (2, 3):
        op.fail("expects an image of 2 or 3 axes, got {0}", image)
    return (*image.shape, 1)[:3]


def _count(values: Any) -> Size | None:
    """How many channels some statistics are for, if that is known."""
    if isinstance(values, TensorValue):
        return values.shape[0] if len(values.dims) == 1 and not values.has_run else None
    if isinstance(values, (tuple, list)):
        is_flat = not any(isinstance(v, (tuple, list)) or type(v) is TensorValue for v in values)
        return len(values) if is_flat else None
    return 1 if isinstance(values, (int, float)) else None

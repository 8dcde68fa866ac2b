"""Image files as tensors `(C, H, W)`."""

from enum import Enum
from typing import Any

from _given import some_count as _some_count
from _helpers import certainly as _certainly
from _helpers import is_known as _is_known
from _helpers import unknown as _unknown

from shapecheck import Integer, Tensor

class ImageReadMode(Enum):
    UNCHANGED = 0
    GRAY = 1
    GRAY_ALPHA = 2
    RGB = 3
    RGB_ALPHA = 4
    RGBA = 4

def _decoded(channels: int) -> Tensor[Integer, "{channels}", Any, Any]:
    """A PNG file may have 16 bits for each value."""

def decode_image(
    input: Any, mode: Any = "UNCHANGED", apply_exif_orientation: object = False
) -> Any:
    if _is_known(input) and _certainly(input, str) and input.lower().endswith(".gif"):
        # An animation has an axis for its frames.
        return _unknown()
    if _certainly(mode, str) and _is_known(mode):
        count = {"GRAY": 1, "GRAY_ALPHA": 2, "RGB": 3, "RGB_ALPHA": 4, "RGBA": 4}.get(mode.upper())
    else:
        count = mode.value if _certainly(mode, ImageReadMode) else None
    return _decoded(count if _is_known(count) and count else _some_count())

decode_png = decode_image

def read_image(path: Any, mode: Any = "UNCHANGED", apply_exif_orientation: object = False) -> Any:
    return decode_image(path, mode)

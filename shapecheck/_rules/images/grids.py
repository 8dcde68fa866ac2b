"""`torchvision.utils`: a batch of images as one picture."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.sizes import Undecided, ceil_divide, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import joining
from shapecheck._rules.images.layout import require_among
from shapecheck._rules.op import Op


def make_grid(op: Op, input: Any, nrow: Any = 8, padding: Any = 2) -> TensorValue:
    images = input if isinstance(input, TensorValue) else joining.stack(op, input, 0)
    if images.ndim not in (2, 3, 4):
        # Some such shapes get through, by a first axis of 1 or by broadcasting.
        raise Undecided
    count, bands, height, width = (1, 1, *images.shape)[-4:]
    is_grey = op.decide(equal(bands, 1))
    bands = unknown_size() if is_grey is None else 3 if is_grey else bands
    if count == 1:
        return images.like((bands, height, width))
    if not (isinstance(count, int) and isinstance(nrow, int) and isinstance(padding, int)):
        return images.like((bands, unknown_size(), unknown_size()))
    columns = max(min(nrow, count), 1)
    rows = ceil_divide(count, columns)
    return images.like(
        (bands, (height + padding) * rows + padding, (width + padding) * columns + padding)
    )


def save_image(op: Op, input: Any) -> None:
    images = input if isinstance(input, TensorValue) else joining.stack(op, input, 0)
    if images.ndim in (3, 4):
        text = "expects at most 4 channels before the height and width, got {0} in {1}"
        require_among(op, images.shape[-3], (1, 2, 3, 4), text, images)

"""`torchvision.ops`: boxes, and the features inside them."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import INT64
from shapecheck._algebra.sizes import Size, total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import per_axis, with_rank
from shapecheck._rules.op import Op


def suppress(op: Op, boxes: TensorValue, scores: TensorValue) -> TensorValue:
    count = _box_count(op, boxes, 4)
    (scored,) = with_rank(op, scores, 1, "tensor of scores")
    op.require_equal(count, scored, "expects a score for each of {0} boxes, got {1}")
    return op.tensor((op.data_size(),), INT64)


def pool(op: Op, input: TensorValue, boxes: Any, output_size: Any) -> TensorValue:
    """One tensor of boxes has the image's index in front. A list has a tensor for each image."""
    if isinstance(boxes, (tuple, list)):
        count = total([_box_count(op, part, 4) for part in boxes])
    else:
        count = _box_count(op, boxes, 5)
    bands = with_rank(op, input, 4)[1]
    return input.like((count, bands, *per_axis(op, output_size, 2, "output_size")))


def _box_count(op: Op, boxes: Any, width: int) -> Size:
    if not isinstance(boxes, TensorValue):
        return unknown_size()
    count, columns = with_rank(op, boxes, 2, "tensor of boxes")
    op.require_equal(width, columns, "expects {0} values for each box, got {1} in {2}", boxes)
    return count

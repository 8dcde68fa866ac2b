"""`torchvision.ops`: boxes, and the features inside them."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import INT64
from shapecheck._algebra.sizes import total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import per_axis, with_rank
from shapecheck._rules.op import Op


def suppress(op: Op, boxes: TensorValue, scores: TensorValue) -> TensorValue:
    count, corners = with_rank(op, boxes, 2, "tensor of boxes")
    op.require_equal(4, corners, "expects {0} values for each box, got {1} in {2}", boxes)
    (scored,) = with_rank(op, scores, 1, "tensor of scores")
    op.require_equal(count, scored, "expects a score for each of {0} boxes, got {1}")
    return op.tensor((op.data_size(),), INT64)


def pool(op: Op, input: TensorValue, boxes: Any, output_size: Any) -> TensorValue:
    """One tensor of boxes has the image's index in front. A list has a tensor for each image."""
    is_one = isinstance(boxes, TensorValue)
    parts = [boxes] if is_one else boxes if isinstance(boxes, (tuple, list)) else [None]
    counts = []
    for part in parts:
        if isinstance(part, TensorValue):
            count, columns = with_rank(op, part, 2, "tensor of boxes")
            text = "expects {0} values for each box, got {1} in {2}"
            op.require_equal(5 if is_one else 4, columns, text, part)
        counts.append(count if isinstance(part, TensorValue) else unknown_size())
    bands = with_rank(op, input, 4)[1]
    return input.like((total(counts), bands, *per_axis(op, output_size, 2, "output_size")))

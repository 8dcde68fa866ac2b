"""Boxes, of which each is four numbers."""

from typing import Any

from _markers import rule

from shapecheck import Tensor, int64

@rule("images.regions.suppress")
def nms(boxes: Tensor, scores: Tensor, iou_threshold: object) -> Tensor[int64, Any]: ...
def batched_nms(
    boxes: Tensor, scores: Tensor, idxs: Tensor, iou_threshold: object
) -> Tensor[int64, Any]: ...

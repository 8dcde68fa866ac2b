"""The features inside each box, at one size."""

from typing import Any

from _markers import rule
from torch.nn import Module

from shapecheck import Tensor

@rule("images.regions.pool")
def roi_pool(
    input: Tensor, boxes: object, output_size: object, *args: object, **options: object
) -> Tensor[Any, Any, Any, Any, Any]: ...

class RoIPool(Module):
    def __init__(
        self, output_size: object, spatial_scale: object, *args: object, **options: object
    ) -> None: ...
    @rule("images.regions.pool", {"boxes": "rois"})
    def forward(self, input: Tensor, rois: object) -> Tensor[Any, Any, Any, Any, Any]: ...

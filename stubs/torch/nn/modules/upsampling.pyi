"""Interpolation."""

from _markers import T, rule
from torch.nn._containers import Module

from shapecheck import Tensor

class Upsample(Module):
    name: str
    @rule("nn.resampling.new_upsample")
    def __init__(
        self,
        size: object = None,
        scale_factor: object = None,
        mode: str = "nearest",
        align_corners: object = None,
        recompute_scale_factor: object = None,
    ) -> None: ...
    @rule("nn.resampling.interpolate")
    def forward(self, input: Tensor[T, ...]) -> Tensor[T, ...]: ...

class UpsamplingNearest2d(Upsample):
    def __init__(self, size: object = None, scale_factor: object = None) -> None:
        super().__init__(size, scale_factor, "nearest")

class UpsamplingBilinear2d(Upsample):
    def __init__(self, size: object = None, scale_factor: object = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)

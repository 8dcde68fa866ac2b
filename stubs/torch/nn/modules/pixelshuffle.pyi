"""Layers that trade channels for resolution."""

from _markers import rule
from torch.nn._containers import Module

from shapecheck import Tensor

class PixelShuffle(Module):
    def __init__(self, upscale_factor: int) -> None: ...
    @rule("nn.resampling.pixel_shuffle")
    def forward(self, input: Tensor) -> Tensor: ...

class PixelUnshuffle(Module):
    def __init__(self, downscale_factor: int) -> None: ...
    @rule("nn.resampling.pixel_unshuffle")
    def forward(self, input: Tensor) -> Tensor: ...

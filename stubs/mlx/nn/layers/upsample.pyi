"""Resizing the spatial axes."""

from _markers import rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class Upsample(Module):
    def __init__(
        self,
        scale_factor: object,
        mode: object = "nearest",
        align_corners: object = False,
        antialias: object = False,
    ) -> None: ...
    @rule("mlx.windows.upsample")
    def __call__(self, x: object) -> Array: ...

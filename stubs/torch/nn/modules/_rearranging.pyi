"""Layers that only move values between axes."""

from _markers import Ints, rule
from torch.nn._containers import Module

from shapecheck import Tensor

class Flatten(Module):
    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None: ...
    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)

class Unflatten(Module):
    def __init__(self, dim: object, unflattened_size: object) -> None: ...
    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)

class PixelShuffle(Module):
    def __init__(self, upscale_factor: int) -> None: ...
    @rule("nn.resampling.pixel_shuffle")
    def forward(self, input: Tensor) -> Tensor: ...

class PixelUnshuffle(Module):
    def __init__(self, downscale_factor: int) -> None: ...
    @rule("nn.resampling.pixel_unshuffle")
    def forward(self, input: Tensor) -> Tensor: ...

class ChannelShuffle(Module):
    def __init__(self, groups: int) -> None: ...
    @rule("nn.resampling.channel_shuffle")
    def forward(self, input: Tensor) -> Tensor: ...

class Unfold(Module):
    def __init__(
        self, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
    ) -> None: ...
    @rule("nn.windows.unfold")
    def forward(self, input: Tensor) -> Tensor: ...

class Fold(Module):
    def __init__(
        self,
        output_size: Ints,
        kernel_size: Ints,
        dilation: Ints = 1,
        padding: Ints = 0,
        stride: Ints = 1,
    ) -> None: ...
    @rule("nn.windows.fold")
    def forward(self, input: Tensor) -> Tensor: ...

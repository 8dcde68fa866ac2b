"""Convolutions, and their transposes."""

from _markers import complete, rule
from mlx.nn.layers.base import Module

from shapecheck import Array

@complete
class Conv1d(Module):
    @rule("mlx.layers.new_convolution", spatial=1)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        groups: int = 1,
        bias: object = True,
    ) -> None: ...
    @rule("mlx.windows.convolve", spatial=1, output_padding=None, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

@complete
class Conv2d(Module):
    @rule("mlx.layers.new_convolution", spatial=2)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        groups: int = 1,
        bias: object = True,
    ) -> None: ...
    @rule("mlx.windows.convolve", spatial=2, output_padding=None, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

@complete
class Conv3d(Module):
    @rule("mlx.layers.new_convolution", spatial=3)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        bias: object = True,
    ) -> None: ...
    @rule("mlx.windows.convolve", spatial=3, groups=1, output_padding=None, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

@complete
class ConvTranspose1d(Module):
    @rule("mlx.layers.new_convolution", spatial=1)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        output_padding: object = 0,
        bias: object = True,
    ) -> None: ...
    @rule("mlx.windows.convolve", spatial=1, groups=1, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

@complete
class ConvTranspose2d(Module):
    @rule("mlx.layers.new_convolution", spatial=2)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        output_padding: object = 0,
        bias: object = True,
    ) -> None: ...
    @rule("mlx.windows.convolve", spatial=2, groups=1, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

@complete
class ConvTranspose3d(Module):
    @rule("mlx.layers.new_convolution", spatial=3)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        output_padding: object = 0,
        bias: object = True,
    ) -> None: ...
    @rule("mlx.windows.convolve", spatial=3, groups=1, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

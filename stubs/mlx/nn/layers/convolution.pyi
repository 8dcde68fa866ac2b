"""Convolutions, and their transposes."""

from _markers import complete, rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class _Conv(Module):
    @rule("mlx.layers.new_convolution", {"spatial": "_spatial"})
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
    @rule("mlx.windows.convolve", {"spatial": "_spatial"}, output_padding=None, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

class _ConvTranspose(Module):
    @rule("mlx.layers.new_convolution", {"spatial": "_spatial"})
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
    @rule("mlx.windows.convolve", {"spatial": "_spatial"}, groups=1, input_dilation=1)
    def __call__(self, x: object) -> Array: ...

@complete
class Conv1d(_Conv):
    _spatial = 1

@complete
class Conv2d(_Conv):
    _spatial = 2

@complete
class Conv3d(_Conv):
    _spatial = 3

    @rule("mlx.layers.new_convolution", {"spatial": "_spatial"})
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

@complete
class ConvTranspose1d(_ConvTranspose):
    _spatial = 1

@complete
class ConvTranspose2d(_ConvTranspose):
    _spatial = 2

@complete
class ConvTranspose3d(_ConvTranspose):
    _spatial = 3

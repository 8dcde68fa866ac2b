"""Convolutions. `_spatial` is the number of axes that the kernel slides over."""

from _markers import Ints, rule, then_calls, unless_overridden
from torch.nn._containers import Module
from torch.nn.modules.lazy import _Lazy

from shapecheck import Tensor

class _ConvNd(Module):
    def reset_parameters(self) -> None: ...

class _ConvTransposeNd(_ConvNd): ...

class _Conv(_ConvNd):
    @then_calls("reset_parameters")
    @rule(
        "nn.convolution.new_convolution",
        {"spatial": "_spatial"},
        output_padding=0,
        transposed=False,
    )
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: object = True,
        padding_mode: str = "zeros",
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @unless_overridden("_conv_forward", "_forward_in_steps")
    @rule("nn.convolution.convolve", {"spatial": "_spatial"})
    def forward(self, input: Tensor) -> Tensor: ...
    def _forward_in_steps(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)
    @rule("nn.convolution.convolve", {"spatial": "_spatial"}, in_channels=None)
    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor: ...

class _ConvTranspose(_ConvTransposeNd):
    @then_calls("reset_parameters")
    @rule("nn.convolution.new_convolution", {"spatial": "_spatial"}, transposed=True)
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        bias: object = True,
        dilation: Ints = 1,
        padding_mode: str = "zeros",
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.convolution.convolve_transposed", {"spatial": "_spatial"})
    def forward(self, input: Tensor, output_size: object = None) -> Tensor: ...

class _LazyConv(_Conv, _Lazy):
    @rule("nn.convolution.new_convolution", {"spatial": "_spatial"}, in_channels=None)
    def __init__(
        self,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: object = True,
        padding_mode: str = "zeros",
        device: object = None,
        dtype: object = None,
    ) -> None: ...

class _LazyConvTranspose(_ConvTranspose, _Lazy):
    @rule(
        "nn.convolution.new_convolution", {"spatial": "_spatial"}, in_channels=None, transposed=True
    )
    def __init__(
        self,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        bias: object = True,
        dilation: Ints = 1,
        padding_mode: str = "zeros",
        device: object = None,
        dtype: object = None,
    ) -> None: ...

class Conv1d(_Conv):
    _spatial = 1

class Conv2d(_Conv):
    _spatial = 2

class Conv3d(_Conv):
    _spatial = 3

class ConvTranspose1d(_ConvTranspose):
    _spatial = 1

class ConvTranspose2d(_ConvTranspose):
    _spatial = 2

class ConvTranspose3d(_ConvTranspose):
    _spatial = 3

class LazyConv1d(_LazyConv, Conv1d): ...
class LazyConv2d(_LazyConv, Conv2d): ...
class LazyConv3d(_LazyConv, Conv3d): ...
class LazyConvTranspose1d(_LazyConvTranspose, ConvTranspose1d): ...
class LazyConvTranspose2d(_LazyConvTranspose, ConvTranspose2d): ...
class LazyConvTranspose3d(_LazyConvTranspose, ConvTranspose3d): ...

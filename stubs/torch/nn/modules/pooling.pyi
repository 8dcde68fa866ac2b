"""Pooling and unpooling. `_spatial` is the number of axes pooled."""

from typing import Any

from _markers import Ints, rule
from torch.nn._containers import Module

from shapecheck import Tensor

class _MaxPoolNd(Module):
    @rule("nn.pooling.new_pool")
    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        dilation: Ints = 1,
        return_indices: object = False,
        ceil_mode: object = False,
    ) -> None: ...
    @rule("nn.pooling.pool", {"spatial": "_spatial"})
    def forward(self, input: Tensor) -> Any: ...

class _AvgPoolNd(Module):
    @rule("nn.pooling.new_pool")
    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: object = False,
        count_include_pad: object = True,
        divisor_override: object = None,
    ) -> None: ...
    @rule("nn.pooling.pool", {"spatial": "_spatial"}, dilation=1, return_indices=False)
    def forward(self, input: Tensor) -> Tensor: ...

class _LPPoolNd(Module):
    def __init__(
        self,
        norm_type: object,
        kernel_size: Ints,
        stride: Ints | None = None,
        ceil_mode: object = False,
    ) -> None: ...
    @rule("nn.pooling.power_pool", {"spatial": "_spatial"})
    def forward(self, input: Tensor) -> Tensor: ...

class _AdaptiveAvgPoolNd(Module):
    def __init__(self, output_size: object) -> None: ...
    @rule("nn.pooling.adaptive_average", {"spatial": "_spatial"})
    def forward(self, input: Tensor) -> Tensor: ...

class _AdaptiveMaxPoolNd(Module):
    def __init__(self, output_size: object, return_indices: object = False) -> None: ...
    @rule("nn.pooling.adaptive_pool", {"spatial": "_spatial"})
    def forward(self, input: Tensor) -> Any: ...

class _FractionalMaxPoolNd(Module):
    @rule("nn.pooling.new_fractional_pool", {"spatial": "_spatial"})
    def __init__(
        self,
        kernel_size: Ints,
        output_size: Ints | None = None,
        output_ratio: object = None,
        return_indices: object = False,
        _random_samples: object = None,
    ) -> None: ...
    @rule("nn.pooling.fractional_pool", {"spatial": "_spatial"})
    def forward(self, input: Tensor) -> Any: ...

class _MaxUnpoolNd(Module):
    @rule("nn.pooling.new_pool_of_tuples", {"spatial": "_spatial"})
    def __init__(
        self, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0
    ) -> None: ...
    @rule("nn.pooling.unpool", {"spatial": "_spatial"})
    def forward(self, input: Tensor, indices: Tensor, output_size: object = None) -> Tensor: ...

class MaxPool1d(_MaxPoolNd):
    _spatial = 1

class MaxPool2d(_MaxPoolNd):
    _spatial = 2

class MaxPool3d(_MaxPoolNd):
    _spatial = 3

class AvgPool1d(_AvgPoolNd):
    _spatial = 1
    @rule("nn.pooling.new_pool_of_tuples", spatial=1)
    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: object = False,
        count_include_pad: object = True,
    ) -> None: ...

class AvgPool2d(_AvgPoolNd):
    _spatial = 2

class AvgPool3d(_AvgPoolNd):
    _spatial = 3

class LPPool1d(_LPPoolNd):
    _spatial = 1

class LPPool2d(_LPPoolNd):
    _spatial = 2

class LPPool3d(_LPPoolNd):
    _spatial = 3

class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    _spatial = 1

class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    _spatial = 2

class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    _spatial = 3

class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    _spatial = 1

class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    _spatial = 2

class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd):
    _spatial = 3

class MaxUnpool1d(_MaxUnpoolNd):
    _spatial = 1

class MaxUnpool2d(_MaxUnpoolNd):
    _spatial = 2

class MaxUnpool3d(_MaxUnpoolNd):
    _spatial = 3

class FractionalMaxPool2d(_FractionalMaxPoolNd):
    _spatial = 2

class FractionalMaxPool3d(_FractionalMaxPoolNd):
    _spatial = 3

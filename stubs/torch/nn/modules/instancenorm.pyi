"""Instance normalisation over `_spatial` axes."""

from _markers import rule
from torch.nn.modules.batchnorm import _NormBase
from torch.nn.modules.lazy import _Lazy

from shapecheck import Tensor

class _InstanceNorm(_NormBase):
    @rule("nn.normalization.new_running_norm")
    def __init__(
        self,
        num_features: int,
        eps: object = 1e-5,
        momentum: object = 0.1,
        affine: object = False,
        track_running_stats: object = False,
        device: object = None,
        dtype: object = None,
        *,
        bias: object = True,
    ) -> None: ...
    @rule("nn.normalization.instance_norm", {"spatial": "_spatial"}, use_input_stats=None)
    def forward(self, input: Tensor) -> Tensor: ...

class _LazyInstanceNorm(_InstanceNorm, _Lazy):
    @rule("nn.normalization.new_running_norm", num_features=None)
    def __init__(
        self,
        eps: object = 1e-5,
        momentum: object = 0.1,
        affine: object = True,
        track_running_stats: object = True,
        device: object = None,
        dtype: object = None,
        *,
        bias: object = True,
    ) -> None: ...

class InstanceNorm1d(_InstanceNorm):
    _spatial = 1

class InstanceNorm2d(_InstanceNorm):
    _spatial = 2

class InstanceNorm3d(_InstanceNorm):
    _spatial = 3

class LazyInstanceNorm1d(_LazyInstanceNorm):
    _at_times = ("LazyModuleMixin", "InstanceNorm1d")
    _spatial = 1

class LazyInstanceNorm2d(_LazyInstanceNorm):
    _at_times = ("LazyModuleMixin", "InstanceNorm2d")
    _spatial = 2

class LazyInstanceNorm3d(_LazyInstanceNorm):
    _at_times = ("LazyModuleMixin", "InstanceNorm3d")
    _spatial = 3

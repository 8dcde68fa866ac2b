"""Norms, with a weight for each position on the last axis."""

from _markers import complete, rule
from mlx.nn.layers.base import Module

from shapecheck import Array

@complete
class LayerNorm(Module):
    @rule("mlx.layers.new_norm", num_groups=1, track_running_stats=False)
    def __init__(
        self, dims: int, eps: object = 1e-5, affine: object = True, bias: object = True
    ) -> None: ...
    @rule("mlx.fast.normalize")
    def __call__(self, x: object) -> Array: ...

@complete
class RMSNorm(Module):
    @rule("mlx.layers.new_norm", affine=True, bias=False, num_groups=1, track_running_stats=False)
    def __init__(self, dims: int, eps: object = 1e-5) -> None: ...
    @rule("mlx.fast.normalize", bias=None)
    def __call__(self, x: object) -> Array: ...

@complete
class InstanceNorm(Module):
    @rule("mlx.layers.new_norm", bias=True, num_groups=1, track_running_stats=False)
    def __init__(self, dims: int, eps: object = 1e-5, affine: object = False) -> None: ...
    @rule("mlx.layers.instance_norm")
    def __call__(self, x: object) -> Array: ...

@complete
class GroupNorm(Module):
    @rule("mlx.layers.new_norm", bias=True, track_running_stats=False)
    def __init__(
        self,
        num_groups: int,
        dims: int,
        eps: object = 1e-5,
        affine: object = True,
        pytorch_compatible: object = False,
    ) -> None: ...
    @rule("mlx.layers.group_norm")
    def __call__(self, x: object) -> Array: ...

@complete
class BatchNorm(Module):
    _untrained = ("running_mean", "running_var")

    @rule("mlx.layers.new_norm", {"dims": "num_features"}, bias=True, num_groups=1)
    def __init__(
        self,
        num_features: int,
        eps: object = 1e-5,
        momentum: object = 0.1,
        affine: object = True,
        track_running_stats: object = True,
    ) -> None: ...
    @rule("mlx.layers.batch_norm")
    def __call__(self, x: object) -> Array: ...

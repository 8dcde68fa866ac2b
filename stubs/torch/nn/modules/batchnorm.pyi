"""Batch normalisation. `_ranks` are the least and the most axes of an input."""

from typing import Any

from _markers import rule, then_calls, unless_overridden
from torch.nn._containers import Module
from torch.nn.modules.lazy import _Lazy

from shapecheck import Tensor

class _NormBase(Module):
    @then_calls("reset_parameters")
    @rule("nn.normalization.new_running_norm")
    def __init__(
        self,
        num_features: int,
        eps: object = 1e-5,
        momentum: object = 0.1,
        affine: object = True,
        track_running_stats: object = True,
        device: object = None,
        dtype: object = None,
        *,
        bias: object = True,
    ) -> None: ...
    def reset_parameters(self) -> None: ...
    def reset_running_stats(self) -> None: ...

class _BatchNorm(_NormBase):
    _ranks = None
    @unless_overridden("_check_input_dim", "_forward_any_rank")
    @rule("nn.normalization.batch_norm", {"ranks": "_ranks"})
    def forward(self, input: Tensor) -> Tensor: ...
    @rule("nn.normalization.batch_norm", ranks=None)
    def _forward_any_rank(self, input: Tensor) -> Tensor: ...

class _LazyBatchNorm(_BatchNorm, _Lazy):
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

class BatchNorm1d(_BatchNorm):
    _ranks = (2, 3)

class BatchNorm2d(_BatchNorm):
    _ranks = (4, 4)

class BatchNorm3d(_BatchNorm):
    _ranks = (5, 5)

class LazyBatchNorm1d(_LazyBatchNorm):
    _at_times = ("LazyModuleMixin", "BatchNorm1d")
    _ranks = (2, 3)

class LazyBatchNorm2d(_LazyBatchNorm):
    _at_times = ("LazyModuleMixin", "BatchNorm2d")
    _ranks = (4, 4)

class LazyBatchNorm3d(_LazyBatchNorm):
    _at_times = ("LazyModuleMixin", "BatchNorm3d")
    _ranks = (5, 5)

class SyncBatchNorm(_BatchNorm):
    @then_calls("reset_parameters")
    @rule("nn.normalization.new_running_norm")
    def __init__(
        self,
        num_features: int,
        eps: object = 1e-5,
        momentum: object = 0.1,
        affine: object = True,
        track_running_stats: object = True,
        process_group: object = None,
        device: object = None,
        dtype: object = None,
        *,
        bias: object = True,
    ) -> None: ...
    @classmethod
    def convert_sync_batchnorm(cls, module: Any, process_group: object = None) -> Any:
        return module

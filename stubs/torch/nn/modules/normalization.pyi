"""Normalisation that keeps no running statistics."""

from _markers import Ints, rule, then_calls
from torch.nn._containers import Module

from shapecheck import Tensor

class LayerNorm(Module):
    @then_calls("reset_parameters")
    @rule("nn.normalization.new_layer_norm")
    def __init__(
        self,
        normalized_shape: Ints,
        eps: object = 1e-5,
        elementwise_affine: object = True,
        bias: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.normalization.layer_norm")
    def forward(self, input: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...

class RMSNorm(Module):
    @then_calls("reset_parameters")
    @rule("nn.normalization.new_rms_norm")
    def __init__(
        self,
        normalized_shape: Ints,
        eps: object = None,
        elementwise_affine: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.normalization.rms_norm")
    def forward(self, x: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...

class GroupNorm(Module):
    @then_calls("reset_parameters")
    @rule("nn.normalization.new_group_norm")
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: object = 1e-5,
        affine: object = True,
        device: object = None,
        dtype: object = None,
        *,
        bias: object = True,
    ) -> None: ...
    @rule("nn.normalization.group_norm")
    def forward(self, input: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...

class _ResponseNorm(Module):
    def __init__(
        self, size: int, alpha: object = 1e-4, beta: object = 0.75, k: object = 1.0
    ) -> None: ...
    @rule("nn.normalization.local_response_norm")
    def forward(self, input: Tensor) -> Tensor: ...

class LocalResponseNorm(_ResponseNorm): ...

class CrossMapLRN2d(_ResponseNorm):
    def __init__(
        self, size: int, alpha: object = 1e-4, beta: object = 0.75, k: object = 1
    ) -> None: ...

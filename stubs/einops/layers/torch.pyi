"""The operators of einops as torch layers."""

from typing import Any

import torch
from _markers import rule, shares
from torch.nn._containers import Module, Parameter

from shapecheck import Tensor

class Rearrange(Module):
    @rule("einops.new_layer", kind="rearrange")
    def __init__(self, pattern: str, **axes_lengths: object) -> None: ...
    @shares
    @rule("einops.transform", kind="rearrange")
    def forward(self, input: Tensor) -> Tensor: ...

class Reduce(Module):
    @rule("einops.new_layer", kind="reduce")
    def __init__(self, pattern: str, reduction: object, **axes_lengths: object) -> None: ...
    @shares
    @rule("einops.transform", kind="reduce")
    def forward(self, input: Tensor) -> Tensor: ...

@rule("einops.sizes_of")
def _sizes_of(pattern: str, axes_lengths: object) -> Any: ...

class EinMix(Module):
    def __init__(
        self, pattern: str, weight_shape: str, bias_shape: object = None, **axes_lengths: object
    ) -> None:
        super().__init__()
        self.pattern, self.weight_shape, self.axes_lengths = pattern, weight_shape, axes_lengths
        self.weight = Parameter(torch.empty(_sizes_of(weight_shape, axes_lengths)))
    @rule("einops.mix")
    def forward(self, input: Tensor) -> Tensor: ...

"""Layers that cut an image into blocks, or add blocks up to one."""

from _markers import Ints, rule
from torch.nn._containers import Module

from shapecheck import Tensor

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

"""Linear maps of the last axis."""

from typing import Any

from _markers import rule, then_calls
from torch.nn._containers import Module
from torch.nn.modules.lazy import _Lazy

from shapecheck import Tensor

class Identity(Module):
    _not_kept = ("args", "kwargs")
    def __init__(self, *args: object, **kwargs: object) -> None: ...
    def forward(self, input: Any) -> Any:
        return input

class Linear(Module):
    @then_calls("reset_parameters")
    @rule("nn.linear.new_linear")
    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.linear.linear")
    def forward(self, input: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...

class NonDynamicallyQuantizableLinear(Linear): ...

class LazyLinear(Linear, _Lazy):
    @rule("nn.linear.new_lazy_linear")
    def __init__(
        self, out_features: int, bias: object = True, device: object = None, dtype: object = None
    ) -> None: ...
    @rule("nn.linear.lazy_linear")
    def forward(self, input: Tensor) -> Tensor: ...

class Bilinear(Module):
    @then_calls("reset_parameters")
    @rule("nn.linear.new_bilinear")
    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.linear.bilinear")
    def forward(self, input1: Tensor, input2: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...

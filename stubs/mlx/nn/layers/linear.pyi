"""Linear maps of the last axis."""

from typing import Any

from _markers import complete, rule
from mlx.nn.layers.base import Module
from mlx.nn.layers.quantized import QuantizedLinear

from shapecheck import Array

class Identity(Module):
    def __init__(self, *args: object, **options: object) -> None: ...
    def __call__(self, x: Any) -> Any:
        return x

@complete
class Linear(Module):
    @rule("mlx.layers.new_linear")
    def __init__(self, input_dims: int, output_dims: int, bias: object = True) -> None: ...
    @rule("mlx.layers.linear")
    def __call__(self, x: object) -> Array: ...
    def to_quantized(self, group_size: Any = None, bits: Any = None, mode: Any = "affine") -> Any:
        return QuantizedLinear.from_linear(self, group_size, bits, mode)

@complete
class Bilinear(Module):
    @rule("mlx.layers.new_bilinear")
    def __init__(
        self, input1_dims: int, input2_dims: int, output_dims: int, bias: object = True
    ) -> None: ...
    @rule("mlx.layers.bilinear")
    def __call__(self, x1: object, x2: object) -> Array: ...

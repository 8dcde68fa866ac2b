"""Pooling, which needs a batch axis."""

from _markers import rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class _Pool(Module):
    def __init__(self, kernel_size: object, stride: object = None, padding: object = 0) -> None: ...

class MaxPool1d(_Pool):
    @rule("mlx.windows.pool", spatial=1, gives="same")
    def __call__(self, x: object) -> Array: ...

class MaxPool2d(_Pool):
    @rule("mlx.windows.pool", spatial=2, gives="same")
    def __call__(self, x: object) -> Array: ...

class MaxPool3d(_Pool):
    @rule("mlx.windows.pool", spatial=3, gives="same")
    def __call__(self, x: object) -> Array: ...

class AvgPool1d(_Pool):
    @rule("mlx.windows.pool", spatial=1, gives="quotient")
    def __call__(self, x: object) -> Array: ...

class AvgPool2d(_Pool):
    @rule("mlx.windows.pool", spatial=2, gives="quotient")
    def __call__(self, x: object) -> Array: ...

class AvgPool3d(_Pool):
    @rule("mlx.windows.pool", spatial=3, gives="quotient")
    def __call__(self, x: object) -> Array: ...

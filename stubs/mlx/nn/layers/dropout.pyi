"""Dropping elements or whole channels."""

from _markers import rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class _Dropout(Module):
    def __init__(self, p: object = 0.5) -> None: ...

class Dropout(_Dropout):
    @rule("mlx.layers.dropout", spatial=0)
    def __call__(self, x: object) -> Array: ...

class Dropout2d(_Dropout):
    @rule("mlx.layers.dropout", spatial=2)
    def __call__(self, x: object) -> Array: ...

class Dropout3d(_Dropout):
    @rule("mlx.layers.dropout", spatial=3)
    def __call__(self, x: object) -> Array: ...

"""Layers in a row."""

from typing import Any

from mlx.nn.layers.base import Module

class Sequential(Module):
    def __init__(self, *modules: Any) -> None:
        self.layers = list(modules)
    def __call__(self, x: Any) -> Any:
        for layer in self.layers:
            x = layer(x)
        return x

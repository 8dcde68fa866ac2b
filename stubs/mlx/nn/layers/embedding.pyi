"""A table of rows."""

from typing import Any

from _markers import rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class Embedding(Module):
    @rule("mlx.layers.new_embedding")
    def __init__(self, num_embeddings: int, dims: int) -> None: ...
    @rule("mlx.layers.embedding")
    def __call__(self, x: object) -> Array: ...
    @rule("mlx.layers.linear", bias=None)
    def as_linear(self, x: object) -> Array: ...
    def to_quantized(self, *args: object, **options: object) -> Any: ...

"""A table of rows."""

from typing import Any

from _markers import rule
from mlx.nn.layers.base import Module
from mlx.nn.layers.quantized import QuantizedEmbedding

from shapecheck import Array

class Embedding(Module):
    @rule("mlx.layers.new_embedding")
    def __init__(self, num_embeddings: int, dims: int) -> None: ...
    @rule("mlx.layers.embedding")
    def __call__(self, x: object) -> Array: ...
    @rule("mlx.layers.linear", bias=None)
    def as_linear(self, x: object) -> Array: ...
    def to_quantized(self, group_size: Any = None, bits: Any = None, mode: Any = "affine") -> Any:
        return QuantizedEmbedding.from_embedding(self, group_size, bits, mode)

"""Ways to tell a model where each token is."""

from typing import Any

import mlx.core as mx
from _markers import rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class RoPE(Module):
    def __init__(
        self,
        dims: int,
        traditional: object = False,
        base: object = 10000,
        scale: object = 1.0,
        freqs: object = None,
        partial_rotary_factor: object = None,
    ) -> None: ...
    @rule("mlx.fast.rope", freqs=None)
    def __call__(self, x: object, offset: object = 0) -> Array: ...

class SinusoidalPositionalEncoding(Module):
    def __init__(self, dims: int, *args: object, **options: object) -> None: ...
    def __call__(self, x: Any) -> Any:
        return x[..., None] * mx.zeros((self.dims,))

class ALiBi(Module):
    @staticmethod
    def create_alibi_slope(num_heads: Any, dtype: Any = None) -> Any:
        return mx.zeros((num_heads, 1, 1), dtype)
    @staticmethod
    def create_alibi_matrix(
        q_sequence_length: Any,
        k_sequence_length: Any,
        num_heads: Any,
        offset: Any = 0,
        dtype: Any = None,
    ) -> Any:
        return mx.zeros((1, num_heads, q_sequence_length - offset, k_sequence_length), dtype)
    def __call__(self, attention_scores: Any, offset: Any = 0, mask: Any = None) -> Any:
        shape = attention_scores.shape
        biased = attention_scores + mx.zeros((1, shape[1], *shape[-2:]), attention_scores.dtype)
        return biased if mask is None else biased + mask

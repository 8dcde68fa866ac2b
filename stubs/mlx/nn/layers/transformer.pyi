"""Attention, and the transformers that are built from it."""

from typing import Any

import mlx.core as mx
from _markers import rule
from mlx.nn.layers.activations import relu
from mlx.nn.layers.base import Module
from mlx.nn.layers.dropout import Dropout
from mlx.nn.layers.linear import Linear
from mlx.nn.layers.normalization import LayerNorm

from shapecheck import Array

class MultiHeadAttention(Module):
    def __init__(
        self,
        dims: Any,
        num_heads: Any,
        query_input_dims: Any = None,
        key_input_dims: Any = None,
        value_input_dims: Any = None,
        value_dims: Any = None,
        value_output_dims: Any = None,
        bias: Any = False,
    ) -> None:
        assert dims % num_heads == 0, "expects dims to be a multiple of num_heads"
        self.num_heads = num_heads
        self.query_proj = Linear(query_input_dims or dims, dims, bias)
        self.key_proj = Linear(key_input_dims or dims, dims, bias)
        self.value_proj = Linear(
            value_input_dims or key_input_dims or dims, value_dims or dims, bias
        )
        self.out_proj = Linear(value_dims or dims, value_output_dims or dims, bias)
    def __call__(self, queries: Any, keys: Any, values: Any, mask: Any = None) -> Any:
        projected = self.query_proj(queries), self.key_proj(keys), self.value_proj(values)
        return self.out_proj(self.__attend__(*projected, mask))
    # As a special method it goes by the name of its class in messages.
    @rule("mlx.layers.multi_head")
    def __attend__(self, queries: object, keys: object, values: object, mask: object) -> Array: ...
    @staticmethod
    def create_additive_causal_mask(N: Any, dtype: Any = None) -> Any:
        return mx.zeros((N, N), dtype)

class _Block(Module):
    """Where its norms stand makes no difference to a shape."""

    def _finish(self, dims: Any, mlp_dims: Any, dropout: Any, activation: Any, norms: Any) -> None:
        for index in norms:
            setattr(self, "ln" + index, LayerNorm(dims))
        self.linear1 = Linear(dims, mlp_dims or 4 * dims)
        self.linear2 = Linear(mlp_dims or 4 * dims, dims)
        for index in norms:
            setattr(self, "dropout" + index, Dropout(dropout))
        self.activation = activation
    def _feed_forward(self, x: Any) -> Any:
        return x + self.linear2(self.activation(self.linear1(x)))

class TransformerEncoderLayer(_Block):
    def __init__(
        self,
        dims: Any,
        num_heads: Any,
        mlp_dims: Any = None,
        dropout: Any = 0.0,
        activation: Any = relu,
        norm_first: Any = True,
    ) -> None:
        self.attention, self.norm_first = MultiHeadAttention(dims, num_heads), norm_first
        self._finish(dims, mlp_dims, dropout, activation, ("1", "2"))
    def __call__(self, x: Any, mask: Any) -> Any:
        return self._feed_forward(x + self.attention(x, x, x, mask))

class TransformerDecoderLayer(_Block):
    def __init__(
        self,
        dims: Any,
        num_heads: Any,
        mlp_dims: Any = None,
        dropout: Any = 0.0,
        activation: Any = relu,
        norm_first: Any = True,
    ) -> None:
        self.self_attention, self.norm_first = MultiHeadAttention(dims, num_heads), norm_first
        self.cross_attention = MultiHeadAttention(dims, num_heads)
        self._finish(dims, mlp_dims, dropout, activation, ("1", "2", "3"))
    def __call__(self, x: Any, memory: Any, x_mask: Any, memory_mask: Any) -> Any:
        x = x + self.self_attention(x, x, x, x_mask)
        return self._feed_forward(x + self.cross_attention(x, memory, memory, memory_mask))

class _Stack(Module):
    def __init__(
        self,
        num_layers: Any,
        dims: Any,
        num_heads: Any,
        mlp_dims: Any = None,
        dropout: Any = 0.0,
        activation: Any = relu,
        norm_first: Any = True,
        checkpoint: Any = False,
    ) -> None:
        options = dims, num_heads, mlp_dims, dropout, activation, norm_first
        self.layers = [self._block(*options) for _ in range(num_layers)]
        self.ln, self.checkpoint = LayerNorm(dims), checkpoint

class TransformerEncoder(_Stack):
    _block = TransformerEncoderLayer

    def __call__(self, x: Any, mask: Any) -> Any:
        for layer in self.layers:
            x = layer(x, mask)
        return self.ln(x)

class TransformerDecoder(_Stack):
    _block = TransformerDecoderLayer

    def __call__(self, x: Any, memory: Any, x_mask: Any, memory_mask: Any) -> Any:
        for layer in self.layers:
            x = layer(x, memory, x_mask, memory_mask)
        return self.ln(x)

class Transformer(Module):
    def __init__(
        self,
        dims: Any = 512,
        num_heads: Any = 8,
        num_encoder_layers: Any = 6,
        num_decoder_layers: Any = 6,
        mlp_dims: Any = None,
        dropout: Any = 0.0,
        activation: Any = relu,
        custom_encoder: Any = None,
        custom_decoder: Any = None,
        norm_first: Any = True,
        checkpoint: Any = False,
    ) -> None:
        options = dims, num_heads, mlp_dims, dropout, activation, norm_first, checkpoint
        self.encoder, self.decoder = custom_encoder, custom_decoder
        if custom_encoder is None:
            self.encoder = TransformerEncoder(num_encoder_layers, *options)
        if custom_decoder is None:
            self.decoder = TransformerDecoder(num_decoder_layers, *options)
    def __call__(self, src: Any, tgt: Any, src_mask: Any, tgt_mask: Any, memory_mask: Any) -> Any:
        return self.decoder(tgt, self.encoder(src, src_mask), tgt_mask, memory_mask)

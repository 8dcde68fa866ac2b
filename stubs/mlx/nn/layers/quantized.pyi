"""Layers with packed weights."""

from typing import Any

import mlx.core as mx
from _helpers import unknown
from _markers import complete, native
from mlx.nn.layers.base import Module

@native("_mlx_modules.quantize")
def _quantize(model: Any, **options: Any) -> None: ...
def quantize(
    model: Any,
    group_size: Any = None,
    bits: Any = None,
    *,
    mode: Any = "affine",
    quantize_input: Any = False,
    class_predicate: Any = None,
) -> None:
    if class_predicate is None and quantize_input is False:
        _quantize(model, group_size=group_size, bits=bits, mode=mode)
    else:
        unknown()(model, class_predicate)

class _Quantized(Module):
    _is_frozen = True

    def _pack(self, weight: Any, group_size: Any, bits: Any, mode: Any) -> None:
        packed = mx.quantize(weight, group_size, bits, mode)
        self.weight, self.scales = packed[0], packed[1]
        self.biases = packed[2] if mode == "affine" else None
        self.group_size = group_size or {"affine": 64, "nvfp4": 16}.get(mode, 32)
        self.bits, self.mode = bits or (8 if mode == "mxfp8" else 4), mode
    def _times(self, x: Any) -> Any:
        return mx.quantized_matmul(
            x, self.weight, self.scales, None, True, self.group_size, self.bits, self.mode
        )

@complete
class QuantizedLinear(_Quantized):
    def __init__(
        self,
        input_dims: Any,
        output_dims: Any,
        bias: Any = True,
        group_size: Any = None,
        bits: Any = None,
        mode: Any = "affine",
    ) -> None:
        self._pack(mx.zeros((output_dims, input_dims)), group_size, bits, mode)
        if bias:
            self.bias = mx.zeros((output_dims,))
    def __call__(self, x: Any) -> Any:
        return self._times(x) + self.bias if "bias" in self else self._times(x)
    @classmethod
    def from_linear(
        cls, linear_layer: Any, group_size: Any = None, bits: Any = None, mode: Any = "affine"
    ) -> Any:
        made = object.__new__(cls)
        made._pack(linear_layer.weight, group_size, bits, mode)
        if "bias" in linear_layer:
            made.bias = linear_layer.bias
        return made

@complete
class QuantizedEmbedding(_Quantized):
    def __init__(
        self,
        num_embeddings: Any,
        dims: Any,
        group_size: Any = None,
        bits: Any = None,
        mode: Any = "affine",
    ) -> None:
        self._pack(mx.zeros((num_embeddings, dims)), group_size, bits, mode)
        self.num_embeddings, self.dims = num_embeddings, dims
    def __call__(self, x: Any) -> Any:
        return mx.dequantize(
            self.weight[x], self.scales[x], None, self.group_size, self.bits, self.mode
        )
    def as_linear(self, x: Any) -> Any:
        return self._times(x)
    @classmethod
    def from_embedding(
        cls, embedding_layer: Any, group_size: Any = None, bits: Any = None, mode: Any = "affine"
    ) -> Any:
        made = object.__new__(cls)
        made._pack(embedding_layer.weight, group_size, bits, mode)
        made.num_embeddings, made.dims = embedding_layer.weight.shape
        return made

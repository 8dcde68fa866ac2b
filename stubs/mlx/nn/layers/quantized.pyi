"""Layers with packed weights. `quantize` makes the model that it is given unknown."""

from typing import Any

import mlx.core as mx
from mlx.nn.layers.base import Module

class _Quantized(Module):
    _is_frozen = True

    def _pack(self, shape: Any, group_size: Any, bits: Any, mode: Any) -> None:
        packed = mx.quantize(mx.zeros(shape), group_size, bits, mode)
        self.weight, self.scales = packed[0], packed[1]
        self.biases = packed[2] if mode == "affine" else None
        # A row has as many elements as the layer was built for.
        self.group_size = shape[1] // self.scales.shape[1]
        self.bits, self.mode = 32 * self.weight.shape[1] // shape[1], mode
    def _times(self, x: Any) -> Any:
        return mx.quantized_matmul(
            x, self.weight, self.scales, None, True, self.group_size, self.bits, self.mode
        )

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
        self._pack((output_dims, input_dims), group_size, bits, mode)
        if bias:
            self.bias = mx.zeros((output_dims,))
    def __call__(self, x: Any) -> Any:
        return self._times(x) + self.bias if "bias" in self else self._times(x)

class QuantizedEmbedding(_Quantized):
    def __init__(
        self,
        num_embeddings: Any,
        dims: Any,
        group_size: Any = None,
        bits: Any = None,
        mode: Any = "affine",
    ) -> None:
        self._pack((num_embeddings, dims), group_size, bits, mode)
        self.num_embeddings, self.dims = num_embeddings, dims
    def __call__(self, x: Any) -> Any:
        return mx.dequantize(
            self.weight[x], self.scales[x], None, self.group_size, self.bits, self.mode
        )
    def as_linear(self, x: Any) -> Any:
        return self._times(x)

"""What the layers of linen and NNX are both made of."""

from typing import Any

from _helpers import certainly, unknown
from _markers import rule
from jax.numpy import zeros

from shapecheck import Array

@rule("flax.weights.weight")
def weight(dims: object, dtype: object = None) -> Array: ...
def as_tuple(sizes: Any) -> Any:
    return tuple(sizes) if isinstance(sizes, (tuple, list)) else (sizes,)

def in_sequence(layers: Any, args: Any, kwargs: Any) -> Any:
    """Each layer is given what the last one returned, spread out if it is a tuple or a dict."""
    outputs = layers[0](*args, **kwargs)
    for layer in layers[1:]:
        if certainly(outputs, tuple):
            outputs = layer(*outputs)
        elif certainly(outputs, dict):
            outputs = layer(**outputs)
        else:
            outputs = layer(outputs)
    return outputs

class Attention:
    @rule("flax.layers.head_size")
    def _head_size(self, features: int, num_heads: int) -> int: ...
    @rule("flax.layers.attention")
    def _dot_product(self, query: Array, key: Array, value: Array, mask: object) -> Array: ...
    def _attend(self, query: Any, key: Any, value: Any, mask: Any, decode: Any) -> Any:
        """When decoding, keys come from a cache of a length that is not known here."""
        if self.attention_fn is not None:
            return self.attention_fn(query, key, value, **unknown())
        return self._dot_product(query, key, value, None if decode else mask)

class Cell:
    """One step of a recurrent network, with a carry of `_width()` features."""

    _carries_pair = False

    @rule("flax.layers.step")
    def _step(self, inputs: Array, hidden: Array, kernel: object, width: object) -> Array: ...
    def _advance(self, carry: Any, inputs: Any, kernel: Any) -> Any:
        hidden = self._step(
            inputs, carry[1] if self._carries_pair else carry, kernel, self._width()
        )
        return ((carry[0] * hidden, hidden) if self._carries_pair else hidden), hidden
    def _first_carry(self, input_shape: Any) -> Any:
        carry = zeros((*input_shape[:-1], self._width()), self.param_dtype)
        return (carry, carry) if self._carries_pair else carry

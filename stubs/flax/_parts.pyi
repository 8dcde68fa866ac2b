"""What the layers of linen and NNX are both made of."""

from typing import Any

from _helpers import certainly, overrides, unknown
from _markers import rule
from jax.numpy import asarray, zeros
from numpy import ndarray

from shapecheck import Array

@rule("flax.weights.weight")
def weight(dims: object, dtype: object = None) -> Array: ...
def as_tuple(sizes: Any) -> Any:
    return tuple(sizes) if isinstance(sizes, (tuple, list)) else (sizes,)

def dropped(inputs: Any) -> Any:
    """Unless dropout is off, it makes JAX's array of NumPy's."""
    return asarray(inputs) if certainly(inputs, ndarray) and unknown() else inputs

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

    @rule("flax.layers.step", {"only_gates": "_carries_pair"})
    def _step(self, inputs: Array, hidden: Array, kernel: object, width: object) -> Array: ...
    def _advance(self, carry: Any, inputs: Any, kernel: Any) -> Any:
        hidden = self._step(
            inputs, carry[1] if self._carries_pair else carry, kernel, self._width()
        )
        if not self._carries_pair:
            return hidden, hidden
        hidden = carry[0] * hidden
        return (hidden, hidden), hidden
    def _first_carry(self, input_shape: Any) -> Any:
        carry = zeros((*input_shape[:-1], self._width()), self.param_dtype)
        return (carry, carry) if self._carries_pair else carry

class Recurrent:
    """Runs `cell` along the time axis, which is the first or the one before the features."""

    def __call__(
        self,
        inputs: Any,
        *,
        initial_carry: Any = None,
        return_carry: Any = None,
        time_major: Any = None,
        **options: Any,
    ) -> Any:
        if not certainly(self.cell, Cell) or overrides(self.cell, "initialize_carry"):
            return unknown()(inputs)
        time_major = self.time_major if time_major is None else time_major
        first = inputs[0] if time_major else inputs[..., 0, :]
        carry = self.cell._first_carry(first.shape) if initial_carry is None else initial_carry
        carry, output = self.cell(carry, first)
        if time_major:
            outputs = zeros((inputs.shape[0], *output.shape), output.dtype)
        else:
            outputs = zeros((*output.shape[:-1], inputs.shape[-2], output.shape[-1]), output.dtype)
        return_carry = self.return_carry if return_carry is None else return_carry
        return (carry, outputs) if return_carry else outputs

"""The layers of NNX. `**options` takes the keywords that have no bearing on shapes."""

from typing import Any

from _helpers import unknown
from _markers import rule
from flax._parts import Attention, Cell, Recurrent, as_tuple, dropped, in_sequence, weight
from flax.nnx._graphs import Module
from flax.nnx._variables import BatchStat, Param

from shapecheck import Array

def _param(dims: Any, options: Any, switch: Any = None) -> Any:
    """A parameter, unless the option `switch` is off."""
    return Param(weight(dims, options.get("param_dtype"))) if options.get(switch, True) else None

class Linear(Module):
    def __init__(self, in_features: Any, out_features: Any, **options: Any) -> None:
        self.in_features, self.out_features = in_features, out_features
        self.dtype = options.get("dtype")
        self.preferred_element_type = options.get("preferred_element_type")
        self.kernel = _param((in_features, out_features), options)
        self.bias = _param((out_features,), options, "use_bias")
    @rule("flax.layers.linear", {"kernel": "kernel.value", "bias": "bias.value"})
    def __call__(self, inputs: Array, out_sharding: object = None) -> Array: ...

class LinearGeneral(Module):
    def __init__(self, in_features: Any, out_features: Any, **options: Any) -> None:
        self.in_features, self.out_features = as_tuple(in_features), as_tuple(out_features)
        self.axis = unknown() if options.get("batch_axis") else as_tuple(options.get("axis", -1))
        self.dtype = options.get("dtype")
        self.preferred_element_type = options.get("preferred_element_type")
        self.kernel = _param((*self.in_features, *self.out_features), options)
        self.bias = _param(self.out_features, options, "use_bias")
    @rule("flax.layers.linear_general", {"kernel": "kernel.value", "bias": "bias.value"})
    def __call__(self, inputs: Array, out_sharding: object = None) -> Array: ...

class _Convolution(Module):
    def __init__(
        self,
        in_features: Any,
        out_features: Any,
        kernel_size: Any,
        strides: Any = 1,
        **options: Any,
    ) -> None:
        self.in_features, self.out_features = in_features, out_features
        self.kernel_size, self.strides = as_tuple(kernel_size), strides
        self.padding, self.dtype = options.get("padding", "SAME"), options.get("dtype")
        self.input_dilation = options.get("input_dilation")
        self.kernel_dilation = options.get("kernel_dilation")
        self.feature_group_count = options.get("feature_group_count", 1)
        self.transpose_kernel = options.get("transpose_kernel", False)
        self.preferred_element_type = options.get("preferred_element_type")
        self.kernel = _param(self._kernel_shape(in_features, out_features), options)
        self.bias = _param((out_features,), options, "use_bias")
    @rule("flax.weights.conv_kernel")
    def _kernel_shape(self, in_features: int, out_features: int) -> Any: ...

class Conv(_Convolution):
    @rule("flax.layers.conv", {"kernel": "kernel.value", "bias": "bias.value"})
    def __call__(self, inputs: Array, out_sharding: object = None) -> Array: ...

class ConvTranspose(_Convolution):
    @rule("flax.layers.conv_transpose", {"kernel": "kernel.value", "bias": "bias.value"})
    def __call__(self, inputs: Array) -> Array: ...

class Embed(Module):
    def __init__(self, num_embeddings: Any, features: Any, **options: Any) -> None:
        self.num_embeddings, self.features = num_embeddings, features
        self.embedding = _param((num_embeddings, features), options)
        dtype = options.get("dtype")
        self.dtype = self.embedding.value.dtype if dtype is None else dtype
    @rule("flax.layers.embed", {"embedding": "embedding.value"})
    def __call__(self, inputs: Array, out_sharding: object = None) -> Array: ...
    @rule("flax.layers.attend", {"embedding": "embedding.value"})
    def attend(self, query: Array, out_sharding: object = None) -> Array: ...

class _Norm(Module):
    def __init__(self, num_features: Any, **options: Any) -> None:
        self.num_features, self.dtype = num_features, options.get("dtype")
        self.feature_axes = options.get("feature_axes", options.get("axis", -1))
        self.scale = _param((num_features,), options, "use_scale")
        self.bias = _param((num_features,), options, "use_bias")
    def __call__(self, x: Any, *flags: Any, **options: Any) -> Any:
        return self._apply(x, None if self.scale is None else self.scale.value)
    @rule("flax.layers.norm", {"bias": "bias.value", "mean": "mean.value"})
    def _apply(self, x: Array, scale: object) -> Array: ...

class LayerNorm(_Norm): ...
class InstanceNorm(_Norm): ...

class RMSNorm(_Norm):
    def __init__(self, num_features: Any, **options: Any) -> None:
        super().__init__(num_features, use_bias=False, **options)

class GroupNorm(_Norm):
    def __init__(
        self, num_features: Any, num_groups: Any = 32, group_size: Any = None, **options: Any
    ) -> None:
        super().__init__(num_features, **options)
        self.num_groups = num_features // group_size if num_groups is None else num_groups

class BatchNorm(_Norm):
    def __init__(self, num_features: Any, **options: Any) -> None:
        super().__init__(num_features, **options)
        self.mean, self.var = BatchStat(weight((num_features,))), BatchStat(weight((num_features,)))

class Dropout(Module):
    def __init__(self, rate: Any, *, rngs: Any = None, **options: Any) -> None:
        self.rate, self.rngs = rate, rngs
    def __call__(self, inputs: Any, **options: Any) -> Any:
        return dropped(inputs)

class Sequential(Module):
    def __init__(self, *fns: Any) -> None:
        self.layers = list(fns)
    def __call__(self, *args: Any, rngs: Any = None, **kwargs: Any) -> Any:
        return in_sequence(self.layers, args, kwargs) if self.layers else unknown()

class MultiHeadAttention(Module, Attention):
    def __init__(
        self,
        num_heads: Any,
        in_features: Any,
        qkv_features: Any = None,
        out_features: Any = None,
        num_kv_heads: Any = None,
        in_kv_features: Any = None,
        **options: Any,
    ) -> None:
        self.num_heads, self.in_features = num_heads, in_features
        self.out_features = in_features if out_features is None else out_features
        self.qkv_features = in_features if qkv_features is None else qkv_features
        self.head_dim = self._head_size(self.qkv_features, num_heads)
        self.dtype, self.decode = options.get("dtype"), options.get("decode")
        self.attention_fn = options.get("attention_fn")
        heads = num_heads, self.head_dim
        shared = num_heads if num_kv_heads is None else num_kv_heads, self.head_dim
        in_kv_features = in_features if in_kv_features is None else in_kv_features
        self.query = LinearGeneral(in_features, heads, **options)
        self.key = LinearGeneral(in_kv_features, shared, **options)
        self.value = LinearGeneral(in_kv_features, shared, **options)
        self.out = LinearGeneral(heads, self.out_features, axis=(-2, -1), **options)
        if options.get("normalize_qk"):
            self.query_ln, self.key_ln = unknown(), unknown()
    def init_cache(self, *args: Any, **options: Any) -> None:
        self.cached_key, self.cached_value, self.cache_index = unknown(), unknown(), unknown()
    def __call__(
        self,
        inputs_q: Any,
        inputs_k: Any = None,
        inputs_v: Any = None,
        *,
        mask: Any = None,
        decode: Any = None,
        **options: Any,
    ) -> Any:
        inputs_k = inputs_q if inputs_k is None else inputs_k
        inputs_v = inputs_k if inputs_v is None else inputs_v
        projected = self.query(inputs_q), self.key(inputs_k), self.value(inputs_v)
        return self.out(self._attend(*projected, mask, self.decode if decode is None else decode))

class GRUCell(Module, Cell):
    def __init__(self, in_features: Any, hidden_features: Any, **options: Any) -> None:
        self.in_features, self.hidden_features = in_features, hidden_features
        self.dtype, self.param_dtype = options.get("dtype"), options.get("param_dtype")
        self._projections = unknown()
    def _width(self) -> Any:
        return self.hidden_features
    def initialize_carry(self, input_shape: Any, *others: Any, **options: Any) -> Any:
        return self._first_carry(input_shape)
    def __call__(self, carry: Any, inputs: Any) -> Any:
        kernel = weight((self.in_features, self.hidden_features), self.param_dtype)
        return self._advance(carry, inputs, kernel)

class LSTMCell(GRUCell):
    _carries_pair = True

class OptimizedLSTMCell(LSTMCell): ...

class RNN(Recurrent, Module):
    def __init__(
        self, cell: Any, time_major: Any = False, return_carry: Any = False, **options: Any
    ) -> None:
        self.cell, self.time_major, self.return_carry = cell, time_major, return_carry

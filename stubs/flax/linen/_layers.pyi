"""Linen's layers. The fields are in Flax's order, and None stands for a default function."""

from typing import Any

from _helpers import certainly, unknown
from _markers import rule
from flax._parts import Attention, Cell, Recurrent, dropped, in_sequence, weight
from flax.linen._module import Module, compact, declare, store
from jax.numpy import concatenate as _concatenate
from jax.tree import map as _tree_map

from shapecheck import Array

class _Weighted(Module):
    """A layer whose weights take their shapes from its input."""

    def __call__(self, inputs: Any) -> Any:
        kernel = declare(self, self._weights(inputs))
        return self._apply(inputs, kernel, self.get_variable("params", "bias"))

class Dense(_Weighted):
    features: Any
    use_bias: Any = True
    dtype: Any = None
    param_dtype: Any = None
    precision: Any = None
    kernel_init: Any = None
    bias_init: Any = None
    promote_dtype: Any = None
    dot_general: Any = None
    dot_general_cls: Any = None

    @rule("flax.weights.dense")
    def _weights(self, inputs: Array) -> Any: ...
    @rule("flax.layers.linear")
    def _apply(self, inputs: Array, kernel: object, bias: object) -> Array: ...

class DenseGeneral(_Weighted):
    features: Any
    axis: Any = -1
    batch_dims: Any = ()
    use_bias: Any = True
    dtype: Any = None
    param_dtype: Any = None
    kernel_init: Any = None
    bias_init: Any = None
    precision: Any = None
    promote_dtype: Any = None
    dot_general: Any = None
    dot_general_cls: Any = None

    @rule("flax.weights.dense_general")
    def _weights(self, inputs: Array) -> Any: ...
    @rule("flax.layers.linear_general")
    def _apply(self, inputs: Array, kernel: Array, bias: object) -> Array: ...

class Conv(_Weighted):
    features: Any
    kernel_size: Any
    strides: Any = 1
    padding: Any = "SAME"
    input_dilation: Any = 1
    kernel_dilation: Any = 1
    feature_group_count: Any = 1
    use_bias: Any = True
    mask: Any = None
    dtype: Any = None
    param_dtype: Any = None
    precision: Any = None
    kernel_init: Any = None
    bias_init: Any = None
    promote_dtype: Any = None
    conv_general_dilated: Any = None
    conv_general_dilated_cls: Any = None

    @rule("flax.weights.conv", transpose_kernel=False)
    def _weights(self, inputs: Array) -> Any: ...
    @rule("flax.layers.conv")
    def _apply(self, inputs: Array, kernel: object, bias: object) -> Array: ...

class ConvTranspose(_Weighted):
    features: Any
    kernel_size: Any
    strides: Any = None
    padding: Any = "SAME"
    kernel_dilation: Any = None
    use_bias: Any = True
    mask: Any = None
    dtype: Any = None
    param_dtype: Any = None
    precision: Any = None
    kernel_init: Any = None
    bias_init: Any = None
    transpose_kernel: Any = False
    promote_dtype: Any = None
    preferred_element_type: Any = None

    @rule("flax.weights.conv", feature_group_count=1)
    def _weights(self, inputs: Array) -> Any: ...
    @rule("flax.layers.conv_transpose")
    def _apply(self, inputs: Array, kernel: object, bias: object) -> Array: ...

class Embed(Module):
    num_embeddings: Any
    features: Any
    dtype: Any = None
    param_dtype: Any = None
    embedding_init: Any = None
    promote_dtype: Any = None

    @property
    def embedding(self) -> Any:
        table = weight((self.num_embeddings, self.features), self.param_dtype)
        return declare(self, {"embedding": table})
    @rule("flax.layers.embed")
    def __call__(self, inputs: Array) -> Array: ...
    @rule("flax.layers.attend")
    def attend(self, query: Array) -> Array: ...

class _Norm(Module):
    def __call__(self, x: Any, *, mask: Any = None) -> Any:
        return self._apply(x, declare(self, self._weights(x)))
    @rule("flax.weights.norm")
    def _weights(self, x: Array) -> Any: ...
    @rule("flax.layers.norm")
    def _apply(self, x: Array, scale: object) -> Array: ...

class LayerNorm(_Norm):
    epsilon: Any = 1e-6
    dtype: Any = None
    param_dtype: Any = None
    use_bias: Any = True
    use_scale: Any = True
    bias_init: Any = None
    scale_init: Any = None
    reduction_axes: Any = -1
    feature_axes: Any = -1
    axis_name: Any = None
    axis_index_groups: Any = None
    use_fast_variance: Any = True
    force_float32_reductions: Any = True

class RMSNorm(_Norm):
    epsilon: Any = 1e-6
    dtype: Any = None
    param_dtype: Any = None
    use_scale: Any = True
    scale_init: Any = None
    reduction_axes: Any = -1
    feature_axes: Any = -1
    axis_name: Any = None
    axis_index_groups: Any = None
    use_fast_variance: Any = True
    force_float32_reductions: Any = True

class InstanceNorm(_Norm):
    epsilon: Any = 1e-6
    dtype: Any = None
    param_dtype: Any = None
    use_bias: Any = True
    use_scale: Any = True
    bias_init: Any = None
    scale_init: Any = None
    feature_axes: Any = -1
    axis_name: Any = None
    axis_index_groups: Any = None
    use_fast_variance: Any = True
    force_float32_reductions: Any = True

class GroupNorm(_Norm):
    num_groups: Any = 32
    group_size: Any = None
    epsilon: Any = 1e-6
    dtype: Any = None
    param_dtype: Any = None
    use_bias: Any = True
    use_scale: Any = True
    bias_init: Any = None
    scale_init: Any = None
    reduction_axes: Any = None
    axis_name: Any = None
    axis_index_groups: Any = None
    use_fast_variance: Any = True
    force_float32_reductions: Any = True

class BatchNorm(_Norm):
    use_running_average: Any = None
    axis: Any = -1
    momentum: Any = 0.99
    epsilon: Any = 1e-5
    dtype: Any = None
    param_dtype: Any = None
    use_bias: Any = True
    use_scale: Any = True
    bias_init: Any = None
    scale_init: Any = None
    axis_name: Any = None
    axis_index_groups: Any = None
    use_fast_variance: Any = True
    force_float32_reductions: Any = True

    @property
    def feature_axes(self) -> Any:
        return self.axis
    def __call__(self, x: Any, use_running_average: Any = None, *, mask: Any = None) -> Any:
        dtype = None if self.force_float32_reductions else self.param_dtype
        for name in ("mean", "var"):
            self.variable("batch_stats", name, self._statistic, x, dtype)
        return self._apply(x, declare(self, self._weights(x)))
    @rule("flax.weights.statistic")
    def _statistic(self, x: Array, dtype: object) -> Array: ...

class Dropout(Module):
    rate: Any
    broadcast_dims: Any = ()
    deterministic: Any = None
    rng_collection: Any = "dropout"

    def __call__(self, inputs: Any, deterministic: Any = None, rng: Any = None) -> Any:
        return dropped(inputs)

class PReLU(Module):
    param_dtype: Any = None
    negative_slope_init: Any = 0.01

    def __call__(self, inputs: Any) -> Any:
        return inputs * declare(self, {"negative_slope": weight((), self.param_dtype)}).astype(
            inputs.dtype
        )

class Sequential(Module):
    layers: Any

    @compact
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return in_sequence(self.layers, args, kwargs)

class MultiHeadDotProductAttention(Module, Attention):
    num_heads: Any
    dtype: Any = None
    param_dtype: Any = None
    qkv_features: Any = None
    out_features: Any = None
    broadcast_dropout: Any = True
    dropout_rate: Any = 0.0
    deterministic: Any = None
    precision: Any = None
    kernel_init: Any = None
    out_kernel_init: Any = None
    bias_init: Any = None
    out_bias_init: Any = None
    use_bias: Any = True
    attention_fn: Any = None
    decode: Any = False
    normalize_qk: Any = False
    force_fp32_for_softmax: Any = False
    qkv_dot_general: Any = None
    out_dot_general: Any = None
    qkv_dot_general_cls: Any = None
    out_dot_general_cls: Any = None
    qk_attn_weights_einsum_cls: Any = None
    attn_weights_value_einsum_cls: Any = None

    def __call__(
        self,
        inputs_q: Any,
        inputs_k: Any = None,
        inputs_v: Any = None,
        *,
        inputs_kv: Any = None,
        mask: Any = None,
        **options: Any,
    ) -> Any:
        if inputs_k is None:
            inputs_k = inputs_q if inputs_kv is None else inputs_kv
        features = inputs_q.shape[-1]
        heads = self.num_heads, self._head_size(self.qkv_features or features, self.num_heads)
        query = self._project("query", heads, -1, inputs_q)
        key = self._project("key", heads, -1, inputs_k)
        value = self._project("value", heads, -1, inputs_k if inputs_v is None else inputs_v)
        if self.normalize_qk:
            for name in ("query_ln", "key_ln"):
                LayerNorm(use_bias=False, param_dtype=self.param_dtype, name=name)(query)
        if self.decode:
            for name in ("cached_key", "cached_value", "cache_index"):
                store(self, "cache", name, unknown())
        attended = self._attend(query, key, value, mask, self.decode)
        return self._project("out", self.out_features or features, (-2, -1), attended)
    def _project(self, name: Any, features: Any, axis: Any, inputs: Any) -> Any:
        options = self.use_bias, self.dtype, self.param_dtype
        return DenseGeneral(features, axis, (), *options, name=name)(inputs)

class MultiHeadAttention(MultiHeadDotProductAttention): ...

class SelfAttention(MultiHeadDotProductAttention):
    def __call__(self, inputs_q: Any, mask: Any = None, *others: Any, **options: Any) -> Any:
        return super().__call__(inputs_q, mask=mask)

class GRUCell(Module, Cell):
    features: Any
    gate_fn: Any = None
    activation_fn: Any = None
    kernel_init: Any = None
    recurrent_kernel_init: Any = None
    bias_init: Any = None
    dtype: Any = None
    param_dtype: Any = None
    carry_init: Any = None
    # The first of its projections of the input. The others are left unknown.
    _projection = "ir"

    def _width(self) -> Any:
        return self.features
    def initialize_carry(self, rng: Any, input_shape: Any) -> Any:
        return self._first_carry(input_shape)
    def __call__(self, carry: Any, inputs: Any) -> Any:
        first = Dense(
            self.features, not self._carries_pair, None, self.param_dtype, name=self._projection
        )
        store(self, "params", unknown(), unknown())
        return self._advance(carry, inputs, declare(first, first._weights(inputs)))

class LSTMCell(GRUCell):
    _projection, _carries_pair = "ii", True

class OptimizedLSTMCell(LSTMCell): ...

class RNN(Recurrent, Module):
    cell: Any
    time_major: Any = False
    return_carry: Any = False
    reverse: Any = False
    keep_order: Any = False
    unroll: Any = 1

class Bidirectional(Module):
    forward_rnn: Any
    backward_rnn: Any
    merge_fn: Any = None
    time_major: Any = False
    return_carry: Any = False

    def __call__(
        self,
        inputs: Any,
        *,
        initial_carry: Any = None,
        return_carry: Any = None,
        time_major: Any = None,
        **options: Any,
    ) -> Any:
        if not (certainly(self.forward_rnn, RNN) and certainly(self.backward_rnn, RNN)):
            return unknown()(inputs)
        starts = (None, None) if initial_carry is None else initial_carry
        time_major = self.time_major if time_major is None else time_major
        shared = {"return_carry": True, "time_major": time_major}
        last, ahead = self.forward_rnn(inputs, initial_carry=starts[0], **shared)
        first, back = self.backward_rnn(inputs, initial_carry=starts[1], **shared)
        merge = self.merge_fn or (lambda *halves: _concatenate(halves, -1))
        outputs = _tree_map(merge, ahead, back)
        return_carry = self.return_carry if return_carry is None else return_carry
        return ((last, first), outputs) if return_carry else outputs

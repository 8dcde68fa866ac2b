"""Equinox's layers, which take one sample and no batch axis."""

from typing import Any

from _helpers import certainly, unknown
from _markers import native, rule
from equinox._module import Module
from jax import Array as _Array
from jax.nn import relu
from jax.numpy import true_divide, zeros

from shapecheck import Array

class _Layer(Module):
    """Its options are static, as Equinox declares them."""

    _static_fields = (
        *("args", "axis_name", "channels", "channelwise_affine", "depth", "dilation", "dtype"),
        *("embedding_size", "eps", "groups", "hidden_size", "in_channels", "in_features"),
        *("in_size", "inference", "input_size", "kernel_size", "key", "key_size", "kwargs", "mode"),
        *("momentum", "num_embeddings", "num_heads", "num_spatial_dims", "out_channels"),
        *("out_features", "out_size", "output_padding", "output_size", "padding", "padding_mode"),
        *("qk_size", "query_size", "shape", "stride", "target_shape", "theta", "use_bias"),
        *("use_ceil", "use_weight", "value_size", "vo_size", "width_size"),
    )

class Identity(_Layer):
    def __init__(self, *args: Any, **kwargs: Any) -> None: ...
    def __call__(self, x: Any, *, key: Any = None) -> Any:
        return x

class Dropout(Module):
    def __init__(self, p: Any = 0.5, inference: Any = False, *, deterministic: Any = None) -> None:
        self.p, self.inference = p, inference
    def __call__(self, x: Any, **options: Any) -> Any:
        """Unless it is off, it divides, and so makes floats of integers."""
        return x if unknown() else true_divide(x, 1.0)

class Lambda(Module):
    fn: Any

    def __call__(self, x: Any, *, key: Any = None) -> Any:
        return self.fn(x)

class Sequential(_Layer):
    def __init__(self, layers: Any) -> None:
        self.layers = tuple(layers)
    def __call__(self, x: Any, state: Any = ..., *, key: Any = None) -> Any:
        if state is not ...:
            return unknown(), unknown()
        for layer in self.layers:
            x = layer(x, key=None if key is None else unknown())
        return x
    def __getitem__(self, i: Any) -> Any:
        return Sequential(self.layers[i]) if isinstance(i, slice) else self.layers[i]
    def __iter__(self) -> Any:
        return iter(self.layers)
    def __len__(self) -> Any:
        return len(self.layers)

class Linear(_Layer):
    @rule("equinox.new_linear")
    def __init__(
        self,
        in_features: object,
        out_features: object,
        use_bias: object = True,
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...
    @rule("equinox.linear")
    def __call__(self, x: object, *, key: object = None) -> Array: ...

def _on_each(activation: Any, x: Any) -> Any:
    """An activation is mapped over the features. One that is not known is taken to keep them."""
    y = activation(zeros(x.shape[1:], x.dtype))
    return zeros((*x.shape[:1], *y.shape), y.dtype) if certainly(y, _Array) else x

class MLP(_Layer):
    def __init__(
        self,
        in_size: Any,
        out_size: Any,
        width_size: Any,
        depth: Any,
        activation: Any = relu,
        final_activation: Any = lambda x: x,
        use_bias: Any = True,
        use_final_bias: Any = True,
        dtype: Any = None,
        *,
        scan: Any = False,
        key: Any = None,
    ) -> None:
        self.in_size, self.out_size = in_size, out_size
        self.width_size, self.depth = width_size, depth
        sizes = [in_size, *[width_size] * depth]
        layers = [Linear(size, width_size, use_bias, dtype) for size in sizes[:-1]]
        self.layers = (
            unknown() if scan else (*layers, Linear(sizes[-1], out_size, use_final_bias, dtype))
        )
        self.activation, self.final_activation = activation, final_activation
    def __call__(self, x: Any, *, key: Any = None) -> Any:
        for layer in self.layers[:-1]:
            x = _on_each(self.activation, layer(x))
        return _on_each(self.final_activation, self.layers[-1](x))

class Conv(_Layer):
    @rule("equinox.new_conv")
    def __init__(
        self,
        num_spatial_dims: object,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        groups: int = 1,
        use_bias: object = True,
        padding_mode: object = "ZEROS",
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...
    @rule("equinox.conv")
    def __call__(self, x: Array, *, key: object = None) -> Array: ...

class ConvTranspose(_Layer):
    @rule("equinox.new_conv")
    def __init__(
        self,
        num_spatial_dims: object,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        output_padding: object = 0,
        dilation: object = 1,
        groups: int = 1,
        use_bias: object = True,
        padding_mode: object = "ZEROS",
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...
    @rule("equinox.conv_transpose")
    def __call__(self, x: Array, *, key: object = None) -> Array: ...

class _FixedConv(Conv):
    """Its class gives the number of spatial axes."""

    @rule("equinox.new_conv")
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        groups: int = 1,
        use_bias: object = True,
        padding_mode: object = "ZEROS",
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...

class _FixedConvTranspose(ConvTranspose):
    """Unlike its base, it takes `output_padding` before `padding`."""

    @rule("equinox.new_conv")
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: object,
        stride: object = 1,
        output_padding: object = 0,
        padding: object = 0,
        dilation: object = 1,
        groups: int = 1,
        use_bias: object = True,
        padding_mode: object = "ZEROS",
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...

class Conv1d(_FixedConv):
    num_spatial_dims = 1

class Conv2d(_FixedConv):
    num_spatial_dims = 2

class Conv3d(_FixedConv):
    num_spatial_dims = 3

class ConvTranspose1d(_FixedConvTranspose):
    num_spatial_dims = 1

class ConvTranspose2d(_FixedConvTranspose):
    num_spatial_dims = 2

class ConvTranspose3d(_FixedConvTranspose):
    num_spatial_dims = 3

class _Pool(_Layer):
    def __init__(
        self, kernel_size: Any, stride: Any = 1, padding: Any = 0, use_ceil: Any = False
    ) -> None:
        self.kernel_size, self.stride, self.padding = kernel_size, stride, padding
        self.use_ceil, self.init, self.operation = use_ceil, 0.0, lambda left, right: left + right
    @rule("equinox.pool", {"averages": "_averages"})
    def __call__(self, x: Array, *, key: object = None) -> Array: ...

class _AdaptivePool(_Layer):
    def __init__(self, target_shape: Any) -> None:
        self.target_shape, self.operation = target_shape, lambda x: x.mean()
    @rule("equinox.adaptive_pool", {"averages": "_averages"})
    def __call__(self, x: Array, *, key: object = None) -> Array: ...

class MaxPool1d(_Pool):
    num_spatial_dims, _averages = 1, False

class MaxPool2d(_Pool):
    num_spatial_dims, _averages = 2, False

class MaxPool3d(_Pool):
    num_spatial_dims, _averages = 3, False

class AvgPool1d(_Pool):
    num_spatial_dims, _averages = 1, True

class AvgPool2d(_Pool):
    num_spatial_dims, _averages = 2, True

class AvgPool3d(_Pool):
    num_spatial_dims, _averages = 3, True

class AdaptiveMaxPool1d(_AdaptivePool):
    num_spatial_dims, _averages = 1, False

class AdaptiveMaxPool2d(_AdaptivePool):
    num_spatial_dims, _averages = 2, False

class AdaptiveMaxPool3d(_AdaptivePool):
    num_spatial_dims, _averages = 3, False

class AdaptiveAvgPool1d(_AdaptivePool):
    num_spatial_dims, _averages = 1, True

class AdaptiveAvgPool2d(_AdaptivePool):
    num_spatial_dims, _averages = 2, True

class AdaptiveAvgPool3d(_AdaptivePool):
    num_spatial_dims, _averages = 3, True

class Embedding(_Layer):
    @rule("equinox.new_embedding")
    def __init__(
        self,
        num_embeddings: object = None,
        embedding_size: object = None,
        weight: object = None,
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...
    @rule("equinox.embedding")
    def __call__(self, x: object, *, key: object = None) -> Array: ...

class RotaryPositionalEmbedding(_Layer):
    def __init__(
        self, embedding_size: object, theta: object = 10000.0, dtype: object = None
    ) -> None: ...
    @rule("equinox.rotary")
    def __call__(self, x: Array, *, key: object = None) -> Array: ...

class _Norm(_Layer):
    def __call__(self, x: Any, state: Any = ..., **options: Any) -> Any:
        return self._apply(x) if state is ... else (self._apply(x), state)

class _WholeNorm(_Norm):
    @rule("equinox.new_layer_norm")
    def __init__(
        self,
        shape: object,
        eps: object = 1e-5,
        use_weight: object = True,
        use_bias: object = True,
        dtype: object = None,
    ) -> None: ...
    @rule("equinox.layer_norm")
    def _apply(self, x: Array) -> Array: ...

class LayerNorm(_WholeNorm): ...
class RMSNorm(_WholeNorm): ...

class GroupNorm(_Norm):
    @rule("equinox.new_channel_norm")
    def __init__(
        self,
        groups: object,
        channels: object = None,
        eps: object = 1e-5,
        channelwise_affine: object = True,
        dtype: object = None,
    ) -> None: ...
    @rule("equinox.channel_norm")
    def _apply(self, x: Array) -> Array: ...

class BatchNorm(_Norm):
    @rule("equinox.new_channel_norm", {"channels": "input_size"}, has_state=True)
    def __init__(
        self,
        input_size: object,
        axis_name: object,
        eps: object = 1e-5,
        channelwise_affine: object = True,
        momentum: object = 0.99,
        inference: object = False,
        dtype: object = None,
        mode: object = "legacy",
    ) -> None: ...
    @rule("equinox.channel_norm", groups=1)
    def _apply(self, x: Array) -> Array: ...

class MultiheadAttention(_Layer):
    def __init__(
        self,
        num_heads: Any,
        query_size: Any,
        key_size: Any = None,
        value_size: Any = None,
        output_size: Any = None,
        qk_size: Any = None,
        vo_size: Any = None,
        use_query_bias: Any = False,
        use_key_bias: Any = False,
        use_value_bias: Any = False,
        use_output_bias: Any = False,
        dropout_p: Any = 0.0,
        inference: Any = False,
        dtype: Any = None,
        *,
        key: Any = None,
    ) -> None:
        self.num_heads, self.query_size = num_heads, query_size
        self.key_size = query_size if key_size is None else key_size
        self.value_size = query_size if value_size is None else value_size
        self.output_size = query_size if output_size is None else output_size
        self.qk_size = query_size // num_heads if qk_size is None else qk_size
        self.vo_size = query_size // num_heads if vo_size is None else vo_size
        keys, values = num_heads * self.qk_size, num_heads * self.vo_size
        self.query_proj = Linear(query_size, keys, use_query_bias, dtype)
        self.key_proj = Linear(self.key_size, keys, use_key_bias, dtype)
        self.value_proj = Linear(self.value_size, values, use_value_bias, dtype)
        self.output_proj = Linear(values, self.output_size, use_output_bias, dtype)
        self.dropout = Dropout(dropout_p, inference)
    def __call__(self, query: Any, key_: Any, value: Any, mask: Any = None, **options: Any) -> Any:
        return self._apply(query, key_, value, mask)
    @rule(
        "equinox.attention",
        {
            "to_query": "query_proj.weight",
            "to_key": "key_proj.weight",
            "to_value": "value_proj.weight",
            "to_output": "output_proj.weight",
        },
    )
    def _apply(self, query: Array, key: Array, value: Array, mask: object) -> Array: ...

class GRUCell(_Layer):
    @rule("equinox.new_cell", gates=3)
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        use_bias: object = True,
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...
    @rule("equinox.cell")
    def __call__(self, input: Array, hidden: Array, *, key: object = None) -> Array: ...

class LSTMCell(_Layer):
    @rule("equinox.new_cell", gates=4)
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        use_bias: object = True,
        dtype: object = None,
        *,
        key: object = None,
    ) -> None: ...
    def __call__(self, input: Any, hidden: Any, *, key: Any = None) -> Any:
        state = self._apply(input, hidden[0])
        return state * hidden[1], state * hidden[1]
    @rule("equinox.cell")
    def _apply(self, input: Array, hidden: Array) -> Array: ...

@native("_equinox.inference_mode")
def inference_mode(pytree: Any, value: Any = True) -> Any: ...
def make_with_state(make_model: Any) -> Any:
    return lambda *args, **kwargs: (make_model(*args, **kwargs), unknown())

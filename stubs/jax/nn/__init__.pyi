"""Activations, and the few functions that layers are made of."""

from typing import Any

from _markers import Ints, rule

from shapecheck import Array

@rule("jax.nn.rectify")
def relu(x: object) -> Array: ...
@rule("elementwise.unary")
def identity(x: object) -> Array: ...
@rule("jax.nn.activate")
def _activation(x: object) -> Array: ...
@rule("jax.nn.activate")
def elu(x: object, alpha: object = 1.0) -> Array: ...
@rule("jax.nn.activate")
def gelu(x: object, approximate: object = True) -> Array: ...
@rule("jax.nn.activate")
def leaky_relu(x: object, negative_slope: object = 0.01) -> Array: ...
@rule("jax.nn.activate")
def squareplus(x: object, b: object = 4) -> Array: ...

celu = elu
hard_tanh = relu
sigmoid = log_sigmoid = hard_sigmoid = sparse_sigmoid = tanh = relu6 = selu = mish = _activation
silu = swish = hard_silu = hard_swish = softplus = sparse_plus = soft_sign = log1mexp = _activation

@rule("jax.nn.glu")
def glu(x: object, axis: int = -1) -> Array: ...
@rule("jax.nn.normalize")
def softmax(x: object, axis: Ints | None = -1, where: object = None) -> Array: ...
@rule("jax.nn.normalize")
def log_softmax(x: object, axis: Ints | None = -1, where: object = None) -> Array: ...
@rule("jax.nn.normalize")
def standardize(
    x: object,
    axis: Ints | None = -1,
    mean: None = None,
    variance: None = None,
    epsilon: object = 1e-5,
    where: object = None,
) -> Array: ...
@rule("jax.nn.log_sum_exp")
def logsumexp(
    a: object,
    axis: Ints | None = None,
    b: object = None,
    keepdims: bool = False,
    return_sign: bool = False,
    where: object = None,
) -> Any: ...
@rule("jax.nn.log_sum_exp")
def logmeanexp(
    x: object, axis: Ints | None = None, where: object = None, keepdims: bool = False
) -> Array: ...
@rule("jax.nn.one_hot")
def one_hot(x: object, num_classes: object, *, dtype: object = None, axis: int = -1) -> Array: ...
@rule("jax.nn.attention")
def dot_product_attention(
    query: Array,
    key: Array,
    value: Array,
    bias: object = None,
    mask: object = None,
    *,
    scale: object = None,
    is_causal: object = False,
    query_seq_lengths: object = None,
    key_value_seq_lengths: object = None,
    local_window_size: object = None,
    implementation: object = None,
) -> Array: ...

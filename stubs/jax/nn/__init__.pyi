"""Activations, and the few functions that layers are made of."""

from typing import Any

from _markers import Ints, rule

from shapecheck import Array

@rule("elementwise.unary")
def identity(x: object) -> Array: ...
@rule("jax.nn.activate", meets=0)
def relu(x: object) -> Array: ...
@rule("jax.nn.activate", meets=0.0)
def relu6(x: object) -> Array: ...
@rule("jax.nn.activate", {"factor": "alpha"}, meets=0.0)
def elu(x: object, alpha: object = 1.0) -> Array: ...
@rule("jax.nn.activate", {"factor": "negative_slope"}, meets=0.0)
def leaky_relu(x: object, negative_slope: object = 0.01) -> Array: ...
@rule("jax.nn.activate", meets=0, gives="inexact")
def softplus(x: object) -> Array: ...
@rule("jax.nn.activate", gives="inexact")
def tanh(x: object) -> Array: ...
@rule("jax.nn.activate", gives="inexact")
def squareplus(x: object, b: object = 4) -> Array: ...
@rule("jax.nn.gelu")
def gelu(x: object, approximate: object = True) -> Array: ...

celu = elu
hard_tanh = relu
selu = hard_sigmoid = hard_silu = hard_swish = sparse_plus = sparse_sigmoid = relu6
mish = soft_sign = softplus
sigmoid = log_sigmoid = silu = swish = log1mexp = tanh

@rule("jax.nn.glu")
def glu(x: object, axis: int = -1) -> Array: ...
@rule("jax.nn.normalize", filler=0.0)
def softmax(x: object, axis: Ints | None = -1, where: object = None) -> Array: ...

log_softmax = softmax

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

"""The functions that linen and NNX both export."""

from typing import Any

from _markers import rule
from jax.nn import (
    celu,
    elu,
    gelu,
    glu,
    hard_sigmoid,
    hard_silu,
    hard_swish,
    hard_tanh,
    leaky_relu,
    log_sigmoid,
    log_softmax,
    logsumexp,
    one_hot,
    relu,
    relu6,
    selu,
    sigmoid,
    silu,
    soft_sign,
    softmax,
    softplus,
    standardize,
    swish,
)
from jax.numpy import tanh

from shapecheck import Array

@rule("flax.layers.pool", averages=False)
def max_pool(
    inputs: Array, window_shape: object, strides: object = None, padding: object = "VALID"
) -> Array: ...

min_pool = max_pool

@rule("flax.layers.pool", averages=True)
def avg_pool(
    inputs: Array,
    window_shape: object,
    strides: object = None,
    padding: object = "VALID",
    count_include_pad: object = True,
) -> Array: ...
@rule("flax.layers.attention")
def dot_product_attention(
    query: Array,
    key: Array,
    value: Array,
    bias: object = None,
    mask: object = None,
    *,
    dtype: object = None,
    force_fp32_for_softmax: object = False,
    **others: object,
) -> Array: ...
@rule("flax.layers.attention_mask")
def make_attention_mask(
    query_input: Array,
    key_input: Array,
    pairwise_fn: object = None,
    extra_batch_dims: int = 0,
    dtype: object = None,
) -> Array: ...
@rule("flax.layers.attention_mask", {"query_input": "x", "key_input": "x"})
def make_causal_mask(x: Array, extra_batch_dims: int = 0, dtype: object = None) -> Array: ...
@rule("flax.layers.combined_masks")
def combine_masks(*masks: object, dtype: object = None) -> Any: ...
def with_partitioning(fn: Any, *names: Any, **metadata: Any) -> Any:
    return fn

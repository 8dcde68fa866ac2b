"""Fused operators."""

from _markers import rule

from shapecheck import Array

@rule("mlx.fast.normalize")
def rms_norm(x: object, weight: object, eps: object) -> Array: ...
@rule("mlx.fast.normalize")
def layer_norm(x: object, weight: object, bias: object, eps: object) -> Array: ...
@rule("mlx.losses.fused_cross_entropy")
def cross_entropy(logits: object, targets: object) -> Array: ...
@rule("mlx.fast.rope")
def rope(
    a: object, dims: object, *, offset: object, freqs: object = None, **options: object
) -> Array: ...
@rule("mlx.fast.attention")
def scaled_dot_product_attention(
    q: object, k: object, v: object, *, mask: object = None, sinks: object = None, **options: object
) -> Array: ...

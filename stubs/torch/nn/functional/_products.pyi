"""Linear maps, convolutions, embeddings and attention: the operators with weights."""

from typing import Any

from _markers import Ints, rule

from shapecheck import Tensor, int64

@rule("nn.linear.linear")
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor: ...
@rule("nn.linear.bilinear")
def bilinear(
    input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None
) -> Tensor: ...
@rule("nn.convolution.convolve", spatial=1)
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints | str = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor: ...
@rule("nn.convolution.convolve", spatial=2)
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints | str = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor: ...
@rule("nn.convolution.convolve", spatial=3)
def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints | str = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor: ...
@rule("nn.convolution.convolve_transposed", spatial=1)
def conv_transpose1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    groups: int = 1,
    dilation: Ints = 1,
) -> Tensor: ...
@rule("nn.convolution.convolve_transposed", spatial=2)
def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    groups: int = 1,
    dilation: Ints = 1,
) -> Tensor: ...
@rule("nn.convolution.convolve_transposed", spatial=3)
def conv_transpose3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    groups: int = 1,
    dilation: Ints = 1,
) -> Tensor: ...
@rule("nn.embeddings.embedding")
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: object = None,
    max_norm: object = None,
    norm_type: object = 2.0,
    scale_grad_by_freq: object = False,
    sparse: object = False,
) -> Tensor: ...
@rule("nn.embeddings.embedding_bag")
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: object = None,
    norm_type: object = 2,
    scale_grad_by_freq: object = False,
    mode: str = "mean",
    sparse: object = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: object = False,
    padding_idx: object = None,
) -> Tensor: ...
@rule("nn.embeddings.one_hot")
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor[int64, ...]: ...
@rule("nn.attention.scaled_dot_product")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: object = None,
    dropout_p: object = 0.0,
    is_causal: object = False,
    *,
    scale: object = None,
    enable_gqa: object = False,
) -> Tensor: ...
@rule("nn.attention.multi_head", {"embed_dim": "embed_dim_to_check"})
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: object,
    dropout_p: object,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: object = True,
    key_padding_mask: Tensor | None = None,
    need_weights: object = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: object = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: object = True,
    is_causal: object = False,
) -> tuple[Tensor, Any]: ...

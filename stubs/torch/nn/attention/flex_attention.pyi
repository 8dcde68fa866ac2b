"""Attention whose scores a function may change. A call that asks for more results is unknown."""

from _markers import rule

from shapecheck import Tensor

@rule("nn.attention.scaled_dot_product", attn_mask=None)
def flex_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    score_mod: object = None,
    block_mask: object = None,
    scale: object = None,
    enable_gqa: object = False,
    *,
    kernel_options: object = None,
) -> Tensor: ...

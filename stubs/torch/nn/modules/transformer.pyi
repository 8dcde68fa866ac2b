"""The Transformer and its parts, built from other layers under torch's names for them."""

from copy import deepcopy
from typing import Any

import torch
from _markers import native
from torch.nn._containers import Module, ModuleList, _is_known, _overrides
from torch.nn.functional import relu
from torch.nn.modules.activation import MultiheadAttention
from torch.nn.modules.dropout import Dropout
from torch.nn.modules.linear import Linear
from torch.nn.modules.normalization import LayerNorm

from shapecheck import Tensor

@native("torch.is_plain_inference")
def _is_plain_inference() -> bool: ...
def _get_clones(module: Any, N: int) -> Any:
    return ModuleList([deepcopy(module) for _ in range(N)])

class _Layer(Module):
    """Its parts are set in torch's order, in which `children` and `parameters` list them."""

    _decodes = False
    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: object = 0.1,
        activation: Any = relu,
        layer_norm_eps: object = 1e-5,
        batch_first: object = False,
        norm_first: object = False,
        bias: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None:
        super().__init__()
        self.self_attn = MultiheadAttention(
            d_model, nhead, dropout, bias, batch_first=batch_first, dtype=dtype
        )
        if self._decodes:
            self.multihead_attn = deepcopy(self.self_attn)
        self.linear1 = Linear(d_model, dim_feedforward, bias, dtype=dtype)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, bias, dtype=dtype)
        self.norm1 = LayerNorm(d_model, layer_norm_eps, bias=bias, dtype=dtype)
        self.norm2 = LayerNorm(d_model, layer_norm_eps, bias=bias, dtype=dtype)
        if self._decodes:
            self.norm3 = LayerNorm(d_model, layer_norm_eps, bias=bias, dtype=dtype)
        self.dropout1 = Dropout(dropout)
        self.dropout2 = Dropout(dropout)
        if self._decodes:
            self.dropout3 = Dropout(dropout)
        self.norm_first = norm_first
        # Either name that torch knows stands for a function that keeps the shape.
        self.activation = relu if isinstance(activation, str) else activation
    def _sa_block(
        self,
        x: Tensor,
        attn_mask: Tensor | None,
        key_padding_mask: Tensor | None,
        is_causal: object = False,
    ) -> Tensor:
        return self.self_attn(
            x,
            x,
            x,
            attn_mask=attn_mask,
            key_padding_mask=key_padding_mask,
            need_weights=False,
            is_causal=is_causal,
        )[0]
    def _ff_block(self, x: Tensor) -> Tensor:
        return self.linear2(self.activation(self.linear1(x)))
    def _add_block(self, x: Any, norm: Any, block: Any, *args: Any) -> Any:
        return x + block(norm(x), *args) if self.norm_first else norm(x + block(x, *args))

def _has_own_blocks(layer: Any) -> Any:
    return (
        _overrides(layer, "_sa_block")
        or _overrides(layer, "_mha_block")
        or _overrides(layer, "_ff_block")
    )

# Each block's result is added to its input, whose shape then stands even where the activation is
# unknown. So the blocks are called only for what they require, and `norm_first` changes nothing.
# A subclass's own block may broadcast its input, so then the sums are worked out.
class TransformerEncoderLayer(_Layer):
    activation_relu_or_gelu: int
    def _is_fused(self, src: Tensor) -> Any:
        attention = self.self_attn
        return (
            self.training is False
            and attention.batch_first is True
            and attention.in_proj_bias is not None
            and attention.num_heads % 2 == 0
            and self.activation is relu
            and src.dim() == 3
        )
    def forward(
        self,
        src: Tensor,
        src_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: object = False,
    ) -> Tensor:
        # The fused kernel for inference reads the mask that `is_causal` otherwise replaces.
        if _is_plain_inference() and _is_known(fused := self._is_fused(src)) and fused:
            is_causal = False
        elif _has_own_blocks(self):
            masks = src_mask, src_key_padding_mask
            x = self._add_block(src, self.norm1, self._sa_block, *masks, is_causal)
            return self._add_block(x, self.norm2, self._ff_block)
        self._sa_block(src, src_mask, src_key_padding_mask, is_causal)
        self._ff_block(src)
        return self.norm2(self.norm1(src))

class TransformerDecoderLayer(_Layer):
    _decodes = True
    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: object = False,
        memory_is_causal: object = False,
    ) -> Tensor:
        if _has_own_blocks(self):
            masks = tgt_mask, tgt_key_padding_mask
            x = self._add_block(tgt, self.norm1, self._sa_block, *masks, tgt_is_causal)
            masks = memory_mask, memory_key_padding_mask
            x = self._add_block(x, self.norm2, self._mha_block, memory, *masks, memory_is_causal)
            return self._add_block(x, self.norm3, self._ff_block)
        self._sa_block(tgt, tgt_mask, tgt_key_padding_mask, tgt_is_causal)
        self._mha_block(tgt, memory, memory_mask, memory_key_padding_mask, memory_is_causal)
        self._ff_block(tgt)
        return self.norm3(self.norm2(self.norm1(tgt)))
    def _mha_block(
        self,
        x: Tensor,
        mem: Tensor,
        attn_mask: Tensor | None,
        key_padding_mask: Tensor | None,
        is_causal: object = False,
    ) -> Tensor:
        return self.multihead_attn(
            x,
            mem,
            mem,
            attn_mask=attn_mask,
            key_padding_mask=key_padding_mask,
            need_weights=False,
            is_causal=is_causal,
        )[0]

class TransformerEncoder(Module):
    use_nested_tensor: bool
    def __init__(
        self,
        encoder_layer: Any,
        num_layers: int,
        norm: Any = None,
        enable_nested_tensor: object = True,
        mask_check: object = True,
    ) -> None:
        super().__init__()
        self.layers = _get_clones(encoder_layer, num_layers)
        self.enable_nested_tensor, self.mask_check = enable_nested_tensor, mask_check
        self.num_layers, self.norm = num_layers, norm
    def forward(
        self,
        src: Tensor,
        mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: object = None,
    ) -> Tensor:
        for layer in self.layers:
            src = layer(
                src, src_mask=mask, is_causal=is_causal, src_key_padding_mask=src_key_padding_mask
            )
        return src if self.norm is None else self.norm(src)

class TransformerDecoder(Module):
    def __init__(self, decoder_layer: Any, num_layers: int, norm: Any = None) -> None:
        super().__init__()
        self.layers = _get_clones(decoder_layer, num_layers)
        self.num_layers, self.norm = num_layers, norm
    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: object = None,
        memory_is_causal: object = False,
    ) -> Tensor:
        for layer in self.layers:
            tgt = layer(
                tgt,
                memory,
                tgt_mask=tgt_mask,
                memory_mask=memory_mask,
                tgt_key_padding_mask=tgt_key_padding_mask,
                memory_key_padding_mask=memory_key_padding_mask,
                tgt_is_causal=tgt_is_causal,
                memory_is_causal=memory_is_causal,
            )
        return tgt if self.norm is None else self.norm(tgt)

class Transformer(Module):
    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: object = 0.1,
        activation: Any = relu,
        custom_encoder: Any = None,
        custom_decoder: Any = None,
        layer_norm_eps: object = 1e-5,
        batch_first: object = False,
        norm_first: object = False,
        bias: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None:
        super().__init__()
        self.d_model, self.nhead, self.batch_first = d_model, nhead, batch_first
        sizes = (d_model, nhead, dim_feedforward)
        options = (dropout, activation, layer_norm_eps, batch_first, norm_first, bias, None, dtype)
        self.encoder = custom_encoder
        if custom_encoder is None:
            layer = TransformerEncoderLayer(*sizes, *options)
            self.encoder = TransformerEncoder(layer, num_encoder_layers, deepcopy(layer.norm1))
        self.decoder = custom_decoder
        if custom_decoder is None:
            layer = TransformerDecoderLayer(*sizes, *options)
            self.decoder = TransformerDecoder(layer, num_decoder_layers, deepcopy(layer.norm1))
    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        src_is_causal: object = None,
        tgt_is_causal: object = None,
        memory_is_causal: object = False,
    ) -> Tensor:
        memory = self.encoder(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        return self.decoder(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )
    @staticmethod
    def generate_square_subsequent_mask(
        sz: int, device: object = None, dtype: object = None
    ) -> Tensor:
        return torch.zeros(sz, sz, dtype=dtype)
    def _reset_parameters(self) -> None: ...

"""Activations, and multi-head attention, which torch keeps beside them."""

from typing import Any

from _markers import rule, then_calls, writes_if
from torch.nn._containers import Module
from torch.nn.modules.linear import NonDynamicallyQuantizableLinear

from shapecheck import Tensor

class _OnNumbers(Module):
    @writes_if("inplace")
    @rule("nn.activations.pointwise", accepts="number")
    def forward(self, input: Tensor) -> Tensor: ...

class _OnFloats(Module):
    @writes_if("inplace")
    @rule("nn.activations.pointwise")
    def forward(self, input: Tensor) -> Tensor: ...

class _Compacting(Module):
    @writes_if("inplace")
    @rule("nn.activations.pointwise", keeps_strides=False)
    def forward(self, input: Tensor) -> Tensor: ...

class _Squashing(Module):
    @rule("nn.activations.squash")
    def forward(self, input: Tensor) -> Tensor: ...

class _OverAnAxis(Module):
    def __init__(self, dim: int | None = None) -> None: ...
    @rule("nn.activations.softmax", dtype=None)
    def forward(self, input: Tensor) -> Tensor: ...

class ReLU(_OnNumbers):
    def __init__(self, inplace: object = False) -> None: ...

class Hardtanh(_OnNumbers):
    def __init__(
        self,
        min_val: object = -1.0,
        max_val: object = 1.0,
        inplace: object = False,
        min_value: object = None,
        max_value: object = None,
    ) -> None:
        self.min_val = min_val if min_value is None else min_value
        self.max_val = max_val if max_value is None else max_value
        self.inplace = inplace

class ReLU6(Hardtanh):
    min_val, max_val = 0.0, 6.0
    def __init__(self, inplace: object = False) -> None: ...

class Threshold(_OnNumbers):
    def __init__(self, threshold: object, value: object, inplace: object = False) -> None: ...

class SELU(_OnFloats):
    def __init__(self, inplace: object = False) -> None: ...

class Mish(_OnFloats):
    def __init__(self, inplace: object = False) -> None: ...

class Hardsigmoid(_OnFloats):
    def __init__(self, inplace: object = False) -> None: ...

class Hardswish(_OnFloats):
    def __init__(self, inplace: object = False) -> None: ...

class ELU(_OnFloats):
    def __init__(self, alpha: object = 1.0, inplace: object = False) -> None: ...

class CELU(_OnFloats):
    def __init__(self, alpha: object = 1.0, inplace: object = False) -> None: ...

class LeakyReLU(_OnFloats):
    def __init__(self, negative_slope: object = 0.01, inplace: object = False) -> None: ...

class RReLU(_Compacting):
    def __init__(
        self, lower: object = 0.125, upper: object = 1 / 3, inplace: object = False
    ) -> None: ...

class GELU(_OnFloats):
    def __init__(self, approximate: str = "none") -> None: ...

class Softplus(_OnFloats):
    def __init__(self, beta: object = 1.0, threshold: object = 20.0) -> None: ...

class Hardshrink(_OnFloats):
    def __init__(self, lambd: object = 0.5) -> None: ...

class Softshrink(_OnFloats):
    def __init__(self, lambd: object = 0.5) -> None: ...

class LogSigmoid(_Compacting): ...

class SiLU(Module):
    def __init__(self, inplace: object = False) -> None: ...
    @writes_if("inplace")
    @rule("nn.activations.pointwise", accepts="inexact")
    def forward(self, input: Tensor) -> Tensor: ...

class Sigmoid(_Squashing): ...
class Tanh(_Squashing): ...
class Softsign(_Squashing): ...

class Tanhshrink(Module):
    @rule("nn.activations.squash", accepts="number")
    def forward(self, input: Tensor) -> Tensor: ...

class Softmax(_OverAnAxis): ...
class Softmin(_OverAnAxis): ...
class LogSoftmax(_OverAnAxis): ...

class Softmax2d(Module):
    @rule("nn.activations.image_softmax")
    def forward(self, input: Tensor) -> Tensor: ...

class GLU(Module):
    def __init__(self, dim: int = -1) -> None: ...
    @rule("nn.activations.glu")
    def forward(self, input: Tensor) -> Tensor: ...

class PReLU(Module):
    @then_calls("reset_parameters")
    @rule("nn.activations.new_prelu")
    def __init__(
        self,
        num_parameters: int = 1,
        init: object = 0.25,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.activations.prelu")
    def forward(self, input: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...

class _Projections(Module):
    # Code that initialises every layer with a `bias` must pass over this one.
    _not_kept = ("bias", "add_bias_kv", "dtype")
    @rule("nn.attention.new_multi_head")
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        bias: object,
        add_bias_kv: object,
        kdim: object,
        vdim: object,
        dtype: object,
    ) -> None: ...

class MultiheadAttention(_Projections):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: object = 0.0,
        bias: object = True,
        add_bias_kv: object = False,
        add_zero_attn: object = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: object = False,
        device: object = None,
        dtype: object = None,
    ) -> None:
        super().__init__(embed_dim, num_heads, bias, add_bias_kv, kdim, vdim, dtype)
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, dtype=dtype)
    @rule(
        "nn.attention.multi_head",
        {"packed": "_qkv_same_embed_dim", "out_proj_weight": "out_proj.weight"},
        out_proj_bias=None,
        static_k=None,
    )
    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: object = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: object = True,
        is_causal: object = False,
    ) -> tuple[Tensor, Any]: ...
    def _reset_parameters(self) -> None: ...
    merge_masks = Module._inspects

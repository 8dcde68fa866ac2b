"""Activations, dropout and normalisation, which nearly all keep the shape."""

from typing import TypeVar

from _markers import FloatT, InexactT, S, T, autocast, rule

from shapecheck import Number, Tensor

_NumberT = TypeVar("_NumberT", bound=Number)

def relu(input: Tensor[_NumberT, *S], inplace: object = False) -> Tensor[_NumberT, *S]: ...
def selu(input: Tensor[FloatT, *S], inplace: object = False) -> Tensor[FloatT, *S]: ...
def silu(input: Tensor[InexactT, *S], inplace: object = False) -> Tensor[InexactT, *S]: ...
def elu(
    input: Tensor[FloatT, *S], alpha: object = 1.0, inplace: object = False
) -> Tensor[FloatT, *S]: ...
def hardshrink(input: Tensor[FloatT, *S], lambd: object = 0.5) -> Tensor[FloatT, *S]: ...

relu6 = relu
mish = hardsigmoid = hardswish = selu
celu = elu
softshrink = hardshrink

def hardtanh(
    input: Tensor[_NumberT, *S],
    min_val: object = -1.0,
    max_val: object = 1.0,
    inplace: object = False,
) -> Tensor[_NumberT, *S]: ...
def threshold(
    input: Tensor[_NumberT, *S], threshold: object, value: object, inplace: object = False
) -> Tensor[_NumberT, *S]: ...
def leaky_relu(
    input: Tensor[FloatT, *S], negative_slope: object = 0.01, inplace: object = False
) -> Tensor[FloatT, *S]: ...
def rrelu(
    input: Tensor[FloatT, *S],
    lower: object = ...,
    upper: object = ...,
    training: object = False,
    inplace: object = False,
) -> Tensor[FloatT, *S]: ...
def gelu(input: Tensor[FloatT, *S], approximate: str = "none") -> Tensor[FloatT, *S]: ...
def softplus(
    input: Tensor[FloatT, *S], beta: object = 1.0, threshold: object = 20.0
) -> Tensor[FloatT, *S]: ...
def logsigmoid(input: Tensor[FloatT, *S]) -> Tensor[FloatT, *S]: ...
@rule("nn.activations.squash")
def _squash(input: Tensor) -> Tensor: ...

sigmoid = tanh = softsign = _squash

@rule("nn.activations.squash", accepts="number")
def tanhshrink(input: Tensor) -> Tensor: ...
@autocast
@rule("nn.activations.prelu")
def prelu(input: Tensor, weight: Tensor) -> Tensor: ...
@rule("nn.activations.glu")
def glu(input: Tensor[T, ...], dim: int = -1) -> Tensor[T, ...]: ...
@rule("nn.activations.softmax")
def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: object = None
) -> Tensor: ...

log_softmax = softmin = softmax

@rule("nn.activations.softmax")
def gumbel_softmax(
    logits: Tensor, tau: object = 1, hard: object = False, eps: object = 1e-10, dim: int = -1
) -> Tensor: ...
@rule("nn.activations.dropout")
def dropout(
    input: Tensor, p: object = 0.5, training: object = True, inplace: object = False
) -> Tensor: ...
@rule("nn.activations.dropout", ranks=(2, 3))
def dropout1d(
    input: Tensor, p: object = 0.5, training: object = True, inplace: object = False
) -> Tensor: ...
@rule("nn.activations.dropout")
def alpha_dropout(
    input: Tensor, p: object = 0.5, training: object = False, inplace: object = False
) -> Tensor: ...

dropout2d = dropout3d = dropout
feature_alpha_dropout = alpha_dropout

@rule("nn.normalization.batch_norm")
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: object = False,
    momentum: object = 0.1,
    eps: object = 1e-5,
) -> Tensor: ...
@rule("nn.normalization.instance_norm")
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: object = True,
    momentum: object = 0.1,
    eps: object = 1e-5,
) -> Tensor: ...
@rule("nn.normalization.group_norm")
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: object = 1e-5,
) -> Tensor: ...
@rule("nn.normalization.layer_norm")
def layer_norm(
    input: Tensor,
    normalized_shape: object,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: object = 1e-5,
) -> Tensor: ...
@rule("nn.normalization.rms_norm")
def rms_norm(
    input: Tensor, normalized_shape: object, weight: Tensor | None = None, eps: object = None
) -> Tensor: ...
@rule("nn.normalization.local_response_norm")
def local_response_norm(
    input: Tensor, size: int, alpha: object = 1e-4, beta: object = 0.75, k: object = 1.0
) -> Tensor: ...
@rule("nn.normalization.normalize")
def normalize(input: Tensor, p: object = 2.0, dim: object = 1, eps: object = 1e-12) -> Tensor: ...

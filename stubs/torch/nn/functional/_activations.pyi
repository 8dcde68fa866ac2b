"""Activations, dropout and normalisation, which nearly all keep the shape."""

from _markers import T, rule, writes_if

from shapecheck import Tensor

@writes_if("inplace")
@rule("nn.activations.pointwise", accepts="number")
def relu(input: Tensor, inplace: object = False) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.pointwise")
def selu(input: Tensor, inplace: object = False) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.pointwise", accepts="inexact")
def silu(input: Tensor, inplace: object = False) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.pointwise")
def elu(input: Tensor, alpha: object = 1.0, inplace: object = False) -> Tensor: ...
@rule("nn.activations.pointwise")
def hardshrink(input: Tensor, lambd: object = 0.5) -> Tensor: ...

relu6 = relu
mish = hardsigmoid = hardswish = selu
celu = elu
softshrink = hardshrink

@writes_if("inplace")
@rule("nn.activations.pointwise", accepts="number")
def hardtanh(
    input: Tensor,
    min_val: object = -1.0,
    max_val: object = 1.0,
    inplace: object = False,
) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.pointwise", accepts="number")
def threshold(
    input: Tensor, threshold: object, value: object, inplace: object = False
) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.pointwise")
def leaky_relu(input: Tensor, negative_slope: object = 0.01, inplace: object = False) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.pointwise", keeps_strides=False)
def rrelu(
    input: Tensor,
    lower: object = ...,
    upper: object = ...,
    training: object = False,
    inplace: object = False,
) -> Tensor: ...
@rule("nn.activations.pointwise")
def gelu(input: Tensor, approximate: str = "none") -> Tensor: ...
@rule("nn.activations.pointwise")
def softplus(input: Tensor, beta: object = 1.0, threshold: object = 20.0) -> Tensor: ...
@rule("nn.activations.pointwise", keeps_strides=False)
def logsigmoid(input: Tensor) -> Tensor: ...

relu_ = relu
selu_ = selu
elu_ = celu_ = elu
hardtanh_ = hardtanh
threshold_ = threshold
leaky_relu_ = leaky_relu
rrelu_ = rrelu

@rule("nn.activations.squash")
def _squash(input: Tensor) -> Tensor: ...

sigmoid = tanh = softsign = _squash

@rule("nn.activations.squash", accepts="number")
def tanhshrink(input: Tensor) -> Tensor: ...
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
@writes_if("inplace")
@rule("nn.activations.dropout")
def dropout(
    input: Tensor, p: object = 0.5, training: object = True, inplace: object = False
) -> Tensor: ...
@writes_if("inplace")
@rule("nn.activations.dropout", ranks=(2, 3))
def dropout1d(
    input: Tensor, p: object = 0.5, training: object = True, inplace: object = False
) -> Tensor: ...
@writes_if("inplace")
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

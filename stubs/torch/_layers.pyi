"""The functions of `torch.nn.functional` that `torch` also exports."""

from _markers import rule
from torch.nn.functional import (
    adaptive_avg_pool1d,
    avg_pool1d,
    bilinear,
    celu,
    channel_shuffle,
    conv1d,
    conv2d,
    conv3d,
    conv_transpose1d,
    conv_transpose2d,
    conv_transpose3d,
    cosine_similarity,
    hardshrink,
    max_pool1d,
    max_pool2d,
    max_pool3d,
    pairwise_distance,
    pdist,
    pixel_shuffle,
    pixel_unshuffle,
    prelu,
    rms_norm,
    rrelu,
    selu,
    threshold,
)

from shapecheck import Tensor

@rule("nn.embeddings.embedding", {"input": "indices"}, padding_idx=None)
def embedding(
    weight: Tensor,
    indices: Tensor,
    padding_idx: int = -1,
    scale_grad_by_freq: object = False,
    sparse: object = False,
) -> Tensor: ...
@rule("nn.activations.dropout", {"training": "train"})
def dropout(input: Tensor, p: object, train: object) -> Tensor: ...

alpha_dropout = feature_dropout = feature_alpha_dropout = dropout

@rule("nn.normalization.batch_norm")
def batch_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: object,
    momentum: object,
    eps: object,
    cudnn_enabled: object,
) -> Tensor: ...
@rule("nn.normalization.group_norm")
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: object = 1e-5,
    cudnn_enabled: object = True,
) -> Tensor: ...
@rule("nn.normalization.layer_norm")
def layer_norm(
    input: Tensor,
    normalized_shape: object,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: object = 1e-5,
    cudnn_enable: object = True,
) -> Tensor: ...
@rule("nn.normalization.instance_norm")
def instance_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    use_input_stats: object,
    momentum: object,
    eps: object,
    cudnn_enabled: object,
) -> Tensor: ...
@rule("nn.padding.pad", {"padding": "pad"}, mode="constant")
def constant_pad_nd(input: Tensor, pad: object, value: object = 0) -> Tensor: ...
@rule("nn.pooling.adaptive_pool", spatial=1, return_indices=True)
def adaptive_max_pool1d(input: Tensor, output_size: object) -> tuple[Tensor, Tensor]: ...

"""Losses and distances."""

from _markers import rule

from shapecheck import Tensor

@rule("nn.losses.elementwise", dtypes="difference")
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor: ...
@rule("nn.losses.elementwise", dtypes="promoted")
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor: ...
@rule("nn.losses.elementwise", dtypes="promoted")
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    beta: object = 1.0,
) -> Tensor: ...
@rule("nn.losses.elementwise", dtypes="floating input")
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: object = 1.0,
    weight: Tensor | None = None,
) -> Tensor: ...
@rule("nn.losses.elementwise", dtypes="both floating")
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    log_target: object = False,
) -> Tensor: ...
@rule("nn.losses.elementwise", dtypes="made floating")
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: object = True,
    full: object = False,
    size_average: object = None,
    eps: object = 1e-8,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.elementwise", dtypes="input")
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: object = 1.0,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.soft_margin")
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.gaussian_nll")
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: object = False,
    eps: object = 1e-6,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.binary_cross_entropy")
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.binary_cross_entropy", logits=True)
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor: ...
@rule("nn.losses.nll")
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    ignore_index: object = -100,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.cross_entropy")
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    ignore_index: object = -100,
    reduce: object = None,
    reduction: str = "mean",
    label_smoothing: object = 0.0,
) -> Tensor: ...
@rule("nn.losses.multi_margin")
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: object = 1,
    margin: object = 1.0,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.multilabel_margin")
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.multilabel_soft_margin")
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.margin_ranking")
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: object = 0.0,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.cosine_embedding")
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: object = 0.0,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.triplet_margin")
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: object = 1.0,
    p: object = 2.0,
    eps: object = 1e-6,
    swap: object = False,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.triplet_margin")
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: object = None,
    margin: object = 1.0,
    swap: object = False,
    reduction: str = "mean",
) -> Tensor: ...
@rule("nn.losses.ctc")
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: object,
    target_lengths: object,
    blank: object = 0,
    reduction: str = "mean",
    zero_infinity: object = False,
) -> Tensor: ...
@rule("nn.losses.linear_cross_entropy")
def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: Tensor | None = None,
    weight: Tensor | None = None,
    reduction: str = "mean",
    ignore_index: object = None,
    label_smoothing: object = 0.0,
    options: object = None,
) -> Tensor: ...
@rule("nn.distances.cosine_similarity")
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: object = 1e-8) -> Tensor: ...
@rule("nn.distances.pairwise_distance")
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: object = 2.0, eps: object = 1e-6, keepdim: object = False
) -> Tensor: ...
@rule("nn.distances.condensed_distances")
def pdist(input: Tensor, p: object = 2.0) -> Tensor: ...

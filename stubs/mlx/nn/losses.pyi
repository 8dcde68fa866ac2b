"""Losses. Unlike torch's, most of them refuse inputs whose shapes merely broadcast."""

from _markers import rule

from shapecheck import Array

@rule("mlx.losses.cross_entropy")
def cross_entropy(
    logits: object,
    targets: object,
    weights: object = None,
    axis: int = -1,
    label_smoothing: object = 0.0,
    reduction: object = "none",
) -> Array: ...
@rule("mlx.losses.negative_likelihood")
def nll_loss(
    inputs: object, targets: object, axis: int = -1, reduction: object = "none"
) -> Array: ...
@rule("mlx.losses.pointwise")
def binary_cross_entropy(
    inputs: object,
    targets: object,
    weights: object = None,
    with_logits: object = True,
    reduction: object = "mean",
) -> Array: ...
@rule("mlx.losses.pointwise", gives="real")
def l1_loss(predictions: object, targets: object, reduction: object = "mean") -> Array: ...
@rule("mlx.losses.pointwise", gives="same")
def mse_loss(predictions: object, targets: object, reduction: object = "mean") -> Array: ...
@rule("mlx.losses.pointwise", gives="spread")
def smooth_l1_loss(
    predictions: object, targets: object, beta: object = 1.0, reduction: object = "mean"
) -> Array: ...
@rule("mlx.losses.pointwise", {"third": "vars"}, floats_last=True)
def gaussian_nll_loss(
    inputs: object,
    targets: object,
    vars: object,
    full: object = False,
    eps: object = 1e-6,
    reduction: object = "mean",
) -> Array: ...
@rule("mlx.losses.pointwise", {"third": "inputs2"})
def margin_ranking_loss(
    inputs1: object,
    inputs2: object,
    targets: object,
    margin: object = 0.0,
    reduction: object = "none",
) -> Array: ...
@rule("mlx.losses.pointwise", broadcasts=True, gives="same")
def hinge_loss(inputs: object, targets: object, reduction: object = "none") -> Array: ...
@rule("mlx.losses.pointwise", broadcasts=True, gives="spread")
def huber_loss(
    inputs: object, targets: object, delta: object = 1.0, reduction: object = "none"
) -> Array: ...
@rule("mlx.losses.pointwise", broadcasts=True)
def log_cosh_loss(inputs: object, targets: object, reduction: object = "none") -> Array: ...
@rule("mlx.losses.pointwise", broadcasts=True, floats_last=True)
def kl_div_loss(
    inputs: object, targets: object, axis: object = -1, reduction: object = "none"
) -> Array: ...
@rule("mlx.losses.triplet")
def triplet_loss(
    anchors: object,
    positives: object,
    negatives: object,
    axis: object = -1,
    p: object = 2,
    margin: object = 1.0,
    eps: object = 1e-6,
    reduction: object = "none",
) -> Array: ...
@rule("mlx.losses.cosine")
def cosine_similarity_loss(
    x1: object, x2: object, axis: object = 1, eps: object = 1e-8, reduction: object = "none"
) -> Array: ...

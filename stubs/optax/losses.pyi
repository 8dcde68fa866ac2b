"""Losses, of which none takes the mean over a batch."""

from _markers import rule

from shapecheck import Array

@rule("optax.squared_error")
def squared_error(predictions: Array, targets: object = None) -> Array: ...

l2_loss = squared_error

@rule("optax.elementwise")
def huber_loss(predictions: Array, targets: object = None, delta: object = 1.0) -> Array: ...
@rule("optax.elementwise")
def log_cosh(predictions: Array, targets: object = None) -> Array: ...
@rule("optax.elementwise", {"targets": "labels"}, casts_targets=True)
def sigmoid_binary_cross_entropy(logits: Array, labels: object) -> Array: ...
@rule("optax.elementwise", {"targets": "labels"}, casts_targets=True)
def sigmoid_focal_loss(
    logits: Array, labels: object, alpha: float | None = None, gamma: float = 2.0
) -> Array: ...
def hinge_loss(predictor_outputs: Array, targets: Array) -> Array:
    return 1 - predictor_outputs * targets

@rule("optax.summed", {"targets": "labels"})
def softmax_cross_entropy(
    logits: Array, labels: Array, axis: object = -1, where: object = None
) -> Array: ...
@rule("optax.summed", {"targets": "labels"})
def safe_softmax_cross_entropy(logits: Array, labels: Array) -> Array: ...
@rule("optax.with_integer_labels")
def softmax_cross_entropy_with_integer_labels(
    logits: Array, labels: object, axis: object = -1, where: object = None
) -> Array: ...
@rule("optax.summed")
def kl_divergence(
    log_predictions: Array, targets: Array, axis: object = -1, where: object = None
) -> Array: ...

convex_kl_divergence = generalized_kl_divergence = kl_divergence

@rule("optax.summed")
def cosine_similarity(
    predictions: Array,
    targets: Array,
    epsilon: object = 0.0,
    axis: object = -1,
    where: object = None,
) -> Array: ...

cosine_distance = cosine_similarity

@rule("optax.ctc")
def ctc_loss(
    logits: Array, logit_paddings: Array, labels: Array, label_paddings: Array, **others: object
) -> Array: ...
def smooth_labels(labels: Array, alpha: object, **options: object) -> Array:
    return labels * alpha

"""The losses of `mlx.nn.losses`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import FLOAT32
from shapecheck._algebra.shapes import Run, rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import elementwise, reductions, reshaping
from shapecheck._rules.axes import expect_shape, trailing
from shapecheck._rules.elements import promote, to_inexact
from shapecheck._rules.literals import as_array, given_arrays
from shapecheck._rules.mlx import indexing
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_each
from shapecheck._rules.positions import around


def pointwise(
    op: Op,
    input: Any,
    targets: Any,
    reduction: Any,
    third: Any = None,
    weights: Any = None,
    broadcasts: bool = False,
    gives: str = "inexact",
    dim: Any = None,
    floats_last: bool = False,
) -> TensorValue:
    """A loss for each element, or their sum along `dim`. Most want their inputs of one shape.

    With `floats_last`, the last input is made floating before it meets the others.
    """
    first, *others = given_arrays(op, input, targets, third)
    for other in () if broadcasts else others:
        expect_shape(op, other, first.dims, "targets")
    if floats_last:
        others[-1] = elementwise.unary(op, others[-1], gives="inexact")
    loss = elementwise.apply(op, (first, *others), gives=gives)
    if dim is not None:
        loss = loss.like(reductions.reduced_dims(op, loss, dim))
    return _reduced(op, loss, weights, reduction)


def cross_entropy(
    op: Op, logits: Any, targets: Any, weights: Any, dim: Any, reduction: Any
) -> TensorValue:
    scores, given = as_array(op, logits), as_array(op, targets)
    before, _, after = around(op, scores, dim)
    loss = op.tensor((*before, *after), to_inexact(op, scores.dtype))
    are_probabilities = op.decide(equal(rank_of(given.dims), rank_of(scores.dims)))
    if are_probabilities is not None:
        dims = scores.dims if are_probabilities else loss.dims
        expect_shape(op, given, dims, "targets", op.text("logits {0}", scores))
    if are_probabilities:
        loss = loss.like(dtype=promote(op, loss, given))
    return _reduced(op, loss, weights, reduction)


def fused_cross_entropy(op: Op, logits: Any, targets: Any) -> TensorValue:
    scores, given = as_array(op, logits), as_array(op, targets)
    leading, _ = trailing(op, scores, 1, "logits")
    expect_shape(op, given, leading, "targets")
    require_each(op, "floating", scores)
    require_each(op, "integer", given)
    return op.tensor(leading, FLOAT32)


def negative_likelihood(op: Op, input: Any, targets: Any, dim: Any, reduction: Any) -> TensorValue:
    taken = indexing.take_along(op, input, reshaping.unsqueeze(op, targets, dim), dim)
    require_each(op, "number", taken)
    return _reduced(op, reshaping.squeeze(op, taken, dim), None, reduction)


def triplet(
    op: Op, anchors: Any, positives: Any, negatives: Any, dim: Any, reduction: Any
) -> TensorValue:
    near, far = (
        pointwise(op, anchors, other, "none", broadcasts=True, gives="spread", dim=dim)
        for other in (positives, negatives)
    )
    return pointwise(op, near, far, reduction, broadcasts=True)


def cosine(op: Op, x1: Any, x2: Any, dim: Any, reduction: Any) -> TensorValue:
    norms = [reductions.reduce(op, x, dim, gives="spread") for x in (x1, x2)]
    products = pointwise(op, x1, x2, "none", broadcasts=True, dim=dim)
    return pointwise(op, products, norms[0], reduction, norms[1], broadcasts=True)


def _reduced(op: Op, loss: TensorValue, weights: Any, reduction: Any) -> TensorValue:
    if weights is not None:
        expect_shape(op, as_array(op, weights), loss.dims, "weights")
        loss = loss.like(dtype=promote(op, loss, as_array(op, weights)))
    if not isinstance(reduction, str):
        return loss.like((Run(),), to_inexact(op, loss.dtype)) if loss.dims else loss
    if reduction == "none":
        return loss
    gives = "quotient" if reduction == "mean" else "total"
    return reductions.reduce(op, loss, gives=gives, adds_up=True)

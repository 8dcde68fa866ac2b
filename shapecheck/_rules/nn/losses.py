"""Losses: what they need of a prediction and its target, and what a reduction leaves."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import (
    FLOATING,
    INT64,
    INTEGER,
    NUMBER,
    UINT8,
    AnyDType,
    map_dtype,
    one_of,
    real_part,
)
from shapecheck._algebra.shapes import Dims, Run, numel_of, peel, rank_of
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue, unknown_tensor
from shapecheck._rules.axes import (
    broadcast,
    expect_optional,
    expect_shape,
    may_be_one,
    rank_between,
    replaced,
    require_expands,
    trailing,
    with_leading_ones,
    with_rank,
)
from shapecheck._rules.elements import (
    dtype_of,
    promote,
    require_dtype,
    require_floating,
    to_inexact,
)
from shapecheck._rules.layouts.pairs import check_reduced
from shapecheck._rules.nn.distances import pairwise_distance
from shapecheck._rules.nn.linear import FEATURES, weights_dtype
from shapecheck._rules.nn.state import Attributes, as_buffers, mixed_precision
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, flag

_STRETCHED = "broadcasts input {0} and target {1} to shape {2}, pairing each with every other"


def new_loss(
    op: Op,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
    weight: Any = None,
    pos_weight: Any = None,
) -> Attributes:
    buffers = as_buffers(op, weight=weight, pos_weight=pos_weight)
    return {"reduction": _reduction(reduction, size_average, reduce), **buffers}


def elementwise(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    reduction: Any,
    dtypes: str,
    size_average: Any = None,
    reduce: Any = None,
    weight: Any = None,
) -> TensorValue:
    """A loss of each element of two tensors that broadcast. `dtypes` says how theirs combine."""
    dims = broadcast(op, input, target)
    if _is_reducing(reduction) and input.dims != target.dims:
        check_reduced(op, input if input.layout.pairs else target)
    _warn_if_both_stretch(op, input, target, dims, reduction)
    expect_optional(op, weight, input.dims, "weight")
    dtype = _combined_dtype(op, input, target, dtypes)
    if isinstance(weight, TensorValue):
        dtype = promote(op, input.like(dims, dtype), weight)
    return _reduced(op, input.like(dims, dtype), reduction, size_average, reduce)


def soft_margin(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    require_expands(op, target, input.dims, "target")
    losses = input.like(dtype=require_floating(op, input))
    return _reduced(op, losses, reduction, size_average, reduce)


def binary_cross_entropy(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    weight: Any,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
    pos_weight: Any = None,
    logits: bool = False,
) -> TensorValue:
    expect_shape(op, target, input.dims, "target")
    for name, tensor in (("weight", weight), ("pos_weight", pos_weight)):
        if isinstance(tensor, TensorValue):
            require_expands(op, tensor, input.dims, name)
    if logits:
        require_floating(op, input)
        dtype = require_floating(op, target, "target")
    else:
        mixed_precision(op, input, target=target)
        dtype = promote(op, input, target)
    return _reduced(op, input.like(dtype=dtype), reduction, size_average, reduce)


def nll(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    weight: Any,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    """The loss for a target of class indices."""
    if input.has_run and not target.has_run and not _may_be_one_index(op, target):
        input = input.like(with_rank(op, input, target.ndim + 1, op.text("input for {0}", target)))
    dims = _without_classes(op, input, weight)
    if not input.has_run and not (input.ndim == 1 and _may_be_one_index(op, target)):
        expect_shape(op, target, dims, "a target", op.text("input {0}", input))
    require_dtype(op, target, frozenset((INT64, UINT8)), "int64", "class indices")
    losses = input.like(dims, mixed_precision(op, input, weight=weight))
    return _reduced(op, losses, reduction, size_average, reduce)


def cross_entropy(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    weight: Any,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    """The loss for a target of class indices or, in the shape of the input, of probabilities."""
    members = dtype_of(op, target).members
    same_rank = op.decide(equal(rank_of(input.dims), rank_of(target.dims)))
    if input.dims == target.dims == (1,):
        # The one shape that suits both kinds of target, which torch takes for probabilities.
        require_floating(op, target, "target of class probabilities")
    if same_rank is False or not members & FLOATING:
        return nll(op, input, target, weight, reduction, size_average, reduce)
    dims, dtype = _without_classes(op, input, weight), require_floating(op, input)
    if members <= FLOATING or (same_rank and not _may_be_one_index(op, target)):
        expect_shape(op, target, input.dims, "class probabilities")
        require_floating(op, target, "target of class probabilities")
        dtype = promote(op, input, target, weight if isinstance(weight, TensorValue) else None)
    else:
        widened = promote(op, dtype, one_of(members & FLOATING)).members & FLOATING
        dtype = dtype if widened <= dtype.members else one_of(FLOATING)
    return _reduced(op, input.like(dims, dtype), reduction, size_average, reduce)


def linear_cross_entropy(
    op: Op,
    input: TensorValue,
    linear_weight: TensorValue,
    target: TensorValue,
    linear_bias: Any,
    weight: Any,
    reduction: Any,
) -> TensorValue:
    _, batch, (features,) = peel(rank_between(op, input, 1, 2), 0, 1)
    trailing(op, linear_weight, 2, "linear_weight")
    outputs, (expected,) = trailing(op, linear_weight, 1)
    op.require_equal(expected, features, FEATURES, input)
    expect_optional(op, linear_bias, outputs, "linear_bias")
    if not linear_weight.has_run and len(outputs) > 1:
        with_rank(op, input, 2)
    logits = input.like((*batch, *outputs), weights_dtype(op, input, linear_weight, linear_bias))
    return cross_entropy(op, logits, target, weight, reduction)


def multi_margin(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    weight: Any,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    batch, classes = _samples_and_classes(op, input)
    rank_between(op, target, 0, 1, "target")
    template = "expects {0} class indices for {2}, got {1} in {3}"
    op.require_equal(batch[0] if batch else 1, target.numel, template, input, target)
    require_dtype(op, target, INT64.members, "int64", "class indices")
    expect_optional(op, weight, (classes,), "weight")
    losses = target.like(dtype=mixed_precision(op, input, weight=weight))
    return _reduced(op, losses, reduction, size_average, reduce)


def multilabel_margin(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    batch, classes = _samples_and_classes(op, input)
    if batch or classes != 1:
        expect_shape(op, target, input.dims, "target")
    require_dtype(op, target, INT64.members, "int64", "class indices")
    losses = input.like(batch, require_floating(op, input))
    return _reduced(op, losses, reduction, size_average, reduce)


def multilabel_soft_margin(
    op: Op,
    input: TensorValue,
    target: TensorValue,
    weight: Any,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    require_floating(op, input)
    require_dtype(op, target, NUMBER, "a numeric", "target")
    trailing(op, input, 1)
    _warn_if_both_stretch(op, input, target, broadcast(op, input, target), reduction)
    operands = [each for each in (input, target, weight) if isinstance(each, TensorValue)]
    dims = broadcast(op, *operands)
    # The sum runs over the axis at which the input has its classes, counted from the front.
    known = not input.has_run and Run not in map(type, dims)
    dims = (*dims[: input.ndim - 1], *dims[input.ndim :]) if known else (Run(),)
    return _reduced(op, input.like(dims, promote(op, *operands)), reduction, size_average, reduce)


def margin_ranking(
    op: Op,
    input1: TensorValue,
    input2: TensorValue,
    target: TensorValue,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    _require_one_rank(op, input1, input2, target)
    for operand in (input1, input2, target):
        require_dtype(op, operand, NUMBER, "a numeric")
    dtype = to_inexact(op, promote(op, input1, input2, target))
    losses = input1.like(broadcast(op, input1, input2, target), dtype)
    return _reduced(op, losses, reduction, size_average, reduce)


def cosine_embedding(
    op: Op,
    input1: TensorValue,
    input2: TensorValue,
    target: TensorValue,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
) -> TensorValue:
    rank_between(op, target, 0, 1, "target")
    for operand in (input1, input2):
        if not op.admits(equal(rank_of(operand.dims), rank_of(target.dims) + 1)):
            op.fail("expects inputs with one more axis than {0}, got {1}", target, operand)
    pairs, _ = trailing(op, input1.like(broadcast(op, input1, input2)), 1)
    losses = input1.like(broadcast(op, pairs, target), to_inexact(op, promote(op, input1, input2)))
    return _reduced(op, losses, reduction, size_average, reduce)


def triplet_margin(
    op: Op,
    anchor: TensorValue,
    positive: TensorValue,
    negative: TensorValue,
    reduction: Any,
    size_average: Any = None,
    reduce: Any = None,
    distance_function: Any = None,
) -> TensorValue:
    _require_one_rank(op, anchor, positive, negative)
    losses = unknown_tensor(op.library)
    if distance_function is None:
        near, far = pairwise_distance(op, anchor, positive), pairwise_distance(op, anchor, negative)
        losses = near.like(broadcast(op, near, far), promote(op, near, far))
    return _reduced(op, losses, reduction, size_average, reduce)


def gaussian_nll(
    op: Op, input: TensorValue, target: TensorValue, var: Any, reduction: Any
) -> TensorValue:
    dims = broadcast(op, input, target)
    _warn_if_both_stretch(op, input, target, dims, reduction)
    if isinstance(var, TensorValue) and not (var.has_run or input.has_run):
        if var.ndim == input.ndim - 1:
            expect_shape(op, var, input.dims[:-1], "var")
        else:
            _require_one_rank(op, input, var)
            require_expands(op, var, input.dims, "var")
        require_floating(op, var, "var")
    dtype = to_inexact(op, promote(op, input, target, var))
    return _reduced(op, input.like(dims, dtype), reduction)


def ctc(
    op: Op,
    log_probs: TensorValue,
    targets: TensorValue,
    input_lengths: Any,
    target_lengths: Any,
    reduction: Any,
) -> TensorValue:
    _, batch, _ = peel(rank_between(op, log_probs, 2, 3, "log_probs"), 1, 1)
    samples = numel_of(batch)
    rank_between(op, targets, 1, 2, "tensor of targets")
    template = "expects {0} {2} for {3}, got {1}"
    if not targets.has_run and targets.ndim == 2:
        op.require_equal(samples, targets.shape[0], template, "targets", log_probs)
    for name, lengths in (("input_lengths", input_lengths), ("target_lengths", target_lengths)):
        if isinstance(lengths, TensorValue):
            require_dtype(op, lengths, INTEGER, "integer", name)
            op.require_equal(samples, lengths.numel, template, name, log_probs)
        elif isinstance(lengths, (tuple, list)):
            op.require_equal(samples, len(lengths), template, name, log_probs)
    return _reduced(op, log_probs.like(batch, require_floating(op, log_probs)), reduction)


def _reduced(
    op: Op, losses: TensorValue, reduction: Any, size_average: Any = None, reduce: Any = None
) -> TensorValue:
    """What is left of the loss of each element."""
    # Whatever `size_average` is, and it may be None, a scalar then results.
    is_scalar = reduce is None and _is_reducing(reduction)
    reduction = _reduction(reduction, size_average, reduce)
    if not isinstance(reduction, str):
        return losses.like((Run(),) if losses.dims and not is_scalar else ())
    if reduction == "mean":
        require_dtype(op, losses, NUMBER - INTEGER, "a floating")
    return losses.like(None if reduction == "none" else (), dtype_of(op, losses))


def _reduction(reduction: Any, size_average: Any, reduce: Any) -> Any:
    """`reduction`, unless the two older arguments override it."""
    if size_average is None and reduce is None:
        return reduction
    reduces, averages = (True if each is None else flag(each) for each in (reduce, size_average))
    if reduces is False:
        return "none"
    if reduces is None or averages is None:
        return OPAQUE
    return "mean" if averages else "sum"


def _is_reducing(reduction: Any) -> bool:
    return isinstance(reduction, str) and reduction != "none"


def _combined_dtype(op: Op, input: TensorValue, target: TensorValue, dtypes: str) -> AnyDType:
    if dtypes == "input":
        return dtype_of(op, input)
    if dtypes == "floating input":
        return require_floating(op, input)
    if dtypes == "made floating":
        return promote(op, input.like(dtype=to_inexact(op, dtype_of(op, input))), target)
    if dtypes == "difference":
        require_dtype(op, input, NUMBER, "a numeric")
        require_dtype(op, target, NUMBER, "a numeric", "target")
        return map_dtype(promote(op, input, target), real_part)
    if dtypes == "both floating":
        require_floating(op, input)
        require_floating(op, target, "target")
        return promote(op, input, target)
    # "promoted" losses broadcast first, after which a 0-d operand counts like any other.
    return require_floating(op, input.like(dtype=promote(op, input.dtype, target.dtype)))


def _warn_if_both_stretch(
    op: Op, input: TensorValue, target: TensorValue, dims: Dims, reduction: Any
) -> None:
    if input.has_run or target.has_run:
        return
    # Keeping every pair of two tensors given the same rank is how a cost matrix is made.
    if input.ndim == target.ndim and not _is_reducing(reduction):
        return
    rank = len(dims)
    left, right = (with_leading_ones(each.shape, rank) for each in (input, target))
    pairs = [(op.resolve(a), op.resolve(b)) for a, b in zip(left, right, strict=True)]
    into_left = [b for a, b in pairs if a == 1 and b != 1]
    into_right = [a for a, b in pairs if b == 1 and a != 1]
    # An undeclared size may be 1, but then one size meeting itself across axes is still a slip.
    if any(
        a == b or not (may_be_one(op, a) or may_be_one(op, b))
        for a in into_left
        for b in into_right
    ):
        op.warn("shape-broadcast", _STRETCHED, input, target, dims)


def _may_be_one_index(op: Op, target: TensorValue) -> bool:
    """An unbatched input takes its class index in a tensor of shape (1,) too."""
    return target.has_run or (target.ndim == 1 and may_be_one(op, target.shape[0]))


def _without_classes(op: Op, input: TensorValue, weight: Any) -> Dims:
    """The axes of the input but for the classes, for each of which `weight` must have a value."""
    trailing(op, input, 1)
    if input.has_run:
        return (Run(),)
    index = min(input.ndim - 1, 1)
    if isinstance(weight, TensorValue):
        template = "has weights for {0} classes, got {1} classes in {2}"
        op.require_equal(weight.numel, input.shape[index], template, input)
    return replaced(input.shape, index)


def _samples_and_classes(op: Op, input: TensorValue) -> tuple[tuple[Size, ...], Size]:
    rank_between(op, input, 0, 2)
    classes = input.shape[-1] if input.ndim else 1
    op.require_at_least(classes, 1, "needs at least {1} class, got {0} in {2}", input)
    return input.shape[:-1], classes


def _require_one_rank(op: Op, first: TensorValue, *others: TensorValue) -> None:
    for other in others:
        if not op.admits(equal(rank_of(first.dims), rank_of(other.dims))):
            op.fail("expects tensors with the same number of axes, got {0} and {1}", first, other)

"""The losses of Optax, which give one value for each sample and leave the mean to their caller."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import INTEGER
from shapecheck._algebra.sizes import Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import broadcast, expect_shape, with_rank
from shapecheck._rules.elements import number_kind, promote, require_dtype, require_floating
from shapecheck._rules.elementwise import binary
from shapecheck._rules.op import Op
from shapecheck._rules.reductions import reduced_dims


def elementwise(op: Op, input: TensorValue, targets: Any, casts_targets: bool = False) -> Any:
    dtype = require_floating(op, input, "prediction")
    if targets is None or number_kind(targets):
        return op.tensor(input.dims, dtype)
    if not isinstance(targets, TensorValue):
        raise Undecided
    dtype = dtype if casts_targets else promote(op, input, targets)
    return op.tensor(binary(op, input, targets).dims, dtype)


def squared_error(op: Op, input: TensorValue, targets: Any) -> Any:
    """Unlike the others, this does not broadcast."""
    if isinstance(targets, TensorValue):
        expect_shape(op, targets, input.dims, "targets")
        dtype = require_floating(op, input, "prediction")
        return op.tensor(input.dims, promote(op, dtype, targets))
    return elementwise(op, input, targets)


def summed(op: Op, input: TensorValue, targets: TensorValue, axis: Any = -1) -> TensorValue:
    dtype = promote(op, require_floating(op, input, "prediction"), targets)
    return op.tensor(reduced_dims(op, input.like(broadcast(op, input, targets)), axis), dtype)


def with_integer_labels(op: Op, input: TensorValue, labels: Any, axis: Any) -> TensorValue:
    dtype, batch = require_floating(op, input, "logits"), reduced_dims(op, input, axis)
    if not isinstance(labels, TensorValue):
        return op.tensor(batch, dtype)
    require_dtype(op, labels, INTEGER, "integer", "labels")
    if labels.has_run or input.has_run:
        return op.tensor(batch, dtype)
    if labels.ndim != len(batch):
        op.fail("expects labels of shape {0} for logits {1}, got {2}", batch, input, labels)
    return op.tensor(broadcast(op, batch, labels), dtype)


def ctc(
    op: Op,
    input: TensorValue,
    logit_paddings: TensorValue,
    labels: TensorValue,
    label_paddings: TensorValue,
) -> TensorValue:
    batch, frames, _ = with_rank(op, input, 3, "logits")
    _, length = with_rank(op, labels, 2, "labels")
    expect_shape(op, labels, (batch, length), "labels")
    expect_shape(op, label_paddings, (batch, length), "label_paddings")
    expect_shape(op, logit_paddings, (batch, frames), "logit_paddings")
    return op.tensor((batch,), promote(op, input, op.default_float))

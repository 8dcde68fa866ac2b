"""Table look-ups by index, and one-hot encoding."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import FLOATING, INT32, INT64
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import expect_optional, expect_shape, rank_between, with_rank
from shapecheck._rules.elements import (
    promote,
    require_dtype,
    require_floating,
    require_inexact,
    same_dtype,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.nn.state import Attributes, as_weight, parameter, state_dtype
from shapecheck._rules.op import Op
from shapecheck._rules.positions import require_values_below
from shapecheck._rules.values import flag

_INDICES = frozenset((INT32, INT64))


def new_embedding(
    op: Op, num_embeddings: Size, embedding_dim: Size, padding_idx: Any, _weight: Any, dtype: Any
) -> Attributes:
    shape = (num_embeddings, embedding_dim)
    _require_row(op, padding_idx, num_embeddings)
    expect_optional(op, _weight, shape, "weight")
    dtype = state_dtype(op, dtype) if _weight is None else as_weight(_weight).dtype
    attributes: Attributes = {"weight": parameter(op, shape, dtype)}
    if isinstance(padding_idx, int) and padding_idx < 0:
        attributes["padding_idx"] = num_embeddings + padding_idx
    return attributes


def embedding(
    op: Op, input: TensorValue, weight: Any, padding_idx: Any = None, max_norm: Any = None
) -> TensorValue:
    table = as_weight(weight)
    rows, width = with_rank(op, table, 2, "weight")
    require_dtype(op, input, _INDICES, "int64 or int32", "indices")
    _require_row(op, padding_idx, rows)
    require_values_below(op, input, rows, "has {0} rows, but is given the index {1}")
    if isinstance(max_norm, (int, float)):
        require_inexact(op, table, "weight")
    return results.computed(op, table.like((*input.dims, width)), input)


def embedding_bag(
    op: Op,
    input: TensorValue,
    weight: Any,
    offsets: Any,
    per_sample_weights: Any,
    include_last_offset: Any,
    padding_idx: Any,
) -> TensorValue:
    table = as_weight(weight)
    if table.dtype is INT64:
        # torch still takes the two in their old order, with the weight first.
        input, table = (table, input) if input.dtype.members & FLOATING else (input, table)
    rows, width = with_rank(op, table, 2, "weight")
    _require_row(op, padding_idx, rows)
    rank_between(op, input, 1, 2)
    if isinstance(per_sample_weights, TensorValue):
        expect_shape(op, per_sample_weights, input.dims, "per_sample_weights")
        same_dtype(op, table, per_sample_weights)
    bags: Size = unknown_size()
    if offsets is None:
        bags = with_rank(op, input, 2, "input when there are no offsets")[0]
        require_dtype(op, input, _INDICES, "int64 or int32", "indices")
    elif isinstance(offsets, TensorValue):
        with_rank(op, input, 1, "input when there are offsets")
        (count,) = with_rank(op, offsets, 1, "tensor of offsets")
        require_dtype(
            op, input.like(dtype=promote(op, input, offsets)), _INDICES, "integer", "indices"
        )
        if (closed := flag(include_last_offset)) is not None:
            bags = count - closed
    return table.like((bags, width), require_floating(op, table, "weight"))


def one_hot(op: Op, input: TensorValue, num_classes: Size) -> TensorValue:
    require_dtype(op, input, INT64.members, "an int64")
    if num_classes == -1:
        num_classes = op.data_size()
    elif not op.admits(at_least(num_classes, 1)):
        op.fail("expects at least 1 class, got {0}", num_classes)
    return input.like((*input.dims, num_classes), INT64)


def _require_row(op: Op, padding_idx: Any, rows: Size) -> None:
    if isinstance(padding_idx, int) and padding_idx:
        needed = padding_idx + 1 if padding_idx > 0 else -padding_idx
        op.require_at_least(rows, needed, "has {0} rows, too few for padding_idx {2}", padding_idx)

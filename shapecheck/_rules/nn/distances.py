"""Distances and similarities between vectors."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import NUMBER, map_dtype, real_part
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import axis, broadcast, replaced, trailing, with_rank
from shapecheck._rules.elements import promote, require_dtype, require_floating, to_inexact
from shapecheck._rules.op import Op
from shapecheck._rules.values import flag


def cosine_similarity(op: Op, x1: TensorValue, x2: TensorValue, dim: Any) -> TensorValue:
    pairs = x1.like(broadcast(op, x1, x2), promote(op, x1, x2))
    dtype = require_floating(op, pairs)
    if pairs.has_run and dim == -1:
        return pairs.like(trailing(op, pairs, 1)[0], dtype)
    return pairs.like(replaced(pairs.shape, axis(op, dim, pairs)), dtype)


def pairwise_distance(
    op: Op, x1: TensorValue, x2: TensorValue, keepdim: Any = False
) -> TensorValue:
    for operand in (x1, x2):
        require_dtype(op, operand, NUMBER, "a numeric")
    dims = broadcast(op, x1, x2)
    dtype = map_dtype(to_inexact(op, promote(op, x1, x2)), real_part)
    if not dims:
        return x1.like((), dtype)
    keeps = flag(keepdim)
    leading = trailing(op, x1.like(dims), 1)[0]
    return x1.like((Run(),) if keeps is None else (*leading, 1) if keeps else leading, dtype)


def condensed_distances(op: Op, input: TensorValue) -> TensorValue:
    rows, _ = with_rank(op, input, 2)
    return input.like((rows * (rows - 1) // 2,), require_floating(op, input))

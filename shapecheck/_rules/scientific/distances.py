"""Distances between points, which are the rows of a matrix."""

from __future__ import annotations

from math import isqrt
from typing import Any

from shapecheck._algebra.dtypes import FLOAT64
from shapecheck._algebra.sizes import unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import with_rank
from shapecheck._rules.given import in_numpy
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def between(op: Op, XA: Any, XB: Any) -> TensorValue:
    first, second = as_array(in_numpy(op), XA), as_array(op, XB)
    (rows, width), (columns, other) = (with_rank(op, points, 2) for points in (first, second))
    template = "expects points of one length, got {0} in {2} and {1} in {3}"
    op.require_equal(width, other, template, first, second)
    return op.tensor((rows, columns), FLOAT64)


def within(op: Op, input: Any) -> TensorValue:
    count, _ = with_rank(op, as_array(in_numpy(op), input), 2)
    return op.tensor((count * (count - 1) // 2,), FLOAT64)


def squareform(op: Op, input: Any) -> TensorValue:
    array = as_array(in_numpy(op), input)
    if array.ndim != 1:
        rows, columns = with_rank(op, array, 2)
        op.require_equal(rows, columns, "expects a square matrix, got {2}", array)
        return array.like((rows * (rows - 1) // 2,))
    pairs = array.shape[0]
    if not isinstance(pairs, int):
        return array.like((unknown_size(),) * 2)
    count = (1 + isqrt(1 + 8 * pairs)) // 2
    if count * (count - 1) != 2 * pairs:
        op.fail("expects a distance for each pair of some points, got {0}", array)
    return array.like((count, count))

"""Sorting, taking the best few, and looking values up in sorted sequences."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import INT64
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, expect_shape, trailing, unknown_dims, with_rank
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import index_dtype, require_each, result_dtype
from shapecheck._rules.reductions import along
from shapecheck._rules.scans import kept_dims
from shapecheck._rules.values import as_sequence


def sort(op: Op, input: Any, dim: Any = -1, gives: str = "same") -> TensorValue:
    array = as_array(op, input)
    if not op.follows_numpy:
        require_each(op, "real", array)
    elif op.is_numpy and gives == "index" and not array.dims:
        array = array.like((1,))
    return op.tensor(kept_dims(op, array, dim), result_dtype(op, gives, array.dtype))


def partition(op: Op, input: Any, kth: Any, dim: Any = -1, gives: str = "same") -> TensorValue:
    result = sort(op, input, dim, gives)
    if isinstance(dim, int) or dim is None:
        size = along(op, result, dim or 0)[1]
        for k in as_sequence(kth):
            if isinstance(k, (int, Expr)) and op.knows(at_least(size, 1)):
                needed = -k if op.knows(at_least(-1, k)) else k + 1
                template = "needs {1} elements for position {2}, got {0} in {3}"
                op.require_at_least(size, needed, template, k, as_array(op, input))
    return result


def in_place(op: Op, input: TensorValue, dim: Any, kth: Any = None) -> None:
    """The methods `sort` and `partition` of an array."""
    partition(op, input, kth, dim)


def lexsort(op: Op, keys: Any, dim: Any) -> TensorValue:
    stacked = as_array(op, keys)
    key = op.tensor(along(op, stacked, 0)[2], INT64)
    return key.like(kept_dims(op, key, dim)) if key.dims else key


def top(op: Op, input: TensorValue, k: Any, dim: Any) -> tuple[TensorValue, TensorValue]:
    k = as_size(k)
    require_each(op, "real", input)
    op.require_at_least(k, 0, "expects k of at least {1}, got {0}")
    if isinstance(dim, int):
        before, size, after = along(op, input, dim)
        op.require_at_least(size, k, "cannot take {1} of {0} elements along an axis of {2}", input)
        values = input.like((*before, k, *after) if input.dims else ())
    else:
        values = input.like((Run(),) if input.has_run else unknown_dims(input.dims))
    return values, values.like(dtype=INT64)


def bucketize(
    op: Op, input: Any, boundaries: Any, out_int32: Any = False, sorter: Any = None
) -> TensorValue:
    """Look each element up in one sorted sequence."""
    edges = as_array(op, boundaries)
    with_rank(op, edges, 1, "sorted sequence")
    if sorter is not None:
        expect_shape(op, as_array(op, sorter), edges.dims, "sorter")
    return as_array(op, input).like(dtype=index_dtype(out_int32))


def search_sorted(
    op: Op, sorted_sequence: TensorValue, values: Any, out_int32: Any, sorter: Any
) -> TensorValue:
    """torch also takes a batch of sequences, one for each row of `values`."""
    array = as_array(op, values)
    batch, _ = trailing(op, sorted_sequence, 1, "sorted sequence")
    if isinstance(sorter, TensorValue):
        expect_shape(op, sorter, sorted_sequence.dims, "sorter")
        require_each(op, "integer", sorter)
    if batch and not sorted_sequence.has_run:
        expect_shape(op, array, (*batch, trailing(op, array, 1, "values")[1][0]), "values")
    return array.like(dtype=index_dtype(out_int32))

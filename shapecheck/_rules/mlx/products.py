"""Matrix products, which MLX has only for floating and complex dtypes."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.shapes import Dims
from shapecheck._algebra.sizes import Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import products
from shapecheck._rules.axes import broadcast, require_expands, trailing
from shapecheck._rules.elements import as_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.mlx.refusals import own_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import accepted_dtype, require_accepted, result_dtype


def matmul(op: Op, input: Any, other: Any) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    result = products.matmul(op, left, right)
    accepted_dtype(op, "inexact", left, right)
    return result


def add_product(op: Op, c: Any, a: Any, b: Any) -> TensorValue:
    added, product = as_array(op, c), products.matmul(op, own_array(op, a), own_array(op, b))
    require_expands(op, added, product.dims, "the added")
    return product.like(dtype=accepted_dtype(op, "inexact", product, added))


def inner(op: Op, input: Any, other: Any) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    if all(len(factor.dims) > factor.has_run for factor in (left, right)):
        accepted_dtype(op, "inexact", left, right)
    return products.dot(op, left, right, inner=True)


def tensordot(op: Op, input: Any, other: Any, dim: Any) -> TensorValue:
    accepted_dtype(op, "inexact", as_array(op, input), as_array(op, other))
    return products.tensordot(op, input, other, dim)


def vecdot(op: Op, input: Any, other: Any, dim: Any) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    if left.ndim != right.ndim:
        # The axis is counted on the first factor, and then used on both.
        raise Undecided
    result = products.vecdot(op, left, right, dim)
    return result.like(dtype=result_dtype(op, "total", result.dtype))


def convolve(op: Op, input: Any, v: Any, mode: Any) -> TensorValue:
    result = products.convolve(op, input, v, mode)
    require_accepted(op, "floating", result.dtype, as_array(op, input), as_array(op, v))
    return result


def gathered(op: Op, input: Any, other: Any, lhs_indices: Any, rhs_indices: Any) -> TensorValue:
    """`gather_mm`: indices pick the matrices of each side, in place of its batch axes."""
    left, right = as_array(op, input), as_array(op, other)
    if any(len(side.dims) - side.has_run < 2 for side in (left, right)):
        raise Undecided
    batches: list[Dims] = []
    matrices = []
    for side, indices in ((left, lhs_indices), (right, rhs_indices)):
        batch, matrix = trailing(op, side, 2)
        batches.append(batch if indices is None else as_array(op, indices).dims)
        matrices.append(side.like(matrix))
    product = matmul(op, *matrices)
    return product.like((*broadcast(op, *batches), *product.dims))


def trace(op: Op, input: Any, axis1: Any, axis2: Any, dtype: Any) -> TensorValue:
    result = products.trace(op, input, axis1, axis2)
    summed = result_dtype(op, "total", as_dtype(dtype, as_array(op, input).dtype))
    return result.like(dtype=summed)

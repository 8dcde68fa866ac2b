"""The vector and matrix norms of `linalg`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import INEXACT
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import trailing
from shapecheck._rules.elements import as_dtype, require_dtype
from shapecheck._rules.layouts import pairs
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import result_dtype
from shapecheck._rules.reductions import reduced_dims
from shapecheck._rules.values import Opaque


def vector_norm(op: Op, input: Any, dim: Any, keepdim: bool, dtype: Any = None) -> TensorValue:
    x = as_array(op, input)
    if not op.follows_numpy:
        require_dtype(op, x, INEXACT, "a floating or complex")
    dtype = result_dtype(op, "spread", as_dtype(dtype, x.dtype))
    if not op.follows_numpy and isinstance(dim, (tuple, list)) and not dim:
        dim = None
    if dim is None:
        pairs.check_reduced(op, x)
    return op.tensor(reduced_dims(op, x, dim, keepdim), dtype)


def matrix_norm(op: Op, input: Any, dim: Any, keepdim: bool, dtype: Any = None) -> TensorValue:
    x = as_array(op, input)
    trailing(op, x, 2)
    if not isinstance(dim, Opaque) and not (isinstance(dim, (tuple, list)) and len(dim) == 2):
        op.fail("expects two axes for a matrix norm, got {0}", dim)
    return vector_norm(op, x, dim, keepdim, dtype)


def norm(op: Op, input: Any, ord: Any, dim: Any, keepdim: bool, dtype: Any = None) -> TensorValue:
    """A vector or a matrix norm, as the number of axes decides."""
    x = as_array(op, input)
    if isinstance(ord, str) and ord in ("fro", "nuc"):
        if dim is not None:
            return matrix_norm(op, x, dim, keepdim, dtype)
        trailing(op, x, 2)
    if isinstance(dim, (tuple, list)) and len(dim) not in (1, 2):
        op.fail("expects one or two axes, got {0}", dim)
    if dim is None and isinstance(ord, (int, float, str)):
        rank = rank_of(x.dims)
        for bound in (at_least(rank, 1), at_least(2, rank)):
            op.require(bound, "needs an axis to take the {0}-norm of {1}", ord, x)
    return vector_norm(op, x, dim, keepdim, dtype)

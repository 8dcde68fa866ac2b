"""Random arrays, whose parameters broadcast to the shape that is asked for."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import BOOL, BY_NAME, UINT32
from shapecheck._algebra.shapes import Dims
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    axis,
    broadcast,
    expect_optional,
    require_expands,
    trailing,
)
from shapecheck._rules.creation import new_shape, new_size
from shapecheck._rules.elements import as_dtype
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array, given_arrays
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_accepted, require_each
from shapecheck._rules.positions import around


def split(op: Op, key: Any, num: Any) -> TensorValue:
    _require_key(op, key)
    return op.tensor((new_size(op, num), 2), UINT32)


def draw(
    op: Op,
    shape: Any,
    key: Any,
    dtype: Any = None,
    first: Any = None,
    second: Any = None,
    accepts: str = "floating",
    default: str = "float32",
) -> TensorValue:
    """`first` and `second` are the parameters, which give the shape if that is None."""
    _require_key(op, key)
    given = given_arrays(op, first, second)
    dims = broadcast(op, *given) if shape is None else new_shape(op, shape)
    for parameter in given:
        require_expands(op, parameter, dims, "the parameter")
    dtype = as_dtype(dtype, BY_NAME[default])
    require_accepted(op, accepts, dtype)
    return results.drawn(results.fresh(op, op.tensor(dims, dtype)))


def bernoulli(op: Op, p: Any, shape: Any, key: Any) -> TensorValue:
    if isinstance(p, TensorValue):
        require_each(op, "floating", p)
    return draw(op, shape, key, BOOL, p, accepts="any")


def categorical(
    op: Op, logits: Any, dim: Any, shape: Any, num_samples: Any, key: Any
) -> TensorValue:
    _require_key(op, key)
    before, _, after = around(op, as_array(op, logits), dim)
    dims: Dims = (*before, *after)
    if shape is not None:
        batch, dims = dims, new_shape(op, shape)
        require_expands(op, batch, dims, "a batch of shape")
    return op.tensor(dims if num_samples is None else (*dims, new_size(op, num_samples)), UINT32)


def multivariate_normal(op: Op, mean: Any, cov: Any, shape: Any, key: Any) -> TensorValue:
    _require_key(op, key)
    means, matrices = as_array(op, mean), as_array(op, cov)
    batch, (size,) = trailing(op, means, 1, "mean")
    other, sides = trailing(op, matrices, 2, "cov")
    for side in sides:
        op.require_equal(size, side, "expects a cov of side {0}, got {1} in {2}", matrices)
    return op.tensor((*broadcast(op, new_shape(op, shape), batch, other), size), op.default_float)


def permutation(op: Op, input: Any, dim: Any) -> TensorValue:
    if isinstance(input, (int, Expr)):
        return op.tensor((new_size(op, input),), UINT32)
    array = as_array(op, input)
    if not array.has_run:
        axis(op, dim, array)
    return array.like()


def _require_key(op: Op, key: Any) -> None:
    expect_optional(op, key, (2,), "one key")

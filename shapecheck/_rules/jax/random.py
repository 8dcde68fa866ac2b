"""`jax.random`.

An array of new keys has the dtype `OTHER`. An old key is a pair of uint32 along a last axis.
"""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import FLOATING, INT64, OTHER, UINT32, AnyDType, unknown_dtype
from shapecheck._algebra.shapes import Dims, Run, rank_of
from shapecheck._algebra.sizes import unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    broadcast,
    expect_optional,
    expect_shape,
    require_expands,
    same_dims,
    trailing,
)
from shapecheck._rules.creation import new_shape, new_size
from shapecheck._rules.elements import as_dtype, promote, require_dtype, to_inexact
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_accepted
from shapecheck._rules.positions import around
from shapecheck._rules.values import Opaque


def new_key(op: Op, seed: Any, is_old: bool, impl: Any) -> TensorValue:
    given = as_array(op, seed)
    if op.knows(at_least(rank_of(given.dims), 1)):
        op.fail("expects one seed, got {0}; vmap makes several keys", given)
    if not is_old:
        return op.tensor((), OTHER)
    return op.tensor((2 if impl is None else unknown_size(),), UINT32)


def split(op: Op, key: Any, num: Any = ()) -> TensorValue:
    one = _one_key(op, key)
    # A count that is not known is hardly ever a shape.
    counts = (new_size(op, num),) if isinstance(num, Opaque) else num
    return op.tensor((*new_shape(op, counts), *one.dims), one.dtype)


def key_data(op: Op, keys: TensorValue) -> TensorValue:
    if keys.dtype is UINT32:
        return keys.like()
    return op.tensor((*keys.dims, unknown_size() if keys.dtype is OTHER else Run()), UINT32)


def wrap_key_data(op: Op, input: TensorValue) -> TensorValue:
    return op.tensor(trailing(op, input, 1)[0], OTHER)


def sample(
    op: Op,
    key: Any,
    shape: Any,
    dtype: Any = None,
    first: Any = 0,
    second: Any = 0,
    third: Any = 0,
    default: Any = None,
    accepts: str = "floating",
) -> TensorValue:
    """Values of a distribution with up to three parameters, which broadcast to `shape`."""
    _one_key(op, key)
    dims = _with_batch(op, shape, *[as_array(op, value).dims for value in (first, second, third)])
    return _drawn(op, dims, as_dtype(dtype, as_dtype(default, op.default_float)), accepts)


def uniform(op: Op, key: Any, shape: Any, dtype: Any, minval: Any, maxval: Any) -> TensorValue:
    """Alone among them, it lets its parameters be larger than `shape`."""
    drawn = sample(op, key, shape, dtype)
    dims = broadcast(op, drawn, as_array(op, minval), as_array(op, maxval))
    return drawn if same_dims(op, dims, drawn.dims) else drawn.like((Run(),))


def categorical(op: Op, key: Any, logits: Any, dim: Any, shape: Any) -> TensorValue:
    _one_key(op, key)
    scores = as_array(op, logits)
    require_dtype(op, scores, FLOATING, "floating", "logits")
    before, _, after = around(op, scores, dim)
    return op.tensor(_with_batch(op, shape, (*before, *after)), INT64)


def dirichlet(op: Op, key: Any, alpha: Any, shape: Any, dtype: Any) -> TensorValue:
    _one_key(op, key)
    batch, last = trailing(op, as_array(op, alpha), 1, "alpha")
    return _drawn(op, (*_with_batch(op, shape, batch), *last), as_dtype(dtype, op.default_float))


def multivariate_normal(
    op: Op, key: Any, mean: Any, cov: Any, shape: Any, dtype: Any
) -> TensorValue:
    _one_key(op, key)
    means, matrices = as_array(op, mean), as_array(op, cov)
    batch, (size,) = trailing(op, means, 1, "a mean")
    others, _ = trailing(op, matrices, 2, "a covariance")
    expect_shape(op, matrices, (*others, size, size), "a covariance", op.text("{0}", means))
    dims = (*_with_batch(op, shape, batch, others), size)
    return op.tensor(dims, as_dtype(dtype, to_inexact(op, promote(op, means, matrices))))


def choice(op: Op, key: Any, a: Any, shape: Any, replace: Any, p: Any, dim: Any) -> TensorValue:
    _one_key(op, key)
    pool, drawn = _pool(op, a), op.tensor(new_shape(op, shape), INT64)
    before, size, after = around(op, pool, dim if as_array(op, a).dims else 0)
    if replace is False:
        template = "cannot draw {1} of {0} elements without replacement"
        op.require_at_least(size, drawn.numel, template)
    expect_optional(op, p, (size,), "p")
    return pool.like((*before, *drawn.dims, *after))


def permutation(op: Op, key: Any, x: Any, dim: Any) -> TensorValue:
    _one_key(op, key)
    pool = _pool(op, x)
    around(op, pool, dim)
    return pool.like()


def _pool(op: Op, value: Any) -> TensorValue:
    """An array, or an integer that stands for a range."""
    array = as_array(op, value)
    if op.knows(at_least(rank_of(array.dims), 1)):
        return array
    if array.dims:
        # The axes in front of it stay, and a scalar gets one.
        return op.tensor((unknown_size(), Run()), unknown_dtype())
    return op.tensor((new_size(op, value),), INT64)


def _one_key(op: Op, key: Any) -> TensorValue:
    if not isinstance(key, TensorValue):
        if type(key) is int:
            op.fail("expects a key, got an int; jax.random.key makes one", code="shape-dtype")
        return as_array(op, key)
    most = 0 if key.dtype is OTHER else 1
    if op.knows(at_least(rank_of(key.dims), most + 1)):
        op.fail("expects one key, got {0}; index it, or use vmap", key)
    return key


def _with_batch(op: Op, shape: Any, *batches: Dims) -> Dims:
    if shape is None:
        return broadcast(op, *batches)
    dims = new_shape(op, shape)
    for batch in batches:
        require_expands(op, batch, dims, "a parameter of shape")
    return dims


def _drawn(op: Op, dims: Dims, dtype: AnyDType, accepts: str = "floating") -> TensorValue:
    require_accepted(op, accepts, dtype)
    return results.drawn(results.fresh(op, op.tensor(dims, dtype)))

"""Random draws in torch and in `numpy.random`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import FLOAT64, INEXACT, INT64, AnyDType
from shapecheck._algebra.shapes import Dims, Run, numel_of
from shapecheck._algebra.sizes import Expr, Size, Undecided, any_within, unknown_int
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axis,
    broadcast,
    expect_shape,
    not_negative,
    rank_between,
    require_expands,
    trailing,
    with_rank,
)
from shapecheck._rules.creation import filled, new_shape, new_size
from shapecheck._rules.elements import as_dtype, may_be_scalar, require_dtype, require_floating
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array, given_arrays
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Opaque, Scalar, may_be_anything

_TOO_FEW = "cannot draw {1} samples from {0} without replacement"


def randint(op: Op, low: Any, high: Any, size: Any, dtype: Any = None) -> TensorValue:
    """With two positional arguments, the second is the size."""
    result = filled(op, shape=high if size is None else size, dtype=as_dtype(dtype, INT64))
    result.within = _range_of(op, low, None if size is None else high)
    return result


def _range_of(op: Op, low: Any, high: Any) -> tuple[Size, Size] | None:
    """Random positions are known to lie in their range, so a window from one has its full size."""
    low, high = (0, low) if high is None else (low, high)
    if not (isinstance(low, (int, Expr)) and isinstance(high, (int, Expr))):
        return None
    op.learn(at_least(high, low + 1))
    return low, high


def randperm(op: Op, n: Any, dtype: Any = None) -> TensorValue:
    return op.tensor((new_size(op, n),), as_dtype(dtype, INT64))


def normal(op: Op, mean: Any, std: Any, size: Any = None, dtype: Any = None) -> TensorValue:
    if size is not None:
        return filled(op, shape=size, dtype=dtype, random=True)
    given = [
        value for value in (mean, std) if isinstance(value, TensorValue) or may_be_anything(value)
    ]
    if not given:
        raise Undecided
    tensors = [as_array(op, value) for value in given]
    require_dtype(op, tensors[0], INEXACT, "a floating or complex")
    return tensors[0].like(broadcast(op, *tensors))


def bernoulli(op: Op, input: TensorValue, p: Any = None) -> TensorValue:
    if p is None:
        require_floating(op, input)
    elif isinstance(p, TensorValue):
        require_expands(op, p, input.dims, "probabilities")
    return input.like()


def multinomial(op: Op, input: TensorValue, num_samples: Any, replacement: Any) -> TensorValue:
    require_floating(op, input)
    rank_between(op, input, 1, 2)
    rows, (classes,) = trailing(op, input, 1)
    count = as_size(num_samples)
    op.require_at_least(count, 1, "expects to draw at least {1} sample, got {0}")
    if replacement is False:
        op.require_at_least(classes, count, _TOO_FEW)
    return op.tensor((*rows, count), INT64)


def standard(op: Op, size: Any, dtype: Any = None) -> Any:
    """A NumPy distribution without parameters."""
    return Scalar(float) if size is None else results.drawn(filled(op, shape=size, dtype=dtype))


def standard_of_sizes(op: Op, args: Any) -> Any:
    """`rand` and `randn`, which take each size as an argument."""
    return standard(op, args if isinstance(args, Opaque) or args else None)


def draw(
    op: Op,
    input: Any,
    size: Any,
    second: Any = None,
    third: Any = None,
    dtype: Any = None,
    kind: type = float,
) -> Any:
    """A NumPy distribution whose parameters broadcast. One draw is a Python number of `kind`."""
    dims = _draw_shape(op, size, input, second, third)
    if size is None and not dims:
        return Scalar(float) if kind is float else unknown_int()
    if size is None and len(dims) == 1 and isinstance(dims[0], Run):
        return OPAQUE
    return op.tensor(dims, as_dtype(dtype, FLOAT64 if kind is float else INT64))


def integers(
    op: Op, low: Any, high: Any, size: Any, dtype: Any, legacy: bool = False, endpoint: Any = False
) -> Any:
    within = _range_of(op, low, high) if endpoint is False else None
    if size is not None:
        # Bounds that do not fit the size are cut to it, so they are not checked against it.
        result = filled(op, shape=size, dtype=as_dtype(dtype, INT64))
        result.within = within
        return result
    one = any_within(*within) if within else None
    if dtype is int or (legacy and dtype is None):
        return draw(op, low, None, high, kind=int) if one is None else one
    return op.tensor(_draw_shape(op, None, low, high), as_dtype(dtype, INT64)).holding(one)


def choice(op: Op, a: Any, size: Any, replace: Any, p: Any, dim: int | None = None) -> Any:
    """`dim` is None for the legacy function, which draws only from a vector."""
    pool = as_array(op, a)
    dims = () if size is None else new_shape(op, size)
    if may_be_anything(a):
        return OPAQUE if size is None else pool.like(dims if dim is None else (Run(),))
    count: Size
    if pool.ndim:
        if dim is None:
            with_rank(op, pool, 1, "population")
        index = axis(op, 0 if dim is None else dim, pool)
        count = pool.shape[index]
        result = pool.like((*pool.shape[:index], *dims, *pool.shape[index + 1 :]))
    else:
        count, result = as_size(pool), op.tensor(dims, INT64)
    if p is not None and not may_be_anything(p):
        expect_shape(op, as_array(op, p), (count,), "probabilities")
    if replace is False:
        op.require_at_least(count, numel_of(dims), _TOO_FEW)
    return unknown_int() if size is None and not pool.ndim else result


def permutation(op: Op, x: Any, dim: Any = 0) -> TensorValue:
    items = as_array(op, x)
    if not items.dims:
        return op.tensor((not_negative(op, as_size(items)),), INT64)
    if may_be_scalar(items):
        # This may be a count.
        raise Undecided
    return permuted(op, items, dim)


def permuted(op: Op, x: Any, dim: Any = None) -> TensorValue:
    items = as_array(op, x)
    if isinstance(dim, int) and not items.has_run:
        axis(op, dim, items)
    return items.like()


def multivariate_normal(op: Op, mean: Any, cov: Any, size: Any) -> TensorValue:
    (count,) = with_rank(op, as_array(op, mean), 1, "mean")
    expect_shape(op, as_array(op, cov), (count, count), "a covariance")
    return _vectors(op, size, count, FLOAT64)


def dirichlet(op: Op, alpha: Any, size: Any) -> TensorValue:
    (count,) = with_rank(op, as_array(op, alpha), 1, "alpha")
    return _vectors(op, size, count, FLOAT64)


def counts(op: Op, n: Any, pvals: Any, size: Any, legacy: bool = False) -> TensorValue:
    """NumPy's `multinomial`; only a Generator takes batches."""
    chances = as_array(op, pvals)
    if legacy:
        return _vectors(op, size, with_rank(op, chances, 1, "pvals")[0], INT64)
    batch, (count,) = trailing(op, chances, 1, "pvals")
    return op.tensor((*_draw_shape(op, size, n, chances.like(batch)), count), INT64)


def _vectors(op: Op, size: Any, count: Size, dtype: AnyDType) -> TensorValue:
    return op.tensor((*(() if size is None else new_shape(op, size)), count), dtype)


def _draw_shape(op: Op, size: Any, *parameters: Any) -> Dims:
    dims = broadcast(op, *given_arrays(op, *parameters))
    if size is None:
        return dims
    wanted = new_shape(op, size)
    require_expands(op, dims, wanted, "parameters of shape")
    return wanted

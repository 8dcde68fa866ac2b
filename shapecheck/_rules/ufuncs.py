"""The methods of NumPy's binary ufuncs, beside calling them."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import elementwise, reductions, scans
from shapecheck._rules.axes import require_an_axis, with_rank
from shapecheck._rules.elements import may_be_scalar, scalar_or_not
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op

# Sums and products of narrow integers are widened, as in `numpy.sum`.
_WIDENING = ("+", "*")


def reduce(
    op: Op,
    input: Any,
    dim: Any,
    dtype: Any,
    keepdim: Any,
    initial: Any,
    where: Any,
    accepts: str,
    gives: str,
    fold: str,
) -> TensorValue:
    gives, nonempty = "total" if fold in _WIDENING else gives, fold in ("max", "min")
    return reductions.reduce(
        op, input, dim, keepdim, dtype, accepts, gives, fold, nonempty, initial, where
    )


def accumulate(
    op: Op, input: Any, dim: Any, dtype: Any, accepts: str, gives: str, fold: str
) -> TensorValue:
    array = as_array(op, input)
    require_an_axis(op, array)
    if fold in _WIDENING:
        gives = "total" if op.is_numpy else "bool as int64"
    return scans.scan(op, array, dim, dtype, accepts, gives, fold)


def reduce_slices(
    op: Op, input: Any, indices: Any, dim: Any, dtype: Any, accepts: str, gives: str, fold: str
) -> TensorValue:
    running = accumulate(op, input, dim, dtype, accepts, gives, fold)
    before, _, after = reductions.along(op, running, dim)
    return running.like((*before, *with_rank(op, as_array(op, indices), 1, "indices"), *after))


def outer(op: Op, input: Any, other: Any, dtype: Any, accepts: str, gives: str) -> TensorValue:
    first, second = as_array(op, input), as_array(op, other)
    # Only whether an operand is a scalar matters to the dtype.
    pair = tuple(
        [scalar_or_not(op, a) if may_be_scalar(a) else a.like((1,)) for a in (first, second)]
    )
    element = elementwise.apply(op, pair, accepts, gives, dtype=dtype)
    return element.like((*first.dims, *second.dims))

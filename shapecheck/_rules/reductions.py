"""Operators that fold axes away."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import INEXACT, INT64, OTHER, AnyDType, map_dtype, real_part
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, peel, rank_of
from shapecheck._algebra.sizes import Expr, Size, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import folding
from shapecheck._rules.axes import (
    NO_AXIS,
    REPEATED_AXIS,
    axes,
    broadcast,
    may_lack_axis,
    require_expands,
    unknown_sizes,
)
from shapecheck._rules.elements import as_dtype, dtype_of, number_kind
from shapecheck._rules.layouts import pairs
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import (
    accepted_dtype,
    require_accepted,
    require_each,
    result_dtype,
    stretched_by,
)
from shapecheck._rules.values import Opaque, as_sequence


def locate(op: Op, input: TensorValue, dim: Any) -> tuple[Dims, tuple[int, ...]]:
    """The dims of `input`, with a run opened as far as needed, and where in them `dim` points.

    `dim` is one axis or several. The missing axis of a 0-d torch tensor has no place.
    """
    given = as_sequence(dim)
    if not all(isinstance(index, int) for index in given):
        raise Undecided
    if may_lack_axis(op, input, given):
        raise RankUnknown
    if not input.has_run or not given or min(given) < 0 <= max(given):
        found = axes(op, given, input) if given else ()
        return input.dims, found if input.dims else ()
    if len(set(given)) < len(given):
        op.fail(REPEATED_AXIS, given, input)
    front, back = max(max(given) + 1, 0), max(-min(given), 0)
    if not op.admits(at_least(rank_of(input.dims), front + back)):
        op.fail(NO_AXIS, front - 1 if front else -back, input)
    head, middle, tail = peel(input.dims, front, back)
    dims = (*head, *middle, *tail)
    return dims, tuple([index % len(dims) for index in given])


def along(op: Op, input: TensorValue, dim: Any) -> tuple[Dims, Size, Dims]:
    """Like `positions.around`, but the missing axis of a 0-d torch tensor counts as of size 1."""
    dims, found = locate(op, input, dim)
    if not found:
        return (), 1, ()
    size = dims[found[0]]
    assert not isinstance(size, Run)
    return dims[: found[0]], size, dims[found[0] + 1 :]


def reduced_dims(
    op: Op, input: TensorValue, dim: Any = None, keepdim: Any = False, nonempty: bool = False
) -> Dims:
    """What is left of `input` without the axes `dim`, or without all of them for None."""
    if isinstance(keepdim, (Opaque, Expr)):
        return (Run(),)
    if dim is None:
        if nonempty and op.knows(equal(input.numel, 0)):
            op.fail("has no result for {0}, which is empty", input)
        return (1,) * input.ndim if keepdim else ()
    given = as_sequence(dim)
    if not all(isinstance(index, int) for index in given):
        return _without_unknown_axes(input, dim, keepdim)
    if may_lack_axis(op, input, given):
        return (Run(),)
    dims, found = locate(op, input, given)
    for size in [dims[index] for index in found] if nonempty else ():
        if not isinstance(size, Run) and op.knows(equal(size, 0)):
            op.fail("has no result over an empty axis of {0}", input)
    if keepdim:
        return tuple([1 if index in found else size for index, size in enumerate(dims)])
    return tuple([size for index, size in enumerate(dims) if index not in found])


def reduce(
    op: Op,
    input: Any,
    dim: Any = None,
    keepdim: Any = False,
    dtype: Any = None,
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
    nonempty: bool = False,
    initial: Any = None,
    where: Any = None,
    skips_nan: bool = False,
    adds_up: bool = False,
) -> TensorValue:
    """Any reduction. `operands` has the vocabulary; `nonempty` marks one without an identity.

    `adds_up` marks one that a loss ends in.
    """
    array = as_array(op, input)
    if op.is_numpy:
        # A ufunc lets 0 and -1 name the missing axis of a scalar, which `mean` and its kin do not.
        lenient = gives not in ("quotient", "spread")
        # The forms that skip NaN hand floats to a ufunc, and integers to the plain form.
        lenient |= skips_nan and not array.dtype.members.isdisjoint(INEXACT)
        if lenient and not array.dims and isinstance(dim, int) and dim in (0, -1):
            dim = None
    elif not op.follows_numpy and isinstance(dim, (tuple, list)) and not dim and gives != "truth":
        dim = None
    dims = reduced_dims(op, array, dim, keepdim, nonempty and initial is None)
    if where is not None and not op.is_numpy:
        # JAX stretches the input too.
        dims = reduced_dims(op, array.like(broadcast(op, array, as_array(op, where))), dim, keepdim)
    elif where is not None:
        require_expands(op, as_array(op, where), array.dims, "where")
    result = op.tensor(dims, output_dtype(op, array, dtype, accepts, gives))
    if op.is_numpy and not dims and _is_of_unknown_rank(array) and OTHER in result.dtype.members:
        # It may hold arrays, or be a table that sums each column.
        return result.like((Run(),))
    if adds_up and not dims:
        pairs.check_reduced(op, array)
    plain = not dims and initial is None and where is None
    return result.holding(folding.reduced(fold, result.dtype, array) if plain else None)


def variance(
    op: Op,
    input: Any,
    dim: Any,
    keepdim: Any,
    dtype: Any,
    where: Any,
    ddof: Any,
    correction: Any,
    skips_nan: bool = False,
) -> TensorValue:
    """NumPy's `var` and `std`, whose divisor may be an array."""
    result = reduce(
        op, input, dim, keepdim, dtype, gives="spread", where=where, skips_nan=skips_nan
    )
    return result.like(stretched_by(op, result.dims, ddof, correction))


def output_dtype(op: Op, input: TensorValue, dtype: Any, accepts: str, gives: str) -> AnyDType:
    """The dtype that was asked for, or else the one that `gives` makes of the input's."""
    if dtype is None:
        require_each(op, accepts, input)
        return result_dtype(op, gives, dtype_of(op, input))
    asked = as_dtype(dtype, input.dtype)
    require_accepted(op, accepts, asked)
    return asked


def with_indices(
    op: Op, input: TensorValue, dim: Any, keepdim: Any = False, accepts: str = "real"
) -> tuple[TensorValue, TensorValue]:
    """One element along an axis and where it was, as from `max`, `median` and `mode`."""
    values = reduce(op, input, dim, keepdim, accepts=accepts, nonempty=True)
    return values, values.like(dtype=INT64)


def kth_value(
    op: Op, input: TensorValue, k: Size, dim: Any, keepdim: Any
) -> tuple[TensorValue, TensorValue]:
    if isinstance(dim, int):
        size = along(op, input, dim)[1]
        op.require_at_least(k, 1, "counts k from {1}, got {0}")
        op.require_at_least(size, k, "cannot take element {1} of {0} along an axis of {2}", input)
    return with_indices(op, input, dim, keepdim, "real number" if input.dims else "real")


def extremes(op: Op, input: TensorValue, dim: Any, keepdim: Any) -> tuple[TensorValue, TensorValue]:
    least = reduce(op, input, dim, keepdim, accepts="real", nonempty=True)
    return least, least.like()


def spread(op: Op, input: TensorValue, dim: Any = None, keepdim: Any = False) -> TensorValue:
    """torch's `std` and `var`, where a bool in the place of `dim` is `unbiased`."""
    dim = None if number_kind(dim) is bool else dim
    return reduce(op, input, dim, keepdim, accepts="inexact", gives="real")


def spread_and_mean(
    op: Op, input: TensorValue, dim: Any = None, keepdim: Any = False
) -> tuple[TensorValue, TensorValue]:
    deviation = spread(op, input, dim, keepdim)
    return deviation, deviation.like(dtype=input.dtype)


def norm(op: Op, input: TensorValue, p: Any, dim: Any, keepdim: Any, dtype: Any) -> TensorValue:
    if isinstance(p, str) and p == "nuc":
        count = input.ndim if dim is None else 1 if isinstance(dim, int) else len(dim)
        if count != 2:
            op.fail("expects two axes for the nuclear norm, got {0} of {1}", count, input)
    require_each(op, "inexact", input)
    result = reduce(op, input, dim, keepdim, dtype, "inexact", adds_up=True)
    return result.like(dtype=map_dtype(result.dtype, real_part))


def distance(op: Op, input: TensorValue, other: TensorValue) -> TensorValue:
    broadcast(op, input, other)
    require_each(op, "number", input, other)
    common = accepted_dtype(op, "inexact", input, other)
    return op.tensor((), map_dtype(common, real_part))


def count_nonzero(op: Op, input: Any, dim: Any = None, keepdim: Any = False) -> TensorValue | Size:
    array = as_array(op, input)
    result = reduce(op, array, dim, keepdim, gives="index")
    if dim is None and keepdim is False and op.is_numpy_before(2, 3):
        return unknown_size() if array.count is None else array.count
    return result.holding(None if result.dims else array.count)


def _is_of_unknown_rank(array: TensorValue) -> bool:
    """Whether it has axes of which nothing is known, not even a name for them all."""
    return any(isinstance(dim, Run) and not dim.root.name for dim in array.dims)


def _without_unknown_axes(input: TensorValue, dim: Any, keepdim: Any) -> Dims:
    """Only the rank is certain, and that only if the number of axes is."""
    given = as_sequence(dim)
    if input.has_run or (not keepdim and not isinstance(dim, (tuple, list, Expr))):
        return (Run(),)
    rank = input.ndim if keepdim else max(input.ndim - len(given), 0)
    return unknown_sizes(rank)

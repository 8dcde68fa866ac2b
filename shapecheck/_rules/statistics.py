"""Quantiles, weighted means, covariances, and fitting and evaluating curves."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import (
    BOOL,
    FLOAT64,
    INT32,
    INTEGER,
    AnyDType,
    one_of,
    unknown_dtype,
)
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axes,
    broadcast,
    can_be_one,
    expect_shape,
    may_be_one,
    rank_between,
    require_rank_at_most,
    with_rank,
)
from shapecheck._rules.elements import as_dtype, number_kind, promote, same_dtype
from shapecheck._rules.layouts import pairs
from shapecheck._rules.literals import as_array, given_arrays
from shapecheck._rules.op import Op
from shapecheck._rules.operands import operand, require_each, result_dtype
from shapecheck._rules.reductions import along, reduced_dims

# NumPy's quantile methods that pick an element, and so keep its dtype.
_PICKING = ("inverted_cdf", "closest_observation", "lower", "higher", "nearest")


def quantile(
    op: Op,
    input: Any,
    q: Any,
    dim: Any,
    keepdim: Any,
    method: Any = "linear",
    percent: bool = False,
) -> TensorValue:
    array, levels = as_array(op, input), as_array(op, q)
    dims = reduced_dims(op, array, dim, keepdim, nonempty=not op.follows_numpy)
    if op.follows_numpy:
        return op.tensor((*levels.dims, *dims), _quantile_dtype(op, array, q, method, percent))
    require_each(op, "floating", array)
    if not levels.has_run and levels.ndim > 1:
        op.fail("expects a number or a 1-d tensor as q, got {0}", levels)
    if isinstance(operand(op, q), TensorValue):
        same_dtype(op, array, q)
    return array.like((*levels.dims, *dims))


def average(
    op: Op, input: Any, dim: Any, weights: Any, returned: Any, keepdim: Any
) -> TensorValue | tuple[TensorValue, TensorValue]:
    array = as_array(op, input)
    dims, dtype = reduced_dims(op, array, dim, keepdim), result_dtype(op, "quotient", array.dtype)
    if weights is not None:
        given = as_array(op, weights)
        dtype = promote(op, dtype, given.dtype)
        if not array.has_run and not given.has_run:
            whole = dim is None or given.ndim == array.ndim
            picked = array.shape if dim is None else [array.shape[i] for i in axes(op, dim, array)]
            # Weights of the full rank may still follow the order in which the axes were named.
            if not (whole and dim is not None and len(picked) == array.ndim > 1):
                expect_shape(op, given, array.shape if whole else tuple(picked), "weights")
    if not dims and weights is None:
        pairs.check_reduced(op, array)
    result = op.tensor(dims, dtype)
    return (result, result.like()) if returned else result


def covariance(
    op: Op,
    input: Any,
    y: Any = None,
    rowvar: Any = True,
    fweights: Any = None,
    aweights: Any = None,
    dtype: Any = None,
) -> TensorValue:
    arrays = given_arrays(op, as_array(op, input), y)
    may_turn = arrays[0].ndim == 2
    if may_turn and not rowvar and op.is_numpy_before(2, 2):
        # A single row was one variable, whatever `rowvar` said.
        may_turn = not may_be_one(op, arrays[0].shape[0]) or not op.choose(
            equal(arrays[0].shape[0], 1)
        )
    variables, observations = _table(op, arrays[0], rowvar, may_turn)
    for array in arrays[1:]:
        more, count = _table(op, array, rowvar, array.ndim == 2 and array.shape[0] != 1)
        template = "expects one number of observations, got {0} in {2} and {1} in {3}"
        op.require_equal(observations, count, template, *arrays)
        variables += more
    for name, weights, kind in (
        ("fweights", fweights, "integer"),
        ("aweights", aweights, "floating"),
    ):
        if isinstance(weights, TensorValue):
            if weights.dims or op.follows_numpy:
                with_rank(op, weights, 1, name)
            template = "expects {2} for {0} observations, got {1}"
            op.require_equal(observations, weights.numel, template, name)
            require_each(op, "any" if op.follows_numpy else kind, weights)
    if op.follows_numpy:
        common = promote(op, *[array.dtype for array in arrays], FLOAT64 if op.is_numpy else None)
        result = as_dtype(dtype, result_dtype(op, "quotient", common))
    else:
        require_each(op, "number", arrays[0])
        result = result_dtype(op, "quotient", arrays[0].dtype)
        if promote(op, result, aweights) is not result:
            result = unknown_dtype()
    # The matrix of a single variable is squeezed to a number.
    if can_be_one(op, op.resolve(variables)):
        return op.tensor(() if op.knows(equal(variables, 1)) else (Run(),), result)
    return op.tensor((variables, variables), result)


def interpolate(op: Op, x: Any, xp: Any, fp: Any) -> TensorValue:
    points, values = as_array(op, xp), as_array(op, fp)
    expect_shape(op, values, with_rank(op, points, 1, "xp"), "fp")
    if not op.is_numpy:
        common = promote(op, as_array(op, x), points, values)
        return as_array(op, x).like(dtype=result_dtype(op, "quotient", common))
    return as_array(op, x).like(dtype=result_dtype(op, "double", values.dtype))


def fit_polynomial(op: Op, x: Any, y: Any, deg: Any, full: Any, w: Any, cov: Any) -> Any:
    points, values, terms = as_array(op, x), as_array(op, y), as_size(deg) + 1
    (count,) = with_rank(op, points, 1, "x")
    rank_between(op, values, 1, 2, "y")
    _, length, columns = along(op, values, 0)
    op.require_equal(count, length, "got {0} points in {2} but {1} in {3}", points, values)
    if isinstance(w, TensorValue):
        expect_shape(op, w, (count,), "w")
    matrix = promote(op, points, FLOAT64)
    coefficients = op.tensor((terms, *columns), promote(op, matrix, values))
    if full:
        residuals = op.tensor((op.data_size(),), FLOAT64)
        singular = op.tensor((unknown_size(),), FLOAT64)
        return (
            coefficients,
            residuals,
            op.tensor((), INT32),
            singular,
            op.tensor((), unknown_dtype()),
        )
    return (coefficients, op.tensor((terms, terms, *columns), matrix)) if cov else coefficients


def evaluate_polynomial(op: Op, p: Any, x: Any) -> TensorValue:
    coefficients, points = as_array(op, p), as_array(op, x)
    if not coefficients.dims:
        op.fail("needs at least one axis of coefficients, got {0}", coefficients)
    # It adds the coefficients one at a time, and those of a vector are scalars.
    coefficient = coefficients.like(along(op, coefficients, 0)[2])
    return op.tensor(broadcast(op, points, coefficient.dims), promote(op, points, coefficient))


def _quantile_dtype(op: Op, array: TensorValue, q: Any, method: Any, percent: bool) -> AnyDType:
    if not op.is_numpy:
        return result_dtype(op, "quotient", array.dtype)
    if not isinstance(method, str):
        return unknown_dtype()
    if method in _PICKING:
        return array.dtype
    levels = as_array(op, q)
    if not percent and levels.dtype.members <= INTEGER | {BOOL}:
        # The quantiles 0 and 1, given as integers, need no interpolation.
        return array.dtype if method == "linear" else unknown_dtype()
    require_each(op, "real number", array)
    if op.is_numpy_before(2):
        # The weights are float64, and whether they yield depends on the ranks on both sides.
        return one_of(result_dtype(op, "quotient", array.dtype).members | {FLOAT64})
    if number_kind(q):
        return result_dtype(op, "quotient", array.dtype)
    return promote(op, array, result_dtype(op, "quotient", levels.dtype))


def _table(op: Op, array: TensorValue, rowvar: Any, may_turn: bool) -> tuple[Size, Size]:
    """How many variables and observations `array` holds."""
    require_rank_at_most(op, array, 2, "input")
    rows, columns = (1, 1, *array.shape)[-2:]
    return (columns, rows) if may_turn and not rowvar else (rows, columns)

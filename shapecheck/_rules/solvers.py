"""Systems of linear equations."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import all_of, at_least, equal, symbols_in
from shapecheck._algebra.dtypes import INT32, INT64, INTEGER, AnyDType, map_dtype, real_part
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import FREE, Undecided, product, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import axes, expect_shape, rank_between, trailing, with_rank
from shapecheck._rules.elements import promote, require_dtype, same_dtype, to_inexact
from shapecheck._rules.linalg import Matrices, lapack_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.products import batches
from shapecheck._rules.values import Opaque

_UNEVEN = "cannot solve {2} for {3}: sizes {0} and {1} differ"


def solve(
    op: Op,
    matrix: Any,
    target: Any,
    left: bool = True,
    vectors: bool = False,
    pivots: TensorValue | None = None,
    info: bool = False,
    converts: bool = False,
) -> Any:
    """`matrix @ x = target`, or `x @ matrix = target`; some operators take `vectors` as targets.

    An operator that `converts` takes a target of any dtype.
    """
    a, b = Matrices(op, matrix, square=True, name="a matrix"), as_array(op, target)
    if pivots is not None:
        require_dtype(op, pivots, INTEGER, "integer", "pivots")
        expect_shape(op, pivots, (*a.batch, a.rows), "pivots")
    batch, core = trailing(op, b, 1 if vectors and _holds_vectors(op, a, b) else 2, "a target")
    op.require_equal(a.rows, core[0 if left else -1], _UNEVEN, a.tensor, b)
    dtype = a.dtype if converts else _dtype(op, a, b)
    result = op.tensor((*batches(op, a.batch, batch, a.tensor, b), *core), dtype)
    return (result, a.each(dtype=INT32)) if info else result


def triangular_solve(
    op: Op, input: TensorValue, matrix: TensorValue
) -> tuple[TensorValue, TensorValue]:
    solution = solve(op, matrix, input)
    batch, (size, _) = trailing(op, solution, 2)
    return solution, solution.like((*batch, size, size))


def lstsq(op: Op, input: TensorValue, other: TensorValue, driver: Any) -> tuple[TensorValue, ...]:
    a = Matrices(op, input)
    vectors = _holds_vectors(op, a, other)
    if not 0 <= input.ndim - other.ndim <= 1:
        op.fail("expects a target with the axes of {0} or one fewer, got {1}", input, other)
    # A target with one axis fewer is read as vectors, but its batch axes are broadcast as they are.
    if other.ndim < input.ndim and not vectors:
        op.require_equal(a.rows, other.shape[-1], _UNEVEN, input, other)
        raise Undecided
    batch, (rows, *columns) = trailing(op, other, 1 if vectors else 2)
    op.require_equal(a.rows, rows, _UNEVEN, input, other)
    batch = batches(op, a.batch, batch, input, other)
    solution = op.tensor((*batch, a.columns, *columns), _dtype(op, a, other))
    # Which of the other results are empty depends on the driver, whose default is the device's.
    is_open = isinstance(driver, Opaque)
    driver = None if is_open else driver
    residuals = op.tensor((Run(),), a.real)
    tall = op.decide(at_least(a.rows, a.columns + 1))
    if driver == "gelsy" or tall is False:
        residuals = residuals.like((0,))
    elif driver == "gels" and tall:
        residuals = residuals.like((*batch, *(columns or [1])))
    rank = op.tensor((Run(),) if driver is None else (0,) if driver == "gels" else a.batch, INT64)
    values = (*a.batch, a.least) if driver in ("gelsd", "gelss") else (0,)
    return solution, residuals, rank, op.tensor((Run(),) if is_open else values, a.real)


def lstsq_arrays(op: Op, a: Any, b: Any) -> tuple[TensorValue, ...]:
    matrix, target = as_array(op, a), as_array(op, b)
    system = Matrices(op, matrix.like(with_rank(op, matrix, 2, "matrix")))
    columns = (Run(),) if target.has_run else target.dims[1:]
    if not target.has_run:
        rank_between(op, target, 1, 2, "target")
        op.require_equal(system.rows, target.shape[0], _UNEVEN, matrix, target)
    dtype = _dtype(op, system, target)
    real = map_dtype(dtype, real_part)
    # Residuals are returned only for a tall matrix of full rank.
    wide = op.knows(at_least(system.columns, system.rows))
    residuals = (0 if wide else unknown_size(),) if op.is_numpy else columns or (1,)
    return (
        op.tensor((system.columns, *columns), dtype),
        op.tensor(residuals, real),
        op.tensor((), INT32 if op.is_numpy else INT64),
        op.tensor((system.least,), real),
    )


def tensorinv(op: Op, input: Any, ind: int) -> TensorValue:
    a = as_array(op, input)
    first, rest = a.shape[:ind], a.shape[ind:]
    template = "expects as many elements before axis {2} as from it on, got {0} and {1} in {3}"
    op.require_equal(product(first), product(rest), template, ind, a)
    return op.tensor((*rest, *first), lapack_dtype(op, a))


def tensorsolve(op: Op, input: Any, other: Any, dims: Any) -> TensorValue:
    a, b = as_array(op, input), as_array(op, other)
    moved = () if dims is None else axes(op, dims, a)
    order = [*[index for index in range(a.ndim) if index not in moved], *moved]
    shape = [a.shape[index] for index in order]
    unknowns = product(shape[b.ndim :])
    op.require_equal(product(shape[: b.ndim]), unknowns, _UNEVEN, a, b)
    op.require_equal(unknowns, b.numel, _UNEVEN, a, b)
    return op.tensor(shape[b.ndim :], _dtype(op, Matrices(op, a.like((1, 1))), b))


def _dtype(op: Op, a: Matrices, b: TensorValue) -> AnyDType:
    if op.is_numpy:
        return promote(op, a.dtype, lapack_dtype(op, b))
    if op.follows_numpy:
        return to_inexact(op, promote(op, a.tensor, b))
    return same_dtype(op, a.tensor, b)


def _holds_vectors(op: Op, a: Matrices, b: TensorValue) -> bool:
    """torch also takes a batch of vectors, which it tells by its having just the right shape.

    NumPy told one by its rank, before version 2.
    """
    if op.is_numpy_before(2):
        return b.ndim == a.tensor.ndim - 1
    if b.ndim == 1 or op.follows_numpy or b.ndim != a.tensor.ndim - 1:
        return b.ndim == 1
    fits = all_of(map(equal, a.tensor.shape, b.shape))
    # Different declared names are taken for different sizes.
    if all(symbol.kind not in FREE for symbol in symbols_in(fits)):
        return op.knows(fits)
    return op.choose(fits)

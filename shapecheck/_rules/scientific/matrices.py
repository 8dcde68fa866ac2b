"""`scipy.linalg`, which takes a number or a vector for a matrix in many places."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import (
    COMPLEX,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    complex_over,
    map_dtype,
    one_of,
)
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, Undecided, total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import linalg, solvers
from shapecheck._rules.elements import either_dtype, promote
from shapecheck._rules.given import in_numpy
from shapecheck._rules.linalg import Matrices
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Opaque, parts_of

_COMPUTED = frozenset((FLOAT32, FLOAT64, COMPLEX64, COMPLEX128))


def square(op: Op, input: Any, may_be_complex: bool = False) -> TensorValue:
    """A function of a square matrix that gives another."""
    if isinstance(input, Opaque):
        # It may be sparse, and then the result may be too.
        raise Undecided
    result = Matrices(op, _matrix(op, input), square=True).same()
    if may_be_complex:
        return result.like(dtype=one_of(result.dtype.members | {FLOAT64, COMPLEX64, COMPLEX128}))
    return result


def det(op: Op, input: Any) -> TensorValue:
    a = Matrices(op, _matrix(op, input), square=True)
    # Later versions widen single precision.
    wider = {COMPLEX128 if member in COMPLEX else FLOAT64 for member in a.dtype.members}
    return a.each(dtype=one_of(a.dtype.members | wider))


def pinv(op: Op, input: Any) -> TensorValue:
    return linalg.pinv(op, _matrix(op, input))


def eig(op: Op, input: Any, b: Any, vectors: Any, hermitian: bool, options: Any) -> Any:
    a = Matrices(op, _matrix(op, input), square=True)
    if b is not None:
        other = Matrices(op, _matrix(op, b), square=True)
        _require_size(op, a.rows, other.rows, "b", other.tensor, a.tensor)
        a.dtype = promote(op, a.dtype, other.dtype)
    if options.keys() & {"left", "right", "homogeneous_eigvals", "eigvals_only"}:
        raise Undecided
    is_part = options.keys() & {"eigvals", "subset_by_index", "subset_by_value"}
    count = unknown_size() if is_part else a.rows
    dtype = a.real if hermitian else map_dtype(a.dtype, complex_over)
    values = a.each(count, dtype=dtype)
    either = a.dtype if hermitian else either_dtype(a.dtype, dtype)
    return (values, a.each(a.rows, count, dtype=either)) if vectors else values


def svd(op: Op, input: Any, full_matrices: Any = True, compute_uv: Any = True) -> Any:
    return linalg.svd(op, _matrix(op, input), full_matrices, compute_uv)


def qr(op: Op, input: Any, mode: Any, pivoting: Any) -> Any:
    if pivoting or mode not in ("full", "economic"):
        raise Undecided
    return linalg.qr(op, _matrix(op, input), "complete" if mode == "full" else "reduced")


def solve(op: Op, a: Any, b: Any) -> Any:
    matrix, target = _matrix(op, a), _inexact(op, b)
    # A single equation takes targets of any shape, and batches go by other rules than NumPy's.
    if matrix.ndim != 2 or target.ndim not in (1, 2) or matrix.shape == (1, 1):
        raise Undecided
    return solvers.solve(op, matrix, target, vectors=True)


def solve_factored(op: Op, input: Any, b: Any) -> Any:
    return solve(op, input[0], b)


def factor(op: Op, input: Any, pivots: bool) -> Any:
    a = Matrices(op, _matrix(op, input), square=not pivots)
    return a.same(), a.each(a.least, dtype=one_of((INT32, INT64))) if pivots else OPAQUE


def basis(op: Op, input: Any, of_rows: bool) -> TensorValue:
    """`null_space` and `orth`, whose number of vectors depends on the rank."""
    a = Matrices(op, _matrix(op, input))
    return a.each(a.columns if of_rows else a.rows, unknown_size())


def block_diag(op: Op, arrs: Any) -> TensorValue:
    in_numpy(op)
    parts = parts_of(arrs)
    blocks = [_at_least_2d(as_array(op, part.item)) for part in parts]
    if not blocks or any(block.ndim > 2 for block in blocks):
        raise Undecided
    if any(as_array(op, p.item).dims != as_array(op, p.other).dims for p in parts):
        return op.tensor((unknown_size(), unknown_size()), promote(op, *blocks))
    pairs = list(zip(blocks, parts, strict=True))
    dims = [total([block.shape[axis] * part.count for block, part in pairs]) for axis in (0, 1)]
    return op.tensor(dims, promote(op, *blocks))


def riccati(op: Op, a: Any, b: Any, q: Any, r: Any) -> TensorValue:
    system = Matrices(op, _plain(op, a), square=True, name="a")
    inputs = Matrices(op, _plain(op, b), name="b")
    state, effort = (Matrices(op, _plain(op, cost), square=True) for cost in (q, r))
    _require_size(op, system.rows, inputs.rows, "b", inputs.tensor, system.tensor)
    _require_size(op, system.rows, state.rows, "q", state.tensor, system.tensor)
    _require_size(op, inputs.columns, effort.rows, "r", effort.tensor, inputs.tensor)
    dtype = promote(op, FLOAT64, system.dtype, inputs.dtype, state.dtype, effort.dtype)
    return op.tensor((system.rows, system.rows), dtype)


def lyapunov(op: Op, a: Any, q: Any) -> TensorValue:
    system, cost = (Matrices(op, _plain(op, each), square=True) for each in (a, q))
    _require_size(op, system.rows, cost.rows, "q", cost.tensor, system.tensor)
    dtype = promote(op, system.dtype, cost.dtype)
    return system.each(system.rows, system.rows, dtype=one_of({*dtype.members, FLOAT64}))


def _require_size(op: Op, expected: Size, got: Size, name: str, *arrays: TensorValue) -> None:
    op.require_equal(expected, got, "expects {2} with {0} rows for {4}, got {3}", name, *arrays)


def _inexact(op: Op, value: Any) -> TensorValue:
    array = as_array(in_numpy(op), value)
    members = op.facts.resolve_dtype(array.dtype).members
    if members <= _COMPUTED:
        return array
    # Which precision a narrow dtype is computed in depends on the function.
    narrow = () if members <= {INT32, INT64} else (FLOAT32,)
    converted = array.like(dtype=one_of({*(members & _COMPUTED), FLOAT64, *narrow}))
    op.shown[converted] = array
    return converted


def _at_least_2d(array: TensorValue) -> TensorValue:
    if array.has_run or array.ndim > 1:
        return array
    return array.like((1, *array.dims) if array.dims else (1, 1))


def _matrix(op: Op, value: Any) -> TensorValue:
    array = _inexact(op, value)
    # An unknown rank may be below 2, so nothing is learnt of it.
    return array.like((Run(),)) if len(array.dims) < 3 and array.has_run else _at_least_2d(array)


def _plain(op: Op, value: Any) -> TensorValue:
    """One matrix. An unknown argument is taken not to be a batch."""
    array = _matrix(op, value)
    if array.has_run and len(array.dims) < 3:
        return array.like((unknown_size(), unknown_size()))
    if array.ndim > 2:
        raise Undecided
    return array

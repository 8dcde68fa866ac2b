"""Linear algebra, which MLX has in single and double precision and does not convert to."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import COMPLEX64, FLOAT32, FLOAT64, UINT32
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import matrix_norms
from shapecheck._rules.axes import axis, broadcast, replaced, trailing
from shapecheck._rules.elements import either_dtype, promote, require_dtype, to_inexact
from shapecheck._rules.linalg import Matrices
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_each, result_dtype
from shapecheck._rules.products import batches

_REAL = frozenset((FLOAT32, FLOAT64))


def _matrices(op: Op, input: Any, square: bool = False, real: bool = True) -> Matrices:
    a = Matrices(op, input, square, exact=True)
    wanted = "a float32 or float64" if real else "a float32, float64 or complex64"
    require_dtype(op, a.tensor, _REAL if real else _REAL | {COMPLEX64}, wanted)
    return a


def square_function(op: Op, input: Any) -> TensorValue:
    return _matrices(op, input, square=True).same()


def pinv(op: Op, input: Any) -> TensorValue:
    a = _matrices(op, input)
    return a.each(a.columns, a.rows)


def det(op: Op, input: Any, signed: bool = False) -> Any:
    a = Matrices(op, input, square=True, exact=True)
    require_each(op, "real", a.tensor)
    a.dtype = to_inexact(op, a.dtype)
    return (a.each(), a.each()) if signed else a.each()


def qr(op: Op, input: Any) -> tuple[TensorValue, TensorValue]:
    a = _matrices(op, input)
    return a.each(a.rows, a.least), a.each(a.least, a.columns)


def svd(op: Op, input: Any, compute_uv: Any) -> Any:
    a = _matrices(op, input, real=False)
    values = a.each(a.least, dtype=a.real)
    return (a.each(a.rows, a.rows), values, a.each(a.columns, a.columns)) if compute_uv else values


def eig(op: Op, input: Any, vectors: bool, hermitian: bool = False) -> Any:
    a = _matrices(op, input, square=True, real=False)
    a.dtype = a.dtype if hermitian else COMPLEX64
    values = a.each(a.rows, dtype=a.real if hermitian else None)
    return (values, a.same()) if vectors else values


def lu(op: Op, input: Any, packed: bool = False) -> tuple[TensorValue, ...]:
    a = _matrices(op, input)
    if packed:
        return a.same(), a.each(a.least, dtype=UINT32)
    return a.each(a.rows, dtype=UINT32), a.each(a.rows, a.least), a.each(a.least, a.columns)


def solve(op: Op, input: Any, b: Any, same_rank: bool = False) -> TensorValue:
    a, target = Matrices(op, input, square=True, exact=True), as_array(op, b)
    trailing(op, target, 1, "b")
    is_vector = op.choose(equal(rank_of(target.dims), 1))
    batch, sizes = trailing(op, target, 1 if is_vector else 2)
    template = "expects {0} rows for {2}, got {1} in {3}"
    op.require_equal(a.rows, sizes[0], template, a.tensor, target)
    if same_rank and not op.admits(equal(rank_of(a.batch), rank_of(batch))):
        op.fail("expects as many batch axes in {0} as in {1}", a.tensor, target)
    dims = (*batches(op, a.batch, batch, a.tensor, target), *sizes)
    result = op.tensor(dims, promote(op, a.tensor, target))
    require_dtype(op, result, _REAL, "a float32 or float64", "result")
    return result


def norm(op: Op, input: Any, ord: Any, dim: Any, keepdim: Any) -> TensorValue:
    array = as_array(op, input)
    dims = matrix_norms.norm(op, array, ord, dim, keepdim).dims
    dtype = to_inexact(op, array.dtype)
    real = result_dtype(op, "real", dtype)
    if ord is not None and real is not dtype:
        # Some orders of a complex input stay complex.
        real = either_dtype(real, dtype)
    return op.tensor(dims, real)


def cross(op: Op, input: Any, other: Any, dim: Any) -> TensorValue:
    """Plane vectors are taken to have a third component of 0."""
    sides, spatial = (as_array(op, input), as_array(op, other)), []
    for side in sides:
        place = axis(op, dim, side)
        size = side.shape[place]
        for bound in (at_least(size, 2), at_least(3, size)):
            op.require(bound, "expects vectors of size 2 or 3, got {0} in {1}", size, side)
        spatial.append(replaced(side.shape, place, 3))
    return op.tensor(broadcast(op, *spatial), promote(op, *sides))

"""Functions and decompositions of matrices, over any batch axes."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import (
    COMPLEX,
    COMPLEX64,
    EVERY,
    FLOAT16,
    FLOAT64,
    INEXACT,
    INT32,
    INT64,
    AnyDType,
    complex_over,
    map_dtype,
    one_of,
    real_part,
)
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.sizes import Size, Undecided, minimum, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, expect_shape, trailing
from shapecheck._rules.elements import (
    dtype_of,
    either_dtype,
    promote,
    require_dtype,
    same_dtype,
)
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import result_dtype, stretched_by
from shapecheck._rules.positions import is_empty
from shapecheck._rules.values import Opaque


class Matrices:
    """An argument read as a batch of matrices, in the dtype that LAPACK computes in."""

    def __init__(
        self, op: Op, value: Any, square: bool = False, name: str = "input", exact: bool = False
    ) -> None:
        """With `exact`, integers are allowed and stay as they are."""
        self._op, self.tensor = op, as_array(op, value)
        self.batch, (self.rows, self.columns) = trailing(op, self.tensor, 2, name)
        if square:
            template = "expects square matrices, got {0} by {1} in {2}"
            op.require_equal(self.rows, self.columns, template, self.tensor)
        self.dtype = self.tensor.dtype if exact else lapack_dtype(op, self.tensor)

    @property
    def least(self) -> Size:
        return self._op.resolve(minimum(self.rows, self.columns))

    @property
    def real(self) -> AnyDType:
        return map_dtype(self.dtype, real_part)

    def each(self, *sizes: Size, dtype: AnyDType | None = None) -> TensorValue:
        """A result that has `sizes` for each matrix."""
        return self._op.tensor((*self.batch, *sizes), dtype or self.dtype)

    def same(self) -> TensorValue:
        return self.each(self.rows, self.columns)

    def omitted(self) -> TensorValue:
        """What torch returns in place of a factor that was not asked for."""
        return self._op.tensor((0,), self.dtype)


def lapack_dtype(op: Op, tensor: TensorValue) -> AnyDType:
    """torch refuses integers, and NumPy converts them but refuses half precision."""
    if not op.follows_numpy:
        # Some kernels return early on an empty input, before they look at its dtype.
        if not is_empty(tensor):
            require_dtype(op, tensor, INEXACT, "a floating or complex")
        return dtype_of(op, tensor)
    if op.is_numpy and dtype_of(op, tensor) is FLOAT16:
        require_dtype(op, tensor, EVERY - {FLOAT16}, "a single or double precision")
    return result_dtype(op, "quotient", tensor.dtype)


def square_function(op: Op, input: Any, info: bool = False) -> Any:
    """`inv`, `cholesky` and `matrix_exp`; the `_ex` forms add a status for each matrix."""
    a = Matrices(op, input, square=True)
    return (a.same(), a.each(dtype=INT32)) if info else a.same()


def matrix_power(op: Op, input: Any, n: Size) -> TensorValue:
    inverted = op.decide(at_least(-1, n))
    a = Matrices(op, input, square=True, exact=not inverted)
    if inverted is None and op.follows_numpy and not a.dtype.members <= INEXACT:
        a.dtype = one_of(a.dtype.members | {FLOAT64})
    return a.same()


def det(op: Op, input: Any) -> TensorValue:
    return Matrices(op, input, square=True).each()


def slogdet(op: Op, input: Any) -> tuple[TensorValue, TensorValue]:
    a = Matrices(op, input, square=True)
    return a.each(), a.each(dtype=a.real)


def eig(op: Op, input: Any, vectors: bool, hermitian: bool = False) -> Any:
    a = Matrices(op, input, square=True)
    if not hermitian and not a.dtype.members <= COMPLEX:
        complex_dtype = map_dtype(a.dtype, complex_over)
        if op.follows_numpy:
            complex_dtype = promote(op, complex_dtype, COMPLEX64)
        # NumPy returns real arrays if all the eigenvalues happen to be real.
        a.dtype = either_dtype(a.dtype, complex_dtype) if op.is_numpy else complex_dtype
    values = a.each(a.rows, dtype=a.real if hermitian else a.dtype)
    return (values, a.same()) if vectors else values


def svd(op: Op, input: Any, full_matrices: Any = True, compute_uv: Any = True) -> Any:
    a = Matrices(op, input)
    values = a.each(a.least, dtype=a.real)
    if not compute_uv:
        return values
    width, height = (_either(full_matrices, size, a.least) for size in (a.rows, a.columns))
    return a.each(a.rows, width), values, a.each(height, a.columns)


def legacy_svd(op: Op, input: Any, some: Any, compute_uv: Any) -> tuple[TensorValue, ...]:
    """`torch.svd`, which returns V rather than its transpose, and zeros if told not to compute."""
    a = Matrices(op, input)
    reduced = compute_uv and some
    width, height = (_either(reduced, a.least, size) for size in (a.rows, a.columns))
    return a.each(a.rows, width), a.each(a.least, dtype=a.real), a.each(a.columns, height)


def low_rank(op: Op, input: TensorValue, q: Any) -> tuple[TensorValue, ...]:
    """`svd_lowrank` and `pca_lowrank`, which keep at most `q` singular values."""
    a = Matrices(op, input)
    kept = op.resolve(minimum(a.least, 6 if q is None else as_size(q)))
    return a.each(a.rows, kept), a.each(kept, dtype=a.real), a.each(a.columns, kept)


def qr(op: Op, input: Any, mode: str = "reduced", some: Any = True) -> Any:
    a = Matrices(op, input)
    if mode == "raw":
        return a.each(a.columns, a.rows), a.each(a.least)
    if mode == "r":
        r = a.each(a.least, a.columns)
        return r if op.follows_numpy else (a.omitted(), r)
    if mode not in ("reduced", "complete"):
        raise Undecided
    inner = _either(mode == "reduced" and some, a.least, a.rows)
    return a.each(a.rows, inner), a.each(inner, a.columns)


def geqrf(op: Op, input: TensorValue) -> tuple[TensorValue, TensorValue]:
    a = Matrices(op, input)
    return a.same(), a.each(a.least)


def householder_product(op: Op, input: TensorValue, tau: TensorValue) -> TensorValue:
    a = Matrices(op, input)
    template = "expects no more columns than rows, got {0} by {1} in {2}"
    op.require_at_least(a.rows, a.columns, template, input)
    _, (count,) = trailing(op, tau, 1, "tau")
    expect_shape(op, tau, (*a.batch, count), "tau")
    op.require_at_least(a.columns, count, "expects at most {0} reflectors, got {1} in {2}", tau)
    same_dtype(op, input, tau)
    return a.same()


def ormqr(
    op: Op, input: TensorValue, tau: TensorValue, other: TensorValue, left: bool
) -> TensorValue:
    a, c = Matrices(op, input), Matrices(op, other, name="other")
    expect_shape(
        op, other, (*a.batch, *((a.rows, c.columns) if left else (c.rows, a.rows))), "other"
    )
    expect_shape(op, tau, (*a.batch, a.least), "tau")
    same_dtype(op, input, tau, other)
    return c.same()


def pivoted(op: Op, input: TensorValue, square: bool = False, info: bool = False) -> Any:
    """`lu_factor` and `ldl_factor`: the packed factors and their pivots."""
    a = Matrices(op, input, square)
    factors = a.same(), a.each(a.least, dtype=INT32)
    return (*factors, a.each(dtype=INT32)) if info else factors


def lu(
    op: Op, input: TensorValue, pivot: bool = True, unpack_data: bool = True
) -> tuple[TensorValue, ...]:
    a = Matrices(op, input)
    permutation = a.each(a.rows, a.rows) if pivot else a.omitted()
    if not unpack_data:
        return permutation, a.omitted(), a.omitted()
    return permutation, a.each(a.rows, a.least), a.each(a.least, a.columns)


def pinv(
    op: Op, input: Any, tol: Any = None, atol: Any = None, rtol: Any = None, hermitian: Any = False
) -> TensorValue:
    a = Matrices(op, input, square=hermitian is True and not is_empty(as_array(op, input)))
    return op.tensor((*stretched_by(op, a.batch, tol, atol, rtol), a.columns, a.rows), a.dtype)


def matrix_rank(
    op: Op, input: Any, tol: Any = None, atol: Any = None, rtol: Any = None, hermitian: Any = False
) -> Any:
    if op.follows_numpy and not op.choose(at_least(rank_of(as_array(op, input).dims), 2)):
        return unknown_size(high=1) if op.is_numpy else op.tensor((), INT32)
    a = Matrices(op, input, square=hermitian is True and not is_empty(as_array(op, input)))
    return op.tensor(stretched_by(op, a.batch, tol, atol, rtol), INT64)


def cond(op: Op, input: Any, p: Any = None) -> TensorValue:
    by_inverse = not isinstance(p, Opaque) and p not in (None, 2, -2)
    a = Matrices(op, input, square=by_inverse and isinstance(p, (int, float, str)))
    return a.each(dtype=a.real)


def _either(flag: Any, if_true: Size, if_false: Size) -> Size:
    if isinstance(flag, Opaque):
        return if_true if if_true == if_false else unknown_size()
    return if_true if flag else if_false

"""Linear algebra."""

from typing import Any

import _given
import numpy
from _given import rank_is
from _helpers import unknown
from _markers import rule

@rule("scientific.matrices.square")
def inv(a: object, *args: object, **options: object) -> Any: ...

cholesky = inv

@rule("scientific.matrices.square")
def expm(A: object) -> Any: ...

sinm = cosm = expm

@rule("scientific.matrices.square", may_be_complex=True)
def sqrtm(A: object) -> Any: ...

logm = sqrtm

@rule("scientific.matrices.det")
def det(a: object, *args: object, **options: object) -> Any: ...
@rule("scientific.matrices.pinv")
def pinv(a: object, *, atol: object = None, rtol: object = None) -> Any: ...

pinvh = pinv

@rule("scientific.matrices.eig", vectors=True, hermitian=False)
def eig(a: object, b: object = None, **options: object) -> Any: ...
@rule("scientific.matrices.eig", vectors=False, hermitian=False)
def eigvals(a: object, b: object = None, **options: object) -> Any: ...
@rule("scientific.matrices.eig", vectors=True, hermitian=True)
def eigh(a: object, b: object = None, **options: object) -> Any: ...
@rule("scientific.matrices.eig", vectors=False, hermitian=True)
def eigvalsh(a: object, b: object = None, **options: object) -> Any: ...
@rule("scientific.matrices.svd")
def svd(
    a: object, full_matrices: object = True, compute_uv: object = True, **options: object
) -> Any: ...
@rule("scientific.matrices.svd", compute_uv=False)
def svdvals(a: object, **options: object) -> Any: ...
@rule("scientific.matrices.qr")
def qr(a: object, *, mode: object = "full", pivoting: object = False, **options: object) -> Any: ...
@rule("scientific.matrices.solve")
def solve(a: object, b: object, *args: object, **options: object) -> Any: ...

solve_triangular = solve

@rule("scientific.matrices.factor", pivots=False)
def cho_factor(a: object, *args: object, **options: object) -> Any: ...
@rule("scientific.matrices.factor", pivots=True)
def lu_factor(a: object, *args: object, **options: object) -> Any: ...
@rule("scientific.matrices.solve_factored")
def cho_solve(factors: tuple[object, object], /, b: object, **options: object) -> Any: ...

lu_solve = cho_solve

@rule("scientific.matrices.basis", of_rows=True)
def null_space(A: object, *args: object, **options: object) -> Any: ...
@rule("scientific.matrices.basis", of_rows=False)
def orth(A: object, *args: object, **options: object) -> Any: ...
@rule("scientific.matrices.block_diag")
def block_diag(*arrs: object) -> Any: ...
@rule("scientific.matrices.riccati")
def solve_discrete_are(a: object, b: object, q: object, r: object, **options: object) -> Any: ...

solve_continuous_are = solve_discrete_are

@rule("scientific.matrices.lyapunov")
def solve_continuous_lyapunov(a: object, q: object, method: object = None) -> Any: ...

solve_discrete_lyapunov = solve_continuous_lyapunov

def norm(a: Any, ord: Any = None, axis: Any = None, keepdims: Any = False, **options: Any) -> Any:
    found = numpy.linalg.norm(a, ord, axis, keepdims)
    # The norm of a whole array may be a Python float.
    return _given.array((), "float32 | float64") if rank_is(found, 0) else found

def lstsq(a: Any, b: Any, *args: object, **options: object) -> Any:
    matrix, target = numpy.asarray(a), numpy.asarray(b)
    if not (rank_is(matrix, 2) and (rank_is(target, 1) or rank_is(target, 2))):
        return unknown()
    found = numpy.linalg.lstsq(_given.array(matrix.shape), _given.array(target.shape))
    return found[0], unknown(), unknown(), unknown()

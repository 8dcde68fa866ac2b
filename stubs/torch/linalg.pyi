"""Linear algebra over any batch axes."""

from collections.abc import Sequence
from typing import NamedTuple

from _markers import Ints, rule, shares
from torch._products import _PLU, _QR, _SignedLog

from shapecheck import Tensor

class _Eigen(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor

class _Singular(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor

class _LeastSquares(NamedTuple):
    solution: Tensor
    residuals: Tensor
    rank: Tensor
    singular_values: Tensor

class _LU(NamedTuple):
    LU: Tensor
    pivots: Tensor

class _LD(NamedTuple):
    LD: Tensor
    pivots: Tensor

class _CheckedLU(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor

class _CheckedLD(NamedTuple):
    LD: Tensor
    pivots: Tensor
    info: Tensor

class _CheckedInverse(NamedTuple):
    inverse: Tensor
    info: Tensor

class _CheckedCholesky(NamedTuple):
    L: Tensor
    info: Tensor

class _CheckedSolution(NamedTuple):
    result: Tensor
    info: Tensor

@rule("products.matmul")
def matmul(input: Tensor, other: Tensor) -> Tensor: ...
@rule("products.multi_dot")
def multi_dot(tensors: Sequence[Tensor]) -> Tensor: ...
@rule("products.vecdot", {"other": "y"})
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor: ...
@rule("products.cross")
def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor: ...
@shares
@rule("diagonals.diagonal")
def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor: ...
@rule("creation.vander", {"columns": "N"}, batched=True)
def vander(x: Tensor, *, N: int | None = None) -> Tensor: ...
@rule("matrix_norms.norm")
def norm(
    input: Tensor,
    ord: object = None,
    dim: Ints | None = None,
    keepdim: bool = False,
    *,
    dtype: object = None,
) -> Tensor: ...
@rule("matrix_norms.vector_norm")
def vector_norm(
    x: Tensor,
    ord: object = 2,
    dim: Ints | None = None,
    keepdim: bool = False,
    *,
    dtype: object = None,
) -> Tensor: ...
@rule("matrix_norms.matrix_norm")
def matrix_norm(
    input: Tensor,
    ord: object = "fro",
    dim: Ints = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: object = None,
) -> Tensor: ...
@rule("linalg.square_function")
def inv(A: Tensor) -> Tensor: ...
@rule("linalg.square_function", info=True)
def inv_ex(A: Tensor, *, check_errors: object = False) -> _CheckedInverse: ...
@rule("linalg.square_function")
def cholesky(input: Tensor, *, upper: object = False) -> Tensor: ...
@rule("linalg.square_function", info=True)
def cholesky_ex(
    input: Tensor, *, upper: object = False, check_errors: object = False
) -> _CheckedCholesky: ...
@rule("linalg.square_function")
def matrix_exp(input: Tensor) -> Tensor: ...
@rule("linalg.matrix_power")
def matrix_power(input: Tensor, n: int) -> Tensor: ...
@rule("linalg.det")
def det(A: Tensor) -> Tensor: ...
@rule("linalg.slogdet")
def slogdet(A: Tensor) -> _SignedLog: ...
@rule("linalg.cond")
def cond(input: Tensor, p: object = None) -> Tensor: ...
@rule("linalg.matrix_rank")
def matrix_rank(
    input: Tensor,
    tol: object = None,
    hermitian: object = False,
    *,
    atol: object = None,
    rtol: object = None,
) -> Tensor: ...
@rule("linalg.pinv", {"tol": "rcond"})
def pinv(
    input: Tensor,
    rcond: object = None,
    hermitian: object = False,
    *,
    atol: object = None,
    rtol: object = None,
) -> Tensor: ...
@rule("linalg.eig", vectors=True)
def eig(input: Tensor) -> _Eigen: ...
@rule("linalg.eig", vectors=False)
def eigvals(input: Tensor) -> Tensor: ...
@rule("linalg.eig", vectors=True, hermitian=True)
def eigh(input: Tensor, UPLO: object = "L") -> _Eigen: ...
@rule("linalg.eig", vectors=False, hermitian=True)
def eigvalsh(input: Tensor, UPLO: object = "L") -> Tensor: ...
@rule("linalg.svd")
def svd(A: Tensor, full_matrices: bool = True, *, driver: object = None) -> _Singular: ...
@rule("linalg.svd", compute_uv=False)
def svdvals(A: Tensor, *, driver: object = None) -> Tensor: ...
@rule("linalg.qr")
def qr(A: Tensor, mode: str = "reduced") -> _QR: ...
@rule("linalg.householder_product")
def householder_product(input: Tensor, tau: Tensor) -> Tensor: ...
@rule("linalg.lu")
def lu(A: Tensor, *, pivot: bool = True) -> _PLU: ...
@rule("linalg.pivoted")
def lu_factor(A: Tensor, *, pivot: object = True) -> _LU: ...
@rule("linalg.pivoted", info=True)
def lu_factor_ex(
    A: Tensor, *, pivot: object = True, check_errors: object = False
) -> _CheckedLU: ...
@rule("linalg.pivoted", square=True)
def ldl_factor(input: Tensor, *, hermitian: object = False) -> _LD: ...
@rule("linalg.pivoted", square=True, info=True)
def ldl_factor_ex(
    input: Tensor, *, hermitian: object = False, check_errors: object = False
) -> _CheckedLD: ...
@rule("solvers.solve", {"matrix": "A", "target": "B"}, vectors=True)
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor: ...
@rule("solvers.solve", {"matrix": "A", "target": "B"}, vectors=True, info=True)
def solve_ex(
    A: Tensor, B: Tensor, *, left: bool = True, check_errors: object = False
) -> _CheckedSolution: ...
@rule("solvers.solve", {"matrix": "input", "target": "B"}, converts=True)
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: object, left: bool = True, unitriangular: object = False
) -> Tensor: ...
@rule("solvers.solve", {"matrix": "LU", "target": "B"})
def lu_solve(
    LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: object = False
) -> Tensor: ...
@rule("solvers.solve", {"matrix": "LD", "target": "B"})
def ldl_solve(LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: object = False) -> Tensor: ...
@rule("solvers.lstsq", {"other": "b"})
def lstsq(
    input: Tensor, b: Tensor, rcond: object = None, *, driver: object = None
) -> _LeastSquares: ...
@rule("solvers.tensorinv")
def tensorinv(input: Tensor, ind: int = 2) -> Tensor: ...
@rule("solvers.tensorsolve")
def tensorsolve(input: Tensor, other: Tensor, dims: Ints | None = None) -> Tensor: ...

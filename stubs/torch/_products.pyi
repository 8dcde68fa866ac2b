"""Products of matrices, and the parts of `linalg` and `fft` that `torch` itself exports."""

from typing import Any, NamedTuple

from _markers import rule, shares

from shapecheck import Tensor

class _SignedLog(NamedTuple):
    sign: Tensor
    logabsdet: Tensor

class _Singular(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor

class _QR(NamedTuple):
    Q: Tensor
    R: Tensor

class _PLU(NamedTuple):
    P: Tensor
    L: Tensor
    U: Tensor

class _Reflectors(NamedTuple):
    a: Tensor
    tau: Tensor

class _Solution(NamedTuple):
    solution: Tensor
    cloned_coefficient: Tensor

@rule("products.matmul")
def matmul(input: Tensor, other: Tensor) -> Tensor: ...
@rule("products.multiply", {"left": "input", "right": "mat2"}, ranks=(2, 2))
def mm(input: Tensor, mat2: Tensor, out_dtype: object = None) -> Tensor: ...

spmm = dsmm = mm

@rule("products.multiply", {"left": "input", "right": "mat2"}, ranks=(3, 3))
def bmm(input: Tensor, mat2: Tensor, out_dtype: object = None) -> Tensor: ...
@rule("products.multiply", {"left": "input", "right": "vec"}, ranks=(2, 1))
def mv(input: Tensor, vec: Tensor) -> Tensor: ...
@rule("products.multiply", {"left": "mat1", "right": "mat2", "added": "input"}, ranks=(2, 2))
def addmm(
    input: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    out_dtype: object = None,
    *,
    beta: object = 1,
    alpha: object = 1,
) -> Tensor: ...
@rule("products.multiply", {"left": "mat", "right": "vec", "added": "input"}, ranks=(2, 1))
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor: ...
@rule("products.multiply", {"left": "batch1", "right": "batch2", "added": "input"}, ranks=(3, 3))
def baddbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    out_dtype: object = None,
    *,
    beta: object = 1,
    alpha: object = 1,
) -> Tensor: ...
@rule(
    "products.multiply",
    {"left": "batch1", "right": "batch2", "added": "input"},
    ranks=(3, 3),
    sum_batch=True,
)
def addbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor: ...
@rule("products.outer", {"left": "vec1", "right": "vec2", "added": "input"})
def addr(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor: ...
@rule("products.outer", {"left": "input", "right": "vec2"})
def outer(input: Tensor, vec2: Tensor) -> Tensor: ...

ger = outer

@rule("products.vector_dot", {"other": "tensor"})
def dot(input: Tensor, tensor: Tensor) -> Tensor: ...
@rule("products.vector_dot")
def vdot(input: Tensor, other: Tensor) -> Tensor: ...
@rule("products.dot", inner=True)
def inner(input: Tensor, other: Tensor) -> Tensor: ...
@rule("products.kron")
def kron(input: Tensor, other: Tensor) -> Tensor: ...
@rule("products.cross")
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor: ...
@rule("products.tensordot", {"other": "b"})
def tensordot(a: Tensor, b: Tensor, dims: object = 2) -> Tensor: ...
@rule("products.multi_dot", fewest=1)
def chain_matmul(*matrices: Tensor) -> Tensor: ...
@shares
@rule("einsum.einsum")
def einsum(*args: object) -> Tensor: ...
@rule("products.cdist")
def cdist(x1: Tensor, x2: Tensor, p: object = 2.0, compute_mode: object = None) -> Tensor: ...
@rule("products.trace")
def trace(input: Tensor) -> Tensor: ...
@rule("linalg.square_function")
def inverse(input: Tensor) -> Tensor: ...
@rule("linalg.square_function")
def cholesky(input: Tensor, upper: object = False) -> Tensor: ...

matrix_exp = inverse
cholesky_inverse = cholesky

@rule("linalg.matrix_power")
def matrix_power(input: Tensor, n: int) -> Tensor: ...
@rule("linalg.det")
def det(input: Tensor) -> Tensor: ...

logdet = det

@rule("linalg.slogdet")
def slogdet(input: Tensor) -> _SignedLog: ...
@rule("linalg.pinv")
def pinverse(input: Tensor, rcond: object = 1e-15) -> Tensor: ...
@rule("linalg.legacy_svd")
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> _Singular: ...
@rule("linalg.low_rank")
def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: object = 2, M: object = None
) -> tuple[Tensor, Tensor, Tensor]: ...
@rule("linalg.low_rank")
def pca_lowrank(
    A: Tensor, q: int | None = None, center: object = True, niter: object = 2
) -> tuple[Tensor, Tensor, Tensor]: ...
@rule("linalg.qr")
def qr(input: Tensor, some: bool = True) -> _QR: ...
@rule("linalg.geqrf")
def geqrf(input: Tensor) -> _Reflectors: ...
@rule("linalg.householder_product", {"tau": "input2"})
def orgqr(input: Tensor, input2: Tensor) -> Tensor: ...
@rule("linalg.ormqr", {"tau": "input2", "other": "input3"})
def ormqr(
    input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: object = False
) -> Tensor: ...
@rule("linalg.pivoted", {"info": "get_infos"})
def lu(A: Tensor, pivot: object = True, get_infos: bool = False) -> Any: ...
@rule("linalg.lu", {"pivot": "unpack_pivots"})
def lu_unpack(
    LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True
) -> _PLU: ...
@rule("solvers.solve", {"matrix": "LU_data", "target": "input", "pivots": "LU_pivots"})
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor: ...
@rule("solvers.solve", {"matrix": "input2", "target": "input"})
def cholesky_solve(input: Tensor, input2: Tensor, upper: object = False) -> Tensor: ...
@rule("solvers.triangular_solve", {"matrix": "A"})
def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: object = True,
    transpose: object = False,
    unitriangular: object = False,
) -> _Solution: ...
@rule("fourier.stft")
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: object = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor: ...
@rule("fourier.istft")
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: object = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor: ...

class ProductMethods:
    @rule("products.matmul")
    def __matmul__(self, other: Tensor) -> Tensor: ...
    @rule("products.matmul", {"input": "other", "other": "self"})
    def __rmatmul__(self, other: Tensor) -> Tensor: ...

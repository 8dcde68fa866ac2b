from _markers import rule
from jax._numpy.linalg import *
from jax._numpy.linalg import _Eigen
from jax.numpy._differences import matmul

from shapecheck import Array

@rule("jax.linalg.cholesky")
def cholesky(a: object, *, upper: object = False, symmetrize_input: object = True) -> Array: ...
@rule("jax.linalg.eigh", vectors=True)
def eigh(a: object, UPLO: object = None, symmetrize_input: object = True) -> _Eigen: ...
@rule("jax.linalg.eigh", vectors=False)
def eigvalsh(a: object, UPLO: object = "L", *, symmetrize_input: object = True) -> Array: ...

from typing import Any

from _markers import rule

from shapecheck import Array

@rule("linalg.square_function")
def cholesky(a: object, lower: object = False, **options: object) -> Array: ...
@rule("linalg.square_function")
def inv(a: object, **options: object) -> Array: ...
@rule("linalg.square_function")
def expm(A: object, **options: object) -> Array: ...
@rule("linalg.det")
def det(a: object, **options: object) -> Array: ...
@rule("linalg.svd")
def svd(
    a: object, full_matrices: object = True, compute_uv: object = True, **options: object
) -> Any: ...
@rule("jax.scipy.solve", {"matrix": "a", "target": "b"})
def solve(a: object, b: object, lower: object = False, **options: object) -> Array: ...
@rule("jax.scipy.solve", {"matrix": "a", "target": "b"})
def solve_triangular(
    a: object, b: object, trans: object = 0, lower: object = False, **options: object
) -> Array: ...
@rule("joining.block_diagonal", {"tensors": "arrs"})
def block_diag(*arrs: object) -> Array: ...
def cho_factor(a: Any, lower: Any = False, **options: object) -> Any:
    return cholesky(a), lower

def cho_solve(c_and_lower: Any, b: Any, **options: object) -> Any:
    return solve(c_and_lower[0], b)

"""Sparse matrices, whose `*` is a product of matrices. No operator is assumed to broadcast one."""

from typing import Any

from _markers import native

@native("numpy.sparse_matrix")
def _matrix(*args: object, **options: object) -> Any: ...

csr_matrix = csc_matrix = coo_matrix = lil_matrix = dok_matrix = dia_matrix = bsr_matrix = _matrix
csr_array = csc_array = coo_array = lil_array = dok_array = dia_array = bsr_array = _matrix
eye = identity = diags = spdiags = rand = random = load_npz = _matrix
eye_array = diags_array = random_array = block_array = _matrix
hstack = vstack = bmat = block_diag = kron = kronsum = tril = triu = _matrix

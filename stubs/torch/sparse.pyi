"""Products with sparse matrices, whose layout does not matter to shapes."""

from _markers import rule

from shapecheck import Tensor

@rule("products.multiply", {"left": "mat1", "right": "mat2"}, ranks=(2, 2))
def mm(mat1: Tensor, mat2: Tensor, reduce: object = None) -> Tensor: ...

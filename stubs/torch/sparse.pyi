"""Operators on sparse tensors, whose layout does not matter to shapes."""

from typing import Any

import torch
from _markers import rule

from shapecheck import Tensor

@rule("products.multiply", {"left": "mat1", "right": "mat2"}, ranks=(2, 2))
def mm(mat1: Tensor, mat2: Tensor, reduce: object = None) -> Tensor: ...
@rule("scans.scan", accepts="floating")
def softmax(input: Tensor, dim: int, *, dtype: object = None) -> Tensor: ...

log_softmax = softmax

def addmm(mat: Any, mat1: Any, mat2: Any, *, beta: object = 1.0, alpha: object = 1.0) -> Any:
    return torch.addmm(mat, mat1, mat2)

def sum(input: Any, dim: Any = None, dtype: Any = None) -> Any:
    return torch.sum(input, dim, dtype=dtype)

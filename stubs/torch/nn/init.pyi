"""Initialisers, which fill in a tensor and return it."""

from typing import Any

from _helpers import overwrite
from _markers import rule, writes

from shapecheck import Tensor

def calculate_gain(nonlinearity: object, param: object = None) -> float: ...
def _fill(tensor: Any, *args: object, **options: object) -> Any:
    overwrite(tensor)
    return tensor

@writes
@rule("nn.weights.with_fans")
def _fill_by_fans(tensor: Tensor, *args: object, **options: object) -> Tensor: ...

uniform_ = normal_ = trunc_normal_ = constant_ = ones_ = zeros_ = eye_ = dirac_ = sparse_ = _fill
xavier_uniform_ = xavier_normal_ = kaiming_uniform_ = kaiming_normal_ = orthogonal_ = _fill_by_fans
# The deprecated spellings.
uniform = normal = constant = _fill
xavier_uniform = xavier_normal = kaiming_uniform = kaiming_normal = orthogonal = _fill_by_fans

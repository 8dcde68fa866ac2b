"""Initialisers, which fill in a tensor and return it."""

from typing import Any

def calculate_gain(nonlinearity: object, param: object = None) -> float: ...
def _fill(tensor: Any, *args: object, **options: object) -> Any:
    return tensor

uniform_ = normal_ = trunc_normal_ = constant_ = ones_ = zeros_ = eye_ = dirac_ = _fill
xavier_uniform_ = xavier_normal_ = kaiming_uniform_ = kaiming_normal_ = orthogonal_ = sparse_ = (
    _fill
)
# The deprecated spellings.
uniform = normal = constant = orthogonal = _fill
xavier_uniform = xavier_normal = kaiming_uniform = kaiming_normal = _fill

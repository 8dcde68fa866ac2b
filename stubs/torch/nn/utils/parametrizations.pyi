"""Parametrisations, which return their layer and keep the shape of its weight."""

from typing import Any

from torch.nn.utils import _magnitudes
from torch.nn.utils.parametrize import _parametrized

def weight_norm(module: Any, name: str = "weight", dim: object = 0) -> Any:
    return _parametrized(module, name, _magnitudes(getattr(module, name), dim))

def spectral_norm(
    module: Any,
    name: str = "weight",
    n_power_iterations: object = 1,
    eps: object = 1e-12,
    dim: object = None,
) -> Any:
    return _parametrized(module, name)

def orthogonal(
    module: Any,
    name: str = "weight",
    orthogonal_map: object = None,
    *,
    use_trivialization: object = True,
) -> Any:
    return _parametrized(module, name)

"""Parametrisations, which return their layer and keep the shape of its weight."""

from typing import Any

from torch.nn.utils import _registered_last, spectral_norm, weight_norm

def orthogonal(
    module: Any,
    name: str = "weight",
    orthogonal_map: object = None,
    *,
    use_trivialization: object = True,
) -> Any:
    return _registered_last(module, name)

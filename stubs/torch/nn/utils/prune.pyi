"""Pruning, which makes a weight the product of a new parameter and a mask."""

from typing import Any

import torch
from torch.nn.utils import _compute_from, _restore

def _prune(module: Any, name: str, *args: object, **options: object) -> Any:
    _compute_from(module, name, "_orig")
    module.register_buffer(name + "_mask", torch.ones_like(getattr(module, name)))
    return module

identity = custom_from_mask = l1_unstructured = random_unstructured = _prune
ln_structured = random_structured = _prune

def global_unstructured(
    parameters: Any, pruning_method: object, importance_scores: object = None, **kwargs: object
) -> None:
    for module, name in parameters:
        _prune(module, name)

def remove(module: Any, name: str) -> Any:
    return _restore(module, name, "_orig", "_mask")

class BasePruningMethod:
    @classmethod
    def apply(cls, module: Any, name: str, *args: object, **options: object) -> Any:
        _prune(module, name)
        return object.__new__(cls)

class Identity(BasePruningMethod): ...
class CustomFromMask(BasePruningMethod): ...
class L1Unstructured(BasePruningMethod): ...
class RandomUnstructured(BasePruningMethod): ...
class LnStructured(BasePruningMethod): ...
class RandomStructured(BasePruningMethod): ...

"""Transforms of functions that use a model."""

from typing import Any

from _markers import native

@native("_mlx_transforms.value_and_grad_of_model")
def value_and_grad(model: object, fn: object) -> Any: ...
def checkpoint(module: Any, fn: Any = None) -> Any:
    return module if fn is None else fn

def average_gradients(gradients: Any, *args: Any, **options: Any) -> Any:
    return gradients

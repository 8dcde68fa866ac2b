"""Helpers that change how a layer holds its weights, and leave their shapes alone."""

from typing import Any

from _markers import rule

from shapecheck import Tensor

@rule("nn.state.magnitudes")
def _magnitudes(weight: object, dim: object) -> Any: ...
def _registered_last(module: Any, name: str) -> Any:
    """What stands for the weight is a new parameter, so it is listed after the others."""
    weight = getattr(module, name)
    setattr(module, name, 0)
    setattr(module, name, weight)
    return module

# The weight itself stands for its direction, which has as many elements.
def weight_norm(module: Any, name: str = "weight", dim: object = 0) -> Any:
    setattr(module, name + "_g", _magnitudes(getattr(module, name), dim))
    return _registered_last(module, name)

def spectral_norm(
    module: Any,
    name: str = "weight",
    n_power_iterations: object = 1,
    eps: object = 1e-12,
    dim: object = None,
) -> Any:
    return _registered_last(module, name)

def remove_weight_norm(module: Any, name: str = "weight") -> Any:
    setattr(module, name + "_g", None)
    return module

def remove_spectral_norm(module: Any, name: str = "weight") -> Any:
    return module

def clip_grad_norm_(
    parameters: object,
    max_norm: object,
    norm_type: object = 2.0,
    error_if_nonfinite: object = False,
    foreach: object = None,
) -> Tensor[Any]: ...
def get_total_norm(
    tensors: object,
    norm_type: object = 2.0,
    error_if_nonfinite: object = False,
    foreach: object = None,
) -> Tensor[Any]: ...
def clip_grad_value_(parameters: object, clip_value: object, foreach: object = None) -> None: ...
def parameters_to_vector(parameters: object) -> Tensor[Any, Any]: ...
def skip_init(module_cls: Any, *args: Any, **kwargs: Any) -> Any:
    return module_cls(*args, **kwargs)

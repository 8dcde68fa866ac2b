"""Helpers that change how a layer holds its weights, and leave their shapes alone."""

from typing import Any

from _markers import rule
from torch.nn._containers import Parameter
from torch.nn.modules.conv import ConvTranspose1d, ConvTranspose2d, ConvTranspose3d

from shapecheck import Tensor

@rule("nn.weights.magnitudes")
def _magnitudes(weight: object, dim: object) -> Any: ...
@rule("nn.weights.singular_vectors")
def _singular_vectors(weight: object, dim: object) -> Any: ...
def _compute_from(module: Any, name: str, suffix: str) -> None:
    """Move a parameter to a new name. The old one follows casts as before, but is not listed."""
    setattr(module, name + suffix, Parameter(getattr(module, name)))
    setattr(module, "_computed_" + name, True)

def _restore(module: Any, name: str, *suffixes: str) -> Any:
    """Register a computed weight again, and so after the other parameters."""
    weight = getattr(module, name)
    for other in (name, "_computed_" + name, *[name + suffix for suffix in suffixes]):
        delattr(module, other)
    setattr(module, name, weight)
    return module

def weight_norm(module: Any, name: str = "weight", dim: object = 0) -> Any:
    setattr(module, name + "_g", _magnitudes(getattr(module, name), dim))
    _compute_from(module, name, "_v")
    return module

def spectral_norm(
    module: Any,
    name: str = "weight",
    n_power_iterations: object = 1,
    eps: object = 1e-12,
    dim: object = None,
) -> Any:
    if dim is None:
        dim = 1 if isinstance(module, (ConvTranspose1d, ConvTranspose2d, ConvTranspose3d)) else 0
    left, right = _singular_vectors(getattr(module, name), dim)
    _compute_from(module, name, "_orig")
    module.register_buffer(name + "_u", left)
    module.register_buffer(name + "_v", right)
    return module

def remove_weight_norm(module: Any, name: str = "weight") -> Any:
    return _restore(module, name, "_g", "_v")

def remove_spectral_norm(module: Any, name: str = "weight") -> Any:
    return _restore(module, name, "_orig", "_u", "_v")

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

def vector_to_parameters(vec: Any, parameters: Any) -> None:
    for parameter in parameters:
        parameter.data = parameter.data.to(vec.dtype)

"""Weights that are computed from others."""

from typing import Any

from _helpers import unknown

def _parametrized(module: Any, name: str, added: Any = None) -> Any:
    """`added` holds the parameters that the layer gains."""
    module.parametrizations = unknown()
    setattr(module, "parametrization_of_" + name, added)
    return module

def register_parametrization(
    module: Any, tensor_name: str, parametrization: Any, *, unsafe: Any = False
) -> Any:
    # With `right_inverse` it also decides what the layer's own parameters are.
    decides = hasattr(parametrization, "right_inverse")
    _parametrized(module, tensor_name, unknown() if decides else parametrization)
    # Otherwise torch checks that the shape and the dtype stay.
    if unsafe is not False:
        setattr(module, tensor_name, unknown())
    return module

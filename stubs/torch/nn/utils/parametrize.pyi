"""Weights that are computed from others."""

from typing import Any

from _helpers import unknown

def register_parametrization(
    module: Any, tensor_name: str, parametrization: Any, *, unsafe: Any = False
) -> Any:
    module.parametrizations = unknown()
    # Its own parameters count. With `right_inverse` it also decides what the layer's are.
    extra = unknown() if hasattr(parametrization, "right_inverse") else parametrization
    setattr(module, "parametrization_of_" + tensor_name, extra)
    # Otherwise torch checks that the shape and the dtype stay.
    if unsafe is not False:
        setattr(module, tensor_name, unknown())
    return module

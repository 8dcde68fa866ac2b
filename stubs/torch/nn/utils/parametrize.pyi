"""Weights that are computed from others."""

from typing import Any

from _helpers import unknown

def register_parametrization(
    module: Any, tensor_name: str, parametrization: Any, *, unsafe: Any = False
) -> Any:
    module.parametrizations = unknown()
    # Otherwise torch checks that the shape and the dtype stay.
    if unsafe is not False:
        setattr(module, tensor_name, unknown())
    return module

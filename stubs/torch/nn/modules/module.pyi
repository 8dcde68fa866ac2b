"""Another path to `Module`, and the hooks that run for every module."""

from typing import Any

from _helpers import unknown
from torch.nn._containers import *
from torch.nn._containers import _add_hook

def register_module_forward_hook(
    hook: Any, *, with_kwargs: Any = False, always_call: object = False
) -> Any:
    return _add_hook(Module, "_output_hooks", unknown()(hook) if with_kwargs else hook)

def register_module_forward_pre_hook(hook: Any) -> Any:
    return _add_hook(Module, "_input_hooks", hook)

def register_module_module_registration_hook(hook: Any) -> Any:
    """The hook may replace whatever is registered, so no module is known while it is in place."""
    return _add_hook(Module, "_registration_hooks", unknown()(hook))

register_module_parameter_registration_hook = register_module_module_registration_hook
register_module_buffer_registration_hook = register_module_module_registration_hook

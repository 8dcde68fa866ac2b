"""Another path to `Module`, and the hooks that run for every module."""

from typing import Any

from _helpers import unknown
from torch.nn._containers import *

def register_module_forward_hook(
    hook: Any, *, with_kwargs: Any = False, always_call: object = False
) -> Any:
    Module._output_hooks += (unknown()(hook) if with_kwargs else hook,)
    return unknown()

def register_module_forward_pre_hook(hook: Any) -> Any:
    Module._input_hooks += (hook,)
    return unknown()

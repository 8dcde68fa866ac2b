"""Another path to `Module`, and the hooks that run for every module."""

from typing import Any

from _helpers import unknown
from _markers import native
from torch.nn._containers import *

@native("torch.module.hook_all")
def _hook_all(kind: str, hook: Any) -> None: ...
def register_module_forward_hook(
    hook: Any, *, with_kwargs: Any = False, always_call: object = False
) -> Any:
    _hook_all("_hooks", unknown()(hook) if with_kwargs else hook)
    return unknown()

def register_module_forward_pre_hook(hook: Any) -> Any:
    _hook_all("_pre_hooks", hook)
    return unknown()

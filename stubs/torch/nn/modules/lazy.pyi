"""The base of layers that take their sizes from their first input."""

from typing import Any

class _Lazy:
    """One of torch's own changes its class at its first call."""

    _at_times = ("LazyModuleMixin",)
    cls_to_become: Any
    def has_uninitialized_params(self) -> bool: ...
    def initialize_parameters(self, *args: object, **options: object) -> None: ...

def _initialize(module: Any, inputs: Any) -> None:
    module._initialize_hook.remove()
    module.initialize_parameters(*inputs)

class LazyModuleMixin:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._initialize_hook = self.register_forward_pre_hook(_initialize)
    def has_uninitialized_params(self) -> bool: ...

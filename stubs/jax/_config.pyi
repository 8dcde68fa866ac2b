"""The settings that change dtypes, and whether functions are traced."""

from typing import Any

from _helpers import surely
from _markers import native

@native("_jax_precision.switch")
def _switch(is_on: object) -> Any: ...
@native("_jax_precision.restore")
def _restore(before: object) -> None: ...
@native("_jax_transforms.stop_tracing")
def _stop_tracing() -> None: ...

class _Config:
    def update(self, name: Any, val: Any) -> None:
        if surely(name == "jax_enable_x64"):
            _switch(val)
        elif surely(name == "jax_disable_jit") and val is not False:
            _stop_tracing()

config = _Config()

class enable_x64:
    def __init__(self, new_val: Any = True) -> None:
        self._is_on = new_val
    def __enter__(self) -> None:
        self._before = _switch(self._is_on)
    def __exit__(self, *error: object) -> None:
        _restore(self._before)

"""Modules: dataclasses that are pytrees."""

from typing import Any

from _markers import layer, native

@native("_equinox.define")
def _define(cls: Any) -> None: ...
@native("_equinox.with_inference")
def with_inference(pytree: Any, value: Any) -> Any: ...

@layer("__call__")
class Module:
    def __init_subclass__(cls, **options: Any) -> None:
        _define(cls)

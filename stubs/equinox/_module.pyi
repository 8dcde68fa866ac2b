"""Modules: dataclasses that are pytrees."""

from typing import Any

from _markers import layer, native

@native("_equinox.define")
def _define(cls: Any) -> None: ...

@layer("__call__")
class Module:
    def __init_subclass__(cls, **options: Any) -> None:
        _define(cls)

"""Frozen dataclasses that are pytrees."""

from typing import Any

from _markers import native

@native("_flax.struct")
def dataclass(clz: Any = ..., **options: Any) -> Any: ...
@native("_flax.field")
def field(pytree_node: Any = True, **options: Any) -> Any: ...

class PyTreeNode:
    def __init_subclass__(cls, **options: Any) -> None:
        dataclass(cls, **options)

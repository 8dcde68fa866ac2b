"""The library's metrics accept many layouts and are costly to follow, so they are unknown."""

from typing import Any

from _helpers import unknown
from _markers import native
from lightning._modules import Rest
from torch.nn import Module

@native("_lightning.is_installed")
def _is_installed(cls: Any) -> bool: ...

class Metric(Module, Rest):
    def __new__(cls, *args: object, **options: object) -> Any:
        return unknown() if _is_installed(cls) else object.__new__(cls)
    def __init__(self, **options: object) -> None:
        return
    def add_state(self, name: Any, *args: object, **options: object) -> None:
        setattr(self, name, unknown())
    def forward(self, *args: Any, **kwargs: Any) -> Any:
        self.update(*args, **kwargs)
        return unknown()
    def reset(self) -> None: ...

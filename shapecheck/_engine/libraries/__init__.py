"""One folder for each library that stubs alone cannot express. Importing one registers it."""

from __future__ import annotations

from shapecheck._engine.libraries import (
    builtins,
    einops,
    notation,
    numpy,
    progress_bars,
    stdlib,
    testing,
    torch,
)
from shapecheck._engine.state.registry import ON_DEMAND

__all__ = ["builtins", "einops", "notation", "numpy", "progress_bars", "stdlib", "testing", "torch"]


# These are imported once a name that starts so is used.
for _module, _names in {
    "images.plots": ("matplotlib",),
    "images.transforms": ("torchvision",),
    "settings.command_line": ("command_line",),
    "settings.files": ("json", "tomllib", "settings_files"),
    "settings.paths": ("os", "sys", "paths", "importlib"),
}.items():
    ON_DEMAND.update(dict.fromkeys(_names, f"{__name__}.{_module}"))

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

__all__ = ["builtins", "einops", "notation", "numpy", "progress_bars", "stdlib", "testing", "torch"]

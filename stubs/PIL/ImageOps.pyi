"""The ready-made operations whose sizes are plain."""

from typing import Any

def flip(image: Any) -> Any:
    return image.copy()

mirror = invert = flip

def grayscale(image: Any) -> Any:
    return image.convert("L")

def fit(image: Any, size: Any, *args: object, **options: object) -> Any:
    return image.resize(size)

pad = fit

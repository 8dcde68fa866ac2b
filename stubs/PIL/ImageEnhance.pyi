"""Enhancements, which keep the size and the mode."""

from typing import Any

class _Enhance:
    def __init__(self, image: Any) -> None:
        self.image = image
    def enhance(self, factor: object) -> Any:
        return self.image.copy()

class Brightness(_Enhance): ...
class Color(_Enhance): ...
class Contrast(_Enhance): ...
class Sharpness(_Enhance): ...

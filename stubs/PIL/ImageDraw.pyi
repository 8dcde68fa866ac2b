"""Drawing changes an image's pixels, but never its size or its mode."""

from typing import Any

def Draw(im: object, mode: object = None) -> Any: ...

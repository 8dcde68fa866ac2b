"""Tells the user of each shape that is written and cannot be enforced."""

from __future__ import annotations

import sys
import warnings
from types import FrameType


def warn_unchecked(what: str, reason: str) -> None:
    """The warning points at the user's line that led here."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(("shapecheck.", "functools")):
        frame, level = frame.f_back, level + 1
    warnings.warn(f"shapecheck cannot check {what}: {reason}", stacklevel=level)

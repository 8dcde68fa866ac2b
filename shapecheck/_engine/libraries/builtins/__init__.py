"""Python's builtins."""

from __future__ import annotations

import builtins

from shapecheck._engine.libraries.builtins import (
    classes,
    containers,
    iteration,
    kinds,
    numbers,
    text,
)
from shapecheck._engine.state.registry import BASES, GENERIC_TYPES, LEAVES_ARGUMENTS, STAND_INS

__all__ = ["classes", "containers", "iteration", "kinds", "numbers", "text"]


_READERS = ("repr", "format", "id", "hash", "dir", "min", "max", "sum", "sorted")
_EXCEPTIONS = [name for name in vars(builtins) if name.endswith(("Error", "Warning"))]

BASES["builtins.object"] = None
GENERIC_TYPES.append("builtins.")
STAND_INS.update({"builtins.dict": ("_python", "Dict"), "builtins.list": ("_python", "List")})
LEAVES_ARGUMENTS.update({f"builtins.{name}": True for name in (*_READERS, *_EXCEPTIONS)})

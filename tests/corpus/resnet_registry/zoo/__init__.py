"""Models by name."""

from . import resnet
from .registry import build

__all__ = ["build", "resnet"]

"""The process that is followed is the first."""

from typing import Any

def rank_zero_only(fn: Any, default: object = None) -> Any:
    return fn

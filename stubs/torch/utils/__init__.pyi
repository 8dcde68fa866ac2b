"""Data loading and checkpointing."""

from typing import Any

def swap_tensors(t1: Any, t2: Any) -> None:
    t1.data, t2.data = t2.data, t1.data

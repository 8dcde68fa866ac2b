"""Helpers of models."""

from typing import Any

def apply_chunking_to_forward(
    forward_fn: Any, chunk_size: object, chunk_dim: object, *input_tensors: Any
) -> Any:
    return forward_fn(*input_tensors)

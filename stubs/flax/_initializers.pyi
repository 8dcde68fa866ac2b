"""JAX's initialisers, and the two that Flax adds."""

from typing import Any

from jax.nn.initializers import *

def zeros_init() -> Any:
    return zeros

def ones_init() -> Any:
    return ones

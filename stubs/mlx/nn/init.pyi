"""Each of these makes a function that gives a new array in the shape of another."""

from typing import Any

import mlx.core as mx

def identity(dtype: Any = None) -> Any:
    return lambda a, *args, **options: mx.zeros_like(a, mx.float32 if dtype is None else dtype)

glorot_normal = glorot_uniform = he_normal = he_uniform = identity

def constant(value: Any, dtype: Any = None) -> Any:
    return identity(dtype)

def orthogonal(gain: Any = 1.0, dtype: Any = None) -> Any:
    return identity(dtype)

def normal(mean: Any = 0.0, std: Any = 1.0, dtype: Any = None) -> Any:
    return identity(dtype)

def uniform(low: Any = 0.0, high: Any = 1.0, dtype: Any = None) -> Any:
    return identity(dtype)

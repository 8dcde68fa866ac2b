"""Transforms that take modules."""

from typing import Any

import _filtered

jit = remat = _filtered.jit

def vmap(
    f: Any = ..., *, in_axes: Any = 0, out_axes: Any = 0, axis_size: Any = None, **options: Any
) -> Any:
    return _filtered.decorator(f, "_filtered.vmap", "vmap", in_axes, out_axes, axis_size)

def grad(f: Any = ..., *, argnums: Any = 0, has_aux: Any = False, **options: Any) -> Any:
    return _filtered.decorator(f, "_nnx.value_and_grad", "grad", argnums, has_aux)

def value_and_grad(f: Any = ..., *, argnums: Any = 0, has_aux: Any = False, **options: Any) -> Any:
    return _filtered.decorator(f, "_nnx.value_and_grad", "value_and_grad", argnums, has_aux)

def eval_shape(f: Any, *args: Any, graph: Any = None, **kwargs: Any) -> Any:
    return f(*args, **kwargs)

"""Transforms of functions."""

from typing import Any

from _markers import native
from mlx.core._array import zeros_like as _zeros_like

@native("_mlx_transforms.vmap")
def vmap(fun: object, in_axes: object = 0, out_axes: object = 0) -> Any: ...
@native("_mlx_transforms.grad")
def grad(fun: object, argnums: object = None, argnames: object = ()) -> Any: ...
@native("_mlx_transforms.value_and_grad")
def value_and_grad(fun: object, argnums: object = None, argnames: object = ()) -> Any: ...
@native("_mlx_transforms.compile")
def compile(fun: Any, inputs: Any = None, outputs: Any = None, shapeless: Any = False) -> Any: ...
def checkpoint(fun: Any) -> Any:
    return fun

# The rules for the derivatives do not change what a call gives.
def custom_function(f: Any) -> Any:
    return f

def _outputs(fun: Any, primals: Any) -> Any:
    result = fun(*primals)
    return list(result) if isinstance(result, (tuple, list)) else [result]

def jvp(fun: Any, primals: Any, tangents: Any) -> Any:
    outputs = _outputs(fun, primals)
    return outputs, [_zeros_like(output) for output in outputs]

def vjp(fun: Any, primals: Any, cotangents: Any) -> Any:
    return _outputs(fun, primals), [_zeros_like(primal) for primal in primals]

"""Transforms of functions. Any other, such as `pmap` or `shard_map`, gives an unknown function."""

from typing import Any

from _helpers import unknown
from _markers import holds_array, native, unchanged
from jax.numpy import zeros as _zeros
from jax.tree import map as _map

@native("_jax_transforms.jit")
def jit(fun: object = ..., /, **options: object) -> Any: ...
@native("_jax_transforms.checkpoint")
def checkpoint(fun: object = ..., **options: object) -> Any: ...
@native("_jax_transforms.vmap")
def vmap(fun: object, in_axes: object = 0, out_axes: object = 0, **options: object) -> Any: ...
@native("_jax_transforms.grad")
def grad(fun: object, argnums: object = 0, has_aux: bool = False, **options: object) -> Any: ...
@native("_jax_transforms.value_and_grad")
def value_and_grad(
    fun: object, argnums: object = 0, has_aux: bool = False, **options: object
) -> Any: ...
@native("_jax_transforms.jacfwd")
def jacfwd(fun: object, argnums: object = 0, has_aux: bool = False, **options: object) -> Any: ...
@native("_jax_transforms.jacrev")
def jacrev(fun: object, argnums: object = 0, has_aux: bool = False, **options: object) -> Any: ...
@native("_jax_transforms.jvp")
def jvp(fun: object, primals: object, tangents: object, has_aux: bool = False) -> Any: ...
@native("_jax_transforms.vjp")
def vjp(fun: object, *primals: object, has_aux: bool = False) -> Any: ...
@native("_jax_transforms.linearize")
def linearize(fun: object, *primals: object, has_aux: bool = False) -> Any: ...
@native("_jax_transforms.manager")
def _manager(name: str) -> Any: ...

remat = checkpoint
jacobian = jacrev
named_call = unchanged

def hessian(
    fun: object, argnums: object = 0, has_aux: bool = False, holomorphic: bool = False
) -> Any:
    return jacfwd(jacrev(fun, argnums, has_aux), argnums, has_aux)

# The rules for the derivatives do not change what a call gives.
def custom_jvp(fun: object, nondiff_argnums: object = (), nondiff_argnames: object = ()) -> Any:
    return fun

custom_vjp = custom_jvp

@holds_array("_array")
class ShapeDtypeStruct:
    _is_leaf = True

    def __init__(self, shape: Any, dtype: Any, **options: object) -> None:
        self._array = array = _zeros(shape, dtype)
        self.shape, self.dtype = array.shape, array.dtype
        self.ndim, self.size = array.ndim, array.size
    def __eq__(self, other: object) -> Any:
        return bool(unknown())

def _described(leaf: Any) -> Any:
    return ShapeDtypeStruct(leaf.shape, leaf.dtype)

def _as_array(leaf: Any) -> Any:
    return leaf._array if isinstance(leaf, ShapeDtypeStruct) else leaf

def eval_shape(fun: object, *args: object, **kwargs: object) -> Any:
    args, kwargs = _map(_as_array, (args, kwargs))
    return _map(_described, jit(fun)(*args, **kwargs))

def ensure_compile_time_eval() -> Any:
    return _manager("ensure_compile_time_eval")

def disable_jit(disable: bool = True) -> Any:
    return _manager("disable_jit")

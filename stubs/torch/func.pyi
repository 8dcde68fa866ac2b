"""Transforms of functions. Of nested arguments and results, only tuples are followed."""

from typing import Any

import torch
from _helpers import certainly, unknown

def _anywhere(shape: Any, dtype: Any) -> Any:
    """A tensor whose axes may lie in memory in any order."""
    return torch.empty_strided(shape, unknown(), dtype=dtype)

def _stacked(result: Any, dim: Any, count: Any) -> Any:
    if certainly(result, torch.Tensor) and certainly(dim, int):
        return _anywhere((count, *result.shape), result.dtype).movedim(0, dim)
    if certainly(result, tuple) and not hasattr(result, "_fields"):
        dims = dim if isinstance(dim, tuple) else (dim,) * len(result)
        return tuple(
            [_stacked(part, each, count) for part, each in zip(result, dims, strict=False)]
        )
    return unknown()

def vmap(
    func: Any,
    in_dims: Any = 0,
    out_dims: Any = 0,
    randomness: object = "error",
    *,
    chunk_size: object = None,
) -> Any:
    def vmap(*args: Any, **kwargs: Any) -> Any:
        dims = in_dims if isinstance(in_dims, (tuple, list)) else (in_dims,) * len(args)
        counts, rows = [], []
        for arg, dim in zip(args, dims, strict=False):
            if certainly(arg, torch.Tensor) and certainly(dim, int):
                batch = arg.movedim(dim, 0)
                counts.append(len(batch))
                rows.append(_anywhere(batch.shape[1:], batch.dtype))
            else:
                rows.append(arg if dim is None else unknown())
        for count in counts:
            assert count == counts[0], f"maps over axes of sizes {counts[0]} and {count}"
        return _stacked(func(*rows, **kwargs), out_dims, counts[0] if counts else unknown())
    return vmap

def _derivative(value: Any, point: Any, order: int) -> Any:
    if certainly(value, torch.Tensor) and certainly(point, torch.Tensor):
        dtype = point.dtype if value.dtype == point.dtype else unknown()
        return _anywhere((*value.shape, *point.shape * order), dtype)
    return unknown()

def _differentiated(func: Any, argnums: Any, has_aux: Any, order: int = 1) -> Any:
    def derivative(*args: Any, **kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        value = result[0] if has_aux else result
        if isinstance(argnums, tuple):
            found = tuple([_derivative(value, args[index], order) for index in argnums])
        else:
            found = _derivative(value, args[argnums], order)
        return (found, result[1]) if has_aux else found
    return derivative

def grad(func: Any, argnums: Any = 0, has_aux: Any = False) -> Any:
    return _differentiated(func, argnums, has_aux)

def jacrev(func: Any, argnums: Any = 0, *, has_aux: Any = False, **options: object) -> Any:
    return _differentiated(func, argnums, has_aux)

def jacfwd(func: Any, argnums: Any = 0, has_aux: Any = False, **options: object) -> Any:
    return _differentiated(func, argnums, has_aux)

def hessian(func: Any, argnums: Any = 0) -> Any:
    return _differentiated(func, argnums, False, 2) if certainly(argnums, int) else unknown()

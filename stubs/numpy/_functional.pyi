"""Functions that are a few steps of other functions, or that call one of the user's."""

from typing import Any

import numpy
from _helpers import certainly, unknown
from _markers import native

@native("numpy.wraps_results")
def _wraps_results(array: Any) -> bool: ...
def apply_along_axis(func1d: Any, axis: Any, arr: Any, *args: Any, **kwargs: Any) -> Any:
    lines = numpy.moveaxis(arr, axis, -1)
    result = numpy.asarray(func1d(numpy.empty(lines.shape[-1], lines.dtype), *args, **kwargs))
    if _wraps_results(arr):
        return unknown()
    axis %= lines.ndim
    return numpy.empty((*lines.shape[:axis], *result.shape, *lines.shape[axis:-1]), result.dtype)

def fromfunction(
    function: Any, shape: Any, *, dtype: Any = float, like: object = None, **kwargs: Any
) -> Any:
    return function(*numpy.indices(shape, dtype), **kwargs)

def piecewise(x: Any, condlist: object, funclist: object, *args: object, **kw: object) -> Any:
    return numpy.empty_like(x)

def apply_over_axes(func: Any, a: Any, axes: Any) -> Any:
    for axis in axes if isinstance(axes, (tuple, list)) else (axes,):
        result = func(a, axis)
        a = result if result.ndim == a.ndim else numpy.expand_dims(result, axis)
    return a

class broadcast:
    def __init__(self, *arrays: Any) -> None:
        model = numpy.broadcast_arrays(*arrays)[0]
        self.shape, self.ndim, self.size = model.shape, model.ndim, model.size

def vectorize(pyfunc: Any, otypes: Any = None, **options: Any) -> Any:
    """The result has a shape if `pyfunc` certainly gives one number, and a dtype from `otypes`."""

    def vectorize(*args: Any, **kwargs: Any) -> Any:
        if kwargs or "signature" in options or "excluded" in options:
            return unknown()
        shape = broadcast(*args).shape
        if certainly(otypes, list) and len(otypes) == 1:
            return numpy.empty(shape, otypes[0])
        result = pyfunc(*[numpy.empty((), numpy.asarray(arg).dtype).item() for arg in args])
        return numpy.empty(shape, unknown()) if certainly(result, (int, float)) else unknown()
    return vectorize

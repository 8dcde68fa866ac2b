"""Functions that are a few steps of other functions, or that call one of the user's."""

from typing import Any

import numpy

def apply_along_axis(func1d: Any, axis: Any, arr: Any, *args: Any, **kwargs: Any) -> Any:
    lines = numpy.moveaxis(arr, axis, -1)
    result = numpy.asarray(func1d(numpy.empty(lines.shape[-1], lines.dtype), *args, **kwargs))
    axis %= lines.ndim
    return numpy.empty((*lines.shape[:axis], *result.shape, *lines.shape[axis:-1]), result.dtype)

def fromfunction(
    function: Any, shape: Any, *, dtype: Any = float, like: object = None, **kwargs: Any
) -> Any:
    return function(*numpy.indices(shape, dtype), **kwargs)

def piecewise(x: Any, condlist: object, funclist: object, *args: object, **kw: object) -> Any:
    return numpy.empty_like(x)

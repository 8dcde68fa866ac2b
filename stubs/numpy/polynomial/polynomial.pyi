"""Power series, whose coefficients come lowest power first."""

from typing import Any

import numpy
from _helpers import certainly, unknown

def polyfit(x: Any, y: Any, deg: Any, rcond: Any = None, full: Any = False, w: Any = None) -> Any:
    if full or not certainly(deg, int):
        return unknown()
    dtype = numpy.result_type(numpy.asarray(x) + 0.0, numpy.asarray(y) + 0.0)
    return numpy.polyfit(x, y, deg, w=w).astype(dtype if w is None else unknown())

def polyval(x: Any, c: Any, tensor: Any = True) -> Any:
    if not certainly(x, (numpy.ndarray, list, tuple, int, float)) or not tensor:
        return unknown()
    c = numpy.atleast_1d(c) + 0.0
    x = x if isinstance(x, (int, float)) else numpy.asarray(x)
    return numpy.empty((*c.shape[1:], *numpy.shape(x)), numpy.result_type(c, x))

"""Polynomials as vectors of coefficients, the highest power first."""

from typing import Any

import numpy
from _helpers import certainly, surely, unknown
from _markers import rule

from shapecheck import Array

@rule("statistics.fit_polynomial")
def polyfit(
    x: object,
    y: object,
    deg: int,
    rcond: object = None,
    full: bool = False,
    w: object = None,
    cov: object = False,
) -> Any: ...
@rule("statistics.evaluate_polynomial")
def polyval(p: object, x: object) -> Array: ...
def polyder(p: Any, m: Any = 1) -> Any:
    if not certainly(p, (numpy.ndarray, list, tuple)):
        return unknown()
    p = numpy.asarray(p)
    return p[:-m] * numpy.arange(len(p))[:-m] if m else p

def polyadd(a1: Any, a2: Any) -> Any:
    if not all(certainly(each, (numpy.ndarray, list, tuple)) for each in (a1, a2)):
        return unknown()
    a1, a2 = numpy.atleast_1d(a1, a2)
    if not (surely(a1.ndim == 1) and surely(a2.ndim == 1)):
        return unknown()
    return numpy.empty(max(len(a1), len(a2)), numpy.result_type(a1, a2))

polysub = polyadd

class poly1d:
    """Its degree is unknown, since leading zeros are dropped."""

    def __init__(self, c_or_r: Any, r: Any = False, variable: object = None) -> None:
        known = certainly(c_or_r, (numpy.ndarray, list, tuple)) and r is False
        self._dtype = numpy.asarray(c_or_r).dtype if known else unknown()
    def __call__(self, val: Any) -> Any:
        if not certainly(val, (numpy.ndarray, list, tuple, int, float)):
            return unknown()
        return polyval(numpy.empty(1, self._dtype), val)

"""Special functions."""

from typing import Any

import _given
import numpy
from _helpers import certainly, surely, unknown
from numpy._arithmetic import _inexact

def _unary(x: Any, /, *args: Any, **options: Any) -> Any:
    found = _inexact(x, *args, **options)
    if surely(numpy.asarray(x).dtype in _NARROW):
        # These have no loops for half precision, and differ in which they take instead.
        return _given.array(found.shape, _given.FLOAT) if certainly(x, _PLAIN) else unknown()
    return found

_NARROW = (numpy.bool, numpy.int8, numpy.uint8, numpy.int16, numpy.uint16, numpy.float16)

expit = logit = log_expit = erf = erfc = erfcx = erfinv = erfcinv = ndtr = ndtri = _unary
gamma = gammaln = loggamma = digamma = psi = log_ndtr = entr = expm1 = log1p = _unary
i0 = i1 = i0e = i1e = j0 = j1 = k0 = k1 = y0 = y1 = _unary

def _binary(x1: Any, x2: Any, /, *args: object, **options: object) -> Any:
    if not surely(isinstance(x1, _PLAIN) and isinstance(x2, _PLAIN) and not args):
        # Tensors and tables come back as their own kind.
        return unknown()
    return _given.array(
        numpy.broadcast_shapes(numpy.shape(x1), numpy.shape(x2)), _any_inexact(x1, x2)
    )

_PLAIN = (numpy.ndarray, int, float, list, tuple)

def _any_inexact(x1: Any, x2: Any) -> Any:
    is_double = (
        numpy.asarray(x1).dtype == numpy.float64 and numpy.asarray(x2).dtype == numpy.float64
    )
    return "float64" if surely(is_double) else None

xlogy = xlog1py = kl_div = rel_entr = beta = betaln = binom = gammainc = gammaincc = _binary
jv = iv = kv = yv = huber = boxcox = _binary

def softmax(x: Any, axis: Any = None) -> Any:
    values = numpy.exp(numpy.asarray(x))
    numpy.sum(values, axis)
    return values

def log_softmax(x: Any, axis: Any = None) -> Any:
    return softmax(x, axis)

def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: Any = False, return_sign: Any = False
) -> Any:
    # Integers of any width become doubles, and a Python number changes no precision.
    values = numpy.atleast_1d(numpy.asarray(a)) * 1.0
    if not (b is None or certainly(b, (int, float))):
        values = values * numpy.asarray(b)
    total = numpy.sum(values, axis, keepdims=keepdims)
    return (total, total.copy()) if return_sign else total

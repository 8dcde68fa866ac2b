"""Distributions."""

from typing import Any

import _given
import numpy
from _given import rank_is
from _helpers import certainly, is_known, surely, unknown
from scipy import _checks

pdf = rvs = _given.array

def _shape_of(*values: Any) -> Any:
    return numpy.broadcast_shapes(*[numpy.shape(value) for value in values])

class _Scalar(unknown()):
    """A distribution of numbers. Its parameters, and the points asked about, are broadcast."""

    def __init__(self, count: Any, given: Any = ()) -> None: ...
    def __call__(self, *args: Any, **options: Any) -> Any:
        return _Scalar(0, (*args, *options.values()))
    def pdf(self, *args: Any, **options: Any) -> Any:
        return pdf(_shape_of(*self.given, *args, *options.values()), "float64")
    def rvs(self, *args: Any, size: Any = None, random_state: object = None, **options: Any) -> Any:
        # The size may also be given by position, after the parameters.
        if not surely(len(args) <= self.count):
            return unknown()
        shape = _shape_of(*self.given, *args, *options.values()) if size is None else size
        found = rvs(shape, "float64")
        return unknown() if rank_is(found, 0) else found

    logpdf = cdf = logcdf = sf = logsf = ppf = isf = pdf

norm = uniform = expon = laplace = cauchy = logistic = _Scalar(2)
t = chi2 = gamma = lognorm = _Scalar(3)
beta = truncnorm = f = _Scalar(4)

class _Gaussian(unknown()):
    def __init__(self, mean: Any, cov: Any) -> None:
        centre, spread = numpy.asarray(mean), numpy.asarray(cov)
        self._length = None
        if mean is not None and rank_is(centre, 1) and surely(len(centre) > 1):
            self._length = len(centre)
            if rank_is(spread, 2):
                _checks.multivariate_normal(len(centre), spread.shape[0])
                _checks.multivariate_normal(len(centre), spread.shape[1])
    def pdf(self, x: Any) -> Any:
        points = numpy.asarray(x)
        if not (certainly(self._length, int) and is_known(points.ndim) and points.ndim > 0):
            return unknown()
        if surely(points.shape[-1] > 1):
            _checks.multivariate_normal(self._length, points.shape[-1])
        return numpy.squeeze(pdf(points.shape[:-1], "float64"))
    def rvs(self, size: Any = 1, random_state: object = None) -> Any:
        if not (certainly(self._length, int) and certainly(size, (int, tuple))):
            return unknown()
        return numpy.squeeze(rvs((*rvs(size).shape, self._length), "float64"))

    logpdf = pdf

class _Gaussians(unknown()):
    def __call__(self, mean: Any = None, cov: Any = 1, *args: object, **options: object) -> Any:
        return _Gaussian(mean, cov)
    def pdf(self, x: Any, mean: Any = None, cov: Any = 1, allow_singular: object = False) -> Any:
        return _Gaussian(mean, cov).pdf(x)
    def rvs(
        self, mean: Any = None, cov: Any = 1, size: Any = 1, random_state: object = None
    ) -> Any:
        return _Gaussian(mean, cov).rvs(size)

    logpdf = pdf

multivariate_normal = _Gaussians()

def zscore(a: Any, axis: Any = 0, *args: object, **options: object) -> Any:
    if not certainly(a, (numpy.ndarray, list)):
        return unknown()
    return numpy.asarray(a) - numpy.mean(a, axis, keepdims=True)

from _markers import rule

from shapecheck import Array

class _LocationAndScale:
    @rule("jax.scipy.special", {"second": "loc", "third": "scale"})
    def logpdf(self, x: object, loc: object = 0, scale: object = 1) -> Array: ...
    pdf = cdf = logcdf = sf = logsf = ppf = logpdf

norm = cauchy = laplace = logistic = expon = uniform = _LocationAndScale()

from _markers import Ints, rule
from jax.nn import logsumexp

from shapecheck import Array

@rule("jax.scipy.special")
def _unary(x: object, /) -> Array: ...
@rule("jax.scipy.special", {"second": "y"})
def _binary(x: object, y: object, /) -> Array: ...
@rule("jax.scipy.special", {"second": "b", "third": "x"})
def betainc(a: object, b: object, x: object) -> Array: ...
@rule("jax.nn.normalize")
def softmax(x: object, /, *, axis: Ints | None = None) -> Array: ...

log_softmax = softmax
erf = erfc = erfinv = expit = logit = ndtr = ndtri = log_ndtr = entr = _unary
gamma = gammaln = digamma = factorial = i0 = i0e = i1 = i1e = _unary
beta = betaln = gammainc = gammaincc = xlogy = xlog1py = rel_entr = kl_div = _binary

"""`torch.special`."""

from _markers import Num, rule
from torch._arithmetic import (
    digamma,
    erf,
    erfc,
    erfinv,
    exp2,
    expm1,
    i0,
    log1p,
    log_softmax,
    logit,
    polygamma,
    round,
    sinc,
    softmax,
    xlogy,
)
from torch._reductions import logsumexp

from shapecheck import Tensor

expit = exp2
psi = gammaln = entr = erfcx = i0e = i1 = i1e = ndtr = ndtri = log_ndtr = airy_ai = erf
bessel_j0 = bessel_j1 = bessel_y0 = bessel_y1 = spherical_bessel_j0 = erf
modified_bessel_i0 = modified_bessel_i1 = modified_bessel_k0 = modified_bessel_k1 = erf
scaled_modified_bessel_k0 = scaled_modified_bessel_k1 = erf
xlog1py = zeta = xlogy

@rule("scans.scan", accepts="real number", gives="inexact")
def multigammaln(input: Tensor, p: int) -> Tensor: ...
@rule("elementwise.binary", accepts="floating")
def gammainc(input: Tensor, other: Tensor) -> Tensor: ...
@rule("elementwise.binary", {"other": "n"}, accepts="real", gives="inexact")
def _polynomial(x: Tensor | Num, n: Tensor | Num) -> Tensor: ...

gammaincc = gammainc
chebyshev_polynomial_t = chebyshev_polynomial_u = _polynomial
chebyshev_polynomial_v = chebyshev_polynomial_w = _polynomial
shifted_chebyshev_polynomial_t = shifted_chebyshev_polynomial_u = _polynomial
shifted_chebyshev_polynomial_v = shifted_chebyshev_polynomial_w = _polynomial
hermite_polynomial_h = hermite_polynomial_he = _polynomial
laguerre_polynomial_l = legendre_polynomial_p = _polynomial

"""Random arrays: `Generator`, and `RandomState`, whose methods are also the module's functions.

Without a size, most draws are Python numbers, so few results are declared as arrays.
"""

from typing import Any

from _markers import native, rule

from shapecheck import Array

class _Distributions:
    def __init__(self, *args: object, **options: object) -> None: ...
    @rule("sampling.standard")
    def standard_cauchy(self, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "scale"})
    def normal(self, loc: object = 0.0, scale: object = 1.0, size: object = None) -> Any: ...
    laplace = logistic = gumbel = normal
    @rule("sampling.draw", {"second": "sigma"})
    def lognormal(self, mean: object = 0.0, sigma: object = 1.0, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "high"})
    def uniform(self, low: object = 0.0, high: object = 1.0, size: object = None) -> Any: ...
    @rule("sampling.draw")
    def exponential(self, scale: object = 1.0, size: object = None) -> Any: ...
    rayleigh = exponential
    @rule("sampling.draw", {"second": "b"})
    def beta(self, a: object, b: object, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "scale"})
    def gamma(self, shape: object, scale: object = 1.0, size: object = None) -> Any: ...
    @rule("sampling.draw")
    def chisquare(self, df: object, size: object = None) -> Any: ...
    standard_t = chisquare
    @rule("sampling.draw", {"second": "nonc"})
    def noncentral_chisquare(self, df: object, nonc: object, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "dfden"})
    def f(self, dfnum: object, dfden: object, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "dfden", "third": "nonc"})
    def noncentral_f(
        self, dfnum: object, dfden: object, nonc: object, size: object = None
    ) -> Any: ...
    @rule("sampling.draw")
    def pareto(self, a: object, size: object = None) -> Any: ...
    weibull = power = pareto
    @rule("sampling.draw", {"second": "kappa"})
    def vonmises(self, mu: object, kappa: object, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "scale"})
    def wald(self, mean: object, scale: object, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "mode", "third": "right"})
    def triangular(self, left: object, mode: object, right: object, size: object = None) -> Any: ...
    @rule("sampling.draw", kind=int)
    def poisson(self, lam: object = 1.0, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "p"}, kind=int)
    def binomial(self, n: object, p: object, size: object = None) -> Any: ...
    negative_binomial = binomial
    @rule("sampling.draw", kind=int)
    def geometric(self, p: object, size: object = None) -> Any: ...
    logseries = geometric
    @rule("sampling.draw", kind=int)
    def zipf(self, a: object, size: object = None) -> Any: ...
    @rule("sampling.draw", {"second": "nbad", "third": "nsample"}, kind=int)
    def hypergeometric(
        self, ngood: object, nbad: object, nsample: object, size: object = None
    ) -> Any: ...
    @rule("sampling.standard")
    def random(self, size: object = None, dtype: object = None) -> Any: ...
    standard_normal = random
    @rule("sampling.standard")
    def standard_exponential(
        self, size: object = None, dtype: object = None, method: object = "zig"
    ) -> Any: ...
    @rule("sampling.draw")
    def standard_gamma(self, shape: object, size: object = None, dtype: object = None) -> Any: ...
    @rule("sampling.multivariate_normal")
    def multivariate_normal(
        self, mean: object, cov: object, size: object = None, *checks: object, **options: object
    ) -> Array: ...
    @rule("sampling.dirichlet")
    def dirichlet(self, alpha: object, size: object = None) -> Array: ...
    @native("numpy.shuffle")
    def shuffle(self, x: object, axis: int = 0) -> None: ...
    @rule("sampling.permutation")
    def permutation(self, x: object, axis: int = 0) -> Array: ...

class Generator(_Distributions):
    @rule("sampling.integers")
    def integers(
        self,
        low: object,
        high: object = None,
        size: object = None,
        dtype: object = None,
        endpoint: object = False,
    ) -> Array: ...
    @rule("sampling.choice")
    def choice(
        self,
        a: object,
        size: object = None,
        replace: object = True,
        p: object = None,
        axis: int = 0,
        shuffle: object = True,
    ) -> Any: ...
    @rule("sampling.counts")
    def multinomial(self, n: object, pvals: object, size: object = None) -> Array: ...
    @rule("sampling.permuted")
    def permuted(self, x: object, *, axis: int | None = None) -> Array: ...
    def spawn(self, n_children: int) -> Any:
        return [Generator() for _ in range(n_children)]

class RandomState(_Distributions):
    @rule("sampling.standard_of_sizes")
    def rand(self, *args: object) -> Any: ...
    randn = rand
    @rule("sampling.standard")
    def random_sample(self, size: object = None) -> Any: ...
    @rule("sampling.integers", legacy=True)
    def randint(
        self, low: object, high: object = None, size: object = None, dtype: object = None
    ) -> Any: ...
    @rule("sampling.choice")
    def choice(
        self, a: object, size: object = None, replace: object = True, p: object = None
    ) -> Any: ...
    @rule("sampling.counts", legacy=True)
    def multinomial(self, n: object, pvals: object, size: object = None) -> Array: ...
    @rule("sampling.integers", legacy=True, dtype=None, endpoint=True)
    def random_integers(self, low: object, high: object = None, size: object = None) -> Any: ...
    def seed(self, seed: object = None) -> None: ...

def default_rng(seed: object = None) -> Generator:
    return Generator()

_shared = RandomState()

beta = _shared.beta
binomial = _shared.binomial
chisquare = _shared.chisquare
choice = _shared.choice
dirichlet = _shared.dirichlet
exponential = _shared.exponential
f = _shared.f
gamma = _shared.gamma
geometric = _shared.geometric
gumbel = _shared.gumbel
hypergeometric = _shared.hypergeometric
laplace = _shared.laplace
logistic = _shared.logistic
lognormal = _shared.lognormal
logseries = _shared.logseries
multinomial = _shared.multinomial
multivariate_normal = _shared.multivariate_normal
negative_binomial = _shared.negative_binomial
noncentral_chisquare = _shared.noncentral_chisquare
noncentral_f = _shared.noncentral_f
normal = _shared.normal
pareto = _shared.pareto
permutation = _shared.permutation
poisson = _shared.poisson
power = _shared.power
rand = _shared.rand
randint = _shared.randint
randn = _shared.randn
random = _shared.random
random_integers = _shared.random_integers
rayleigh = _shared.rayleigh
seed = _shared.seed
shuffle = _shared.shuffle
standard_cauchy = _shared.standard_cauchy
standard_exponential = _shared.standard_exponential
standard_gamma = _shared.standard_gamma
standard_normal = _shared.standard_normal
standard_t = _shared.standard_t
triangular = _shared.triangular
uniform = _shared.uniform
vonmises = _shared.vonmises
wald = _shared.wald
weibull = _shared.weibull
zipf = _shared.zipf
random_sample = ranf = sample = _shared.random_sample

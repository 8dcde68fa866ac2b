"""Keys, old and new, and samples of distributions."""

from _markers import rule

from shapecheck import Array

@rule("jax.random.new_key", is_old=False)
def key(seed: object, *, impl: object = None) -> Array: ...
@rule("jax.random.new_key", is_old=True)
def PRNGKey(seed: object, *, impl: object = None) -> Array: ...
@rule("jax.random.split")
def split(key: object, num: object = 2) -> Array: ...
@rule("jax.random.split")
def fold_in(key: object, data: object) -> Array: ...
@rule("attributes.itself")
def clone(key: Array) -> Array: ...
@rule("jax.random.key_data")
def key_data(keys: Array) -> Array: ...
@rule("jax.random.wrap_key_data")
def wrap_key_data(key_bits_array: Array, *, impl: object = None) -> Array: ...
@rule("jax.random.categorical")
def categorical(
    key: object,
    logits: object,
    axis: int = -1,
    shape: object = None,
    replace: object = True,
    mode: object = None,
) -> Array: ...
@rule("jax.random.choice")
def choice(
    key: object,
    a: object,
    shape: object = (),
    replace: object = True,
    p: object = None,
    axis: int = 0,
    mode: object = None,
) -> Array: ...
@rule("jax.random.permutation")
def permutation(key: object, x: object, axis: int = 0, independent: object = False) -> Array: ...
@rule("jax.random.dirichlet")
def dirichlet(key: object, alpha: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.multivariate_normal")
def multivariate_normal(
    key: object,
    mean: object,
    cov: object,
    shape: object = None,
    dtype: object = None,
    method: object = "cholesky",
) -> Array: ...
@rule("jax.random.sample", accepts="inexact")
def normal(key: object, shape: object = (), dtype: object = None) -> Array: ...
@rule("jax.random.uniform")
def uniform(
    key: object,
    shape: object = (),
    dtype: object = None,
    minval: object = 0.0,
    maxval: object = 1.0,
) -> Array: ...
@rule(
    "jax.random.sample", {"first": "minval", "second": "maxval"}, default="int64", accepts="integer"
)
def randint(
    key: object, shape: object, minval: object, maxval: object, dtype: object = None
) -> Array: ...
@rule("jax.random.sample", {"first": "p"}, default="bool", accepts="any")
def bernoulli(
    key: object, p: object = 0.5, shape: object = None, mode: object = "low"
) -> Array: ...
@rule("jax.random.sample", {"first": "lower", "second": "upper"})
def truncated_normal(
    key: object, lower: object, upper: object, shape: object = None, dtype: object = None
) -> Array: ...
@rule("jax.random.sample")
def gumbel(key: object, shape: object = (), dtype: object = None, mode: object = None) -> Array: ...
@rule("jax.random.sample")
def exponential(key: object, shape: object = (), dtype: object = None) -> Array: ...
@rule("jax.random.sample", default="int64", accepts="any")
def rademacher(key: object, shape: object = (), dtype: object = None) -> Array: ...
@rule("jax.random.sample", default="uint64", accepts="integer")
def bits(key: object, shape: object = (), dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "a", "second": "b"})
def beta(
    key: object, a: object, b: object, shape: object = None, dtype: object = None
) -> Array: ...
@rule("jax.random.sample", {"first": "n", "second": "p"})
def binomial(
    key: object, n: object, p: object, shape: object = None, dtype: object = None
) -> Array: ...
@rule("jax.random.sample", {"first": "a"})
def gamma(key: object, a: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "df"})
def chisquare(key: object, df: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "b"})
def pareto(key: object, b: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "scale"})
def rayleigh(key: object, scale: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "mean"})
def wald(key: object, mean: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "sigma"})
def lognormal(
    key: object, sigma: object = 1.0, shape: object = None, dtype: object = None
) -> Array: ...
@rule("jax.random.sample", {"first": "lam"}, default="int64", accepts="any")
def poisson(key: object, lam: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "p"}, default="int64", accepts="any")
def geometric(key: object, p: object, shape: object = None, dtype: object = None) -> Array: ...
@rule("jax.random.sample", {"first": "left", "second": "mode", "third": "right"})
def triangular(
    key: object,
    left: object,
    mode: object,
    right: object,
    shape: object = None,
    dtype: object = None,
) -> Array: ...

laplace = logistic = cauchy = maxwell = exponential
loggamma = gamma
t = chisquare

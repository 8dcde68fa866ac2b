"""Random arrays. A key is two unsigned words."""

from _markers import rule

from shapecheck import Array

@rule("creation.filled", shape=(2,), dtype="uint32")
def key(seed: object) -> Array: ...
@rule("mlx.sampling.split")
def split(key: object, num: object = 2) -> Array: ...
@rule("mlx.sampling.draw", {"first": "low", "second": "high"})
def uniform(
    low: object = 0, high: object = 1, shape: object = (), dtype: object = None, key: object = None
) -> Array: ...
@rule("mlx.sampling.draw", {"first": "loc", "second": "scale"}, accepts="inexact")
def normal(
    shape: object = (),
    dtype: object = None,
    loc: object = None,
    scale: object = None,
    key: object = None,
) -> Array: ...
@rule("mlx.sampling.draw", {"first": "low", "second": "high"}, accepts="bits", default="int32")
def randint(
    low: object, high: object, shape: object = (), dtype: object = None, key: object = None
) -> Array: ...
@rule("mlx.sampling.draw", {"first": "lower", "second": "upper"})
def truncated_normal(
    lower: object, upper: object, shape: object = None, dtype: object = None, key: object = None
) -> Array: ...
@rule("mlx.sampling.draw")
def gumbel(shape: object = (), dtype: object = None, key: object = None) -> Array: ...
@rule("mlx.sampling.draw")
def laplace(
    shape: object = (),
    dtype: object = None,
    loc: object = 0.0,
    scale: object = 1.0,
    key: object = None,
) -> Array: ...
@rule("mlx.sampling.bernoulli")
def bernoulli(p: object = 0.5, shape: object = None, key: object = None) -> Array: ...
@rule("mlx.sampling.categorical")
def categorical(
    logits: object,
    axis: int = -1,
    shape: object = None,
    num_samples: object = None,
    key: object = None,
) -> Array: ...
@rule("mlx.sampling.multivariate_normal")
def multivariate_normal(
    mean: object, cov: object, shape: object = (), dtype: object = None, key: object = None
) -> Array: ...
@rule("mlx.sampling.permutation")
def permutation(x: object, axis: int = 0, key: object = None) -> Array: ...

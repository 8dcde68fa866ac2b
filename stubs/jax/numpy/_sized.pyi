"""Functions whose size depends on values, unless an argument fixes it."""

from typing import Any, NamedTuple, overload

from _markers import rule
from jax._numpy._reductions import _UniqueAll, _UniqueCounts, _UniqueInverse

from shapecheck import Array

@overload
@rule("jax.sized.nonzero", as_tuple=True)
def where(condition: object, /, *, size: object = None, fill_value: object = None) -> Any: ...
@overload
@rule("elementwise.choose", {"input": "x", "other": "y"})
def where(condition: object, x: object, y: object, /) -> Array: ...
@rule("jax.sized.nonzero", as_tuple=True)
def nonzero(a: object, *, size: object = None, fill_value: object = None) -> Any: ...
@rule("jax.sized.nonzero")
def argwhere(a: object, *, size: object = None, fill_value: object = None) -> Array: ...
@rule("jax.sized.flat_nonzero")
def flatnonzero(a: object, *, size: object = None, fill_value: object = None) -> Array: ...
@rule("jax.sized.compress", {"input": "a"})
def compress(
    condition: object,
    a: object,
    axis: int | None = None,
    *,
    size: object = None,
    fill_value: object = 0,
) -> Array: ...
@rule("jax.sized.compress", {"input": "arr"}, flat=True)
def extract(
    condition: object, arr: object, *, size: object = None, fill_value: object = 0
) -> Array: ...
@rule("jax.sized.unique")
def unique(
    ar: object,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    size: object = None,
    **options: object,
) -> Any: ...
@rule("jax.sized.unique")
def unique_values(x: object, /, *, size: object = None, fill_value: object = None) -> Array: ...
@rule("jax.sized.unique", return_counts=True)
def unique_counts(
    x: object, /, *, size: object = None, fill_value: object = None
) -> _UniqueCounts: ...
@rule("jax.sized.unique", return_inverse=True)
def unique_inverse(
    x: object, /, *, size: object = None, fill_value: object = None
) -> _UniqueInverse: ...
@rule("jax.sized.unique", return_index=True, return_inverse=True, return_counts=True)
def unique_all(x: object, /, *, size: object = None, fill_value: object = None) -> _UniqueAll: ...
@rule("jax.sized.set_operation", {"other": "ar2"})
def intersect1d(
    ar1: object,
    ar2: object,
    assume_unique: object = False,
    return_indices: bool = False,
    *,
    size: object = None,
    fill_value: object = None,
) -> Any: ...
@rule("jax.sized.set_operation", {"other": "ar2"})
def union1d(
    ar1: object, ar2: object, *, size: object = None, fill_value: object = None
) -> Array: ...
@rule("jax.sized.set_operation", {"other": "ar2"})
def setxor1d(
    ar1: object,
    ar2: object,
    assume_unique: object = False,
    *,
    size: object = None,
    fill_value: object = None,
) -> Array: ...
@rule("jax.sized.set_operation", {"other": "ar2"}, promotes=False)
def setdiff1d(
    ar1: object,
    ar2: object,
    assume_unique: object = False,
    *,
    size: object = None,
    fill_value: object = None,
) -> Array: ...
@rule("jax.sized.bincount")
def bincount(
    x: object, weights: object = None, minlength: int = 0, *, length: object = None
) -> Array: ...
@rule("jax.sized.repeat")
def repeat(
    a: object, repeats: object, axis: int | None = None, *, total_repeat_length: object = None
) -> Array: ...

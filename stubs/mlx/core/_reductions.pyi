"""Reductions, scans and sorting."""

from typing import Any

from _markers import Ints, rule
from mlx._numpy._reductions import diff

from shapecheck import Array

_Axes = Ints | None

@rule("mlx.arrays.reduce", gives="total", fold="+", adds_up=True)
def sum(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="total", fold="*")
def prod(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="quotient", adds_up=True)
def mean(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="quotient")
def logsumexp(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="quotient", nonempty=True)
def median(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", nonempty=True)
def max(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="bool")
def all(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="index", nonempty=True)
def argmax(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", dtype="int32")
def count_nonzero(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@rule("mlx.arrays.reduce", gives="spread")
def var(
    a: object, /, axis: _Axes = None, keepdims: bool = False, ddof: object = 0, **options: object
) -> Array: ...
@rule("mlx.arrays.extremes")
def minmax(a: object, /, axis: _Axes = None, keepdims: bool = False) -> Any: ...
@rule("mlx.arrays.along_axes")
def softmax(a: object, /, axis: _Axes = None, *, precise: object = False) -> Array: ...
@rule("mlx.arrays.cumulative_sum")
def cumsum(
    a: object,
    /,
    axis: int | None = None,
    *,
    reverse: object = False,
    inclusive: object = True,
    dtype: object = None,
) -> Array: ...
@rule("mlx.arrays.scan")
def cumprod(
    a: object, /, axis: int | None = None, *, dtype: object = None, **options: object
) -> Array: ...
@rule("mlx.arrays.scan", gives="quotient")
def logcumsumexp(a: object, /, axis: int | None = None, **options: object) -> Array: ...
@rule("ordering.sort")
def sort(a: object, /, axis: int | None = -1) -> Array: ...
@rule("ordering.sort", gives="index")
def argsort(a: object, /, axis: int | None = -1) -> Array: ...
@rule("ordering.partition")
def partition(a: object, /, kth: object, axis: int | None = -1) -> Array: ...
@rule("ordering.partition", gives="index")
def argpartition(a: object, /, kth: object, axis: int | None = -1) -> Array: ...
@rule("mlx.arrays.top")
def topk(a: object, /, k: object, axis: int | None = -1) -> Array: ...
@rule("mlx.arrays.search_sorted")
def searchsorted(sorted_sequence: object, values: object, /, side: object = "left") -> Array: ...

min = max
any = all
argmin = argmax
std = var
cummax = cummin = cumprod

"""Reductions, scans, sorting, searching, counting and statistics.

Operands are typed `object`, since numbers and nested sequences are converted.
`shapecheck._rules.operands` has the values of `accepts=` and `gives=`.
"""

from typing import Any, NamedTuple

from _markers import Ints, rule, shares, writes, writes_if

from shapecheck import Array

_Axes = Ints | None

class _UniqueCounts(NamedTuple):
    values: Array
    counts: Array

class _UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array

class _UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array

@rule("reductions.reduce", gives="total", fold="+", adds_up=True)
def sum(
    a: object,
    axis: _Axes = None,
    dtype: object = None,
    out: None = None,
    keepdims: bool = False,
    initial: object = None,
    where: object = None,
) -> Array: ...
@rule("reductions.reduce", gives="total", fold="*")
def prod(
    a: object,
    axis: _Axes = None,
    dtype: object = None,
    out: None = None,
    keepdims: bool = False,
    initial: object = None,
    where: object = None,
) -> Array: ...
@rule("reductions.reduce", gives="quotient", adds_up=True)
def mean(
    a: object,
    axis: _Axes = None,
    dtype: object = None,
    out: None = None,
    keepdims: bool = False,
    *,
    where: object = None,
) -> Array: ...
@rule("reductions.variance")
def std(
    a: object,
    axis: _Axes = None,
    dtype: object = None,
    out: None = None,
    ddof: object = 0,
    keepdims: bool = False,
    *,
    where: object = None,
    correction: object = None,
    **options: object,
) -> Array: ...
@rule("reductions.reduce", gives="quotient", skips_nan=True, adds_up=True)
def nanmean(
    a: object,
    axis: _Axes = None,
    dtype: object = None,
    out: None = None,
    keepdims: bool = False,
    *,
    where: object = None,
) -> Array: ...
@rule("reductions.variance", skips_nan=True)
def nanstd(
    a: object,
    axis: _Axes = None,
    dtype: object = None,
    out: None = None,
    ddof: object = 0,
    keepdims: bool = False,
    *,
    where: object = None,
    correction: object = None,
    **options: object,
) -> Array: ...
@rule("reductions.reduce", nonempty=True, fold="max")
def max(
    a: object,
    axis: _Axes = None,
    out: None = None,
    keepdims: bool = False,
    initial: object = None,
    where: object = None,
) -> Array: ...
@rule("reductions.reduce", nonempty=True, fold="min")
def min(
    a: object,
    axis: _Axes = None,
    out: None = None,
    keepdims: bool = False,
    initial: object = None,
    where: object = None,
) -> Array: ...
@rule("reductions.reduce", gives="bool")
def all(
    a: object, axis: _Axes = None, out: None = None, keepdims: bool = False, *, where: object = None
) -> Array: ...
@rule("reductions.reduce", gives="index", nonempty=True)
def argmax(
    a: object, axis: int | None = None, out: None = None, *, keepdims: bool = False
) -> Array: ...
@writes_if("overwrite_input")
@rule("reductions.reduce", gives="quotient")
def median(
    a: object,
    axis: _Axes = None,
    out: None = None,
    overwrite_input: object = False,
    keepdims: bool = False,
) -> Array: ...

nansum = sum
nanprod = prod
var = std
nanvar = nanstd
amax = nanmax = max
amin = nanmin = min
any = all
argmin = nanargmax = nanargmin = argmax
nanmedian = median

@rule("reductions.reduce", accepts="number", nonempty=True)
def ptp(a: object, axis: _Axes = None, out: None = None, keepdims: bool = False) -> Array: ...
@rule("reductions.count_nonzero")
def count_nonzero(a: object, axis: _Axes = None, *, keepdims: bool = False) -> Array: ...
@rule("statistics.average")
def average(
    a: object,
    axis: _Axes = None,
    weights: object = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any: ...
@writes_if("overwrite_input")
@rule("statistics.quantile")
def quantile(
    a: object,
    q: object,
    axis: _Axes = None,
    out: None = None,
    overwrite_input: object = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: object = None,
) -> Array: ...
@writes_if("overwrite_input")
@rule("statistics.quantile", percent=True)
def percentile(
    a: object,
    q: object,
    axis: _Axes = None,
    out: None = None,
    overwrite_input: object = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: object = None,
) -> Array: ...

nanquantile = quantile
nanpercentile = percentile

@rule("statistics.covariance")
def cov(
    m: object,
    y: object = None,
    rowvar: bool = True,
    bias: object = False,
    ddof: object = None,
    fweights: object = None,
    aweights: object = None,
    *,
    dtype: object = None,
) -> Array: ...
@rule("statistics.covariance")
def corrcoef(
    x: object, y: object = None, rowvar: bool = True, *, dtype: object = None
) -> Array: ...
@rule("statistics.interpolate")
def interp(
    x: object,
    xp: object,
    fp: object,
    left: object = None,
    right: object = None,
    period: object = None,
) -> Array: ...
@rule("scans.scan", gives="total", fold="+")
def cumsum(a: object, axis: int | None = None, dtype: object = None) -> Array: ...
@rule("scans.scan", gives="total", fold="*")
def cumprod(a: object, axis: int | None = None, dtype: object = None) -> Array: ...
@rule("scans.cumulative")
def cumulative_sum(
    x: object, /, *, axis: int | None = None, dtype: object = None, include_initial: bool = False
) -> Array: ...

nancumsum = cumsum
nancumprod = cumprod
cumulative_prod = cumulative_sum

@shares
@rule("scans.diff")
def diff(
    a: object, n: int = 1, axis: int = -1, prepend: object = None, append: object = None
) -> Array: ...
@rule("scans.flat_diff")
def ediff1d(ary: object, to_end: object = None, to_begin: object = None) -> Array: ...
@rule("scans.gradient", {"spacing": "varargs"})
def gradient(f: object, *varargs: object, axis: _Axes = None, edge_order: int = 1) -> Any: ...
@rule("scans.trapezoid")
def trapezoid(y: object, x: object = None, dx: object = 1.0, axis: int = -1) -> Array: ...
@rule("scans.unwrap")
def unwrap(
    p: object, discont: object = None, axis: int = -1, *, period: object = None
) -> Array: ...
@rule("ordering.sort")
def sort(
    a: object,
    axis: int | None = -1,
    kind: object = None,
    order: object = None,
    *,
    stable: object = None,
) -> Array: ...
@rule("ordering.sort", gives="index")
def argsort(
    a: object,
    axis: int | None = -1,
    kind: object = None,
    order: object = None,
    *,
    stable: object = None,
) -> Array: ...
@rule("ordering.partition")
def partition(
    a: object, kth: object, axis: int | None = -1, kind: object = None, order: object = None
) -> Array: ...
@rule("ordering.partition", gives="index")
def argpartition(
    a: object, kth: object, axis: int | None = -1, kind: object = None, order: object = None
) -> Array: ...
@rule("ordering.lexsort")
def lexsort(keys: object, axis: int = -1) -> Array: ...
@rule("ordering.bucketize", {"input": "v", "boundaries": "a"})
def searchsorted(a: object, v: object, side: object = "left", sorter: object = None) -> Array: ...
@rule("ordering.bucketize", {"boundaries": "bins"})
def digitize(x: object, bins: object, right: object = False) -> Array: ...
@rule("counting.unique")
def unique(
    ar: object,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    **options: object,
) -> Any: ...
@rule("counting.unique")
def unique_values(x: object, /) -> Array: ...
@rule("counting.unique", return_counts=True)
def unique_counts(x: object, /) -> _UniqueCounts: ...
@rule("counting.unique", return_inverse=True)
def unique_inverse(x: object, /) -> _UniqueInverse: ...
@rule("counting.unique", return_index=True, return_inverse=True, return_counts=True)
def unique_all(x: object, /) -> _UniqueAll: ...
@rule("counting.set_operation", {"other": "ar2"})
def intersect1d(
    ar1: object, ar2: object, assume_unique: object = False, return_indices: bool = False
) -> Any: ...
@rule("counting.set_operation", {"other": "ar2"})
def union1d(ar1: object, ar2: object) -> Array: ...
@rule("counting.set_operation", {"other": "ar2"})
def setxor1d(ar1: object, ar2: object, assume_unique: object = False) -> Array: ...
@rule("counting.set_operation", {"other": "ar2"}, promotes=False)
def setdiff1d(ar1: object, ar2: object, assume_unique: object = False) -> Array: ...
@rule("counting.bincount")
def bincount(x: object, /, weights: object = None, minlength: int = 0) -> Array: ...
@rule("counting.histogram")
def histogram(
    a: object,
    bins: object = 10,
    range: object = None,
    density: object = None,
    weights: object = None,
) -> tuple[Array, Array]: ...
@rule("counting.bin_edges")
def histogram_bin_edges(
    a: object, bins: object = 10, range: object = None, weights: object = None
) -> Array: ...
@rule("counting.histogram_2d")
def histogram2d(
    x: object,
    y: object,
    bins: object = 10,
    range: object = None,
    density: object = None,
    weights: object = None,
) -> tuple[Array, Array, Array]: ...
@rule("counting.histogram_dd")
def histogramdd(
    sample: object,
    bins: object = 10,
    range: object = None,
    density: object = None,
    weights: object = None,
) -> tuple[Array, Any]: ...

class ReductionMethods:
    @writes
    @rule("ordering.in_place")
    def sort(self, axis: int = -1, *args: object, **options: object) -> None: ...
    @writes
    @rule("ordering.in_place")
    def partition(self, kth: object, axis: int = -1, *args: object, **options: object) -> None: ...

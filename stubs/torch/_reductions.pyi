"""Reductions, scans, sorting, searching and counting.

`shapecheck._rules.operands` has the values of `accepts=` and `gives=`.
"""

from typing import Any, NamedTuple, overload

from _markers import Ints, Num, rule

from shapecheck import Tensor

class _Picked(NamedTuple):
    values: Tensor
    indices: Tensor

class _Extremes(NamedTuple):
    min: Tensor
    max: Tensor

class _Histogram(NamedTuple):
    hist: Tensor
    bin_edges: Any

@rule("reductions.reduce", gives="total", fold="+", adds_up=True)
def sum(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: object = None
) -> Tensor: ...
@rule("reductions.reduce", gives="total", fold="*")
def prod(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: object = None
) -> Tensor: ...
@rule("reductions.reduce", accepts="inexact", adds_up=True)
def mean(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: object = None
) -> Tensor: ...
@rule("reductions.reduce", gives="truth")
def all(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor: ...
@rule("reductions.reduce", accepts="real", nonempty=True)
def amax(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor: ...
@rule("reductions.reduce", accepts="real number", gives="index", nonempty=True)
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor: ...
@rule("reductions.spread")
def std(
    input: Tensor,
    dim: Ints | bool | None = None,
    unbiased: object = True,
    keepdim: bool = False,
    *,
    correction: object = None,
) -> Tensor: ...
@rule("reductions.spread_and_mean")
def std_mean(
    input: Tensor,
    dim: Ints | bool | None = None,
    unbiased: object = True,
    keepdim: bool = False,
    *,
    correction: object = None,
) -> tuple[Tensor, Tensor]: ...

nansum = sum
nanmean = mean
any = all
amin = amax
argmin = argmax
var = std
var_mean = std_mean

@rule("reductions.reduce", gives="inexact")
def logsumexp(input: Tensor, dim: Ints, keepdim: bool = False) -> Tensor: ...
@rule("reductions.count_nonzero")
def count_nonzero(input: Tensor, dim: Ints | None = None) -> Tensor: ...
@rule("reductions.reduce", gives="uint64")
def hash_tensor(
    input: Tensor, dim: Ints | None = None, *, keepdim: bool = False, mode: int = 0
) -> Tensor: ...
@rule("reductions.norm")
def norm(
    input: Tensor,
    p: object = "fro",
    dim: Ints | None = None,
    keepdim: bool = False,
    out: None = None,
    dtype: object = None,
) -> Tensor: ...
@rule("reductions.distance")
def dist(input: Tensor, other: Tensor, p: object = 2) -> Tensor: ...
@rule("scans.renorm")
def renorm(input: Tensor, p: object, dim: int, maxnorm: object) -> Tensor: ...
@overload
@rule("reductions.reduce", accepts="real", nonempty=True)
def max(input: Tensor) -> Tensor: ...
@overload
@rule("elementwise.binary", accepts="real")
def max(input: Tensor, other: Tensor) -> Tensor: ...
@overload
@rule("reductions.with_indices")
def max(input: Tensor, dim: int, keepdim: bool = False) -> _Picked: ...
@overload
@rule("reductions.reduce", accepts="real number")
def median(input: Tensor) -> Tensor: ...
@overload
@rule("reductions.with_indices", accepts="real number")
def median(input: Tensor, dim: int, keepdim: bool = False) -> _Picked: ...

min = max
nanmedian = median

@rule("reductions.with_indices")
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> _Picked: ...
@rule("reductions.kth_value")
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> _Picked: ...
@rule("reductions.extremes")
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> _Extremes: ...
@rule("statistics.quantile")
def quantile(
    input: Tensor,
    q: Tensor | Num,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
) -> Tensor: ...

nanquantile = quantile

@rule("statistics.covariance")
def cov(
    input: Tensor,
    *,
    correction: object = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor: ...
@rule("statistics.covariance")
def corrcoef(input: Tensor) -> Tensor: ...
@rule("scans.scan", gives="total", fold="+")
def cumsum(input: Tensor, dim: int, *, dtype: object = None) -> Tensor: ...
@rule("scans.scan", gives="total", fold="*")
def cumprod(input: Tensor, dim: int, *, dtype: object = None) -> Tensor: ...
@rule("scans.scan", accepts="inexact")
def logcumsumexp(input: Tensor, dim: int) -> Tensor: ...
@rule("scans.with_indices")
def cummax(input: Tensor, dim: int) -> _Picked: ...
@rule("scans.diff")
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor: ...
@rule("scans.gradient")
def gradient(
    input: Tensor, *, spacing: object = None, dim: Ints | None = None, edge_order: int = 1
) -> Any: ...
@rule("scans.trapezoid")
def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Num = 1, dim: int = -1) -> Tensor: ...
@rule("scans.trapezoid", cumulative=True)
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Num = 1, dim: int = -1
) -> Tensor: ...

cummin = cummax
trapz = trapezoid

@rule("scans.with_indices")
def sort(
    input: Tensor, dim: int = -1, descending: object = False, *, stable: object = False
) -> _Picked: ...
@rule("ordering.sort", gives="index")
def argsort(
    input: Tensor, dim: int = -1, descending: object = False, *, stable: object = False
) -> Tensor: ...
@rule("ordering.sort")
def msort(input: Tensor) -> Tensor: ...
@rule("ordering.top")
def topk(
    input: Tensor, k: int | Tensor, dim: int = -1, largest: object = True, sorted: object = True
) -> _Picked: ...
@rule("ordering.search_sorted", {"values": "input"})
def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Num,
    *,
    out_int32: bool = False,
    right: object = False,
    side: object = None,
    sorter: Tensor | None = None,
) -> Tensor: ...
@rule("ordering.bucketize")
def bucketize(
    input: Tensor | Num, boundaries: Tensor, *, out_int32: bool = False, right: object = False
) -> Tensor: ...
@rule("counting.unique")
def unique(
    input: Tensor,
    sorted: object = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any: ...
@rule("counting.unique")
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any: ...
@rule("counting.bincount")
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor: ...
@rule("counting.histc")
def histc(input: Tensor, bins: int = 100, min: object = 0, max: object = 0) -> Tensor: ...
@rule("counting.histogram", {"weights": "weight"})
def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: object = None,
    weight: Tensor | None = None,
    density: object = False,
) -> _Histogram: ...
@rule("counting.histogram_dd", {"weights": "weight"})
def histogramdd(
    input: Tensor,
    bins: object,
    range: object = None,
    weight: Tensor | None = None,
    density: object = False,
) -> _Histogram: ...

class ReductionMethods:
    @rule("reductions.norm")
    def norm(
        self,
        p: object = "fro",
        dim: Ints | None = None,
        keepdim: bool = False,
        dtype: object = None,
    ) -> Tensor: ...

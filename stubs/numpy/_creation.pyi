"""New arrays: from a shape, from data, from a range, or from a file.

`**options` takes `order=`, `device=`, `like=` and so on.
"""

from typing import Any

from _markers import converts, rule, shares

from shapecheck import Array

@rule("creation.blank")
def zeros(shape: object, dtype: object = None, order: object = "C", **options: object) -> Array: ...

ones = empty = zeros

@rule("creation.full")
def full(
    shape: object, fill_value: object, dtype: object = None, order: object = "C", **options: object
) -> Array: ...
@rule("creation.like")
def zeros_like(
    a: object,
    dtype: object = None,
    order: object = "K",
    subok: object = True,
    shape: object = None,
    **options: object,
) -> Array: ...

ones_like = empty_like = zeros_like

@rule("creation.like")
def full_like(
    a: object,
    fill_value: object,
    dtype: object = None,
    order: object = "K",
    subok: object = True,
    shape: object = None,
    **options: object,
) -> Array: ...
@rule("creation.eye", {"columns": "M"})
def eye(
    N: object, M: object = None, k: object = 0, dtype: object = None, **options: object
) -> Array: ...
@rule("creation.eye")
def identity(n: object, dtype: object = None, **options: object) -> Array: ...
@rule("ranges.triangle", {"columns": "M"})
def tri(
    N: object, M: object = None, k: object = 0, dtype: object = None, **options: object
) -> Array: ...
@rule("creation.vander", {"columns": "N"})
def vander(x: object, N: object = None, increasing: object = False) -> Array: ...
@converts("__array__")
@rule("creation.convert", {"data": "object"})
def array(
    object: Any,
    dtype: Any = None,
    *,
    ndmin: int = 0,
    copy: Any = True,
    order: Any = "K",
    subok: Any = False,
    like: Any = None,
) -> Array: ...
@converts("__array__")
@rule("creation.unless_suitable", {"data": "a"})
def asarray(a: object, dtype: object = None, order: object = None, **options: object) -> Array: ...

asanyarray = asarray_chkfinite = asarray

@converts("__array__")
@rule("creation.convert", {"data": "a"}, ndmin=1)
def ascontiguousarray(a: object, dtype: object = None, **options: object) -> Array: ...

asfortranarray = ascontiguousarray

@rule("creation.convert", {"data": "a"})
def require(
    a: object, dtype: object = None, requirements: object = None, **options: object
) -> Array: ...
@converts("__array__")
@rule("creation.convert", {"data": "a"})
def copy(a: object, order: object = "K", subok: object = False) -> Array: ...
@rule("creation.vector")
def frombuffer(
    buffer: object, dtype: object = None, count: int = -1, offset: object = 0, **options: object
) -> Array: ...
@rule("creation.vector")
def fromiter(iter: object, dtype: object, count: int = -1, **options: object) -> Array: ...
@rule("creation.vector")
def fromfile(
    file: object, dtype: object = None, count: int = -1, sep: object = "", **options: object
) -> Array: ...
def memmap(
    filename: object,
    dtype: Any = "uint8",
    mode: object = "r+",
    offset: object = 0,
    shape: Any = None,
    order: Any = "C",
) -> Any:
    return fromfile(filename, dtype) if shape is None else empty(shape, dtype, order)

@rule("creation.unshaped")
def loadtxt(fname: object, dtype: object = "float64", **options: object) -> Array: ...
def genfromtxt(fname: object, dtype: Any = "float64", **options: object) -> Any:
    # Names and converters may turn the rows into records.
    return loadtxt(fname, None if "names" in options or "converters" in options else dtype)

@rule("creation.vector")
def fromstring(
    string: object, dtype: object = None, count: int = -1, **options: object
) -> Array: ...
@rule("creation.convert", {"data": "x"})
def from_dlpack(x: object, /, **options: object) -> Array: ...
@rule("ranges.arange", {"end": "stop"})
def arange(
    start: object = 0,
    stop: object = None,
    step: object = None,
    dtype: object = None,
    **options: object,
) -> Array: ...
@rule("ranges.spaced_arrays")
def linspace(
    start: object,
    stop: object,
    num: object = 50,
    endpoint: object = True,
    retstep: bool = False,
    dtype: object = None,
    axis: int = 0,
    **options: object,
) -> Any: ...
@rule("ranges.spaced_arrays")
def logspace(
    start: object,
    stop: object,
    num: object = 50,
    endpoint: object = True,
    base: object = 10.0,
    dtype: object = None,
    axis: int = 0,
) -> Array: ...
@rule("ranges.spaced_arrays", widen=True)
def geomspace(
    start: object,
    stop: object,
    num: object = 50,
    endpoint: object = True,
    dtype: object = None,
    axis: int = 0,
) -> Array: ...
@rule("ranges.window")
def hanning(M: int) -> Array: ...
@rule("ranges.window")
def kaiser(M: int, beta: object) -> Array: ...

hamming = bartlett = blackman = hanning

@rule("ranges.triangle_indices", {"columns": "m", "offset": "k"}, upper=False)
def tril_indices(n: object, k: object = 0, m: object = None) -> tuple[Array, Array]: ...
@rule("ranges.triangle_indices", {"columns": "m", "offset": "k"}, upper=True)
def triu_indices(n: object, k: object = 0, m: object = None) -> tuple[Array, Array]: ...
@rule("ranges.triangle_indices_from", {"offset": "k"}, upper=False)
def tril_indices_from(arr: Array, k: object = 0) -> tuple[Array, Array]: ...
@rule("ranges.triangle_indices_from", {"offset": "k"}, upper=True)
def triu_indices_from(arr: Array, k: object = 0) -> tuple[Array, Array]: ...
@rule("ranges.diagonal_indices")
def diag_indices(n: object, ndim: int = 2) -> Any: ...
def diag_indices_from(arr: Array) -> Any:
    return diag_indices(arr.shape[0], arr.ndim)

@rule("ranges.indices")
def indices(dimensions: object, dtype: object = None, sparse: bool = False) -> Any: ...

class _Grid:
    def __init__(self, sparse: bool) -> None: ...
    @rule("ranges.sliced_grid")
    def __getitem__(self, key: object) -> Any: ...

mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)

class CreationMethods:
    @shares
    @rule("creation.over_buffer")
    def __new__(
        cls,
        shape: object,
        dtype: object = None,
        buffer: object = None,
        *memory: object,
        **options: object,
    ) -> Array: ...

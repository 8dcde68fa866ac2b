"""Functions whose parameters or dtypes are not those of NumPy."""

from typing import Any

from _markers import Ints, rule
from jax._numpy._arithmetic import _Binary, _Unary

from shapecheck import Array

positive = _Unary()
square = _Unary(gives="bool as int32")
reciprocal = _Unary(gives="inexact")
conjugate = conj = _Unary()
rint = _Unary(gives="exact as float64", fold="round")
floor_divide = _Binary("real", "bool as int32", "//")
remainder = mod = _Binary("real", "bool as int32", "%")
fmod = _Binary("real", "bool as int32")
power = pow = _Binary(gives="bool as int32", fold="**")
arctan2 = atan2 = _Binary(gives="inexact")
logaddexp = _Binary(gives="inexact")
logaddexp2 = _Binary(gives="inexact")
float_power = _Binary(gives="inexact")
left_shift = bitwise_left_shift = _Binary("bits", "bool as int32")
right_shift = bitwise_right_shift = _Binary("bits", "bool as int32")
deg2rad = rad2deg = degrees = radians = _Unary(gives="inexact")

@rule("elementwise.quotient_and_remainder", {"other": "x2"}, gives="bool as int32")
def divmod(x1: object, x2: object, /) -> tuple[Array, Array]: ...
@rule("jax.numbers.angle")
def angle(z: object, deg: object = False) -> Array: ...
@rule("elementwise.binary", {"other": "b"}, gives="bool")
def _close(a: object, b: object) -> Array: ...
def allclose(a: Any, b: Any, rtol: object = 0, atol: object = 0, equal_nan: object = False) -> Any:
    return _close(a, b).all()

def array_equal(a1: object, a2: object, equal_nan: object = False) -> Array[bool]: ...
def array_equiv(a1: object, a2: object) -> Array[bool]: ...
@rule("creation.like")
def zeros_like(
    a: object, dtype: object = None, shape: object = None, **options: object
) -> Array: ...

ones_like = empty_like = zeros_like

@rule("creation.like")
def full_like(
    a: object, fill_value: object, dtype: object = None, shape: object = None, **options: object
) -> Array: ...
@rule("elementwise.clamp")
def clip(arr: object, /, min: object = None, max: object = None) -> Array: ...
@rule("ordering.sort")
def sort(a: object, axis: int | None = -1, **options: object) -> Array: ...
@rule("ordering.sort", gives="index")
def argsort(
    a: object, axis: int | None = -1, *, dtype: None = None, **options: object
) -> Array: ...
@rule("ordering.bucketize", {"input": "v", "boundaries": "a"}, out_int32=True)
def searchsorted(
    a: object, v: object, side: object = "left", sorter: object = None, *, method: object = "scan"
) -> Array: ...
@rule("joining.concatenate", {"tensors": "arrays"})
def concatenate(arrays: object, axis: object = 0, dtype: object = None) -> Array: ...
@rule("jax.indexing.take")
def take(
    a: object,
    indices: object,
    axis: int | None = None,
    out: None = None,
    mode: object = None,
    unique_indices: object = False,
    indices_are_sorted: object = False,
    fill_value: object = None,
) -> Array: ...
@rule("jax.indexing.take_along")
def take_along_axis(
    arr: object,
    indices: object,
    axis: int | None = -1,
    mode: object = None,
    fill_value: object = None,
) -> Array: ...
@rule("jax.indexing.put_along")
def put_along_axis(
    arr: object,
    indices: object,
    values: object,
    axis: int | None,
    inplace: object = True,
    **options: object,
) -> Array: ...
@rule("creation.like", fill_value=0)
def put(
    a: object, ind: object, v: object, mode: object = None, *, inplace: object = True
) -> Array: ...
@rule("creation.like")
def place(arr: object, mask: object, vals: object, *, inplace: object = True) -> Array: ...
@rule("creation.like")
def fill_diagonal(
    a: object, val: object, wrap: object = False, *, inplace: object = True
) -> Array: ...
@rule("jax.products.product", name="matmul")
def matmul(
    a: object, b: object, *, preferred_element_type: object = None, **options: object
) -> Array: ...
@rule("jax.products.product", name="dot")
def dot(
    a: object, b: object, *, preferred_element_type: object = None, **options: object
) -> Array: ...
@rule("jax.products.product", name="vector_dot")
def vdot(
    a: object, b: object, *, preferred_element_type: object = None, **options: object
) -> Array: ...
@rule("jax.products.product", name="tensordot")
def tensordot(
    a: object,
    b: object,
    axes: object = 2,
    *,
    preferred_element_type: object = None,
    **options: object,
) -> Array: ...
@rule("einsum.einsum", {"args": "operands", "dtype": "preferred_element_type"}, optimize=True)
def einsum(
    *operands: object, preferred_element_type: object = None, **options: object
) -> Array: ...
@rule("jax.products.convolve")
def convolve(
    a: object,
    v: object,
    mode: object = "full",
    *,
    preferred_element_type: object = None,
    **options: object,
) -> Array: ...
@rule("jax.products.convolve")
def correlate(
    a: object,
    v: object,
    mode: object = "valid",
    *,
    preferred_element_type: object = None,
    **options: object,
) -> Array: ...
@rule("scans.scan", gives="bool as int64", fold="+")
def cumsum(a: object, axis: int | None = None, dtype: object = None) -> Array: ...
@rule("scans.scan", gives="bool as int64", fold="*")
def cumprod(a: object, axis: int | None = None, dtype: object = None) -> Array: ...

nancumsum = cumsum
nancumprod = cumprod

@rule("splitting.sections", {"cuts": "indices_or_sections"}, dim=0, evenly=True)
def vsplit(ary: object, indices_or_sections: object) -> Any: ...
@rule("jax.sized.histogram")
def histogram(
    a: object,
    bins: object = 10,
    range: object = None,
    weights: object = None,
    density: object = None,
) -> tuple[Array, Array]: ...
def histogram2d(*args: object, **options: object) -> Any: ...
def histogramdd(*args: object, **options: object) -> Any: ...
@rule("ranges.triangle", {"columns": "M"})
def tri(N: object, M: object = None, k: object = 0, dtype: object = "float32") -> Array: ...
@rule("jax.indexing.unravel")
def unravel_index(indices: object, shape: object) -> Any: ...
@rule("ordering.partition", gives="int32")
def argpartition(a: object, kth: object, axis: int = -1) -> Array: ...
@rule("ordering.bucketize", {"boundaries": "bins"}, out_int32=True)
def digitize(x: object, bins: object, right: object = False, *, method: object = None) -> Array: ...

"""Control flow, and the everyday primitives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from _helpers import unknown
from _markers import native, rule
from jax import numpy as _jnp
from jax._array import Array
from jax.numpy import (
    abs,
    acos,
    acosh,
    asin,
    asinh,
    atan,
    atan2,
    atanh,
    ceil,
    cos,
    cosh,
    exp,
    exp2,
    expm1,
    floor,
    imag,
    log,
    log1p,
    real,
    sign,
    sin,
    sinh,
    sqrt,
    square,
    tan,
    tanh,
)
from jax.tree_util import tree_map as _tree_map

_Sizes = Sequence[int]
# For the input, the kernel and the result of a convolution: letters, or the places of the axes.
_Layouts = Sequence[str | _Sizes] | None

@native("_jax_control.scan")
def scan(
    f: object, init: object, xs: object = None, length: object = None, **options: object
) -> Any: ...
@native("_jax_control.while_loop")
def while_loop(cond_fun: object, body_fun: object, init_val: object) -> Any: ...
@native("_jax_control.fori_loop")
def fori_loop(lower: object, upper: object, body_fun: object, init_val: object) -> Any: ...
@native("_jax_control.map")
def map(f: object, xs: object, *, batch_size: object = None) -> Any: ...
@native("_jax_control.cond")
def cond(pred: object, true_fun: object, false_fun: object, *operands: object) -> Any: ...
@native("_jax_control.switch")
def switch(index: object, branches: object, *operands: object) -> Any: ...
@native("_jax_trees.as_arrays")
def stop_gradient(x: object) -> Any: ...
def associative_scan(fn: object, elems: object, reverse: bool = False, axis: int = 0) -> Any:
    return stop_gradient(elems)

def with_sharding_constraint(x: object, shardings: object) -> Any:
    return stop_gradient(x)

def pmean(x: object, axis_name: object, **options: object) -> Any:
    return _tree_map(lambda leaf: _jnp.true_divide(leaf, 1), x)

def psum(x: object, axis_name: object, **options: object) -> Any:
    # The sum of a Python number is one too, and is how the size of the axis is asked for.
    return _tree_map(lambda leaf: leaf + 0 if isinstance(leaf, Array) else unknown(), x)

def sort(operand: object, dimension: int = -1, is_stable: bool = True, num_keys: int = 1) -> Any:
    return stop_gradient(tuple(operand) if isinstance(operand, list) else operand)

def pmax(x: object, axis_name: object, **options: object) -> Any:
    return stop_gradient(x)

def axis_index(axis_name: object) -> Any:
    return _jnp.empty((), _jnp.int32)

pmin = pmax
optimization_barrier = stop_gradient

@rule("elementwise.unary")
def _unary(x: object, *options: object, **named: object) -> Array: ...
@rule("elementwise.binary", {"other": "y"})
def _binary(x: object, y: object) -> Array: ...
@rule("elementwise.binary", {"other": "y"}, gives="bool")
def _comparison(x: object, y: object) -> Array: ...

neg = rsqrt = cbrt = reciprocal = logistic = erf = erfc = erf_inv = lgamma = digamma = _unary
round = integer_pow = bitwise_not = _unary
add = sub = mul = div = rem = max = min = bitwise_and = bitwise_or = bitwise_xor = _binary
shift_left = shift_right_logical = shift_right_arithmetic = _binary
eq = ne = lt = le = gt = ge = _comparison

def clamp(min: object, x: object, max: object) -> Any:
    return _jnp.clip(x, min, max)

def convert_element_type(operand: object, new_dtype: object) -> Any:
    return _jnp.asarray(operand, new_dtype)

@rule("jax.lax.select")
def select(pred: object, on_true: object, on_false: object) -> Array: ...

# Making and arranging

def full(shape: object, fill_value: object, dtype: object = None, **options: object) -> Any:
    return _jnp.full(shape, fill_value, dtype)

def full_like(x: object, fill_value: object, dtype: object = None, shape: object = None) -> Any:
    return _jnp.full_like(x, fill_value, dtype, shape=shape)

@rule("jax.lax.iota", {"shape": "size"})
def iota(dtype: object, size: object) -> Array: ...
@rule("jax.lax.iota")
def broadcasted_iota(
    dtype: object, shape: object, dimension: object, **options: object
) -> Array: ...
@rule("jax.lax.broadcast")
def broadcast(operand: object, sizes: object, **options: object) -> Array: ...
@rule("jax.lax.broadcast_in_dim")
def broadcast_in_dim(
    operand: object, shape: object, broadcast_dimensions: _Sizes, **options: object
) -> Array: ...
@rule("jax.lax.pad")
def pad(operand: object, padding_value: object, padding_config: Sequence[_Sizes]) -> Array: ...
def reshape(
    operand: object, new_sizes: object, dimensions: object = None, **options: object
) -> Any:
    return _jnp.reshape(operand, new_sizes)

def transpose(operand: object, permutation: object) -> Any:
    return _jnp.transpose(operand, permutation)

def squeeze(array: object, dimensions: object) -> Any:
    return _jnp.squeeze(array, dimensions)

def expand_dims(array: object, dimensions: object) -> Any:
    return _jnp.expand_dims(array, dimensions)

def concatenate(operands: object, dimension: int) -> Any:
    return _jnp.concatenate(operands, dimension)

def rev(operand: object, dimensions: object) -> Any:
    return _jnp.flip(operand, dimensions)

def cumsum(operand: object, axis: int = 0, reverse: bool = False) -> Any:
    return _jnp.flip(operand, axis)

cumprod = cummax = cummin = cumlogsumexp = cumsum

def argmax(operand: object, axis: int, index_dtype: object) -> Any:
    return _jnp.argmax(operand, axis).astype(index_dtype)

argmin = argmax

@rule("jax.lax.top_k")
def top_k(operand: object, k: object, *, axis: int = -1) -> Any: ...

# Slices

@rule("jax.lax.static_slice")
def slice(
    operand: object, start_indices: object, limit_indices: object, strides: object = None
) -> Array: ...
@rule("jax.lax.slice_in_dim")
def slice_in_dim(
    operand: object, start_index: object, limit_index: object, stride: object = 1, axis: int = 0
) -> Array: ...
@rule("jax.lax.index_in_dim")
def index_in_dim(
    operand: object, index: object, axis: int = 0, keepdims: bool = True, **options: object
) -> Array: ...
@rule("jax.lax.dynamic_slice")
def dynamic_slice(
    operand: object, start_indices: object, slice_sizes: object, **options: object
) -> Array: ...
@rule("jax.lax.dynamic_slice_in_dim")
def dynamic_slice_in_dim(
    operand: object, start_index: object, slice_size: object, axis: int = 0, **options: object
) -> Array: ...
@rule("jax.lax.dynamic_update_slice")
def dynamic_update_slice(
    operand: object, update: object, start_indices: object, **options: object
) -> Array: ...
@rule("jax.lax.dynamic_update_slice")
def dynamic_update_slice_in_dim(
    operand: object, update: object, start_index: object, axis: int, **options: object
) -> Array: ...
@rule("elementwise.unary")
def dynamic_update_index_in_dim(
    operand: object, update: object, index: object, axis: int, **options: object
) -> Array: ...

dynamic_index_in_dim = index_in_dim

# Products and windows

@rule("jax.lax.dot_general")
def dot_general(
    lhs: object,
    rhs: object,
    dimension_numbers: Sequence[Sequence[_Sizes]],
    precision: object = None,
    preferred_element_type: object = None,
    **options: object,
) -> Array: ...
@rule("jax.lax.dot_general")
def dot(
    lhs: object,
    rhs: object,
    *,
    dimension_numbers: Sequence[Sequence[_Sizes]] | None = None,
    preferred_element_type: object = None,
    **options: object,
) -> Array: ...
def batch_matmul(lhs: object, rhs: object, precision: object = None) -> Any:
    return _jnp.matmul(lhs, rhs)

class ConvDimensionNumbers(NamedTuple):
    lhs_spec: Any
    rhs_spec: Any
    out_spec: Any

@rule("jax.lax_windows.dimension_numbers", {"given": "dimension_numbers"})
def conv_dimension_numbers(
    lhs_shape: Sequence[object], rhs_shape: object, dimension_numbers: _Layouts
) -> ConvDimensionNumbers: ...
@rule("jax.lax_windows.convolve")
def conv_general_dilated(
    lhs: object,
    rhs: object,
    window_strides: _Sizes,
    padding: object,
    lhs_dilation: object = None,
    rhs_dilation: object = None,
    dimension_numbers: _Layouts = None,
    feature_group_count: object = 1,
    batch_group_count: object = 1,
    precision: object = None,
    preferred_element_type: object = None,
    **options: object,
) -> Array: ...
@rule("jax.lax_windows.convolve")
def conv(
    lhs: object,
    rhs: object,
    window_strides: _Sizes,
    padding: object,
    precision: object = None,
    preferred_element_type: object = None,
) -> Array: ...
@rule("jax.lax_windows.convolve")
def conv_with_general_padding(
    lhs: object,
    rhs: object,
    window_strides: _Sizes,
    padding: object,
    lhs_dilation: object,
    rhs_dilation: object,
    precision: object = None,
    preferred_element_type: object = None,
) -> Array: ...
@rule("jax.lax_windows.convolve_transposed")
def conv_transpose(
    lhs: object,
    rhs: object,
    strides: _Sizes,
    padding: object,
    rhs_dilation: object = None,
    dimension_numbers: _Layouts = None,
    transpose_kernel: bool = False,
    precision: object = None,
    preferred_element_type: object = None,
) -> Array: ...
@rule("jax.lax_windows.reduce_window")
def reduce_window(
    operand: Array,
    init_value: object,
    computation: object,
    window_dimensions: object,
    window_strides: object = None,
    padding: object = "VALID",
    base_dilation: object = None,
    window_dilation: object = None,
) -> Array: ...

"""Products, convolutions with channels last, and quantised matrices."""

from typing import Any

from _markers import rule
from mlx._numpy._products import einsum, kron, outer

from shapecheck import Array

@rule("mlx.products.matmul", {"other": "b"})
def matmul(a: object, b: object, /) -> Array: ...
@rule("mlx.products.add_product")
def addmm(c: object, a: object, b: object, /, alpha: object = 1.0, beta: object = 1.0) -> Array: ...
@rule("mlx.products.inner", {"other": "b"})
def inner(a: object, b: object, /) -> Array: ...
@rule("mlx.products.tensordot", {"other": "b", "dim": "axes"})
def tensordot(a: object, b: object, /, axes: object = 2) -> Array: ...
@rule("mlx.products.vecdot", {"other": "b"})
def vecdot(a: object, b: object, /, axis: int = -1) -> Array: ...
@rule("mlx.products.gathered", {"other": "b"})
def gather_mm(
    a: object,
    b: object,
    /,
    lhs_indices: object = None,
    rhs_indices: object = None,
    **options: object,
) -> Array: ...
@rule("mlx.products.trace")
def trace(
    a: object, /, offset: object = 0, axis1: int = 0, axis2: int = 1, dtype: object = None
) -> Array: ...
@rule("mlx.products.convolve")
def convolve(a: object, v: object, /, mode: object = "full") -> Array: ...
@rule("mlx.windows.convolve")
def conv1d(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    groups: object = 1,
) -> Array: ...
@rule("mlx.windows.convolve", spatial=2)
def conv2d(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    groups: object = 1,
) -> Array: ...
@rule("mlx.windows.convolve", spatial=3)
def conv3d(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    groups: object = 1,
) -> Array: ...
@rule("mlx.windows.convolve")
def conv_transpose1d(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    output_padding: object = 0,
    groups: object = 1,
) -> Array: ...
@rule("mlx.windows.convolve", spatial=2)
def conv_transpose2d(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    output_padding: object = 0,
    groups: object = 1,
) -> Array: ...
@rule("mlx.windows.convolve", spatial=3)
def conv_transpose3d(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    dilation: object = 1,
    output_padding: object = 0,
    groups: object = 1,
) -> Array: ...
@rule("mlx.windows.convolve", {"dilation": "kernel_dilation"})
def conv_general(
    input: object,
    weight: object,
    /,
    stride: object = 1,
    padding: object = 0,
    kernel_dilation: object = 1,
    input_dilation: object = 1,
    groups: object = 1,
    flip: object = False,
) -> Array: ...
@rule("mlx.quantization.quantize")
def quantize(
    w: object,
    /,
    group_size: object = None,
    bits: object = None,
    mode: object = "affine",
    **options: object,
) -> Any: ...
@rule("mlx.quantization.dequantize")
def dequantize(
    w: object,
    /,
    scales: object,
    biases: object = None,
    group_size: object = None,
    bits: object = None,
    mode: object = "affine",
    global_scale: object = None,
    dtype: object = None,
) -> Array: ...
@rule("mlx.quantization.matmul")
def quantized_matmul(
    x: object,
    w: object,
    /,
    scales: object,
    biases: object = None,
    transpose: object = True,
    group_size: object = None,
    bits: object = None,
    mode: object = "affine",
) -> Array: ...
@rule("mlx.quantization.matmul", gathers=True)
def gather_qmm(
    x: object,
    w: object,
    /,
    scales: object,
    biases: object = None,
    lhs_indices: object = None,
    rhs_indices: object = None,
    transpose: object = True,
    group_size: object = None,
    bits: object = None,
    mode: object = "affine",
    **options: object,
) -> Array: ...

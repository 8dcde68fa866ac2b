"""Dtypes, the class of arrays, and the functions that make one."""

from typing import Any

import numpy as _numpy
from _helpers import surely
from _markers import mutates, named_dtype, rule, writes
from mlx._numpy._attributes import (
    AttributeMethods,
    astype,
    bool_,
    complex64,
    e,
    euler_gamma,
    float16,
    float32,
    float64,
    iinfo,
    inf,
    int8,
    int16,
    int32,
    int64,
    nan,
    newaxis,
    pi,
    uint8,
    uint16,
    uint32,
    uint64,
)
from mlx.core._arithmetic import ArithmeticMethods

from shapecheck import Array

bfloat16 = named_dtype("bfloat16")
issubdtype = _numpy.issubdtype
number, inexact, integer = _numpy.number, _numpy.inexact, _numpy.integer
floating, complexfloating = _numpy.floating, _numpy.complexfloating
signedinteger, unsignedinteger = _numpy.signedinteger, _numpy.unsignedinteger

class finfo:
    min: float
    max: float
    eps: float
    smallest_normal: float
    def __init__(self, dtype: object, /) -> None: ...

class _Indexed:
    """`array.at[index]`."""

    def __init__(self, array: object, index: object) -> None: ...
    @rule("mlx.indexing.updated")
    def add(self, value: object) -> Array: ...

    subtract = multiply = divide = maximum = minimum = add

class _At:
    def __init__(self, array: object) -> None: ...
    def __getitem__(self, index: Any) -> Any:
        return _Indexed(self.array, index)

class _Stores:
    @writes
    @rule("mlx.indexing.store")
    def __setitem__(self, index: object, value: object, /) -> None: ...

@mutates
@rule("mlx.indexing.overwritten")
def _overwrite(array: Array, value: object) -> Array: ...

class array(AttributeMethods, ArithmeticMethods, _Stores):
    @rule("mlx.arrays.convert")
    def __new__(cls, val: object, dtype: object = None) -> Array: ...
    @rule("mlx.indexing.get")
    def __getitem__(self, index: object, /) -> Any: ...
    def __setitem__(self, index: Any, value: Any, /) -> None:
        _Stores.__setitem__(self, index, value)
        if surely(index is ...) or surely(index is None):
            _overwrite(self, value)
    @property
    def at(self) -> Any:
        return _At(self)
    @rule("reshaping.reshape")
    def reshape(self, *shape: object) -> Array: ...
    @rule("reordering.permute", {"dims": "axes"})
    def transpose(self, *axes: object) -> Array: ...
    @property
    @rule("reordering.reverse")
    def T(self) -> Array: ...
    @property
    @rule("reordering.matrix_transpose")
    def mT(self) -> Array: ...
    @property
    @rule("elementwise.unary", gives="real")
    def real(self) -> Array: ...

    imag = real

@rule("mlx.arrays.convert")
def asarray(a: object, dtype: object = None, *, copy: object = None) -> Array: ...
@rule("creation.filled")
def zeros(shape: object, dtype: object = None) -> Array: ...
@rule("mlx.arrays.full")
def full(shape: object, vals: object, dtype: object = None) -> Array: ...
@rule("creation.like")
def zeros_like(a: object, /, dtype: object = None) -> Array: ...
@rule("creation.like", {"fill_value": "vals"})
def full_like(a: object, vals: object, dtype: object = None) -> Array: ...
@rule("creation.eye", {"columns": "m"})
def eye(n: object, m: object = None, k: object = 0, dtype: object = None) -> Array: ...
@rule("creation.eye")
def identity(n: object, dtype: object = None) -> Array: ...
@rule("mlx.arrays.arange")
def arange(
    start: object, stop: object = None, step: object = None, dtype: object = None
) -> Array: ...
@rule("creation.filled", {"shape": "num"})
def linspace(
    start: object, stop: object, num: int = 50, endpoint: object = True, dtype: object = None
) -> Array: ...
@rule("ranges.window")
def hanning(M: int) -> Array: ...

from_dlpack = asarray
ones = zeros
ones_like = zeros_like
tri = eye
bartlett = hamming = blackman = hanning

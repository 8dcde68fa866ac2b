"""Dtypes and constants, what an array says about itself, and conversions that keep its shape."""

from typing import Any, overload

import numpy
from _markers import S, T, named_dtype, rule, writes

from shapecheck import Array

bool = bool_ = named_dtype("bool")
uint8 = ubyte = named_dtype("uint8")
uint16 = ushort = named_dtype("uint16")
uint32 = uintc = named_dtype("uint32")
uint64 = uint = ulong = uintp = ulonglong = named_dtype("uint64")
int8 = byte = named_dtype("int8")
int16 = short = named_dtype("int16")
int32 = intc = named_dtype("int32")
int64 = int_ = long = intp = longlong = named_dtype("int64")
float16 = half = named_dtype("float16")
float32 = single = named_dtype("float32")
float64 = double = named_dtype("float64")
complex64 = csingle = named_dtype("complex64")
complex128 = cdouble = named_dtype("complex128")
object_ = object

pi = 3.141592653589793
e = 2.718281828459045
euler_gamma = 0.5772156649015329
inf = 1e999
nan = inf - inf
newaxis = None

class errstate:
    def __init__(self, **options: object) -> None: ...

class finfo:
    """Its limits are NumPy scalars, which count in promotion."""

    def __init__(self, dtype: object) -> None:
        self.eps = self.tiny = self.smallest_normal = numpy.zeros((), dtype).real
        self.min = self.max = self.resolution = self.epsneg = self.eps

class iinfo:
    min: int
    max: int
    def __init__(self, int_type: object) -> None: ...

def shape(a: Any) -> Any:
    return numpy.asarray(a).shape

def iscomplexobj(x: Any) -> Any:
    return numpy.issubdtype(numpy.asarray(x).dtype, numpy.complexfloating)

def isrealobj(x: Any) -> Any:
    return not iscomplexobj(x)

def ndim(a: Any) -> Any:
    return numpy.asarray(a).ndim

def size(a: Any, axis: Any = None) -> Any:
    return numpy.asarray(a).size if axis is None else shape(a)[axis]

@rule("attributes.cast")
def astype(x: Array, dtype: object, /, *, copy: object = True, **options: object) -> Array: ...

class AttributeMethods:
    @property
    def nbytes(self) -> Any:
        return self.size * self.itemsize
    @property
    @rule("attributes.item_size")
    def itemsize(self) -> int: ...
    @property
    @rule("attributes.size")
    def shape(self) -> Any: ...
    @property
    @writes
    def data(self) -> Any: ...
    @rule("attributes.length")
    def __len__(self) -> int: ...
    @property
    @rule("attributes.rank")
    def ndim(self) -> int: ...
    @property
    @rule("attributes.numel")
    def size(self) -> int: ...
    @property
    @rule("attributes.dtype")
    def dtype(self) -> Any: ...
    @rule("attributes.cast")
    def astype(
        self, dtype: object, *args: object, copy: object = True, **options: object
    ) -> Array: ...
    @rule("attributes.itself")
    def copy(self, order: object = "C") -> Array: ...
    @rule("attributes.itself")
    def to_device(self, device: object, /, *, stream: object = None) -> Array: ...
    def byteswap(self: Array[T, *S], inplace: object = False) -> Array[T, *S]: ...
    @overload
    @rule("attributes.item")
    def item(self) -> Any: ...
    @overload
    @rule("attributes.any_item")
    def item(self, index: object, /, *indices: object) -> Any: ...
    @rule("attributes.item", kind=int)
    def __int__(self) -> int: ...
    @rule("attributes.item", kind=float)
    def __float__(self) -> float: ...
    @rule("attributes.truth")
    def __bool__(self) -> bool: ...
    @rule("attributes.to_list")
    def tolist(self) -> Any: ...

"""New tensors: from a shape, from data, from a range, or drawn at random.

`**options` takes `device=`, `requires_grad=`, `generator=` and the like.
"""

from _markers import Num, rule

from shapecheck import Tensor

@rule("creation.filled", {"shape": "size"})
def zeros(
    *args: object,
    size: object = None,
    dtype: object = None,
    memory_format: object = None,
    **options: object,
) -> Tensor: ...
@rule("creation.filled", {"shape": "size"}, random=True)
def rand(*args: object, size: object = None, dtype: object = None, **options: object) -> Tensor: ...

ones = empty = zeros
randn = rand

@rule("creation.full", {"shape": "size"})
def full(
    size: object, fill_value: object, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("creation.filled", {"shape": "size"})
def empty_strided(
    size: object, stride: object, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("creation.permuted")
def empty_permuted(
    size: object, physical_layout: object, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("creation.filled")
def scalar_tensor(s: object, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("creation.like")
def zeros_like(input: Tensor, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("creation.like", random=True)
def rand_like(input: Tensor, *, dtype: object = None, **options: object) -> Tensor: ...

ones_like = empty_like = zeros_like
randn_like = rand_like

@rule("creation.like")
def full_like(
    input: Tensor, fill_value: object, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("creation.like")
def randint_like(
    input: Tensor, low: object = 0, high: object = None, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("creation.eye", {"columns": "m"})
def eye(n: int, m: int | None = None, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("creation.vander", {"columns": "N"})
def vander(x: Tensor, N: int | None = None, increasing: object = False) -> Tensor: ...
@rule("creation.convert")
def tensor(data: object, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("creation.convert")
def as_tensor(data: object, dtype: object = None, device: object = None) -> Tensor: ...
@rule("creation.convert", {"data": "obj"})
def asarray(obj: object, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("creation.convert", {"data": "ext_tensor"})
def from_dlpack(ext_tensor: object, *, device: object = None, copy: object = None) -> Tensor: ...
@rule("creation.vector")
def frombuffer(buffer: object, *, dtype: object, count: int = -1, **options: object) -> Tensor: ...
@rule("ranges.arange")
def arange(
    start: object = 0,
    end: object = None,
    step: object = 1,
    *,
    dtype: object = None,
    **options: object,
) -> Tensor: ...
@rule("ranges.spaced")
def linspace(
    start: object, end: object, steps: int | Tensor, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("ranges.spaced")
def logspace(
    start: object,
    end: object,
    steps: int | Tensor,
    base: object = 10.0,
    *,
    dtype: object = None,
    **options: object,
) -> Tensor: ...
@rule("ranges.window")
def hann_window(
    window_length: int, *parameters: object, dtype: object = None, **options: object
) -> Tensor: ...

hamming_window = bartlett_window = blackman_window = kaiser_window = hann_window

@rule("ranges.triangle_indices", {"columns": "col"}, upper=False)
def tril_indices(
    row: int, col: int, offset: int = 0, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("ranges.triangle_indices", {"columns": "col"}, upper=True)
def triu_indices(
    row: int, col: int, offset: int = 0, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("sampling.randint")
def randint(
    low: object = 0,
    high: object = None,
    size: object = None,
    *,
    dtype: object = None,
    **options: object,
) -> Tensor: ...
@rule("sampling.randperm")
def randperm(n: int | Tensor, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("sampling.normal")
def normal(
    mean: object = 0.0,
    std: object = 1.0,
    size: object = None,
    *,
    dtype: object = None,
    **options: object,
) -> Tensor: ...
@rule("sampling.bernoulli")
def bernoulli(
    input: Tensor, p: Tensor | Num | None = None, *, generator: object = None
) -> Tensor: ...
@rule("sampling.bernoulli")
def poisson(input: Tensor, generator: object = None) -> Tensor: ...
@rule("sampling.normal", {"mean": "count", "std": "prob"})
def binomial(count: Tensor, prob: Tensor, generator: object = None) -> Tensor: ...
@rule("sampling.multinomial")
def multinomial(
    input: Tensor, num_samples: int, replacement: object = False, *, generator: object = None
) -> Tensor: ...
@rule("creation.sparse")
def sparse_coo_tensor(
    indices: object, values: object, size: object = None, *, dtype: object = None, **options: object
) -> Tensor: ...
@rule("creation.sparse")
def sparse_csr_tensor(
    crow_indices: object,
    col_indices: object,
    values: object,
    size: object = None,
    *,
    dtype: object = None,
    **options: object,
) -> Tensor: ...

class CreationMethods:
    @rule("creation.construct")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...
    @rule("creation.construct", {"model": "self"})
    def new(self, *args: object, size: object = None, device: object = None) -> Tensor: ...
    @rule("creation.filled", {"shape": "size", "model": "self"})
    def new_zeros(
        self, *args: object, size: object = None, dtype: object = None, **options: object
    ) -> Tensor: ...
    new_ones = new_empty = new_zeros
    @rule("creation.filled", {"shape": "size", "model": "self"})
    def new_full(
        self, size: object, fill_value: object, *, dtype: object = None, **options: object
    ) -> Tensor: ...
    @rule("creation.filled", {"shape": "size", "model": "self"})
    def new_empty_strided(
        self, size: object, stride: object, *, dtype: object = None, **options: object
    ) -> Tensor: ...
    @rule("creation.convert", {"model": "self"})
    def new_tensor(self, data: object, *, dtype: object = None, **options: object) -> Tensor: ...

class FloatTensor:
    _dtype = "float32"
    @rule("creation.construct", dtype="float32")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class DoubleTensor:
    _dtype = "float64"
    @rule("creation.construct", dtype="float64")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class HalfTensor:
    _dtype = "float16"
    @rule("creation.construct", dtype="float16")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class BFloat16Tensor:
    _dtype = "bfloat16"
    @rule("creation.construct", dtype="bfloat16")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class LongTensor:
    _dtype = "int64"
    @rule("creation.construct", dtype="int64")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class IntTensor:
    _dtype = "int32"
    @rule("creation.construct", dtype="int32")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class ShortTensor:
    _dtype = "int16"
    @rule("creation.construct", dtype="int16")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class CharTensor:
    _dtype = "int8"
    @rule("creation.construct", dtype="int8")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class ByteTensor:
    _dtype = "uint8"
    @rule("creation.construct", dtype="uint8")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

class BoolTensor:
    _dtype = "bool"
    @rule("creation.construct", dtype="bool")
    def __new__(cls, *args: object, size: object = None, device: object = None) -> Tensor: ...

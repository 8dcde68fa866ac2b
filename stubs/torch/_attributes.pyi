"""What a tensor says about itself, and conversions that keep its shape."""

import builtins
from typing import Any, Self

import torch
from _helpers import certainly, is_known, require_gradient
from _markers import S, T, rule
from torch._gradients import add_backward_hook as _add_backward_hook
from torch._gradients import backward as _backward
from torch._gradients import grad as _grad
from torch._gradients import has_gradient as _has_gradient
from torch._gradients import run_backward_hooks as _run_backward_hooks

from shapecheck import Array, Tensor

class memory_format:
    """`axes` is the rank that the format is for, if there is only one."""

    def __init__(self, axes: int | None) -> None: ...

contiguous_format = memory_format(None)
preserve_format = memory_format(None)
channels_last = memory_format(4)
channels_last_3d = memory_format(5)

@rule("attributes.numel")
def numel(input: Tensor) -> int: ...
@rule("attributes.in_family", family="Floating")
def is_floating_point(input: Tensor) -> bool: ...
@rule("attributes.in_family", family="Complex")
def is_complex(input: Tensor) -> bool: ...
@rule("attributes.itself", {"axes": "memory_format.axes"})
def clone(input: Tensor, *, memory_format: object = None) -> Tensor: ...
@rule("attributes.itself")
def detach(input: Tensor) -> Tensor: ...
def detach_copy(input: Tensor) -> Tensor:
    return input.contiguous().clone()

alias_copy = detach_copy

def is_nonzero(input: Tensor) -> bool: ...
def is_same_size(input: Any, other: Any) -> Any:
    return input.shape == other.shape

def sym_max(a: Any, b: Any) -> Any:
    return builtins.max(a, b)

def sym_min(a: Any, b: Any) -> Any:
    return builtins.min(a, b)

def _fake_quantize(
    input: Tensor[T, *S], *parameters: object, **options: object
) -> Tensor[T, *S]: ...

fake_quantize_per_tensor_affine = fake_quantize_per_channel_affine = _fake_quantize

def from_numpy(ndarray: Array[T, *S], /) -> Tensor[T, *S]: ...

class AttributeMethods:
    device: torch.device
    requires_grad: bool
    is_cuda: bool
    is_cpu: bool
    is_meta: bool
    is_leaf: bool

    @property
    def nbytes(self) -> Any:
        return self.numel() * self.element_size()
    @property
    @rule("attributes.item_size")
    def itemsize(self) -> int: ...
    @property
    @rule("attributes.size")
    def shape(self) -> Any: ...
    @rule("attributes.size")
    def size(self, dim: int | None = None) -> Any: ...
    @rule("attributes.length")
    def __len__(self) -> int: ...
    @property
    @rule("attributes.rank")
    def ndim(self) -> int: ...
    @rule("attributes.rank")
    def dim(self) -> int: ...
    ndimension = dim
    @rule("attributes.numel")
    def nelement(self) -> int: ...
    @property
    @rule("attributes.dtype")
    def dtype(self) -> Any: ...
    @rule("attributes.item_size")
    def element_size(self) -> int: ...
    def data_ptr(self) -> int: ...
    storage_offset = data_ptr
    def is_contiguous(self, memory_format: object = None) -> bool: ...
    @property
    @rule("attributes.itself")
    def data(self) -> Tensor: ...
    @property
    def grad(self) -> Any:
        return _grad(self) if _has_gradient() else None
    @rule("attributes.itself")
    def _same_values(
        self, *args: object, memory_format: object = None, **options: object
    ) -> Tensor: ...
    @rule("attributes.contiguous", {"axes": "memory_format.axes"})
    def contiguous(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.itself", memory_format="any")
    def _stored_anew(self, *args: object, **options: object) -> Tensor: ...

    cpu = cuda = xpu = pin_memory = resolve_conj = resolve_neg = coalesce = _same_values
    to_dense = to_sparse = to_sparse_coo = to_sparse_csr = to_sparse_csc = _stored_anew
    def _in_place(self, *args: object, **options: object) -> Self: ...
    detach_ = share_memory_ = apply_ = _in_place
    def requires_grad_(self, requires_grad: object = True) -> Any:
        return require_gradient("requires_grad_", self, requires_grad)
    def backward(self, gradient: Any = None, *args: object, **options: object) -> None:
        _backward(self, gradient)
        _run_backward_hooks()
    def register_hook(self, hook: Any) -> Any:
        return _add_backward_hook(hook)
    def retain_grad(self) -> None: ...
    @rule("attributes.to", {"axes": "memory_format.axes"})
    def to(
        self,
        *args: object,
        dtype: object = None,
        other: object = None,
        memory_format: object = None,
        **options: object,
    ) -> Tensor: ...
    def _type_name(self) -> str: ...
    @rule("attributes.cast")
    def _cast(self, dtype: object) -> Tensor: ...
    def type(self, dtype: Any = None, non_blocking: object = False, **options: object) -> Any:
        if is_known(dtype is None) and dtype is None:
            return self._type_name()
        # A class such as `LongTensor` stands for its dtype.
        return self._cast(dtype._dtype if certainly(dtype, builtins.type) else dtype)
    @rule("attributes.cast", {"dtype": "other"})
    def type_as(self, other: Tensor) -> Tensor: ...
    @rule("attributes.to_numpy")
    def numpy(self, *, force: object = False) -> Array: ...
    @rule("attributes.item")
    def item(self) -> Any: ...
    @rule("attributes.item", kind=int)
    def __int__(self) -> int: ...
    @rule("attributes.item", kind=float)
    def __float__(self) -> float: ...
    @rule("attributes.truth")
    def __bool__(self) -> bool: ...
    @rule("attributes.to_list")
    def tolist(self) -> Any: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="bool")
    def bool(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="uint8")
    def byte(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="int8")
    def char(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="int16")
    def short(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="int32")
    def int(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="int64")
    def long(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="float16")
    def half(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="bfloat16")
    def bfloat16(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="float32")
    def float(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="float64")
    def double(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="complex64")
    def cfloat(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="complex128")
    def cdouble(self, memory_format: object = None) -> Tensor: ...
    @rule("attributes.cast", {"axes": "memory_format.axes"}, dtype="complex32")
    def chalf(self, memory_format: object = None) -> Tensor: ...

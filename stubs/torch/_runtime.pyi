"""Dtypes, devices, modes and assertions."""

from typing import Any

import torch
from _markers import named_dtype, native

bool = named_dtype("bool")
uint8 = named_dtype("uint8")
uint16 = named_dtype("uint16")
uint32 = named_dtype("uint32")
uint64 = named_dtype("uint64")
int8 = named_dtype("int8")
int16 = short = named_dtype("int16")
int32 = int = named_dtype("int32")
int64 = long = named_dtype("int64")
float16 = half = named_dtype("float16")
bfloat16 = named_dtype("bfloat16")
float32 = float = named_dtype("float32")
float64 = double = named_dtype("float64")
complex32 = chalf = named_dtype("complex32")
complex64 = cfloat = named_dtype("complex64")
complex128 = cdouble = named_dtype("complex128")

pi = 3.141592653589793
e = 2.718281828459045
inf = 1e999
nan = inf - inf
newaxis = None

@native("torch.compile")
def compile(model: Any = None, **options: object) -> Any: ...

class device:
    type: str
    def __init__(self, *args: object, **options: object) -> None: ...

class finfo:
    min: float
    max: float
    eps: float
    tiny: float
    def __init__(self, type: object = None) -> None: ...

class iinfo:
    min: int
    max: int
    def __init__(self, type: object) -> None: ...

class _Mode:
    """A context manager, and a decorator too."""

    def __new__(cls, *args: Any, **options: Any) -> Any:
        return args[0] if args and callable(args[0]) else object.__new__(cls)
    def __init__(self, mode: object = True) -> None: ...
    def __call__(self, function: Any) -> Any:
        return function

class no_grad(_Mode): ...
class enable_grad(_Mode): ...
class set_grad_enabled(_Mode): ...
class inference_mode(_Mode): ...

class autocast:
    def __init__(
        self,
        device_type: object,
        dtype: object = None,
        enabled: object = True,
        cache_enabled: object = None,
    ) -> None:
        self.enabled = enabled
    @native("torch.decorate")
    def __call__(self, function: Any) -> Any: ...
    @native("torch.enter_autocast")
    def __enter__(self) -> Any: ...

def set_autocast_enabled(*args: Any) -> None:
    autocast(None, enabled=args[-1]).__enter__()

def is_tensor(obj: Any, /) -> Any:
    return isinstance(obj, torch.Tensor)

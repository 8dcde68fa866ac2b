"""The CUDA device."""

from _markers import native
from torch._creation import (
    BFloat16Tensor,
    BoolTensor,
    ByteTensor,
    CharTensor,
    DoubleTensor,
    FloatTensor,
    HalfTensor,
    IntTensor,
    LongTensor,
    ShortTensor,
)

@native("torch.has_gpu")
def is_available() -> bool: ...
def device_count() -> int: ...

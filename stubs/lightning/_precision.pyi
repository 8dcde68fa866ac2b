"""What `precision=` does to a model, to its inputs and to the code that runs them."""

from typing import Any

import torch
from _helpers import certainly, is_known, surely, unknown

_FULL = (None, 32, "32", "32-true")
_MIXED = (16, "16", "16-mixed", "bf16", "bf16-mixed")
_TRUE = {
    64: torch.float64,
    "64": torch.float64,
    "64-true": torch.float64,
    "16-true": torch.float16,
    "bf16-true": torch.bfloat16,
}

def cast(data: Any, dtype: Any) -> Any:
    """`data` with each floating tensor in it converted."""
    if certainly(data, torch.Tensor):
        is_float = data.dtype.is_floating_point
        if not is_known(is_float):
            return data.to(dtype=unknown())
        return data.to(dtype=dtype) if is_float else data
    if certainly(data, list):
        return [cast(part, dtype) for part in data]
    if surely(type(data) is tuple):
        return tuple([cast(part, dtype) for part in data])
    if certainly(data, dict):
        return {key: cast(part, dtype) for key, part in data.items()}
    return data if is_known(data) else unknown()

class Precision:
    """As a context, it sets the default dtype. Plugins may bring any precision."""

    def __init__(self, name: Any, plugins: Any) -> None:
        is_stated = is_known(name) and is_known(plugins)
        self.is_full = is_stated and name in _FULL
        self.converts = not (is_stated and (name in _FULL or name in _MIXED))
        self.is_mixed = not (is_stated and (name in _FULL or name in _TRUE))
        self.dtype = _TRUE[name] if is_stated and name in _TRUE else unknown()
    def __enter__(self) -> None:
        if self.converts:
            self.usual = torch.get_default_dtype()
            torch.set_default_dtype(self.dtype)
    def __exit__(self, *failure: Any) -> None:
        if self.converts:
            torch.set_default_dtype(self.usual)
    def convert(self, model: Any) -> None:
        if self.converts:
            model.to(dtype=self.dtype)
    def given(self, data: Any) -> Any:
        return cast(data, self.dtype) if self.converts else data
    def run(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if self.is_full:
            return function(*args, **kwargs)
        with self, torch.autocast("cuda", unknown(), self.is_mixed):
            return function(*args, **kwargs)

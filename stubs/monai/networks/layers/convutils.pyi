"""Paddings, which the library works out in NumPy arrays."""

from typing import Any

from _helpers import certainly, unknown

def _per_axis(compute: Any, first: Any, second: Any) -> Any:
    given = [(part,) if certainly(part, int) else part for part in (first, second)]
    if not all(certainly(part, (tuple, list)) for part in given):
        return unknown()
    count = max(len(given[0]), len(given[1]))
    first, second = [tuple(part) * count if len(part) == 1 else part for part in given]
    found = tuple([compute(a, b) for a, b in zip(first, second, strict=False)])
    return found[0] if count == 1 else found

def same_padding(kernel_size: Any, dilation: Any = 1) -> Any:
    return _per_axis(lambda size, step: (size - 1) * step // 2, kernel_size, dilation)

def stride_minus_kernel_padding(kernel_size: Any, stride: Any) -> Any:
    return _per_axis(lambda size, step: step - size, kernel_size, stride)

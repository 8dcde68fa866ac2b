"""Derivatives of a function of one tensor. With several tensors they are unknown."""

from typing import Any

import torch
from _helpers import certainly, unknown
from torch.func import _derivative

def jacobian(func: Any, inputs: Any, *flags: object, **options: object) -> Any:
    return _derivative(func(inputs), inputs, 1) if certainly(inputs, torch.Tensor) else unknown()

def hessian(func: Any, inputs: Any, *flags: object, **options: object) -> Any:
    if not certainly(inputs, torch.Tensor):
        return unknown()
    return _derivative(func(inputs).reshape(()), inputs, 2)

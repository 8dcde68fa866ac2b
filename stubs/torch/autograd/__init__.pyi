"""Custom functions and gradients."""

from typing import Any

import torch
from _helpers import require_gradient, unknown
from torch._gradients import add_backward_function as _add_backward_function
from torch._gradients import run_backward_hooks as _run_backward_hooks
from torch._runtime import enable_grad, inference_mode, no_grad, set_grad_enabled

class Function:
    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        _add_backward_function(cls.backward)
        if cls.setup_context is not None:
            return cls.forward(*args, **kwargs)
        return cls.forward(unknown(), *args, **kwargs)
    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any: ...
    setup_context = None

def Variable(data: Any, requires_grad: object = False, *args: object, **options: object) -> Any:
    return require_gradient("Variable", data, requires_grad)

def backward(tensors: object, *args: object, **options: object) -> None:
    _run_backward_hooks()

def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: object = None,
    retain_graph: object = None,
    create_graph: object = False,
    only_inputs: object = True,
    allow_unused: object = None,
    is_grads_batched: object = False,
    materialize_grads: object = False,
) -> Any:
    _run_backward_hooks()
    if allow_unused or is_grads_batched:
        return unknown()
    if isinstance(inputs, torch.Tensor):
        return (torch.empty_like(inputs),)
    if isinstance(inputs, (tuple, list)):
        return tuple([torch.empty_like(each) for each in inputs])
    return unknown()

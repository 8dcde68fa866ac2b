"""Custom functions and gradients."""

from typing import Any

from torch._runtime import enable_grad, inference_mode, no_grad, set_grad_enabled

def _context() -> Any: ...

class Function:
    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        if cls.setup_context is not None:
            return cls.forward(*args, **kwargs)
        return cls.forward(_context(), *args, **kwargs)
    setup_context = None

def Variable(data: Any, *args: object, **options: object) -> Any:
    return data

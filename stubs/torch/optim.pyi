"""Optimisers, which matter to shapes only in that they call a closure."""

from typing import Any

def _some_number() -> int: ...

class _Optimizer:
    def __init__(self, params: object, *args: object, **options: object) -> None: ...
    def step(self, closure: Any = None) -> Any:
        return None if closure is None else closure()

class LBFGS(_Optimizer):
    def step(self, closure: Any = None) -> Any:
        loss = closure()
        for _ in range(_some_number()):
            closure()
        return loss

class SGD(_Optimizer): ...
class Adam(_Optimizer): ...
class AdamW(_Optimizer): ...

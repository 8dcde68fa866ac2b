"""Optimisers, which matter to shapes only in that they hold parameters and call a closure."""

from typing import Any

from _given import some_count
from _helpers import certainly, unknown
from torch import Tensor

def _group(options: Any) -> Any:
    params = options["params"]
    return {**unknown(), "params": [params] if isinstance(params, Tensor) else list(params)}

class _Optimizer:
    def __init__(self, params: Any, *args: object, **options: object) -> None:
        given = list(params)
        first = next(iter(given), None)
        if certainly(first, Tensor):
            self.param_groups = [{**unknown(), "params": given}]
        elif certainly(first, dict):
            self.param_groups = [_group(options) for options in given]
        else:
            self.param_groups = unknown()
    def add_param_group(self, param_group: Any) -> None:
        self.param_groups.append(_group(param_group))
    def step(self, closure: Any = None) -> Any:
        return None if closure is None else closure()

class LBFGS(_Optimizer):
    def step(self, closure: Any = None) -> Any:
        loss = closure()
        for _ in range(some_count()):
            closure()
        return loss

class SGD(_Optimizer): ...
class Adam(_Optimizer): ...
class AdamW(_Optimizer): ...

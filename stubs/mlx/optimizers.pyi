"""Optimisers, which change the values of a model's parameters and keep their shapes."""

from typing import Any

import mlx.core as mx
from _helpers import unknown
from _markers import native, rule
from mlx.utils import tree_map

from shapecheck import Array

@rule("optimizers.stepped")
def _stepped(gradient: Array) -> Array: ...
@native("_mlx_modules.overwrite")
def _overwrite(model: Any) -> None: ...

class Optimizer:
    state: Any
    step: Any
    learning_rate: Any

    def __init__(self, *args: Any, **options: Any) -> None:
        return
    def update(self, model: Any, gradients: Any) -> None:
        _overwrite(model)
    def apply_gradients(self, gradients: Any, parameters: Any) -> Any:
        return tree_map(_stepped, gradients)
    def init(self, *args: Any) -> Any:
        return unknown()

    init_single = apply_single = _maybe_schedule = init

class MultiOptimizer(Optimizer): ...
class SGD(Optimizer): ...
class RMSprop(Optimizer): ...
class Adagrad(Optimizer): ...
class AdaDelta(Optimizer): ...
class Adam(Optimizer): ...
class AdamW(Adam): ...
class Adamax(Adam): ...
class Lion(Optimizer): ...
class Adafactor(Optimizer): ...
class Muon(Optimizer): ...

def clip_grad_norm(grads: Any, max_norm: Any) -> Any:
    return tree_map(_stepped, grads), mx.zeros((), unknown())

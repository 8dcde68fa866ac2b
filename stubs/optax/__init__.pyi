"""Optax. Updates have the shapes of the gradients, and an optimiser's state is not known."""

from typing import Any

from _helpers import unknown
from _markers import native, rule
from jax import tree
from optax.losses import *

from shapecheck import Array

@native("_optax.apply_updates")
def apply_updates(params: Any, updates: Any) -> Any: ...
@native("_optax.apply_updates")
def _add(params: Any, updates: Any, promotes: Any) -> Any: ...
def incremental_update(new_tensors: Any, old_tensors: Any, step_size: Any) -> Any:
    return _add(tree.map(_stepped, new_tensors), old_tensors, True)

@rule("optimizers.stepped")
def _stepped(gradient: Array) -> Array: ...

class _Optimizer:
    def init(self, params: Any) -> Any: ...
    def update(self, updates: Any, state: Any, params: Any = None, **extra: Any) -> Any:
        return tree.map(_stepped, updates), unknown()
    def __iter__(self) -> Any:
        return iter((self.init, self.update))

def adam(*args: Any, **options: Any) -> Any:
    return _Optimizer()

adabelief = adadelta = adafactor = adagrad = adamax = adamaxw = adamw = adan = amsgrad = adam
fromage = lamb = lars = lbfgs = lion = nadam = nadamw = noisy_sgd = novograd = radam = adam
rmsprop = rprop = sgd = sign_sgd = sm3 = yogi = adam
adaptive_grad_clip = add_decayed_weights = clip = clip_by_block_rms = clip_by_global_norm = adam
ema = identity = scale = scale_by_adam = scale_by_learning_rate = scale_by_rms = adam
scale_by_schedule = set_to_zero = trace = zero_nans = adam

def chain(*args: Any) -> Any:
    """A transformation of the user's own may do anything to the updates."""
    return _Optimizer() if all(isinstance(one, _Optimizer) for one in args) else unknown()

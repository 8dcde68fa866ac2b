"""`Module`, which is also a dict of those attributes that are arrays or containers."""

from typing import Any, Self

import mlx.core as mx
from _helpers import unknown
from _markers import complete, layer, native

@native("_mlx_modules.parameters")
def _parameters(module: Any, only_trainable: bool) -> Any: ...
@native("_mlx_modules.update")
def _update(module: Any, parameters: Any) -> None: ...
@native("_mlx_modules.load")
def _load(module: Any, weights: Any, strict: Any) -> None: ...
@native("_mlx_modules.apply")
def _apply(module: Any, function: Any) -> None: ...
@native("_mlx_modules.cast")
def _cast(module: Any, dtype: Any) -> None: ...
@native("_mlx_modules.train")
def _train(module: Any, mode: Any) -> None: ...

@complete
@layer("__call__")
class Module:
    _is_a = ("builtins.dict",)
    _no_grad: Any
    training: bool = True
    # The parameters that are never trained, and whether any others may have been frozen.
    _untrained = ()
    _is_frozen = False

    def __init__(self) -> None:
        return
    @property
    def state(self) -> Self:
        return self
    @property
    def _training(self) -> Any:
        return self.training
    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key)
    def __setitem__(self, key: Any, value: Any) -> None:
        setattr(self, key, value)
    def __delitem__(self, key: Any) -> None:
        delattr(self, key)
    def __contains__(self, key: Any) -> Any:
        return isinstance(getattr(self, key, None), (mx.array, Module, dict, list, tuple))
    def get(self, key: Any, default: Any = None) -> Any:
        return getattr(self, key) if key in self else default
    @native("_mlx_modules.length")
    def __len__(self) -> Any: ...
    def __eq__(self, other: object) -> bool: ...
    def parameters(self) -> Any:
        return _parameters(self, False)
    def trainable_parameters(self) -> Any:
        return _parameters(self, True)
    def update(self, parameters: Any, strict: Any = True) -> Self:
        _update(self, parameters)
        return self
    def load_weights(self, file_or_weights: Any, strict: Any = True) -> Self:
        _load(self, file_or_weights, strict)
        return self
    def apply(self, map_fn: Any, filter_fn: Any = None) -> Self:
        _apply(self, map_fn if filter_fn is None else unknown())
        return self
    def set_dtype(self, dtype: Any, predicate: Any = ...) -> None:
        _cast(self, dtype if predicate is ... else unknown())
    def train(self, mode: Any = True) -> Self:
        _train(self, mode)
        return self
    def eval(self) -> Self:
        return self.train(False)
    def freeze(self, **options: Any) -> Self:
        self._is_frozen = True
        return self
    def unfreeze(self, **options: Any) -> Self:
        return self
    @native("_mlx_modules.named")
    def named_modules(self) -> Any: ...
    def modules(self) -> Any:
        return [module for _, module in self.named_modules()]
    @staticmethod
    def is_module(value: Any) -> Any:
        return isinstance(value, Module)
    def _reads(self, *args: Any, **options: Any) -> Any:
        return unknown()
    def _may_change(self, *args: Any, **options: Any) -> Any:
        """Or hands out what is inside, through which it may be changed."""
        return unknown()(self, *args, *options.values())

    save_weights = keys = __iter__ = _extra_repr = _set_training_mode = _validate_keys = _reads
    valid_child_filter = valid_parameter_filter = trainable_parameter_filter = _reads
    children = leaf_modules = filter_and_map = update_modules = apply_to_modules = _may_change
    items = values = pop = popitem = setdefault = clear = copy = _may_change

"""`Fabric`, which hands back what it is given, in the precision that it was asked for."""

from typing import Any

import torch
from _helpers import certainly, unknown
from lightning._modules import Rest
from lightning._precision import Precision, cast
from torch.nn import Module

class _FabricModule(Module):
    def __init__(self, module: Any, precision: Any) -> None:
        object.__setattr__(self, "module", module)
        object.__setattr__(self, "_precision", precision)
    def forward(self, *args: Any, **kwargs: Any) -> Any:
        precision = self._precision
        if precision.is_full:
            return self.module(*args, **kwargs)
        result = precision.run(self.module, *precision.given(args), **precision.given(kwargs))
        return cast(result, torch.get_default_dtype())
    def __getattr__(self, name: str) -> Any:
        found = getattr(self.module, name)
        # A method may be run as `forward` is, with its arguments and results converted.
        is_method = callable(found) and not isinstance(found, Module)
        return found if self._precision.is_full or is_method is False else unknown()
    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.module, name, value)
    def mark_forward_method(self, method: object) -> None: ...

class Fabric(Rest):
    def __init__(
        self, *args: object, precision: Any = None, plugins: Any = None, **options: object
    ) -> None:
        self._precision = Precision(precision, plugins)
    def launch(self, function: Any = None, *args: Any, **kwargs: Any) -> Any:
        return None if function is None else function(self, *args, **kwargs)
    def setup(self, module: Any, *optimizers: Any, scheduler: Any = None, **options: object) -> Any:
        module = self.setup_module(module)
        if not optimizers:
            return module
        return (module, *optimizers) if scheduler is None else (module, *optimizers, scheduler)
    def setup_module(self, module: Any, *args: object, **options: object) -> Any:
        if not certainly(module, Module):
            return unknown()
        self._precision.convert(module)
        return _FabricModule(module, self._precision)
    def setup_optimizers(self, *given: Any, **options: object) -> Any:
        return given[0] if len(given) == 1 else given
    setup_dataloaders = setup_optimizers
    def to_device(self, obj: Any) -> Any:
        return obj
    def init_module(self, empty_init: object = None) -> Any:
        return self._precision
    init_tensor = init_module
    def autocast(self) -> Any:
        return unknown() if self._precision.is_mixed else self._precision
    def load(self, path: object, state: Any = None, *args: object, **options: object) -> Any:
        if certainly(state, dict):
            for name, value in list(state.items()):
                if not certainly(value, Module):
                    state[name] = unknown()
        return unknown()
    def _inspects(self, *args: object, **options: object) -> Any: ...
    # What is gathered has one more axis only if there are several processes.
    all_gather = all_reduce = broadcast = barrier = backward = clip_gradients = _inspects
    print = log = log_dict = save = load_raw = seed_everything = no_backward_sync = _inspects

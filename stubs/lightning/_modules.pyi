"""The classes that users derive from, and their hyperparameters."""

from argparse import Namespace
from typing import Any

import torch
from _helpers import certainly, is_known, unknown
from _markers import native
from torch.nn import Module

# As a base, it makes whatever a stub leaves out unknown on subclasses too.
Rest = unknown()

@native("_lightning.constructor_arguments")
def _constructor_arguments(owner: Any) -> Any: ...
@native("_lightning.allow_for_hooks")
def _allow_for_hooks(trainer: Any, model: Any) -> None: ...

class AttributeDict(dict):
    def __getattr__(self, name: str) -> Any:
        return self[name] if name in self else unknown()
    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

class HyperparametersMixin(Rest):
    def __init__(self) -> None:
        return
    def save_hyperparameters(
        self, *args: Any, ignore: Any = None, frame: Any = None, logger: object = True
    ) -> None:
        saved = _constructor_arguments(self) if frame is None else unknown()
        if args and all(certainly(name, str) for name in args):
            saved = {name: saved[name] for name in args}
        elif args:
            saved = vars(args[0]) if certainly(args[0], Namespace) else args[0]
            if not certainly(saved, dict):
                # Any other kind of configuration is kept as it is.
                self.hparams = unknown() if saved is None else saved
                return
        if "hparams" not in vars(self):
            self.hparams = AttributeDict()
        self.hparams.update(saved)
        for name in [ignore] if isinstance(ignore, str) else ignore or ():
            self.hparams.pop(name, None)

class LightningDataModule(HyperparametersMixin):
    def _does_nothing(self, *args: object, **options: object) -> None: ...
    prepare_data = setup = teardown = _does_nothing

class LightningModule(Module, HyperparametersMixin):
    def log(self, name: Any, value: Any, *args: object, **options: object) -> None:
        # Without a trainer it only warns.
        if vars(self).get("_is_logging") is True and certainly(value, torch.Tensor):
            count = value.numel()
            if is_known(count):
                assert count == 1, f"expects a tensor of one element, got {count} elements"
    def manual_backward(self, *args: object, **options: object) -> None:
        _allow_for_hooks(vars(self).get("trainer"), self)
    def freeze(self) -> Any:
        return self.eval()
    def unfreeze(self) -> Any:
        return self.train()
    def _inspects(self, *args: object, **options: object) -> Any: ...
    log_dict = print = optimizers = lr_schedulers = clip_gradients = _inspects
    toggle_optimizer = untoggle_optimizer = toggled_optimizer = all_gather = _inspects
    prepare_data = setup = teardown = to_onnx = to_torchscript = _inspects

class Callback(Rest):
    def __init__(self) -> None:
        return

"""`Trainer`, which runs a model's hooks and steps on the batches of its loaders."""

from typing import Any

from _helpers import certainly, is_among, unknown
from _markers import native
from lightning._modules import LightningDataModule, LightningModule, Rest, _allow_for_hooks
from lightning._precision import Precision
from torch.utils.data import DataLoader

@native("_lightning.defines")
def _defines(owner: Any, name: str) -> bool: ...
@native("_lightning.run_hook")
def _run_hook(owner: Any, name: str, *given: Any) -> Any: ...
@native("_lightning.announce")
def _announce(trainer: Any, model: Any, name: str, *given: Any) -> Any: ...
@native("_lightning.knows_callbacks")
def _knows_callbacks(trainer: Any) -> bool: ...
@native("_lightning.member")
def _member(cls: Any, value: str) -> Any: ...
@native("_lightning.modes")
def _modes(model: Any) -> Any: ...
@native("_lightning.restore_modes")
def _restore_modes(model: Any, modes: Any) -> None: ...
def _some_number() -> Any:
    return len(unknown())

def _first_batch(loaders: Any) -> Any:
    """Several loaders give a batch each, in the collection that they came in."""
    if certainly(loaders, DataLoader):
        return next(iter(loaders))
    if certainly(loaders, dict):
        return {name: _first_batch(loader) for name, loader in loaders.items()}
    if certainly(loaders, list):
        return [_first_batch(loader) for loader in loaders]
    if certainly(loaders, tuple):
        return tuple([_first_batch(loader) for loader in loaders])
    return unknown()

def _as_tuple(callbacks: Any) -> Any:
    return tuple(callbacks) if certainly(callbacks, (list, tuple)) else (callbacks,)

_TRANSFERS = ("on_before_batch_transfer", "transfer_batch_to_device", "on_after_batch_transfer")

class _Stage(str):
    """The member of a string enum that `setup` and `teardown` get. Only `==` ignores case."""

    def __eq__(self, other: Any) -> Any:
        return str(getattr(other, "value", other)).lower() == self.value
    def __ne__(self, other: Any) -> Any:
        return getattr(other, "value", other) != self.value
    def __bool__(self) -> Any:
        return True
    def lower(self) -> Any:
        return self.value

class Trainer(Rest):
    def __init__(
        self,
        *args: Any,
        precision: Any = None,
        plugins: Any = None,
        callbacks: Any = None,
        devices: Any = "auto",
        strategy: Any = "auto",
        num_nodes: Any = 1,
        fast_dev_run: Any = False,
        max_steps: Any = -1,
        overfit_batches: Any = 0,
        barebones: Any = False,
        num_sanity_val_steps: Any = None,
        check_val_every_n_epoch: Any = 1,
        limit_train_batches: Any = None,
        limit_val_batches: Any = None,
        limit_test_batches: Any = None,
        limit_predict_batches: Any = None,
        **options: Any,
    ) -> None:
        self._precision = Precision(precision, plugins)
        self._callbacks = _as_tuple(callbacks)
        self._validates_first = num_sanity_val_steps != 0
        self._validates_always = is_among(check_val_every_n_epoch, 1)
        self._logs = is_among(barebones, False)
        self._limits = {
            "train": limit_train_batches,
            "val": limit_val_batches,
            "test": limit_test_batches,
            "predict": limit_predict_batches,
        }
        # Otherwise the short last batch may not be reached, or may be shared between processes.
        self._reads_all = (
            is_among((fast_dev_run, max_steps, overfit_batches, num_nodes), (False, -1, 0, 1))
            and is_among(devices, "auto", 1)
            and is_among(strategy, "auto")
        )
        is_alone = is_among(devices, 1) and is_among(num_nodes, 1)
        self.world_size = 1 if is_alone and is_among(strategy, "auto") else _some_number()
        self._splits_batches = is_among(strategy, "dp")
    @property
    def callbacks(self) -> Any:
        """Whoever has the list may add to it."""
        self._callbacks = (unknown(),)
        return unknown()
    @callbacks.setter
    def callbacks(self, callbacks: Any) -> None:
        self._callbacks = _as_tuple(callbacks)
    @property
    def should_stop(self) -> Any: ...
    @should_stop.setter
    def should_stop(self, value: Any) -> None:
        self._is_stopping = value
    def fit(
        self,
        model: Any,
        train_dataloaders: Any = None,
        val_dataloaders: Any = None,
        datamodule: Any = None,
        ckpt_path: object = None,
        **options: Any,
    ) -> None:
        train_dataloaders = options.get("train_dataloader", train_dataloaders)
        if not self._set_up("fit", model, train_dataloaders, datamodule, ckpt_path):
            return
        _run_hook(model, "configure_optimizers")
        _announce(self, model, "on_fit_start")
        training = self._loaders("train", train_dataloaders)
        validates = _defines(model, "validation_step")
        validation = self._loaders("val", val_dataloaders) if validates else None
        if validates and self._validates_first:
            _announce(self, model, "on_sanity_check_start")
            self._evaluate("val", "validation", validation)
            _announce(self, model, "on_sanity_check_end")
        _announce(self, model, "on_train_start")
        for _ in range(_some_number() + 1):
            _announce(self, model, "on_train_epoch_start")
            self._steps("train", "train", "training_step", training)
            if self._validates_always or unknown():
                self._evaluate("val", "validation", validation)
            _run_hook(model, "training_epoch_end")
            _announce(self, model, "on_train_epoch_end")
        _announce(self, model, "on_train_end")
        _announce(self, model, "on_fit_end")
        self._tear_down("fit")
    def validate(
        self,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: object = None,
        verbose: object = True,
        datamodule: Any = None,
        **options: object,
    ) -> Any:
        if self._set_up("validate", model, dataloaders, datamodule, ckpt_path):
            self._evaluate("val", "validation", self._loaders("val", dataloaders))
            self._tear_down("validate")
        return unknown()
    def test(
        self,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: object = None,
        verbose: object = True,
        datamodule: Any = None,
        **options: Any,
    ) -> Any:
        dataloaders = options.get("test_dataloaders", dataloaders)
        if self._set_up("test", model, dataloaders, datamodule, ckpt_path):
            self._evaluate("test", "test", self._loaders("test", dataloaders))
            self._tear_down("test")
        return unknown()
    def predict(
        self,
        model: Any = None,
        dataloaders: Any = None,
        datamodule: Any = None,
        return_predictions: object = None,
        ckpt_path: object = None,
        **options: object,
    ) -> Any:
        if not self._set_up("predict", model, dataloaders, datamodule, ckpt_path):
            return unknown()
        results = self._evaluate("predict", "predict", self._loaders("predict", dataloaders))
        self._tear_down("predict")
        return results
    def _inspects(self, *args: object, **options: object) -> Any: ...
    save_checkpoint = print = _inspects

    def _set_up(self, stage: str, model: Any, loaders: Any, data: Any, saved: Any) -> Any:
        """Whether there is a model to follow."""
        if certainly(loaders, LightningDataModule):
            data = loaders
        if is_among(model, None):
            model = self.lightning_module
        self.lightning_module = model
        if not is_among(data, None) or not is_among(loaders, None):
            self.datamodule = data
        elif "datamodule" not in vars(self):
            self.datamodule = None
        if not certainly(model, LightningModule):
            unknown()(model, data)
            return False
        model.trainer, model._is_logging = self, self._logs
        if certainly(data, LightningDataModule):
            data.trainer = self
        self._is_stopping = False
        if _defines(model, "configure_callbacks"):
            own = _as_tuple(_run_hook(model, "configure_callbacks"))
            self._callbacks = (*self._callbacks, *own)
        if not _knows_callbacks(self):
            # One may change the model, its data or any batch.
            unknown()(model, data)
            return False
        _run_hook(data, "prepare_data")
        _run_hook(model, "prepare_data")
        _run_hook(data, "setup", _member(_Stage, stage))
        _announce(self, model, "setup", _member(_Stage, stage))
        _run_hook(model, "configure_sharded_model")
        _run_hook(model, "configure_model")
        if not is_among(saved, None):
            _run_hook(model, "on_load_checkpoint", unknown())
            _run_hook(data, "load_state_dict", unknown())
        self._precision.convert(model)
        return True
    def _tear_down(self, stage: str) -> None:
        _run_hook(self.datamodule, "teardown", _member(_Stage, stage))
        _announce(self, self.lightning_module, "teardown", _member(_Stage, stage))
    def _loaders(self, kind: str, given: Any) -> Any:
        if is_among(self._limits[kind], 0):
            return None
        if not (is_among(given, None) or certainly(given, LightningDataModule)):
            return given
        name, data = f"{kind}_dataloader", self.datamodule
        if _defines(data, name):
            return _run_hook(data, name)
        if is_among(data, None) or _defines(self.lightning_module, name):
            return _run_hook(self.lightning_module, name)
        return unknown()
    def _evaluate(self, kind: str, stage: str, loaders: Any) -> Any:
        if is_among(loaders, None):
            return unknown()
        model, step, results = self.lightning_module, f"{stage}_step", unknown()
        modes = _modes(model)
        if _defines(model, f"on_{stage}_model_eval"):
            _run_hook(model, f"on_{stage}_model_eval")
        else:
            model.eval()
        _announce(self, model, f"on_{stage}_start")
        _announce(self, model, f"on_{stage}_epoch_start")
        if certainly(loaders, dict):
            loaders = list(loaders.values())
        if not certainly(loaders, (list, tuple)):
            results = self._steps(kind, stage, step, loaders)
        else:
            for place, loader in enumerate(loaders):
                known = loader if certainly(loader, DataLoader) else unknown()
                self._steps(kind, stage, step, known, *([] if len(loaders) == 1 else [place]))
        _run_hook(model, f"{stage}_epoch_end")
        _announce(self, model, f"on_{stage}_epoch_end")
        _announce(self, model, f"on_{stage}_end")
        _restore_modes(model, modes)
        return results
    def _steps(self, kind: str, stage: str, step: str, loader: Any, *place: Any) -> Any:
        if is_among(loader, None):
            return unknown()
        if self._splits_batches:
            loader = unknown()
        if self._reads_all and is_among(self._limits[kind], None) and certainly(loader, DataLoader):
            return [self._step(stage, step, batch, place) for batch in loader]
        for _ in range(_some_number() + 1):
            self._step(stage, step, _first_batch(loader), place)
        return unknown()
    def _step(self, stage: str, step: str, batch: Any, place: Any) -> Any:
        model, data, index = self.lightning_module, self.datamodule, _some_number()
        batch = self._precision.given(batch)
        if not (is_among(data, None) or certainly(data, LightningDataModule)):
            batch = unknown()
        for name in _TRANSFERS:
            owner = data if _defines(data, name) else model
            if _defines(owner, name):
                device = [unknown()] if name == "transfer_batch_to_device" else []
                batch = _run_hook(owner, name, batch, *device, *(place or [0]))
        answer = _announce(self, model, f"on_{stage}_batch_start", batch, index, *place)
        if stage == "train" and (answer == -1 or self._is_stopping):
            return unknown()
        if stage == "predict" and not _defines(model, step):
            result = self._precision.run(model, batch)
        else:
            result = self._precision.run(_run_hook, model, step, batch, index, *place)
        if stage == "train":
            _allow_for_hooks(self, model)
        _announce(self, model, f"on_{stage}_batch_end", unknown(), batch, index, *place)
        return result

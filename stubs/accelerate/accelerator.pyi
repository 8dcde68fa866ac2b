"""`Accelerator`, which hands back what it is given."""

from typing import Any

import torch
from _helpers import certainly, is_known, surely, unknown
from torch.nn import Module
from torch.utils.data import DataLoader

# As a base, it makes whatever the stub leaves out unknown on subclasses too.
_Rest = unknown()

def _some_number() -> Any:
    return len(unknown())

def _each_tensor(change: Any, data: Any) -> Any:
    if certainly(data, torch.Tensor):
        return change(data)
    if certainly(data, list):
        return [_each_tensor(change, part) for part in data]
    if surely(type(data) is tuple):
        return tuple([_each_tensor(change, part) for part in data])
    if certainly(data, dict):
        return {key: _each_tensor(change, part) for key, part in data.items()}
    return unknown()

def _with_rows(tensor: Any, count: Any) -> Any:
    """A scalar gains an axis only if there are several processes."""
    rank = tensor.ndim
    if not is_known(rank) or rank == 0:
        return unknown()
    return tensor.new_empty((count(len(tensor)), *tensor.shape[1:]))

def _in_mixed_precision(forward: Any) -> Any:
    def run(*args: Any, **kwargs: Any) -> Any:
        with torch.autocast("cuda", unknown()):
            return forward(*args, **kwargs)

    return run

class Accelerator(_Rest):
    def __init__(
        self,
        device_placement: object = True,
        split_batches: Any = False,
        mixed_precision: Any = None,
        *args: object,
        dataloader_config: Any = None,
        **options: object,
    ) -> None:
        # Unless it is refused here, the launcher may ask for it.
        self._may_be_mixed = not (is_known(mixed_precision) and mixed_precision == "no")
        splits = split_batches if dataloader_config is None else dataloader_config.split_batches
        self._keeps_batches = is_known(splits) and not splits
        self.num_processes = _some_number() + 1
    def prepare(self, *args: Any, device_placement: object = None) -> Any:
        prepared = tuple([self.prepare_model(given) for given in args])
        return prepared[0] if len(prepared) == 1 else prepared
    def prepare_model(self, model: Any, *args: object, **options: object) -> Any:
        if certainly(model, Module) and self._may_be_mixed:
            model.forward = _in_mixed_precision(model.forward)
        return model if self._keeps_batches or not certainly(model, DataLoader) else unknown()
    prepare_data_loader = prepare_optimizer = prepare_scheduler = prepare_model
    def unwrap_model(self, model: Any, *args: object, **options: object) -> Any:
        return model
    def gather(self, tensor: Any) -> Any:
        return _each_tensor(lambda x: _with_rows(x, lambda n: n * self.num_processes), tensor)
    def gather_for_metrics(self, input_data: Any, use_gather_object: Any = False) -> Any:
        if use_gather_object is not False:
            return unknown()
        # The samples that filled up the last batch are dropped.
        return _each_tensor(lambda x: _with_rows(x, lambda n: _some_number()), input_data)
    def accumulate(self, *models: object) -> Any:
        return torch.enable_grad()
    no_sync = main_process_first = local_main_process_first = accumulate
    def _inspects(self, *args: object, **options: object) -> Any: ...
    autocast = backward = clip_grad_norm_ = clip_grad_value_ = wait_for_everyone = _inspects
    print = log = init_trackers = end_training = pad_across_processes = reduce = _inspects
    save = save_model = save_state = load_state = get_state_dict = _inspects
    register_for_checkpointing = skip_first_batches = _inspects

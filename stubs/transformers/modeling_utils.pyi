"""The base of all models, and the attention functions that they share."""

from typing import Any

import torch
from _helpers import certainly, is_known, surely, unknown
from torch.nn import Module
from transformers import _checkpoints
from transformers._natives import Rest, is_theirs

# These go to the loader or to the config, and so not to the constructor of a subclass.
_LOADING = (
    *("config", "cache_dir", "revision", "token", "local_files_only", "device_map", "dtype"),
    *("torch_dtype", "ignore_mismatched_sizes", "num_labels", "id2label", "label2id"),
)

class PreTrainedModel(Module, Rest):
    def __new__(cls, config: Any = None, *args: object, **options: object) -> Any:
        # With none of its settings known, the source of a model would tell less than its name.
        if certainly(config, _checkpoints.SavedConfig) and is_theirs(cls):
            return unknown() if args else _checkpoints.model_for(cls.__name__, config, options)
        return object.__new__(cls)
    def __init__(self, config: Any, *inputs: object, **options: object) -> None:
        self.config = config
    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: object, *args: Any, **options: Any
    ) -> Any:
        config = _checkpoints.config_for(options)
        if is_theirs(cls):
            return _checkpoints.model_for(cls.__name__, config, options)
        if not surely(all(name in _LOADING for name in options)):
            return unknown()
        return Module.to(cls(config, *args), dtype=unknown())
    def loss_function(self, *args: object, **options: object) -> Any:
        return torch.empty(()) if surely("vocab_size" in options) else unknown()
    def _remodels(self, *args: object, **options: object) -> Any:
        return unknown()(self)
    resize_token_embeddings = resize_position_embeddings = prune_heads = _remodels
    set_input_embeddings = set_output_embeddings = set_decoder = _remodels
    def _inspects(self, *args: object, **options: object) -> Any: ...
    post_init = init_weights = tie_weights = save_pretrained = num_parameters = _inspects
    gradient_checkpointing_enable = gradient_checkpointing_disable = _inspects
    warn_if_padding_and_no_attention_mask = get_input_embeddings = _inspects
    get_extended_attention_mask = invert_attention_mask = get_head_mask = _inspects

def _attend(module: Any, query: Any, key: Any, value: Any, *args: Any, **options: Any) -> Any:
    """Every implementation puts the heads after the length."""
    if not (certainly(query, torch.Tensor) and is_known(query.ndim) and query.ndim == 4):
        return unknown(), unknown()
    batch, heads, length, _ = query.shape
    return query.new_empty((batch, length, heads, value.shape[-1])), unknown()

class _AttentionFunctions:
    def get_interface(self, attn_implementation: object, default: object = None) -> Any:
        return _attend
    __getitem__ = get = get_interface
    def __setitem__(self, key: object, value: object) -> None: ...

ALL_ATTENTION_FUNCTIONS = _AttentionFunctions()

"""Caches of keys and values. How many positions they hold is not tracked."""

from typing import Any

import torch
from _helpers import certainly, unknown
from transformers._natives import Rest, some_size

def _longer(states: Any, length: Any) -> Any:
    if not certainly(states, torch.Tensor):
        return unknown()
    return states.new_empty((*states.shape[:-2], length, states.shape[-1]))

class Cache(Rest):
    def __init__(self, *args: object, **options: object) -> None:
        return
    def update(self, key_states: Any, value_states: Any, *args: Any, **options: Any) -> Any:
        length = some_size()
        return _longer(key_states, length), _longer(value_states, length)
    def get_seq_length(self, layer_idx: object = 0) -> int: ...

class DynamicCache(Cache): ...
class StaticCache(Cache): ...

class EncoderDecoderCache(Cache):
    def __init__(self, *caches: Any, **options: object) -> None:
        if len(caches) == 2:
            self.self_attention_cache, self.cross_attention_cache = caches

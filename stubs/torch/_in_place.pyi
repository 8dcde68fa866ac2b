"""The functions that write into their first argument, as the methods of their names do."""

from functools import partial
from typing import Any

import torch
from _markers import native

@native("array.in_place")
def _in_place(function: Any, target: Any, *args: object, **options: object) -> Any: ...

abs_ = partial(_in_place, torch.abs)
ceil_ = partial(_in_place, torch.ceil)
clamp_ = partial(_in_place, torch.clamp)
clamp_max_ = partial(_in_place, torch.clamp_max)
clamp_min_ = partial(_in_place, torch.clamp_min)
clip_ = partial(_in_place, torch.clip)
dropout_ = partial(_in_place, torch.dropout)
exp_ = partial(_in_place, torch.exp)
fill_ = partial(_in_place, torch.fill)
floor_ = partial(_in_place, torch.floor)
index_put_ = partial(_in_place, torch.index_put)
log_ = partial(_in_place, torch.log)
nan_to_num_ = partial(_in_place, torch.nan_to_num)
neg_ = partial(_in_place, torch.neg)
reciprocal_ = partial(_in_place, torch.reciprocal)
relu_ = partial(_in_place, torch.relu)
round_ = partial(_in_place, torch.round)
rsqrt_ = partial(_in_place, torch.rsqrt)
sigmoid_ = partial(_in_place, torch.sigmoid)
sqrt_ = partial(_in_place, torch.sqrt)
square_ = partial(_in_place, torch.square)
tanh_ = partial(_in_place, torch.tanh)

"""Hints for `torch.compile`, which leave shapes alone."""

from _markers import unchanged
from torch._runtime import compile

disable = allow_in_graph = unchanged

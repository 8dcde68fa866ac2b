"""Hints for `torch.compile`, which leave shapes alone."""

from _markers import unchanged

compile = disable = allow_in_graph = unchanged

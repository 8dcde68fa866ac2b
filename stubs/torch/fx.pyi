"""Symbolic tracing."""

from _markers import unchanged

wrap = symbolic_trace = unchanged

"""Equinox. Its transforms are in `jax/filtered.py`, and `modules.py` is imported when needed."""

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

LEAVES_ARGUMENTS["equinox"] = True
idioms.MODELLED_PACKAGES.add("equinox")
idioms.LAYER_PACKAGES.add("equinox")

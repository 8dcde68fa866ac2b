"""Equinox. The other files here are imported when they are needed."""

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

LEAVES_ARGUMENTS["equinox"] = True
idioms.MODELLED_PACKAGES.add("equinox")
idioms.LAYER_PACKAGES.add("equinox")

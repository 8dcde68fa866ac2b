"""Flax. The other files here are imported when they are needed."""

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

_ONLY_READ = ("serialization", "jax_utils", "traverse_util", "training", "linen.tabulate")

LEAVES_ARGUMENTS.update({f"flax.{name}": True for name in _ONLY_READ})
idioms.MODELLED_PACKAGES.add("flax")
idioms.LAYER_PACKAGES.add("flax")
idioms.LAYER_OPTIONS.update(("strides", "axis", "num_spatial_dims"))

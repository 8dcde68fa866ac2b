"""Flax, and Optax beside it. The other files here are imported when they are needed."""

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

LEAVES_ARGUMENTS.update(dict.fromkeys(("optax", "flax.serialization", "flax.jax_utils"), True))
idioms.MODELLED_PACKAGES.update(("flax", "optax"))
idioms.LAYER_PACKAGES.add("flax")
idioms.LAYER_OPTIONS.update(("strides", "axis", "num_spatial_dims"))

"""Flax. A name that is not here is unknown."""

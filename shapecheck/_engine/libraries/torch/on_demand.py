"""The natives that the check of a model alone does not need."""

from shapecheck._engine.libraries.torch import batches, compiling, listing, state_dicts

__all__ = ["batches", "compiling", "listing", "state_dicts"]

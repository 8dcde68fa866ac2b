"""What annotations are written with: shapecheck's own names, jaxtyping's and those of `typing`."""

from __future__ import annotations

import shapecheck
from shapecheck._algebra import dtypes
from shapecheck._engine.libraries.notation import functions
from shapecheck._engine.libraries.stdlib.functions import unchanged
from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import CONSTANTS, EXPORTS, GENERIC_TYPES, native

__all__ = ["functions"]


CONSTANTS.update({f"shapecheck.{name}": dtype for name, dtype in dtypes.BY_NAME.items()})
EXPORTS["shapecheck"] = shapecheck.__all__.__contains__
EXPORTS["jaxtyping"] = lambda name: name[0].isupper()
GENERIC_TYPES.extend(("shapecheck.", "jaxtyping."))
idioms.MODELLED_PACKAGES.update(("shapecheck", "jaxtyping"))
native("jaxtyping.jaxtyped", "shapecheck.checked", raw=True)(unchanged)

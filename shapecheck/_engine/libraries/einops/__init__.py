"""einops, all of which is in its stubs."""

from __future__ import annotations

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

idioms.MODELLED_PACKAGES.add("einops")
LEAVES_ARGUMENTS["einops"] = True

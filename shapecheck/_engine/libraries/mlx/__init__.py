"""MLX."""

from __future__ import annotations

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS, Library, register
from shapecheck._rules.libraries import MLX


class Mlx(Library):
    arrays = MLX


register(Mlx())
LEAVES_ARGUMENTS["mlx.core"] = True
idioms.MODELLED_PACKAGES.add("mlx")
idioms.STUB_COPIES["mlx._numpy"] = "numpy"

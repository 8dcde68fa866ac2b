"""MLX."""

from __future__ import annotations

from shapecheck._engine.source import idioms
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import (
    DTYPE_CLASSES,
    DTYPE_PREFIXES,
    LEAVES_ARGUMENTS,
    Library,
    register,
)
from shapecheck._engine.state.values import Instance, Value
from shapecheck._rules.libraries import MLX


class Mlx(Library):
    arrays = MLX

    def set_training(self, m: Machine, model: Instance, is_training: Value) -> None:
        if any(cls.scope.source.name == "mlx.nn.layers.base" for cls in model.cls.mro):
            from shapecheck._engine.libraries.mlx import modules

            modules.train(m, model, is_training)


register(Mlx())
DTYPE_CLASSES.add("mlx.core.Dtype")
DTYPE_PREFIXES.append("mlx.core.")
# Not so `mlx.utils`, whose results hold what it was given.
LEAVES_ARGUMENTS.update({"mlx.core": True, "mlx.optimizers": True})
idioms.MODELLED_PACKAGES.add("mlx")
idioms.LAYER_PACKAGES.add("mlx")
idioms.STUB_COPIES["mlx._numpy"] = "numpy"

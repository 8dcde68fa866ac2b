"""Packages that only show or record what they are given, such as a whole configuration."""

from __future__ import annotations

from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

LEAVES_ARGUMENTS.update(
    dict.fromkeys(("rich", "termcolor", "tabulate", "loguru", "wandb", "mlflow"), True)
)

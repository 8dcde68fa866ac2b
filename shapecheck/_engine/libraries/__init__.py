"""One folder for each library that stubs alone cannot express. Importing one registers it."""

from __future__ import annotations

from shapecheck._engine.libraries import (
    builtins,
    einops,
    equinox,
    flax,
    jax,
    mlx,
    notation,
    numpy,
    output,
    progress_bars,
    stdlib,
    symbolic,
    testing,
    torch,
)
from shapecheck._engine.state.registry import ON_DEMAND

__all__ = [
    "builtins",
    "einops",
    "equinox",
    "flax",
    "jax",
    "mlx",
    "notation",
    "numpy",
    "output",
    "progress_bars",
    "stdlib",
    "symbolic",
    "testing",
    "torch",
]


# These are imported once a name that starts so is used.
for _module, _names in {
    "equinox.modules": ("_equinox",),
    "flax.linen": ("_linen",),
    "flax.nnx": ("_nnx",),
    "flax.structs": ("_flax",),
    "gym": ("gym_versions",),
    "images.plots": ("matplotlib",),
    "images.transforms": ("torchvision",),
    "jax.precision": ("_jax_precision",),
    "jax.control_flow": ("_jax_control",),
    "jax.filtered": ("_filtered",),
    "jax.transforms": ("_jax_transforms",),
    "jax.trees": ("_jax_trees",),
    "lightning.hooks": ("_lightning",),
    "mlx.modules": ("_mlx_modules",),
    "mlx.transforms": ("_mlx_transforms",),
    "optax": ("_optax",),
    "settings.command_line": ("command_line",),
    "settings.files": ("json", "tomllib", "settings_files"),
    "settings.hydra": ("hydra_configs",),
    "settings.paths": ("os", "sys", "paths", "importlib", "shutil"),
    "settings.signatures": ("signatures",),
    "settings.trees": ("trees",),
    "stdlib.arithmetic": ("math", "operator"),
    "stdlib.iterators": ("functools", "itertools"),
    "stdlib.managers": ("contextlib",),
    "stdlib.matching": ("re", "fnmatch"),
    "stdlib.randomness": ("random", "time"),
    "stdlib.signatures": ("inspect",),
    "testing.patches": ("unittest",),
    "torch.on_demand": ("torch",),
    "transformers.configs": ("_transformers",),
}.items():
    ON_DEMAND.update(dict.fromkeys(_names, f"{__name__}.{_module}"))

"""Linen. A name that is not here is unknown."""

from typing import Any

from flax._functions import *
from flax._initializers import ones, ones_init, zeros, zeros_init
from flax.linen._layers import *
from flax.linen._module import Module, compact, merge_param, nowrap
from flax.linen._transforms import checkpoint, jit, map_variables, remat, remat_scan, scan, vmap

with_logical_partitioning = with_partitioning

def with_logical_constraint(x: Any, *resources: Any, **options: Any) -> Any:
    return x

def apply(fn: Any, module: Any, mutable: Any = False, capture_intermediates: Any = False) -> Any:
    options = {"mutable": mutable, "capture_intermediates": capture_intermediates}
    return lambda *args, **kwargs: module.apply(*args, method=fn, **options, **kwargs)

"""Linen. Lifted transforms, such as `scan` and `vmap`, are not here, and so are unknown."""

from typing import Any

from flax._functions import *
from flax._initializers import ones, ones_init, zeros, zeros_init
from flax.linen._layers import *
from flax.linen._module import Module, compact, merge_param, nowrap

with_logical_partitioning = with_partitioning

def with_logical_constraint(x: Any, *resources: Any, **options: Any) -> Any:
    return x

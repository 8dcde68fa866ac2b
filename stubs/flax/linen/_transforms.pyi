"""Lifted transforms. Those that map or loop over a module give one of which nothing is known."""

from typing import Any

from _helpers import certainly, unknown
from _markers import native
from flax.linen._module import Module

@native("_linen.renamed")
def _renamed(target: Any, prefix: Any) -> Any: ...
def jit(target: Any, *args: Any, **options: Any) -> Any:
    return _renamed(target, "Jit")

def checkpoint(target: Any, *args: Any, **options: Any) -> Any:
    return _renamed(target, "Checkpoint")

remat = checkpoint

class _Lifted(Module):
    def __init__(self, *args: Any, **kwargs: Any) -> None: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return unknown()(*args, **kwargs)

def vmap(target: Any, *args: Any, **options: Any) -> Any:
    """A class is given for a class, since an unknown decorator would leave it as it is."""
    return _Lifted if certainly(target, type) else unknown()(target)

scan = remat_scan = map_variables = vmap

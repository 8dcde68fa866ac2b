"""A frozen dict is taken for a plain one, whose own methods are then unknown."""

from typing import Any

from _markers import native

@native("_flax.copy_of_dicts")
def unfreeze(x: Any) -> Any: ...

freeze = unfreeze

def pop(x: Any, key: Any) -> Any:
    rest = unfreeze(x)
    return rest, rest.pop(key)

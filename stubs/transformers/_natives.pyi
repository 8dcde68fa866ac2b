"""What the stubs of this package share."""

from typing import Any

from _helpers import unknown
from _markers import native

# As a base, it makes whatever a stub leaves out unknown on subclasses too.
Rest = unknown()

@native("_transformers.set_fields")
def set_fields(config: Any, given: Any) -> Any: ...
@native("_transformers.saved_size")
def saved_size(name: str) -> Any: ...
@native("_transformers.is_theirs")
def is_theirs(cls: Any) -> bool: ...
@native("_transformers.field_names")
def field_names(output: Any) -> Any: ...
@native("_transformers.stand_in")
def stand_in(instance: Any) -> None: ...
@native("_transformers.made_by")
def made_by(maker: str, tensor: Any) -> Any: ...
def some_size() -> Any:
    return len(unknown())

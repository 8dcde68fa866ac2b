"""What stubs with bodies share, to keep their branches away from what is not known."""

from typing import Any

from _markers import native

@native("torch.is_known")
def is_known(value: Any) -> bool: ...
@native("torch.require_gradient")
def require_gradient(label: str, tensor: Any, is_required: Any) -> Any: ...
@native("torch.overwrite")
def overwrite(tensor: Any) -> None:
    """The elements of `tensor` change, and its shape does not."""

@native("torch.module.overrides")
def overrides(instance: Any, method: str) -> bool:
    """Whether a class that is not a stub's gives `instance` this method."""

def unknown() -> Any: ...
@native("_helpers.certainly")
def certainly(value: Any, kind: Any) -> Any:
    """`isinstance`, but false where that cannot be decided."""

def surely(verdict: Any) -> Any:
    """A condition, but false where that cannot be decided."""
    return is_known(verdict) and verdict

def is_among(value: Any, *options: Any) -> Any:
    """Whether `value` is one of `options`, but false where it is not known."""
    return is_known(value) and value in options

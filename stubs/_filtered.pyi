"""Transforms that act on the arrays in their arguments, and pass all else as it is."""

from typing import Any

from _markers import native

@native("_filtered.wrap")
def wrap(name: Any, *first: Any) -> Any:
    """A function whose call goes to the native `name`, with `first` in front of its arguments."""

def decorator(fun: Any, name: Any, label: Any, *options: Any) -> Any:
    """The transformed `fun`, or a decorator if it is left out."""
    if fun is ...:
        return lambda fun: wrap(name, label, fun, *options)
    return wrap(name, label, fun, *options)

def jit(fun: Any = ..., **options: Any) -> Any:
    return jit if fun is ... else wrap("_filtered.jit", fun, {})

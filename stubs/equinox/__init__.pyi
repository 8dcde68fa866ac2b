"""Equinox. A name that is not here is unknown."""

from typing import Any

import _filtered
from _markers import native
from equinox._module import Module
from optax import _add

@native("_equinox.field")
def field(**options: Any) -> Any: ...
def static_field(**options: Any) -> Any:
    return field(static=True, **options)

@native("_equinox.is_array")
def _is_array(element: Any, inexact: Any, with_numbers: Any) -> Any: ...
def is_array(element: Any) -> Any:
    return _is_array(element, False, False)

def is_array_like(element: Any) -> Any:
    return _is_array(element, False, True)

def is_inexact_array(element: Any) -> Any:
    return _is_array(element, True, False)

def is_inexact_array_like(element: Any) -> Any:
    return _is_array(element, True, True)

@native("_equinox.filter")
def _filter(pytree: Any, spec: Any, inverse: Any, replace: Any) -> Any: ...
@native("_equinox.combine")
def _combine(first: Any, second: Any) -> Any: ...
def filter(
    pytree: Any, filter_spec: Any, inverse: Any = False, replace: Any = None, is_leaf: Any = None
) -> Any:
    return _filter(pytree, filter_spec if is_leaf is None else None, inverse, replace)

def partition(pytree: Any, filter_spec: Any, replace: Any = None, is_leaf: Any = None) -> Any:
    return tuple([filter(pytree, filter_spec, rest, replace, is_leaf) for rest in (False, True)])

def combine(first: Any, *others: Any, is_leaf: Any = None) -> Any:
    for other in others:
        first = _combine(first, other)
    return first

@native("_equinox.tree_at")
def tree_at(where: Any, pytree: Any, replace: Any = ..., replace_fn: Any = ...) -> Any: ...
def apply_updates(model: Any, updates: Any) -> Any:
    return _add(model, updates, True)

def tree_serialise_leaves(path_or_file: Any, pytree: Any, *options: Any, **named: Any) -> None: ...
def tree_deserialise_leaves(path_or_file: Any, like: Any, *options: Any, **named: Any) -> Any:
    """Equinox checks that what it reads has the shapes of `like`."""
    return like

def error_if(x: Any, *check: Any, **options: Any) -> Any:
    return x

filter_jit = filter_checkpoint = _filtered.jit

def filter_eval_shape(fun: Any, *args: Any, **kwargs: Any) -> Any:
    return fun(*args, **kwargs)

def if_array(axis: Any) -> Any:
    return axis

def filter_vmap(
    fun: Any = ..., *, in_axes: Any = 0, out_axes: Any = 0, axis_size: Any = None, **options: Any
) -> Any:
    return _filtered.decorator(fun, "_filtered.vmap", "filter_vmap", in_axes, out_axes, axis_size)

def filter_grad(fun: Any = ..., *, has_aux: Any = False, **options: Any) -> Any:
    return _filtered.decorator(fun, "_filtered.value_and_grad", "filter_grad", has_aux)

def filter_value_and_grad(fun: Any = ..., *, has_aux: Any = False, **options: Any) -> Any:
    return _filtered.decorator(fun, "_filtered.value_and_grad", "filter_value_and_grad", has_aux)

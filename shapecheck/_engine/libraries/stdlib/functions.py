"""Functions that take or wrap functions."""

from __future__ import annotations

import ast

from shapecheck._engine.source import syntax
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Descriptor,
    DescriptorKind,
    External,
    Function,
    Value,
)

_UNCHANGED = External("functools.unchanged")


def wrapper(name: str, *first: Value) -> Bound:
    """A decorated function: calling it calls the native `name`, with `first` in front."""
    bound = Bound(External(name), Arguments(first))
    bound.is_wrapper = True
    return bound


@native("functools.partial", raw=True)
def _partial(m: Machine, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    rest = Arguments(arguments.positional[1:], arguments.keywords, arguments.open)
    return Bound(arguments.positional[0], rest, is_partial=True)


@native(
    _UNCHANGED.name,
    "abc.abstractmethod",
    "enum.unique",
    "functools.cache",
    "functools.lru_cache",
    "functools.total_ordering",
    "functools.update_wrapper",
    "typing.deprecated",
    "typing.final",
    "typing.no_type_check",
    "typing.overload",
    "typing.override",
    "typing.runtime_checkable",
    raw=True,
)
def unchanged(m: Machine, arguments: Arguments) -> Value:
    """A decorator, with or without options, that leaves shapes as they are."""
    first = m.present(arguments.positional[0]) if arguments.positional else None
    is_option = first is None or isinstance(first, (str, int))
    return _UNCHANGED if is_option else first


@native("functools.wraps", raw=True)
def _wraps(m: Machine, arguments: Arguments) -> Value:
    return _UNCHANGED


@native("contextlib.contextmanager")
def _context_manager(m: Machine, function: Value) -> Value:
    return wrapper("contextlib.manager", function)


@native("contextlib.manager", raw=True)
def _manager(m: Machine, arguments: Arguments) -> Value:
    """What such a manager does around the block is not followed."""
    function, *rest = arguments.positional
    manager = m.unknown(Cause.NOT_FOLLOWED, "a context manager is not followed")
    body = syntax.own_statements(function.node) if isinstance(function, Function) else []
    manager.may_suppress = any(isinstance(s, ast.Try) and s.handlers for s in body)
    return forgetting.give_up(m, Arguments((function, *rest), arguments.keywords), manager)


@native("functools.cached_property")
def _cached_property(m: Machine, function: Value) -> Value:
    return Descriptor(DescriptorKind.CACHED_PROPERTY, function)

"""Functions that take or wrap functions."""

from __future__ import annotations

import ast

from shapecheck._interpreter import calls, contexts, subscripts, syntax
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives.registry import native
from shapecheck._interpreter.values import (
    Arguments,
    Bound,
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
        return NotImplemented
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
    "jaxtyping.jaxtyped",
    "shapecheck.checked",
    "typing.deprecated",
    "typing.final",
    "typing.no_type_check",
    "typing.overload",
    "typing.override",
    "typing.runtime_checkable",
    raw=True,
)
def _unchanged(m: Machine, arguments: Arguments) -> Value:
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
    manager = m.unknown("a context manager is not followed")
    body = syntax.own_statements(function.node) if isinstance(function, Function) else []
    manager.parts[BaseException] = any(isinstance(s, ast.Try) and s.handlers for s in body)
    return calls.not_followed(m, Arguments((function, *rest), arguments.keywords), manager)


@native("torch.decorate")
def _decorate(m: Machine, manager: Value, function: Value) -> Value:
    return wrapper("torch.decorated", manager, function)


@native("torch.decorated", raw=True)
def _decorated(m: Machine, arguments: Arguments) -> Value:
    manager, function, *rest = arguments.positional
    inner = Arguments(tuple(rest), arguments.keywords, arguments.open)
    return contexts.under(m, manager, lambda: calls.call(m, function, inner))


@native("operator.itemgetter")
def _item_getter(m: Machine, key: Value) -> Value:
    return Bound(External("operator.item_of"), Arguments((key,)))


@native("operator.item_of")
def _item_of(m: Machine, key: Value, owner: Value) -> Value:
    return subscripts.get(m, owner, key)

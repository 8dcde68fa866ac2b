"""Names in modules that are not followed, and calls of them."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

from shapecheck._engine.source import idioms
from shapecheck._engine.state import forgetting, iterators, keeping
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import (
    BASES,
    CONSTANTS,
    EXPORTS,
    NATIVES,
    leaves_arguments,
    load_for,
)
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    External,
    List,
    Value,
)

# The flags of a code object that has `*args`, and `**kwargs`.
_TAKES_ARGS, _TAKES_KEYWORDS = 4, 8


def external(name: str) -> Value:
    """What a dotted name outside the followed code means."""
    load_for(name)
    return CONSTANTS[name] if name in CONSTANTS else External(name)


def exported(module: str, name: str) -> Value:
    """`name` as `from module import *` gives it, or MISSING."""
    dotted = f"{module}.{name}"
    load_for(dotted)
    is_there = dotted in NATIVES or dotted in CONSTANTS or dotted in BASES
    return (
        external(dotted) if is_there or (module in EXPORTS and EXPORTS[module](name)) else MISSING
    )


def call(m: Machine, name: str, arguments: Arguments) -> Value:
    if name not in NATIVES:
        load_for(name)
    found = NATIVES.get(name)
    result: Value = MISSING
    if found is not None and found.is_raw:
        result = found.run(m, arguments)
    elif found is not None and is_exact(arguments.positional) and not arguments.open:
        positional, keywords = arguments.positional, arguments.keywords
        if _accepts(found.run, len(positional), *keywords):
            result = found.run(m, *map(m.settle, positional), **keywords)
    if result is not MISSING:
        return result
    cause = m.unknown(Cause.NOT_MODELLED, f"{name.removeprefix('builtins.')} is not modelled")
    for value in arguments.values():
        iterators.advance(m, value)
    cause.callbacks = forgetting.hand_over(m, arguments.values(), cause)
    if not leaves_arguments(name):
        package = name.partition(".")[0]
        has_state = package != "builtins" and package not in idioms.MODELLED_PACKAGES
        return keeping.give(m, package if has_state else cause.site, arguments, cause)
    forgetting.note_answer(m, arguments, cause)
    keeping.show(m, arguments.values())
    keeping.lend(m, arguments, cause)
    for value in arguments.values():
        if isinstance(value, List) and iterators.is_iterator(value):
            iterators.abandon(m, value, cause)
    return cause


@cache
def _accepts(native: Any, count: int, *keywords: str) -> bool:
    """Whether a call fits. Importing `inspect` would cost a small check a twentieth more."""
    function = getattr(native, "__wrapped__", native)
    if isinstance(function, partial):
        return _accepts(function.func, count + len(function.args), *keywords, *function.keywords)
    count, given, code = count + 1, set(keywords), function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    filled, by_keyword = min(count, code.co_argcount), set(names[code.co_posonlyargcount :])
    if count > filled and not code.co_flags & _TAKES_ARGS:
        return False
    if given - by_keyword and not code.co_flags & _TAKES_KEYWORDS:
        return False
    optional = names[code.co_argcount - len(function.__defaults__ or ()) : code.co_argcount]
    missing = set(names[filled:]).difference(optional, function.__kwdefaults__ or ())
    return missing <= given & by_keyword and (given & by_keyword).isdisjoint(names[:filled])

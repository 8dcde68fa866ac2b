"""Answers a call of a module from an earlier call of one just like it, on inputs just like these.

Models stack identical blocks, and training calls them again and again. A call is remembered only
if it found nothing, learned nothing and changed nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter.heap import MISSING, Store
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.origins import Origin
from shapecheck._interpreter.values import (
    CONSTANT_TYPES,
    Arguments,
    Class,
    Dict,
    External,
    Function,
    Instance,
    List,
    Value,
)

# A larger module is not described as a whole. The blocks inside it still are.
_MAX_PARTS = 2400
_SELF_DESCRIBING = frozenset((DType, Class, Function, External))


class _Memory(NamedTuple):
    result: Value
    # The outer variables that the call read, and what they were like.
    variables: list[tuple[Store, str]]
    likeness: Hashable


def call(m: Machine, module: Instance, arguments: Arguments, run: Callable[[], Value]) -> Value:
    """`run()`, which calls `module` with `arguments`."""
    modes = m.autocast, m.no_grad, m.default_float, m.is_thorough, m.frame.is_vague, not m.quiet
    given = _likeness(m, (arguments.positional, *arguments.keywords.items(), arguments.open))
    if given is None:
        return run()
    known: _Memory | None = m.remembered.get(key := (given, modes))
    if known and _likeness_of_variables(m, known.variables) == known.likeness:
        m.variables_read += known.variables
        inputs = [value for value in arguments.values() if type(value) is TensorValue]
        return _renewed(known.result, lambda old: Origin(module.cls.name, m.site, (*inputs, old)))
    start, traces, first = m.snapshot(), _traces(m), len(m.variables_read)
    result = run()
    born = start.version.sealed
    if m.facts is start.facts and _traces(m) == traces and _is_reusable(result, born):
        variables = [
            read for read in dict.fromkeys(m.variables_read[first:]) if read[0].born < born
        ]
        likeness = _likeness_of_variables(m, variables)
        if likeness is not None and not m.heap.has_changed(start.version):
            m.remembered[key] = _Memory(
                _renewed(result, lambda old: old.source), variables, likeness
            )
    return result


def _traces(m: Machine) -> tuple[int, ...]:
    """Counts of what a call may leave behind, besides facts and writes."""
    found = (len(m.log.entries), m.log.withheld) if m.log else ()
    return (*found, m.failures, *map(len, m.handlers))


def _likeness_of_variables(m: Machine, variables: list[tuple[Store, str]]) -> Hashable:
    return _likeness(m, tuple([scope.slots.get(name, MISSING) for scope, name in variables]))


def _likeness(m: Machine, root: Value) -> Hashable:
    """Equal for values that no code can tell apart. None if there is no saying."""
    seen: dict[int, int] = {}
    parts: list[object] = []
    is_symbolic = False
    pending = [root]
    while pending:
        value = pending.pop()
        kind = type(value)
        if kind in CONSTANT_TYPES:
            parts += kind, value
        elif kind in _SELF_DESCRIBING:
            parts.append(value)
        elif isinstance(value, tuple):
            parts += kind, getattr(value, "cls", None), len(value)
            pending += value
        elif id(value) in seen:
            parts += id, seen[id(value)]
        elif kind is TensorValue:
            seen[id(value)], now = len(seen), m.current(value)
            # What is known of its values could be changed in place, which is not logged.
            if (
                now.count is not None
                or now.within is not None
                or (now.data is not None and not now.role)
            ):
                return None
            parts += now.dims, now.dtype, now.library, now.role, now.data
            is_symbolic |= type(now.dtype) is DTypeVar or not {int}.issuperset(map(type, now.dims))
        elif kind is Instance or kind is List or kind is Dict:
            seen[id(value)] = len(seen)
            if len(parts) > _MAX_PARTS or getattr(value, "is_sample", False):
                return None
            parts += getattr(value, "cls", None) or getattr(value, "kind", None), tuple(value.slots)
            pending += value.slots.values()
        elif kind is slice:
            return None
        else:
            parts.append(value)
            is_symbolic = True
    return tuple(parts), m.facts if is_symbolic else None


def _is_reusable(result: Value, born: int) -> bool:
    """Whether `result` is made of new tensors, with no size that differs from call to call."""
    if type(result) is tuple:
        return all(_is_reusable(item, born) for item in result)
    if type(result) is not TensorValue:
        return type(result) in CONSTANT_TYPES
    names = [s for dim in result.dims for s in getattr(dim, "symbols", (dim,))]
    is_general = all(getattr(part, "born", 0) < born for part in (*names, result.dtype))
    return is_general and result.born > born and not result.role


def _renewed(result: Value, source: Callable[[TensorValue], object]) -> Value:
    if type(result) is tuple:
        return tuple([_renewed(item, source) for item in result])
    if type(result) is not TensorValue:
        return result
    twin = result.like()
    twin.source = source(result)
    return twin

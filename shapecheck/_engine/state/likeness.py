"""Describes values so that those which no code can tell apart compare equal."""

from __future__ import annotations

from math import inf
from typing import Any, NamedTuple

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import Expr, Size, is_undeclared
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    Bound,
    Choice,
    Class,
    Deferred,
    Descriptor,
    External,
    Function,
    Instance,
    List,
    Many,
    Missing,
    Module,
    Store,
    Value,
)

# A larger model is not described as a whole. The blocks inside it still are.
_MAX_PARTS = 2400
_SELF_DESCRIBING = frozenset((DType, Function, External, Module, Missing))
_CODE = (Function, Descriptor, Deferred)


class Likeness(NamedTuple):
    # All that is known, with a blank for each thing that is not.
    form: tuple[object, ...]
    # What stood in the blanks.
    unknowns: list[object]


def of(m: Machine, root: Value, start: State | None = None) -> Likeness | None:
    """The likeness of `root`, or None if it is too large or cannot be described.

    With `start`, it describes what a call was given at that moment: with the shapes that the call
    went on to require, and the bounds that were known before it.
    """
    since, earlier = (start.version.sealed, start.facts) if start else (inf, m.facts)
    seen: dict[int, int] = {}
    sizes: dict[Size, int] = {}
    form: list[object] = []
    unknowns: list[object] = []
    pending: list[Value] = [root]
    while pending:
        value = pending.pop()
        kind = type(value)
        if kind in CONSTANT_TYPES:
            form += kind, value
        elif kind in _SELF_DESCRIBING:
            form.append(value)
        elif isinstance(value, tuple):
            form += kind, getattr(value, "cls", None), len(value)
            pending += value
            if len(form) > _MAX_PARTS:
                return None
        elif type(value) is Expr:
            size = m.facts.resolve(value)
            if is_undeclared(size):
                form += kind, sizes.setdefault(size, len(sizes)), earlier.interval(size)
                unknowns.append(size)
            else:
                form += kind, size
                unknowns += [size] if type(size) is Expr else []
        elif id(value) in seen:
            form += id, seen[id(value)]
        elif type(value) is TensorValue:
            seen[id(value)], now = len(seen), m.current(value)
            if now.count is not None or now.within is not None or value.overwritten > since:
                return None
            form += now.library, now.role, now.layout, now.is_data, now.is_weak
            if (
                type(now.dtype) is DType
                and now.data is None
                and {int}.issuperset(map(type, now.dims))
            ):
                form += now.dims, now.dtype
            else:
                pending += (
                    m.facts.resolve_dims(now.dims),
                    m.facts.resolve_dtype(now.dtype),
                    now.data,
                )
        elif isinstance(value, Store):
            seen[id(value)] = len(seen)
            if len(form) > _MAX_PARTS:
                return None
            _describe_object(value, form, pending)
        elif type(value) is Bound:
            form += kind, value.arguments.open
            pending += value.function, value.arguments.positional, *value.arguments.keywords.items()
        elif type(value) is slice:
            return None
        else:
            seen[id(value)] = len(seen)
            form += kind, getattr(value, "kind", None), getattr(value, "members", None)
            unknowns.append(value)
            if type(value) is Choice:
                pending += [option for _, option in value.options]
            elif type(value) is Many:
                pending += value.item, value.count
            elif type(value) is Unknown:
                form += value.is_present, value.promise
                pending.append(value.views())
    return Likeness(tuple(form), unknowns)


def _describe_object(value: Store[Any], form: list[object], pending: list[Value]) -> None:
    if isinstance(value, Class):
        form.append(value)
        # What has been written to an imported class is known to the heap.
        for base in value.mro if value.born else ():
            pending += [v for v in base.slots.values() if base.born and not isinstance(v, _CODE)]
        return
    form += type(value), tuple(value.slots)
    if isinstance(value, List):
        form.append(value.kind)
        pending.append(value.items)
        return
    pending += value.slots.values()
    if isinstance(value, Instance):
        form += value.cls, value.is_sample
        pending += [value.cls] if value.cls.born else []

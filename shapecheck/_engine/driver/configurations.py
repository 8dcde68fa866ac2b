"""Configurations: the arguments with which a class is built, as plain data.

They are found while other code runs, often in another file. So they are copied out of that run, and
keep of it only numbers, containers, config objects, and how unknown sizes relate to each other.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from shapecheck._algebra.conditions import Condition, equal
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    Symbol,
    Undecided,
    configured_int,
    substitute,
    symbols_of,
    unknown_int,
)
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import origins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    MISSING,
    REST,
    Choice,
    Class,
    Dict,
    External,
    Function,
    Instance,
    List,
    Site,
    Value,
    is_layer,
    is_size,
)
from shapecheck._findings import Note

# How many attributes or items deep an argument of a constructor may hold configured sizes.
FIELDS_DEEP = 4
_MAX_SHOWN = 6

Given: TypeAlias = Mapping[str, Value]


class Configuration(NamedTuple):
    """The values of some parameters. `words` say where they come from, and follow "with"."""

    given: Given
    words: str
    site: Site | None = None
    # False if it may never be built just so. It then excuses an equality, but is not checked.
    is_sure: bool = True
    # Whether the object is then cast to another precision.
    is_cast: bool = False

    def note(self, here: Source) -> Note:
        places = (origins.place(self.site, here),) if self.site else ()
        where = f" ({places[0]})" if places else ""
        shown = [f"{name}={value}" for name, value in numbers_in(self.given)]
        shown[_MAX_SHOWN:] = ["..."] if shown[_MAX_SHOWN:] else []
        return Note(f"with {self.words}{where}{': ' if shown else ''}{', '.join(shown)}", places)


# Finding a class's configurations is costly, so it waits until they are needed.
Stated: TypeAlias = Callable[[], Sequence[Configuration]]


def numbers_in(given: Given) -> Iterator[tuple[str, object]]:
    """The known ints and lists of them, each with its path."""
    for name, value in given.items():
        items = value.items if isinstance(value, List) else value
        if type(value) is int:
            yield name, value
        elif isinstance(items, tuple) and items and all(type(item) is int for item in items):
            yield name, items if items is value else list(items)
        elif isinstance(value, (Instance, Dict)):
            yield from numbers_in(
                {f"{name}.{k}": v for k, v in value.slots.items() if type(k) is str}
            )


class Copier:
    """Copies values so that they share nothing with the run that made them.

    `classes` are those of the module in which the copies will be used.
    """

    def __init__(self, m: Machine, classes: Sequence[Class] = ()) -> None:
        self._m = m
        self._classes = {key_of(cls): cls for cls in classes}
        self._symbols: dict[Symbol, Size] = {}

    def copy_all(self, given: Given) -> dict[str, Value]:
        return {name: self._copy(value, name, FIELDS_DEEP) for name, value in given.items()}

    def _copy(self, value: Value, name: str, depth: int) -> Value:
        value = self._m.settle(value)
        if type(value) in CONSTANT_TYPES or isinstance(value, (DType, External)):
            return value
        if isinstance(value, (Class, Function)) and value.scope.source.is_stub:
            return value
        if isinstance(value, Expr):
            return self._renamed(value, name)
        items = value.items if isinstance(value, List) else value
        if depth and type(items) is tuple and is_exact(items):
            copied = tuple([self._copy(v, f"{name}[{i}]", depth - 1) for i, v in enumerate(items)])
            return List(copied, value.kind) if isinstance(value, List) else copied
        if (
            depth
            and isinstance(value, Dict)
            and all(type(k) is str or k is REST for k in value.slots)
        ):
            return Dict(
                {k: self._copy(v, f"{name}[{k!r}]", depth - 1) for k, v in value.slots.items()}
            )
        if depth and isinstance(value, Instance) and not is_layer(value):
            return self._instance(value, name, depth)
        unknown = Unknown(Cause.INPUT, f'"{name}" is not known', name=name)
        if isinstance(value, Unknown) and value.kind is None:
            unknown.configured = value.configured
            unknown.size = self._renamed(self._m.facts.resolve(value.as_size()), name)
        return unknown

    def _instance(self, value: Instance, name: str, depth: int) -> Instance:
        copied = Instance(self._classes.get(key_of(value.cls), value.cls))
        copied.name, copied.is_sample = name, value.is_sample
        for key, field in value.slots.items():
            if field is not MISSING:
                copied.slots[key] = self._copy(field, f"{name}.{key}", depth - 1)
        if copied.cls.scope.top.module is None and key_of(value.cls) not in self._classes:
            # Its class belongs to a run that is over, so only its own attributes are known.
            copied.is_sample = True
        return copied

    def _renamed(self, size: Size, name: str) -> Size:
        is_bare = isinstance(size, Expr) and isinstance(size.atom, Symbol)
        for symbol in sorted(symbols_of(size) - self._symbols.keys(), key=lambda s: s.key):
            self._symbols[symbol] = configured_int(name) if is_bare else unknown_int()
        try:
            return substitute(size, self._symbols.get)
        except Undecided:
            return unknown_int()


def key_of(cls: Class) -> tuple[str, str]:
    """The same for a class as its own module defines it and as another imports it."""
    return os.path.realpath(cls.scope.source.path), cls.name


def settings(sample: Value, value: Value, depth: int = FIELDS_DEEP) -> Iterator[Condition]:
    """The equations on the configured sizes in `sample` that follow if it is `value`."""
    if isinstance(sample, Choice):
        for _, option in sample.options:
            yield from settings(option, value, depth)
    own = sample.size if isinstance(sample, Unknown) else sample
    stated = value.size if isinstance(value, Unknown) else value
    if isinstance(own, Expr) and is_size(stated):
        yield equal(own, stated)
    if isinstance(sample, Unknown) and int in sample.parts:
        yield from settings(sample.parts[int], value, depth)
    if depth and (theirs := _parts(value)):
        for key, part in _parts(sample).items():
            if key in theirs:
                yield from settings(part, theirs[key], depth - 1)


def _parts(value: Value) -> dict[object, Value]:
    """The attributes and items of a value, by name or index."""
    if isinstance(value, Unknown):
        return {key[1] if type(key) is tuple else key: part for key, part in value.parts.items()}
    if isinstance(value, (Instance, Dict)):
        slots: dict[object, Value] = {}
        slots.update(value.slots.items())
        return _parts(slots.pop(REST, None)) | slots
    items = value.items if isinstance(value, List) else value
    if isinstance(items, tuple) and is_exact(items):
        return {index: items[index] for index in range(-len(items), len(items))}
    return {}

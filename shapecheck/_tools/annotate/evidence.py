"""What the interpreter shows of each function: its calls and its assignments."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.configurations import Copier, Given, key_of, numbers_in
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.observer import Observer
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Choice, Instance, LibraryTuple, Origin, Value
from shapecheck._findings import Span
from shapecheck._tools.annotate.outline import Def, Outline, place

# A file's real path, and the number of a function in it.
Key: TypeAlias = tuple[str, int]
# A parameter's name or RESULT, then indexes into tuples.
Path: TypeAlias = tuple[Any, ...]
# All that a value may be: tensors, None, members of `Opaque`, and tuples of such lists.
Options: TypeAlias = list[Any]
# Gives the real path and the outline of the files that are of interest.
Locate: TypeAlias = Callable[[Source], "tuple[str, Outline] | None"]
RESULT = "return"
_MAX_ITEMS = 8
_MAX_CONSTRUCTIONS = 2


class Opaque(Enum):
    UNKNOWN = "it may be a tensor"
    OTHER = "it is not a tensor"


class CallSite(NamedTuple):
    path: str
    span: Span
    # Set where the calls that one function's own run makes there are to be judged apart.
    root: Key | None = None

    @staticmethod
    def of(source: Source, node: Any) -> CallSite:
        fields = ("lineno", "col_offset", "end_lineno", "end_col_offset")
        return CallSite(source.path, Span(*[getattr(node, name, 0) for name in fields]))


class Call(NamedTuple):
    callee: Key
    site: CallSite
    values: dict[str, Options]

    def at(self, path: Path) -> Options:
        return options_at(self.values.get(path[0], [Opaque.UNKNOWN]), path)


@dataclass
class Evidence:
    # By the function whose own check led to them, or None for a top level.
    calls: dict[Key | None, list[Call]] = field(default_factory=lambda: defaultdict(list))
    # The places at which a check came into some function, layer or operator.
    reached: set[CallSite] = field(default_factory=set)
    # The arguments with which each class is built, where they hold numbers.
    constructions: dict[tuple[str, str], list[Given]] = field(
        default_factory=lambda: defaultdict(list)
    )
    # By file, place of the target, and whether its own check (and not a call) got there.
    assigned: dict[tuple[str, tuple[int, int], bool], Options] = field(
        default_factory=lambda: defaultdict(list)
    )
    # For the same targets in calls, the declared name that each value's leading size had, or "".
    leading: dict[tuple[str, tuple[int, int]], set[str]] = field(
        default_factory=lambda: defaultdict(set)
    )

    def add(self, other: Evidence) -> None:
        for root, calls in other.calls.items():
            self.calls[root] += calls
        self.reached |= other.reached
        for cls, found in other.constructions.items():
            self.constructions[cls] = (self.constructions[cls] + found)[:_MAX_CONSTRUCTIONS]
        for target, options in other.assigned.items():
            self.assigned[target] += options
        for where, names in other.leading.items():
            self.leading[where] |= names


class Collector(Observer):
    """Notes calls and constructions."""

    def __init__(self, locate: Locate) -> None:
        self.evidence, self._locate = Evidence(), locate

    def entered(self, m: Machine) -> None:
        frame = m.frame
        if len(m.frames) == 1:
            return
        site = self._reach(m.frames[:-1])
        if (key := key_of_frame(frame, self._locate)) is None:
            return
        given = {name: v for name, v in frame.scope.slots.items() if isinstance(name, str)}
        values = {name: options_of(m, value) for name, value in given.items()}
        call = Call(key, site, values)
        self.evidence.calls[key_of_frame(m.frames[0], self._locate)].append(call)
        function, made = frame.function, frame.receiver
        if function and function.name == "__init__" and isinstance(made, Instance):
            found = self.evidence.constructions[key_of(made.cls)]
            if function.owner is made.cls and len(found) < _MAX_CONSTRUCTIONS:
                arguments = Copier(m).copy_all(dict(list(given.items())[1:]))
                found += [arguments] if any(numbers_in(arguments)) else []

    def layer_entered(self, m: Machine, layer: Instance) -> None:
        self._reach(m.frames)

    def computed(self, m: Machine, origin: Origin, result: Value) -> None:
        self._reach(m.frames)

    def _reach(self, frames: list[Frame]) -> CallSite:
        caller = next((f for f in reversed(frames) if not f.source.is_stub), frames[0])
        site = CallSite.of(caller.source, caller.node)
        self.evidence.reached.add(site)
        return site


class AssignmentCollector(Collector):
    """Also notes what is assigned."""

    def assigned(self, m: Machine, target: ast.expr, value: Value) -> None:
        if (file := self._locate(m.frame.source)) is None:
            return
        where, options, is_own = (file[0], place(target)), options_of(m, value), len(m.frames) == 1
        self.evidence.assigned[*where, is_own] += options
        sizes = m.frame.matcher.sizes if m.frame.matcher else {}
        for tensor in () if is_own else options:
            if isinstance(tensor, TensorValue) and tensor.dims and not tensor.has_run:
                names = [n for n, size in sizes.items() if m.facts.resolve(size) == tensor.dims[0]]
                self.evidence.leading[where].add(names[0] if len(names) == 1 else "")


def key_of_frame(frame: Frame, locate: Locate) -> Key | None:
    node = frame.function and frame.function.node
    if not isinstance(node, Def) or (file := locate(frame.source)) is None:
        return None
    number = file[1].numbers.get(place(node))
    return None if number is None else (file[0], number)


def options_of(m: Machine, value: Value, depth: int = 0) -> Options:
    value = m.settle(value)
    if isinstance(value, Choice):
        return [one for _, option in value.options for one in options_of(m, option, depth)]
    if isinstance(value, TensorValue):
        now = m.current(value)
        return [now.like(m.facts.resolve_dims(now.dims), m.facts.resolve_dtype(now.dtype))]
    items = value if isinstance(value, tuple) and type(value) in (tuple, LibraryTuple) else ()
    if 0 < len(items) <= _MAX_ITEMS and is_exact(items) and depth < 2:
        return [tuple([options_of(m, item, depth + 1) for item in items])]
    if isinstance(value, Unknown) and value.kind is None:
        return [Opaque.UNKNOWN]
    return [None if value is None else Opaque.OTHER]


def options_at(options: Options, path: Path) -> Options:
    """What is at `path`, given the `options` of the parameter or the result that it starts at."""
    for index in path[1:]:
        options = [item for option in options for item in _item(option, index)]
    return options


def tensors_among(options: Options) -> list[TensorValue]:
    return [option for option in options if isinstance(option, TensorValue)]


def _item(option: object, index: int) -> Options:
    if isinstance(option, tuple):
        return list(option[index]) if index < len(option) else [Opaque.OTHER]
    return [] if option is None else [option if option is Opaque.UNKNOWN else Opaque.OTHER]

"""What the interpreter shows of each function: its calls, its own check and its assignments."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from shapecheck._algebra.sizes import Expr, Kind, Size, Symbol
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.observer import Observer
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import Choice, Instance, LibraryTuple, Unknown, Value, is_layer
from shapecheck._tools.annotate.outline import Def, Outline, place

# A file's real path, and the number of a function in it.
Key: TypeAlias = tuple[str, int]
# A parameter's name or RESULT, then indexes into tuples.
Path: TypeAlias = tuple[Any, ...]
# All that a value may be: tensors, None, members of `Opaque`, and tuples of such lists.
Options: TypeAlias = list[Any]
RESULT = "return"
_MAX_ITEMS = 8


class Opaque(Enum):
    UNKNOWN = "it may be a tensor"
    OTHER = "it is not a tensor"


class CallSite(NamedTuple):
    module: str
    line: int
    column: int


@dataclass
class Call:
    """One run of a function. In its own check, the values are as the body requires them to be."""

    values: dict[str, Options]
    site: CallSite | None = None
    # Whether the program's top level led here, and not only the check of some function.
    is_real: bool = False
    # In an own check, how to write the sizes that are declared, or are values at hand.
    spellings: dict[Size, str] = field(default_factory=dict)
    # The sizes that only an attribute of a layer inside gives, such as `self.head.out_features`.
    layer_spellings: dict[Size, str] = field(default_factory=dict)

    def at(self, path: Path) -> Options:
        options = self.values.get(path[0], [Opaque.UNKNOWN])
        for index in path[1:]:
            options = [item for option in options for item in _item(option, index)]
        return options


@dataclass
class Evidence:
    calls: dict[Key, list[Call]] = field(default_factory=lambda: defaultdict(list))
    own: dict[Key, Call] = field(default_factory=dict)
    # By file, place of the target, and whether its own check (and not a call) got there.
    assigned: dict[tuple[str, tuple[int, int], bool], Options] = field(
        default_factory=lambda: defaultdict(list)
    )
    # For the same targets in calls, the declared name that each value's leading size had, or "".
    leading: dict[tuple[str, tuple[int, int]], set[str]] = field(
        default_factory=lambda: defaultdict(set)
    )

    def add(self, other: Evidence) -> None:
        self.own.update(other.own)
        for key, calls in other.calls.items():
            self.calls[key] += calls
        for target, options in other.assigned.items():
            self.assigned[target] += options
        for where, names in other.leading.items():
            self.leading[where] |= names

    def telling_calls(self, key: Key) -> list[Call]:
        """The calls of a function, less those that only repeat a real one with vaguer values."""
        real_sites = {call.site for call in self.calls[key] if call.is_real}
        return [call for call in self.calls[key] if call.is_real or call.site not in real_sites]


class Collector(Observer):
    """`locate` gives the real path and the outline of the files that are of interest."""

    def __init__(self, locate: Callable[[Source], tuple[str, Outline] | None]) -> None:
        self.evidence, self._locate = Evidence(), locate
        self._open: dict[Frame, tuple[Key, Call, dict[str, Value], dict[str, Size]]] = {}

    def entered(self, m: Machine) -> None:
        frame = m.frame
        file, node = self._locate(frame.source), frame.function and frame.function.node
        if file is None or not isinstance(node, Def):
            return
        key = file[0], file[1].numbers[place(node)]
        given = {name: v for name, v in frame.scope.slots.items() if isinstance(name, str)}
        call = Call({name: _options(m, value) for name, value in given.items()})
        if len(m.frames) > 1:
            caller = next(f for f in reversed(m.frames[:-1]) if not f.source.is_stub)
            where = place(caller.node) if hasattr(caller.node, "lineno") else (0, 0)
            call.site = CallSite(caller.source.name, *where)
            call.is_real = m.frames[0].function is None
            self.evidence.calls[key].append(call)
        self._open[frame] = key, call, given, {**frame.matcher.sizes} if frame.matcher else {}

    def left(self, m: Machine, result: Value) -> None:
        if m.frame not in self._open:
            return
        key, call, given, names = self._open.pop(m.frame)
        if len(m.frames) == 1:
            call.values = {name: _options(m, v, as_given=True) for name, v in given.items()}
            call.spellings = _declared(m, names)
            _spell_values(m, given.items(), call)
            # A constructor is also run for the check of each subclass, after its own.
            self.evidence.own.setdefault(key, call)
        call.values[RESULT] = _options(m, result)

    def assigned(self, m: Machine, target: ast.expr, value: Value) -> None:
        if (file := self._locate(m.frame.source)) is None:
            return
        where, options, is_own = (file[0], place(target)), _options(m, value), len(m.frames) == 1
        self.evidence.assigned[*where, is_own] += options
        sizes = self._open[m.frame][3] if m.frame in self._open else {}
        for tensor in () if is_own else options:
            if isinstance(tensor, TensorValue) and tensor.dims and not tensor.has_run:
                names = [n for n, size in sizes.items() if m.facts.resolve(size) == tensor.dims[0]]
                self.evidence.leading[where].add(names[0] if len(names) == 1 else "")


def _item(option: object, index: int) -> Options:
    if isinstance(option, tuple):
        return list(option[index]) if index < len(option) else [Opaque.OTHER]
    return [] if option is None else [option if option is Opaque.UNKNOWN else Opaque.OTHER]


def _options(m: Machine, value: Value, as_given: bool = False, depth: int = 0) -> Options:
    value = m.settle(value)
    if isinstance(value, Choice):
        return [one for _, option in value.options for one in _options(m, option, as_given, depth)]
    if isinstance(value, TensorValue):
        now = value if as_given else m.current(value)
        return [now.like(m.facts.resolve_dims(now.dims), m.facts.resolve_dtype(now.dtype))]
    items = value if isinstance(value, tuple) and type(value) in (tuple, LibraryTuple) else ()
    if 0 < len(items) <= _MAX_ITEMS and is_exact(items) and depth < 2:
        return [tuple([_options(m, item, as_given, depth + 1) for item in items])]
    if isinstance(value, Unknown) and value.kind is None:
        return [Opaque.UNKNOWN]
    return [None if value is None else Opaque.OTHER]


def _declared(m: Machine, names: dict[str, Size]) -> dict[Size, str]:
    found: dict[Size, str] = {}
    for name, size in names.items():
        symbol = size.atom if isinstance(size, Expr) else None
        if isinstance(symbol, Symbol) and symbol.kind is Kind.DECLARED:
            found.setdefault(m.facts.resolve(size), name)
    return found


def _spell_values(m: Machine, given: Iterable[tuple[str, Value]], call: Call) -> None:
    """Note the ints among the parameters and their attributes, nearest first."""
    level = [(name, value, call.spellings) for name, value in given]
    for depth in range(3):
        deeper = []
        for text, value, table in level:
            size = value.size if isinstance(value, Unknown) else value
            if isinstance(size, Expr) and isinstance(size := m.facts.resolve(size), Expr):
                table.setdefault(size, f"{{{text}}}")
            elif isinstance(value, Instance):
                inner = call.layer_spellings if depth and is_layer(value) else table
                deeper += [
                    (f"{text}.{name}", member, inner)
                    for name, member in value.slots.items()
                    if isinstance(name, str) and name.isidentifier() and name[0] != "_"
                ]
        level = deeper

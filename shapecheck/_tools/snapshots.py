"""Values as they are at one moment of a run, and the names to give their sizes afterwards.

Taking one reads the machine and never writes to it: not even the counters by which it tells whether
a list was looked at, or whether facts steered a call.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from shapecheck._algebra.facts import Facts
from shapecheck._algebra.printing import Namer
from shapecheck._algebra.sizes import FREE, Expr, Kind, Symbol
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import MISSING, Choice, List, ListKind, Many, Value
from shapecheck._tools import short_shapes
from shapecheck._tools.short_shapes import UNKNOWN, Compound, Short

_MAX_DEPTH = 3
_MAX_ITEMS, _MAX_SHOWN = 256, 6


class _Alike(NamedTuple):
    """Values that are shown as one, inside `template`."""

    template: str
    parts: tuple[Snapshot, ...]


Snapshot: TypeAlias = "TensorValue | _Alike | list[Snapshot] | str"


def take(m: Machine, value: Value, depth: int = 0) -> Snapshot:
    if type(value) is TensorValue:
        return m.current(value)
    if value is None:
        return "None"
    if type(value) is Many:
        return take(m, value.item, depth)
    if type(value) is Choice:
        left = [row[1] for row in value.options if m.facts.decide(row[0]) is not False]
        return _Alike("{}", tuple([take(m, one, depth) for one in left if one is not MISSING]))
    is_list = type(value) is List and value.kind is ListKind.LIST
    items = value.slots["items"] if is_list and isinstance(value, List) else value
    if not isinstance(items, tuple) or len(items) > _MAX_ITEMS or depth == _MAX_DEPTH:
        return UNKNOWN
    parts = [take(m, item, depth + 1) for item in items]
    if is_list or len(items) > _MAX_SHOWN or not is_exact(items):
        return _Alike("list[{}]" if is_list else "({}, ...)", tuple(parts))
    return parts


def short_of(snapshot: Snapshot, facts: Facts, names: Names) -> Short:
    if isinstance(snapshot, str):
        return snapshot
    if isinstance(snapshot, TensorValue):
        return short_shapes.of_tensor(snapshot, facts, names.namer(facts))
    if isinstance(snapshot, list):
        return short_shapes.tuple_of(short_of(part, facts, names) for part in snapshot)
    parts = [short_of(part, facts, names) for part in snapshot.parts]
    item = short_shapes.covering(parts or [UNKNOWN])
    return item if snapshot.template == "{}" else Compound(snapshot.template, (item,))


class Names:
    """What one run of a function calls its sizes: as declared, or after its own variables.

    Unless it `is_at_home`, the names of configured sizes are those of some other class.
    """

    def __init__(self, frame: Frame, is_at_home: bool) -> None:
        self._is_at_home = is_at_home
        # None for a variable that has had two values, and so names neither.
        self._variables: dict[str, Value] = {**frame.scope.slots} if frame.function else {}
        self._by_facts: dict[Facts, dict[Symbol, str]] = {}
        # The symbol that each name has been given to.
        self._taken: dict[str, Symbol] = {}

    def note(self, variable: str, value: Value) -> None:
        old = self._variables.setdefault(variable, value)
        if old is not value and not (type(old) is Expr and old == value):
            self._variables[variable] = None

    def namer(self, facts: Facts) -> Namer:
        def name(symbol: Symbol) -> str:
            if symbol.kind not in FREE:
                self._taken[symbol.name] = symbol
                return symbol.name
            is_setting = self._is_at_home and symbol.kind is Kind.CONFIGURED
            field = symbol.name.partition(".")[2]
            settings = [field * field.isidentifier(), symbol.name] if is_setting else []
            for option in filter(None, [*settings, self._held_in(facts).get(symbol)]):
                owner = self._taken.setdefault(option, symbol)
                if owner is symbol or facts.resolve(owner.size) == symbol.size:
                    return option
            return ""

        return name

    def _held_in(self, facts: Facts) -> dict[Symbol, str]:
        if facts not in self._by_facts:
            found = self._by_facts[facts] = {}
            for variable, value in self._variables.items():
                size = value.size if isinstance(value, Unknown) else value
                size = facts.resolve(size) if isinstance(size, Expr) else None
                if isinstance(size, Expr) and isinstance(size.atom, Symbol) and variable != "_":
                    found.setdefault(size.atom, variable)
        return self._by_facts[facts]

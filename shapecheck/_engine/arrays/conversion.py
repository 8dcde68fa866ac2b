"""Carries values across to rules, which know nothing of the interpreter, and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.specs import ClassSpec, Spec, options_of
from shapecheck._engine.objects import sequences
from shapecheck._engine.source import idioms
from shapecheck._engine.state import copying
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import new_record
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    MISSING,
    Choice,
    Class,
    Dict,
    External,
    Instance,
    Items,
    LibraryTuple,
    List,
    ListKind,
    Many,
    Origin,
    Range,
    Ratio,
    Sizes,
    Value,
    is_open,
    unknown_truth,
)
from shapecheck._rules.elements import may_hold_objects
from shapecheck._rules.values import (
    ABSENT,
    OPAQUE,
    OVERRIDDEN,
    Opaque,
    Repeated,
    Scalar,
    Series,
    Setting,
    ShapeTuple,
)

# Unknown, but certainly neither a dtype nor a tensor: a device, say.
_OBJECT = Opaque()
_TYPES = {f"builtins.{kind.__name__}": kind for kind in (bool, int, float, complex, str, object)}
_MAX_DEPTH = 12
# A longer stretch reaches a rule as one `Repeated`.
_MAX_SPELLED_OUT = 8
_NOT_SEQUENCES = (ListKind.SET, ListKind.ITERATOR)


def is_inert(value: Value) -> bool:
    """Whether a value that a rule cannot read is certainly neither a dtype nor an array."""
    if isinstance(value, Choice):
        return all(
            isinstance(option, (str, int, Expr, type(None))) or is_inert(option)
            for _, option in value.options
        )
    if not isinstance(value, Unknown):
        return isinstance(value, Instance) and value.cls.is_stub
    if value.is_inert is not None:
        return value.is_inert
    return value.kind is str or any(word in value.name.lower() for word in idioms.INERT_NAMES)


class Exporter:
    """Gives rules the values of one call, simplified by `facts`."""

    def __init__(
        self, m: Machine, facts: Facts, recast: Callable[[Any], Any] | None = None
    ) -> None:
        self.m, self.facts, self.recast = m, facts, recast
        # Each tensor that a rule receives, and the one that it stands for.
        self.tensors: dict[TensorValue, TensorValue] = {}
        # The runs in those tensors, and the runs in tuples, which rules cannot take.
        self.runs: set[Run] = set()
        self.has_loose_run = False
        # Whether an argument may answer for the operator, as a subclass or another array type does.
        self.is_overridden = False
        # The first argument that could not be read, and that may have told a size.
        self.unknown: Unknown | None = None
        self._exported: dict[TensorValue, TensorValue] = {}

    def export(self, value: Value, depth: int = 0) -> Any:
        if type(value) in CONSTANT_TYPES or type(value) is DType:
            return value
        if type(value) is TensorValue:
            return self._exported.get(value) or self._tensor(value)
        if type(value) is Expr:
            return self.facts.resolve(value)
        if type(value) is DTypeVar:
            return self.facts.resolve_dtype(value)
        if depth > _MAX_DEPTH:
            return OPAQUE
        if isinstance(value, (tuple, List, Range)):
            return self._sequence(value, depth + 1)
        if isinstance(value, Claim):
            verdict = self.facts.decide(value)
            return Scalar(bool) if verdict is None else verdict
        if type(value) is slice:
            return slice(*map(self.export, (value.start, value.stop, value.step)))
        if type(value) is Ratio:
            top, bottom = self.facts.resolve(value.top), self.facts.resolve(value.bottom)
            is_known = isinstance(top, int) and isinstance(bottom, int) and bottom
            return top / bottom if is_known else Scalar(float)
        if type(value) is Dict and not is_open(value):
            return {key: self.export(entry, depth + 1) for key, entry in value.slots.items()}
        if type(value) is Choice and type(settled := self.m.settle(value)) is not Choice:
            return self.export(settled, depth + 1)
        if type(value) is External and value.name in _TYPES:
            return _TYPES[value.name]
        if type(value) is Instance and value.cls.array_attribute in value.slots:
            return self.export(value.slots[value.cls.array_attribute], depth + 1)
        return self._opaque(value)

    def _opaque(self, value: Value) -> Any:
        if isinstance(value, Instance):
            hooks = idioms.OVERRIDING_HOOKS
            self.is_overridden |= any(not hooks.isdisjoint(cls.slots) for cls in value.cls.mro)
        elif isinstance(value, Unknown):
            self.is_overridden |= value.overrides
            if value.is_float:
                return Scalar(float)
            if self.unknown is None and not is_inert(value):
                self.unknown = value
            if value.size is not None and not value.is_only_compared:
                return self.facts.resolve(value.size)
            if value.is_setting and not is_inert(value):
                return Setting(lambda: self.facts.resolve(value.as_size()))
        return _OBJECT if is_inert(value) else OPAQUE

    def _tensor(self, original: TensorValue) -> TensorValue:
        tensor = now = self.m.current(original)
        dims, dtype = self.facts.resolve_dims(now.dims), self.facts.resolve_dtype(now.dtype)
        dtype = self.recast(dtype) if self.recast else dtype
        is_sample = now.layout.is_noise and self._is_argument(original)
        if dims != now.dims or dtype is not now.dtype or is_sample:
            tensor = now.like(dims, dtype).holding(now.data).laid_out_as(now)
            tensor.count, tensor.role, tensor.source = now.count, now.role, now.source
            tensor.is_data |= is_sample
            tensor.is_weak = now.is_weak
        if tensor.has_run:
            self.is_overridden |= type(now.source) is Unknown and now.source.overrides
            self.runs.update(dim.root for dim in dims if isinstance(dim, Run))
        self.tensors[tensor], self._exported[original] = now, tensor
        return tensor

    def _is_argument(self, tensor: TensorValue) -> bool:
        """Whether the function being run holds `tensor` in a variable, and did not make it."""
        scope = self.m.caller.scope
        return tensor.born < scope.born and any(value is tensor for value in scope.slots.values())

    def _sequence(self, value: Items | List | Range, depth: int) -> Any:
        if isinstance(value, List) and (value.view_of or value.kind in _NOT_SEQUENCES):
            return OPAQUE
        held = value.items if isinstance(value, List) else value
        items = held if isinstance(held, tuple) else sequences.items_of(self.m, held)
        parts: list[Any] = []
        for entry in items:
            if type(entry) is Run:
                parts += self.facts.resolve_dims((entry,))
            elif type(entry) is Many:
                parts += self._stretch(entry, depth)
            else:
                parts.append(self.export(entry, depth))
        kinds = set(map(type, parts))
        if Run in kinds:
            self.runs.update(part.root for part in parts if isinstance(part, Run))
            self.has_loose_run = True
        if Repeated in kinds:
            if Run in kinds:
                return OPAQUE
            return Series([p if type(p) is Repeated else Repeated(p, p, 1) for p in parts])
        if isinstance(value, Sizes) and not value.is_plain:
            return ShapeTuple(parts)
        return tuple(parts) if isinstance(value, tuple) else parts

    def _stretch(self, many: Many, depth: int) -> list[Any]:
        count = self.facts.resolve(many.count)
        spelled = count if isinstance(count, int) and count <= _MAX_SPELLED_OUT else None
        copies = [
            copying.one_of_many(self.m, many) for _ in range(2 if spelled is None else spelled)
        ]
        items = [self.export(item, depth) for item in copies]
        return items if spelled is not None else [Repeated(items[0], items[1], count)]


class Importer:
    """Makes values of what a rule returned."""

    def __init__(self, m: Machine, origin: Origin, given: dict[TensorValue, TensorValue]) -> None:
        self.m, self.origin, self.given = m, origin, given
        self.since = tick()
        # Whether the axes of the new tensors mean something.
        self.is_data = False

    def take(self, result: Any, spec: Spec | None = None) -> Value:
        if isinstance(result, TensorValue):
            if result in self.given:
                return self.given[result]
            # An element of a known class is made by `tensors.as_element`.
            if (
                not result.dims
                and may_hold_objects(result)
                and not getattr(result.dtype, "element", None)
            ):
                return self.m.unknown(Cause.UNDECIDED, "it may come out of an array of objects")
            result.source, result.is_data = result.source or self.origin, self.is_data
            return result
        if isinstance(result, (tuple, list)):
            items = tuple([self.take(item) for item in result])
            named = (
                next((o.cls for o in options_of(spec) if isinstance(o, ClassSpec)), None)
                if spec
                else None
            )
            if isinstance(named, Class) and len(named.fields) == len(items):
                return new_record(named, items)
            return List(items) if isinstance(result, list) else LibraryTuple(items)
        if isinstance(result, Series):
            stretches = tuple([self._stretch(part) for part in result.parts])
            return LibraryTuple(stretches) if result.is_tuple else List(stretches)
        if result is ABSENT:
            return MISSING
        if isinstance(result, Opaque):
            kind = result.kind if isinstance(result, Scalar) else None
            if kind is bool:
                return unknown_truth()
            unknown = self.m.unknown(
                Cause.UNDECIDED, f"the result of {self.origin.label} is not known", kind
            )
            unknown.is_measured, unknown.overrides = kind is float, result is OVERRIDDEN
            return unknown
        if isinstance(result, dict):
            return Dict({key: self.take(entry) for key, entry in result.items()})
        plain: Value = result
        return plain

    def _stretch(self, part: Repeated) -> Value:
        item = self.take(part.item)
        return item if part.count == 1 else Many(item, part.count, self.since)

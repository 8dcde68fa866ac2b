"""Carries values across to rules and back, and fits arguments to the annotations of stubs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.dtypes import INTEGER, DType, DTypeVar
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, tick, unknown_int
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.specs import (
    NONE,
    ClassSpec,
    MappingSpec,
    PlainSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    TupleSpec,
    options_of,
)
from shapecheck._interpreter import copying, sequences
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.origins import Origin
from shapecheck._interpreter.values import (
    CONSTANT_TYPES,
    Choice,
    Class,
    Dict,
    External,
    Instance,
    LibraryTuple,
    List,
    Many,
    Range,
    Ratio,
    Sizes,
    Unknown,
    Value,
    is_open,
    unknown_truth,
)
from shapecheck._rules.values import OPAQUE, Opaque, Repeated, Scalar, Series, ShapeTuple

# Unknown, but certainly neither a dtype nor a tensor: a device, say.
_OBJECT = Opaque()
_TYPES = {f"builtins.{kind.__name__}": kind for kind in (bool, int, float, complex, str, object)}
_NUMBERS = {
    int: (int, Expr),
    bool: (bool,),
    float: (int, Expr, float, Ratio),
    complex: (bool, int, Expr, float, Ratio, complex),
}
_MAX_DEPTH = 12
_RESTRICTIVE = (TensorSpec, PlainSpec, SequenceSpec, TupleSpec, MappingSpec)


def is_restrictive(spec: Spec) -> bool:
    """Whether some values do not fit `spec`."""
    return all(isinstance(option, _RESTRICTIVE) for option in options_of(spec))


class Fitter:
    """Fits arguments to one signature. `loose` lets a bool pass for an int, and the like."""

    def __init__(self, m: Machine, loose: bool) -> None:
        self.m, self.loose = m, loose
        # Whether some argument fitted only because it is not known.
        self.guessed = False

    def fit_all(self, specs: dict[str, Spec], values: dict[str, Value]) -> dict[str, Value] | None:
        """Fit each value that has one of `specs`, which are restrictive. None if one does not."""
        fitted = {**values}
        for name, spec in specs.items():
            fitted[name] = self._fit(spec, values[name])
        return None if any(fitted[name] is MISSING for name in specs) else fitted

    def _fit(self, spec: Spec, value: Value) -> Value:
        """`value` as what `spec` takes it for, or MISSING if it does not fit."""
        if type(spec) is PlainSpec and type(value) is spec.kind:
            return value
        if type(spec) is TensorSpec and type(value) is TensorValue:
            return value if value.library == spec.library else MISSING
        options = options_of(spec)
        value = self.m.settle(value) if NONE in options else self.m.present(value)
        if isinstance(value, (Choice, External)) or (
            isinstance(value, Instance) and is_open(value)
        ):
            value = self.m.unknown("its value differs from one path to another")
        if isinstance(value, Unknown):
            return self._fit_unknown(options, value)
        for option in options:
            if (fitted := self._fit_known(option, value)) is not MISSING:
                return fitted
        return MISSING

    def _fit_unknown(self, options: tuple[Spec, ...], value: Unknown) -> Value:
        kinds = [option.kind for option in options if isinstance(option, PlainSpec)]
        if value.kind is not None:
            fits = any(value.kind in _NUMBERS.get(kind, (kind,)) for kind in kinds)
            if fits or not (self.loose and value.kind is float and int in kinds):
                return value if fits else MISSING
            return unknown_int()
        if int in kinds and value.size is not None and int not in value.parts:
            return value.size
        self.guessed = True
        if len(options) == 1 and isinstance(options[0], TensorSpec):
            return value.as_tensor(options[0].library)
        if kinds == [int] and len(options) == 1:
            value.parts.pop(int, None)
            return value.as_size()
        return value

    def _fit_known(self, spec: Spec, value: Value) -> Value:
        if isinstance(spec, TensorSpec):
            return (
                value
                if isinstance(value, TensorValue) and value.library == spec.library
                else MISSING
            )
        if isinstance(spec, PlainSpec):
            return self._fit_plain(spec.kind, value)
        if isinstance(spec, MappingSpec):
            return value if isinstance(value, Dict) else MISSING
        if not isinstance(value, (tuple, List, Range)):
            return MISSING
        items = value.items if isinstance(value, List) else sequences.items_of(self.m, value)
        specs = (
            [spec.item] * len(items)
            if isinstance(spec, SequenceSpec)
            else getattr(spec, "items", ())
        )
        if len(specs) != len(items):
            return MISSING if sequences.is_exact(items) else value
        fitted = tuple(map(self._fit_entry, specs, items))
        if any(item is MISSING for item in fitted):
            return MISSING
        if all(new is old for new, old in zip(fitted, items, strict=True)):
            return value
        if isinstance(value, Sizes):
            return Sizes(fitted)
        return fitted if isinstance(value, tuple) else List(fitted)

    def _fit_entry(self, spec: Spec, entry: Value) -> Value:
        if isinstance(entry, Run) or not is_restrictive(spec):
            return entry
        if not isinstance(entry, Many):
            return self._fit(spec, entry)
        item = self._fit(spec, entry.item)
        if item is MISSING or item is entry.item:
            return MISSING if item is MISSING else entry
        return Many(item, entry.count, entry.since)

    def _fit_plain(self, kind: type, value: Value) -> Value:
        actual = bool if isinstance(value, Claim) else type(value)
        if actual in _NUMBERS.get(kind, (kind,)):
            return value
        if not self.loose or kind not in _NUMBERS:
            return MISSING
        if actual in (bool, int, Expr) or (kind is bool and value is None):
            return unknown_int() if isinstance(value, Claim) else value
        if isinstance(value, TensorValue) and value.dims in ((), (1,)):
            is_int = kind is int or value.dtype.members <= INTEGER
            if isinstance(value.data, (int, Expr)) or (
                isinstance(value.data, float) and not is_int
            ):
                return value.data
            return unknown_int() if is_int else self.m.unknown("it is a tensor's value", float)
        return MISSING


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
        self._exported: dict[TensorValue, TensorValue] = {}

    def export(self, value: Value, depth: int = 0) -> Any:
        kind = type(value)
        if kind in CONSTANT_TYPES or kind is DType:
            return value
        if kind is TensorValue:
            return self._exported.get(value) or self._tensor(value)
        if kind is Expr:
            return self.facts.resolve(value)
        if kind is DTypeVar:
            return self.facts.resolve_dtype(value)
        if depth > _MAX_DEPTH:
            return OPAQUE
        if isinstance(value, (tuple, List, Range)):
            return self._sequence(value, depth + 1)
        if isinstance(value, Claim):
            verdict = self.facts.decide(value)
            return Scalar(bool) if verdict is None else verdict
        if kind is slice:
            return slice(*map(self.export, (value.start, value.stop, value.step)))
        if kind is Ratio:
            top, bottom = self.facts.resolve(value.top), self.facts.resolve(value.bottom)
            is_known = isinstance(top, int) and isinstance(bottom, int) and bottom
            return top / bottom if is_known else Scalar(float)
        if kind is Dict and not is_open(value):
            return {key: self.export(entry, depth + 1) for key, entry in value.slots.items()}
        if kind is Choice and type(settled := self.m.settle(value)) is not Choice:
            return self.export(settled, depth + 1)
        if kind is External and value.name in _TYPES:
            return _TYPES[value.name]
        return self._opaque(value)

    def _opaque(self, value: Value) -> Any:
        if isinstance(value, Unknown):
            if value.kind is float:
                return Scalar(float)
            if value.size is not None and int not in value.parts:
                return self.facts.resolve(value.size)
            return _OBJECT if value.kind is str or "device" in value.name.lower() else OPAQUE
        if isinstance(value, Choice):
            plain = all(
                isinstance(v, (str, int, Expr, type(None))) or self._opaque(v) is _OBJECT
                for _, v in value.options
            )
            return _OBJECT if plain else OPAQUE
        return _OBJECT if isinstance(value, Instance) and value.cls.is_stub else OPAQUE

    def _tensor(self, original: TensorValue) -> TensorValue:
        tensor = now = self.m.current(original)
        dims, dtype = self.facts.resolve_dims(now.dims), self.facts.resolve_dtype(now.dtype)
        dtype = self.recast(dtype) if self.recast else dtype
        if dims != now.dims or dtype is not now.dtype:
            tensor = now.like(dims, dtype).holding(now.data)
            tensor.count, tensor.role, tensor.source = now.count, now.role, now.source
        if tensor.has_run:
            self.runs.update(dim.root for dim in dims if isinstance(dim, Run))
        self.tensors[tensor], self._exported[original] = now, tensor
        return tensor

    def _sequence(self, value: Value, depth: int) -> Any:
        if isinstance(value, List) and value.kind in ("set", "iterator"):
            return OPAQUE
        is_plain = isinstance(value, List)
        items = (
            value.items
            if is_plain
            else value
            if isinstance(value, tuple)
            else sequences.items_of(self.m, value)
        )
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
        if isinstance(value, Sizes):
            return ShapeTuple(parts)
        return tuple(parts) if isinstance(value, tuple) else parts

    def _stretch(self, many: Many, depth: int) -> list[Any]:
        count = self.facts.resolve(many.count)
        spelled = count if isinstance(count, int) and count <= 8 else None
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

    def take(self, result: Any, spec: Spec | None = None) -> Value:
        if isinstance(result, TensorValue):
            if result in self.given:
                return self.given[result]
            result.source = result.source or self.origin
            return result
        if isinstance(result, (tuple, list)):
            items = tuple([self.take(item) for item in result])
            named = (
                next((o.cls for o in options_of(spec) if isinstance(o, ClassSpec)), None)
                if spec
                else None
            )
            if isinstance(named, Class) and len(named.fields) == len(items):
                return sequences.record(named, items)
            return List(items) if isinstance(result, list) else LibraryTuple(items)
        if isinstance(result, Series):
            stretches = tuple([self._stretch(part) for part in result.parts])
            is_tuple = isinstance(spec, SequenceSpec) and spec.kind is tuple
            return LibraryTuple(stretches) if is_tuple else List(stretches)
        if isinstance(result, Opaque):
            kind = result.kind if isinstance(result, Scalar) else None
            if kind is bool:
                return unknown_truth()
            unknown = self.m.unknown(f"the result of {self.origin.label} is not known", kind)
            unknown.is_measured = kind is float
            return unknown
        if isinstance(result, dict):
            return Dict({key: self.take(entry) for key, entry in result.items()})
        return result

    def _stretch(self, part: Repeated) -> Value:
        item = self.take(part.item)
        return item if part.count == 1 else Many(item, part.count, self.since)

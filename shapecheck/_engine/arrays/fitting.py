"""Fits the arguments of a call to the annotations of a stub, which picks among its overloads."""

from __future__ import annotations

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.dtypes import INTEGER
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, unknown_int
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.specs import (
    NONE,
    MappingSpec,
    PlainSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    TupleSpec,
    options_of,
)
from shapecheck._engine.objects import sequences
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    Dict,
    External,
    Instance,
    List,
    Many,
    Range,
    Ratio,
    Sizes,
    Value,
    is_open,
)
from shapecheck._rules.libraries import DEFAULT_LIBRARY

_NUMBERS = {
    int: (int, Expr),
    bool: (bool,),
    float: (int, Expr, float, Ratio),
    complex: (bool, int, Expr, float, Ratio, complex),
}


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
            return value if value.library == spec.library else self._adopted(spec, value)
        options = options_of(spec)
        value = self.m.settle(value) if NONE in options else self.m.present(value)
        if type(value) is Instance and value.cls.array_attribute in value.slots:
            return self._fit(spec, value.slots[value.cls.array_attribute])
        if isinstance(value, (Choice, External)) or (
            isinstance(value, Instance) and is_open(value)
        ):
            value = self.m.unknown(Cause.JOIN, "its value differs from one path to another")
        if isinstance(value, Unknown):
            return self._fit_unknown(options, value)
        for option in options:
            if (fitted := self._fit_known(option, value)) is not MISSING:
                return fitted
        return MISSING

    def _adopted(self, spec: TensorSpec, value: TensorValue) -> Value:
        if not (spec.library and value.library.name in spec.library.adopts):
            return MISSING
        convert = self.m.stub_member(spec.library.functions, spec.library.converter)
        return self.m.call(convert, Arguments((value,)))

    def _fit_unknown(self, options: tuple[Spec, ...], value: Unknown) -> Value:
        kinds = [option.kind for option in options if isinstance(option, PlainSpec)]
        if value.kind is not None:
            fits = any(value.kind in _NUMBERS.get(kind, (kind,)) for kind in kinds)
            if fits or not (self.loose and value.kind is float and int in kinds):
                return value if fits else MISSING
            return unknown_int()
        if value.size is not None and not value.is_only_compared:
            if int in kinds:
                return value.size
            if all(isinstance(option, (SequenceSpec, TupleSpec)) for option in options):
                return MISSING
        self.guessed = True
        if len(options) == 1 and isinstance(options[0], TensorSpec):
            return value.as_tensor(options[0].library or DEFAULT_LIBRARY)
        if kinds == [int] and len(options) == 1:
            value.is_only_compared = False
            return value.as_size()
        return value

    def _fit_known(self, spec: Spec, value: Value) -> Value:
        if isinstance(spec, TensorSpec):
            return self._fit(spec, value) if isinstance(value, TensorValue) else MISSING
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
            return MISSING if is_exact(items) else value
        fitted = tuple(map(self._fit_entry, specs, items))
        if any(item is MISSING for item in fitted):
            return MISSING
        if all(new is old for new, old in zip(fitted, items, strict=True)):
            return value
        if isinstance(value, Sizes):
            return value.like(fitted)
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
            return (
                unknown_int()
                if is_int
                else self.m.unknown(Cause.DATA, "it is a tensor's value", float)
            )
        return MISSING

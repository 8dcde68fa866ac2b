"""Calls a function that a stub declares without a body: by its signature, or by its rule.

A call picks the signature that its arguments fit, matches the shapes that this states, and hands
the arguments to the rule. Whatever comes of it goes into the record.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from shapecheck._algebra.conditions import Flag, unread_test
from shapecheck._algebra.dtypes import AnyDType
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.shapes import RankUnknown, Run
from shapecheck._algebra.sizes import Expr, Size, Undecided, tick
from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import SELF, TensorSpec
from shapecheck._engine.arrays import (
    array_likes,
    conversion,
    fitting,
    probing,
    sharing,
    signatures,
    spelling,
)
from shapecheck._engine.contracts import reading, samples, trust
from shapecheck._engine.objects import (
    attributes,
    binding,
    describing,
    externals,
    labels,
    mappings,
    patches,
    tensors,
)
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state import catching, forgetting, origins, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.record import OperatorCall, Outcome
from shapecheck._engine.state.registry import BY_ARRAYS
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Dict,
    Function,
    Instance,
    LibraryTuple,
    List,
    Origin,
    Sizes,
    Value,
    is_layer,
    is_open,
)
from shapecheck._rules.libraries import (
    ARRAY_LIBRARIES,
    DEFAULT_LIBRARY,
    INPUT,
    KEYWORD_SYNONYMS,
    OPTIONS,
    OTHER_OPERAND,
    OUT,
    library_of_module,
)
from shapecheck._rules.op import Op, ShapeError, counts_features
from shapecheck._rules.values import OPAQUE, OVERRIDDEN, Written

_SPECIAL_KEYWORDS = frozenset((OUT, *KEYWORD_SYNONYMS)).union(
    *[library.inert_keywords for library in ARRAY_LIBRARIES.values()]
)
_PARAMETER_SYNONYMS = {own: other for other, own in KEYWORD_SYNONYMS.items()}
_UNDECIDED: Any = object()


def call(m: Machine, function: Function, arguments: Arguments) -> Value:
    if (mark := function.marks.get("native")) is not None:
        return externals.call(m, syntax.text_of(mark), arguments)
    if "unless_overridden" in function.marks and (other := _replacement(m, function, arguments)):
        return m.call(other, arguments)
    if (owner := function.owner) and owner.layer_method and patches.affect(m, function):
        return m.unknown(Cause.MAY_HAVE_CHANGED, "the operator that its layer calls was replaced")
    if "any_array" in function.marks and type(first := m.present(arguments.first)) is Unknown:
        return _on_any_array(m, function, first, arguments)
    if (mark := function.marks.get("converts")) is not None:
        arguments = array_likes.converted(m, mark, arguments)
    out, m.budget.last_operator = arguments.keywords.get(OUT), m.budget.steps
    chosen = _choose(m, function, _with_own_keywords(function, arguments))
    if chosen is None:
        result: Value = m.unknown(
            Cause.NOT_MODELLED, f"the arguments fit no one signature of {function.name}"
        )
        _note_array(result, function.name, signatures.of(m, function).library is not None)
        _record(m, labels.label_of(function.name, None), Outcome.UNKNOWN, result)
        # The last may be `out`, given by position.
        if len(arguments.positional) > 1 and type(last := arguments.positional[-1]) is TensorValue:
            forgetting.forget_values(last)
        if function.name == "__init__" and isinstance(arguments.first, Instance):
            m.heap.write(arguments.first, REST, result)
        elif function.owner and function.name == function.owner.layer_method:
            _reject_input(m, function, *arguments.positional)
        elif "mutates" in function.marks and arguments.positional:
            tensors.become(m, arguments.positional[0], result)
    else:
        result = _Call(m, chosen[0], function.name, chosen[1]).run()
        out = chosen[1].get(OUT, out)
        if (mark := function.marks.get("then_calls")) is not None:
            _call_override(m, mark, arguments.first, chosen[1])
    return result if out is None else tensors.write_out(m, out, result)


def _replacement(m: Machine, function: Function, arguments: Arguments) -> Value:
    """What runs in place of a method that relies on one which the layer overrides, if it does."""
    mark, layer = function.marks["unless_overridden"], arguments.first
    if not isinstance(layer, Instance) or layer.cls.is_stub or not isinstance(mark, ast.Call):
        return None
    method, instead = map(ast.literal_eval, mark.args)
    return attributes.in_classes(m, layer.cls.mro, instead) if _overrides(layer, method) else None


def _overrides(layer: Instance, method: str) -> bool:
    return any(method in cls.slots and not cls.is_stub for cls in layer.cls.mro)


def _call_override(m: Machine, mark: ast.AST, layer: Value, given: dict[str, Value]) -> None:
    if not isinstance(layer, Instance) or layer.cls.is_stub or not isinstance(mark, ast.Call):
        return
    method, *unless = map(ast.literal_eval, mark.args)
    if _overrides(layer, method) and all(given[name] is None for name in unless):
        m.call(attributes.get(m, layer, method), Arguments())


def _on_any_array(m: Machine, function: Function, first: Unknown, arguments: Arguments) -> Value:
    """One library stands in for the one that is not known, and only the shape is kept."""
    # It may also be a list of arrays, so nothing is learnt of it.
    array = first.derived() if first.array_dims is None else first
    given = (array.as_tensor(DEFAULT_LIBRARY), *arguments.positional[1:])
    result = call(m, function, Arguments(given, arguments.keywords, arguments.open))
    if not isinstance(result, TensorValue):
        return result
    unknown = m.unknown(Cause.UNDECIDED, f"the input of {function.name} may be of any library")
    unknown.array_dims, unknown.is_present = result.dims, True
    return unknown


def _reject_input(m: Machine, function: Function, layer: Value = None, *inputs: Value) -> None:
    """mypy cannot see this mistake, since it takes any arguments to a module."""
    specs = reading.signature_of(m, function)
    if function.overloads or not is_layer(layer):
        return
    for parameter, value in zip(function.node.args.args[1:], inputs, strict=False):
        spec = specs.get(parameter.arg)
        if not isinstance(spec, TensorSpec):
            continue
        is_array = type(value) is TensorValue and value.library != spec.library and bool(value.dims)
        # A sequence of unknown length may come from nothing but a careless annotation.
        items = value.items if type(value) is List else value
        is_sequence = (
            isinstance(items, tuple) and type(items) in (tuple, LibraryTuple) and is_exact(items)
        )
        if is_array or is_sequence or type(value) is int:
            text = f"expects a tensor, got {describing.describe(m, value)}"
            code = "shape-dtype" if is_array else "shape-mismatch"
            reporting.report(m, code, f"{labels.label_of(function.name, layer)} {text}")
            return


def _with_own_keywords(function: Function, arguments: Arguments) -> Arguments:
    """Drop `out=` and any inert keyword, and accept the other usual spelling of an axis."""
    if _SPECIAL_KEYWORDS.isdisjoint(arguments.keywords):
        return arguments
    own = {p.arg for f in function.overloads or (function,) for p in syntax.parameters_of(f.node)}
    library = library_of_module(function.source.name)
    dropped, keywords = (OUT, *(library.inert_keywords if library else ())), {}
    for name, value in arguments.keywords.items():
        if name in own or name not in dropped:
            synonym = KEYWORD_SYNONYMS.get(name, name)
            keywords[synonym if name not in own and synonym in own else name] = value
    return Arguments(arguments.positional, keywords, arguments.open)


def _choose(
    m: Machine, function: Function, arguments: Arguments
) -> tuple[Function, dict[str, Value]] | None:
    """The first signature that fits, unless unknown arguments leave that open."""
    bound = [(f, binding.bind(m, f, arguments)) for f in function.overloads or (function,)]
    for loose in (False, True):
        guess = None
        for candidate, values in bound:
            if values is None:
                continue
            fitter = fitting.Fitter(m, loose)
            fitted = fitter.fit_all(signatures.of(m, candidate).restricted, values)
            if fitted is None:
                continue
            if guess is not None:
                return None
            guess = candidate, fitted
            if not fitter.guessed:
                break
        if guess is not None:
            return guess
    return None


def _library_of(subject: Value) -> ArrayLibrary:
    items = subject.items if isinstance(subject, List) else subject
    subject = items[0] if isinstance(items, tuple) and items else subject
    return subject.library if isinstance(subject, TensorValue) else DEFAULT_LIBRARY


def _record(m: Machine, label: str, outcome: Outcome, result: Value) -> None:
    m.reporter.operators.append(OperatorCall(m.site, label, outcome, result))


def _note_array(result: Value, name: str, is_on_arrays: bool) -> None:
    if type(result) is Unknown and result.kind is None and is_on_arrays:
        result.is_array = name not in idioms.GIVE_NO_ARRAY


def _is_fixed(value: Value) -> bool:
    """Whether it is the same in every run with the same sizes."""
    if isinstance(value, (tuple, List)):
        items = value.items if isinstance(value, List) else value
        return all(type(item) in (int, Expr, Run) for item in items)
    return value.data is not None if type(value) is TensorValue else isinstance(value, (int, float))


def _outcome(op: Op, result: Value) -> Outcome:
    if type(result) is TensorValue:
        is_lost = result.has_run and any(
            type(dim) is Run and not dim.root.name for dim in result.dims
        )
    else:
        is_lost = type(result) is Unknown and result.kind is None
    if is_lost:
        return Outcome.UNKNOWN
    return Outcome.ASSUMED if op.assumed or op.may_overrun else Outcome.PROVED


class _Call:
    def __init__(self, m: Machine, function: Function, name: str, values: dict[str, Value]) -> None:
        self.m, self.function, self.values = m, function, values
        self.signature = signatures.of(m, function)
        order = self.signature.order
        first = values[order[0]] if order else None
        self.layer = first if isinstance(first, Instance) and function.owner else None
        skipped = self.layer is not None or name == "__new__"
        self.first = order[skipped] if len(order) > skipped else ""
        self.receiver = first
        self.label = labels.label_of(name, first if skipped else None)
        self.library = self.signature.library or _library_of(values.get(self.first))
        other = values.get(OTHER_OPERAND) if function.owner else None
        if type(other) is TensorValue and self.library.name in other.library.adopts:
            self.library = other.library
        self.default_float: AnyDType | None = None
        # Solving the call sets these afresh.
        self.started: int
        self.exporter: conversion.Exporter
        self.matcher: Matcher | None

    @property
    def family(self) -> str:
        return rule.module if (rule := self.signature.rule) else ""

    def run(self) -> Value:
        m, name = self.m, self.function.name
        if name == "__init__" and self.layer is not None:
            self._keep_arguments(self.layer)
            m.budget.last_built = m.budget.steps if is_layer(self.layer) else m.budget.last_built
        is_wrapped = m.modes or self.library.wraps_operators
        try:
            op, raw = BY_ARRAYS[self.library].run_operator(m, self) if is_wrapped else self.solve()
        except ShapeError as error:
            if self._may_be_overridden():
                doubt = m.unknown(Cause.UNDECIDED, "an operand may have operators of its own")
                doubt.overrides = True
                _record(m, self.label, Outcome.UNKNOWN, doubt)
                return doubt
            given = self.exporter.tensors
            inputs = [given[error.culprit]] if error.culprit in given else list(given.values())
            failure = reporting.report_error(
                m,
                self.label,
                error,
                inputs,
                self.layer,
                self._raises(error),
                trust.notes_on(m, inputs),
            )
            _record(m, self.label, Outcome.FAILED, failure)
            return failure
        if op.warning:
            self._warn(*op.warning)
            op.warning = None
        reporting.accept(m, op, self.label)
        m.reporter.overruns += op.may_overrun
        operands = tuple(self.exporter.tensors.values())
        label = self._public_label() if self.label.startswith("_") else self.label
        origin = Origin(label, m.site, operands, self.layer, self.exporter.unknown)
        importer = conversion.Importer(m, origin, self.exporter.tensors)
        importer.since, importer.is_data = self.started, self._gives_data(op, raw)
        updates = raw if name == "__init__" and isinstance(raw, dict) else op.updates
        if self.layer is not None:
            self._update(self.layer, {key: importer.take(value) for key, value in updates.items()})
        if name == "__init__":
            if raw is _UNDECIDED and "rule" in self.function.marks and self.layer:
                m.heap.write(
                    self.layer,
                    REST,
                    m.unknown(Cause.UNDECIDED, f"{self.label} has unknown arguments"),
                )
            return None
        result = self._with_effects(self._result(op, raw, importer))
        if m.cases and (op.reads_values or type(result) is Flag):
            m.facts = m.facts.with_values_read()
        if type(result) is Flag and self.values and all(map(_is_fixed, self.values.values())):
            result = unread_test(tick())
        _note_array(result, name, bool(operands))
        m.reporter.operators.append(
            OperatorCall(origin.site, self.label, _outcome(op, result), result)
        )
        if m.observer:
            m.observer.computed(m, origin, result)
        return result

    def _may_be_overridden(self) -> bool:
        doubts = array_likes.DOUBTS.get(self.library)
        return doubts is not None and doubts(self.m, self.exporter.tensors.values())

    def _warn(self, code: str, text: str) -> None:
        if self._may_be_overridden():
            return
        m, notes = self.m, []
        source = m.site.source
        if code == "shape-scramble" and source.is_installed and source is not m.frames[0].source:
            # A library means to, as in a relative shift, and its caller can do nothing about it.
            return
        if not m.reporter.quiet:
            paired = [tensor for tensor in self.exporter.tensors.values() if tensor.layout.pairs]
            notes = origins.explain_shapes(m, paired)
        reporting.remark(m, code, f"{self.label} {text}", notes, raises=())

    def _gives_data(self, op: Op, raw: Any) -> bool:
        if op.gives_data is not None:
            return op.gives_data
        if self.function.name == "__init__" or (raw is _UNDECIDED and self.signature.rule):
            return False
        return any(t.is_data or (t.role and self.layer) for t in self.exporter.tensors)

    def _written(self, count: int) -> list[Written]:
        return spelling.of_sizes(self.m, count)

    def _version(self) -> tuple[int, ...]:
        return self.m.recall(self.m.modules.version(self.library.name))

    def _raises(self, error: ShapeError) -> catching.Exceptions:
        library, rule = self.signature.library, self.signature.rule
        if library is None or rule is None:
            return catching.USUAL
        return library.raises(rule.module, bool(error.sizes))

    def _result(self, op: Op, raw: Any, importer: conversion.Importer) -> Value:
        declared = self.signature.result
        if declared is SELF:
            return self.receiver
        if raw is _UNDECIDED:
            cause = self.m.unknown(
                Cause.UNDECIDED, f"the result of {self._public_label()} could not be worked out"
            )
            matcher = self.matcher or Matcher(self._size_of)
            result = samples.Sampler(self.m, matcher, cause).sample(declared)
            if isinstance(result, TensorValue):
                result.source, result.is_data = importer.origin, importer.is_data
                if self.library is not self.signature.library and not declared.shaped:
                    result.library = self.library
            return result
        result = importer.take(raw, declared)
        subject = self.values.get(self.first)
        if type(result) is LibraryTuple and op.gives_shape:
            result = Sizes(result)
            result.is_plain = not self.library.has_shape_class
            result.tensor = subject if isinstance(subject, TensorValue) else None
        return result

    def _public_label(self) -> str:
        """A stub's own helper goes by the name of what the checked code called."""
        called = list(takewhile(lambda frame: frame.source.is_stub, reversed(self.m.frames)))
        outer = called[-1] if called and not self.signature.rule else None
        if outer is None or outer.function is None:
            return self.label
        owner = outer.receiver if outer.function.owner else None
        return labels.label_of(outer.function.name, owner)

    def _with_effects(self, result: Value) -> Value:
        subject, marks = self.values.get(self.first), self.function.marks
        if "shares" in marks:
            for tensor in self.exporter.tensors.values():
                if tensor.data is not None or tensor.views:
                    sharing.link(tensor, result)
        if not isinstance(subject, TensorValue):
            return result
        if subject.library is not self.library and self.library in array_likes.RESULTS:
            result = array_likes.RESULTS[self.library](self.m, self.function, subject, result)
        if "mutates" in marks:
            tensors.become(self.m, subject, result)
            return subject if subject.library.mutators_return_self else None
        if self._writes():
            forgetting.forget_values(subject)
            if "writes_if" in marks and type(result) is TensorValue and result is not subject:
                self.m.tensor_aliases.add(result, (subject,))
        elif subject.data is not None or subject.views:
            sharing.note(self.family, self.function.name, subject, result, self.values)
        return result

    def _writes(self) -> bool:
        marks, name = self.function.marks, self.function.name
        if "writes_if" in marks:
            asked = self._argument(syntax.text_of(marks["writes_if"]))
            return asked is not False and asked is not MISSING
        return "writes" in marks or (name[-1] == "_" and name[-2:] != "__")

    def _update(self, layer: Instance, updates: dict[str, Value]) -> None:
        m = self.m
        for key, value in updates.items():
            if self.function.name == "__init__":
                # Parameters are listed in this order, and not in that of the arguments.
                m.heap.write(layer, key, MISSING)
            m.heap.write(layer, key, value)
            if type(value) is TensorValue and value.role is Role.PARAMETER:
                for size in value.dims:
                    if type(size) is Expr and len(size.terms) == 1:
                        for symbol in sorted(size.symbols, key=lambda symbol: symbol.key):
                            m.facts = m.facts.assume(counts_features(symbol)) or m.facts

    def _keep_arguments(self, layer: Instance) -> None:
        left_out = self._not_kept()
        for name, value in self.values.items():
            if value is not layer and name not in left_out:
                self.m.heap.write(layer, name, value)

    def _not_kept(self) -> tuple[Value, ...]:
        """The arguments of `__init__` that the stub's class makes no attributes of."""
        owner = self.function.owner
        names = attributes.in_classes(self.m, owner.mro, "_not_kept") if owner else ()
        return names if isinstance(names, tuple) else ()

    def solve(self, recast: Callable[[AnyDType], AnyDType] | None = None) -> tuple[Op, Any]:
        def attempt(facts: Facts) -> tuple[Op, Any]:
            op = self._match(facts, recast)
            return op, self._apply(op)

        self.started = tick()
        op = self._match(self.m.facts, recast)
        matched, matcher = op.facts, self.matcher
        try:
            return op, self._apply(op)
        except RankUnknown:
            exporter = self.exporter
            try:
                if len(exporter.runs) == 1 and not self.m.budget.is_exhausted:
                    self.m.budget.steps += 4
                    return probing.probe(matched, next(iter(exporter.runs)), attempt)
            except Undecided:
                pass
            finally:
                exporter.tensors.update(self.exporter.tensors)
                self.exporter, self.matcher = exporter, matcher
        except Undecided:
            pass
        op.facts, op.updates = matched, {}
        return op, _UNDECIDED

    def _match(self, facts: Facts, recast: Callable[[AnyDType], AnyDType] | None) -> Op:
        op = self.m.op(self.library)
        self.exporter = conversion.Exporter(self.m, facts, recast)
        op.facts, op.shown, self.matcher = facts, self.exporter.tensors, None
        op.default_float = self.default_float or op.default_float
        op.written, op.version = self._written, self._version
        if not self.signature.shaped:
            return op
        self.matcher = Matcher(self._size_of)
        for name, spec in self.signature.shaped.items():
            if isinstance(value := self.values.get(name), TensorValue):
                self.matcher.match(op, spec, self.exporter.export(value), name, "shape-mismatch")
        self.matcher.finish(op)
        if op.facts is not facts:
            self.exporter = conversion.Exporter(self.m, op.facts, recast)
            op.shown = self.exporter.tensors
        return op

    def _apply(self, op: Op) -> Any:
        rule = self.signature.rule
        if rule is None:
            return _UNDECIDED
        given = dict(rule.constants)
        for name, source, has_default in rule.parameters:
            value = self.values[source] if source in self.values else self._argument(source)
            if value is not MISSING:
                given[name] = self.exporter.export(value)
            elif not has_default:
                given[name] = OPAQUE
        if self.exporter.is_overridden and not self._gives_plain_value():
            return OVERRIDDEN
        if self.exporter.has_loose_run:
            raise RankUnknown
        result = rule.compute(op, **given)
        if type(options := self.values.get(OPTIONS)) is Dict and options.slots:
            BY_ARRAYS[self.library].check_options(op, options, result)
        return result

    def _gives_plain_value(self) -> bool:
        name = self.function.name
        if name in idioms.GIVE_PLAIN_VALUES:
            options = getattr(self.values.get(OPTIONS), "slots", {})
            return all(
                self.values.get(keyword, options.get(keyword, False)) is False
                for keyword in idioms.SUBCLASS_KEYWORDS
            )
        return name in ("__init__", "__new__")

    def _argument(self, name: str) -> Value:
        values = self.values
        if name in values:
            return values[name]
        if name == INPUT and self.first:
            return values[self.first]
        if (synonym := _PARAMETER_SYNONYMS.get(name)) in values:
            return values[str(synonym)]
        head, *path = name.split(".")
        value = values.get(head, MISSING) if path else MISSING
        # An attribute by the name of an argument that is not kept is a subclass's own.
        if value is MISSING and head not in self._not_kept():
            value, path = self.layer or MISSING, [head, *path]
        for part in path if value is not MISSING else ():
            value = self._attribute(value, part)
        return value

    def _attribute(self, owner: Value, name: str) -> Value:
        if (owner := self.m.settle(owner)) is MISSING:
            return MISSING
        if not isinstance(owner, Instance):
            return self.m.unknown(Cause.UNDECIDED, f"{name} is not known")
        found = owner.slots.get(name, MISSING)
        if found is MISSING:
            found = attributes.in_classes(self.m, owner.cls.mro, name)
            if isinstance(found, Function):
                found = MISSING
            elif found is not MISSING:
                return mappings.if_there(self.m, attributes.find(self.m, owner, name))
        if found is MISSING and is_open(owner):
            return self.m.unknown(Cause.UNDECIDED, f"{name} is not known")
        return found

    def _size_of(self, text: str) -> Size:
        return samples.size_from(self.m.settle(self._argument(text.removeprefix("self."))))

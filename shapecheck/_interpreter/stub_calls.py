"""Calls a function that a stub declares without a body: by its signature, or by its rule."""

from __future__ import annotations

import ast
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import FLOAT32, FLOAT64, FLOATING, AnyDType, DType, DTypeVar
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import RankUnknown
from shapecheck._algebra.sizes import Expr, Size, Undecided, tick, unknown_size
from shapecheck._algebra.tensors import NUMPY, TORCH, TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import ANYTHING, SELF, Spec, TensorSpec, options_of
from shapecheck._interpreter import (
    attributes,
    binding,
    contracts,
    conversion,
    describing,
    forgetting,
    mappings,
    meanings,
    natives,
    probing,
    reporting,
    samples,
    sequences,
    syntax,
)
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives import tensors
from shapecheck._interpreter.origins import Origin
from shapecheck._interpreter.values import (
    Arguments,
    Function,
    Instance,
    LibraryTuple,
    List,
    Sizes,
    Unknown,
    Value,
    is_open,
    is_size,
)
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import OPAQUE

_KEYWORD_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}
_SPECIAL_KEYWORDS = frozenset(("out", *_KEYWORD_SYNONYMS))
_PARAMETER_SYNONYMS = {"dim": "axis", "keepdim": "keepdims"}
_CONSTANT_NAMES = {kind.__name__: kind for kind in (bool, int, float, complex)}
_AUTOCAST = FLOATING - {FLOAT64}
_UNDECIDED: Any = object()


class Rule(NamedTuple):
    compute: Callable[..., Any]
    # Each parameter that a call supplies, the argument that it reads, and whether it has a default.
    parameters: list[tuple[str, str, bool]]
    constants: dict[str, Any]


class _Signature:
    """What every call needs to know of one signature, worked out once."""

    def __init__(self, function: Function, specs: dict[str, Spec]) -> None:
        spec = function.node.args
        self.result = specs.get(meanings.RETURN, ANYTHING)
        self.order = [parameter.arg for parameter in syntax.parameters_of(function.node)]
        if spec.vararg:
            self.order.insert(len(spec.posonlyargs) + len(spec.args), spec.vararg.arg)
        whole = {
            name: contracts.starred(function, name, specs[name])
            for name in self.order
            if specs.get(name, ANYTHING) is not ANYTHING
        }
        # The parameters that an argument may not fit.
        self.restricted = {name: s for name, s in whole.items() if conversion.is_restrictive(s)}
        # The parameters that promise one shape.
        self.shaped: dict[str, TensorSpec] = {}
        for name in self.order:
            options = [o for o in options_of(specs.get(name, ANYTHING)) if type(o) is TensorSpec]
            if len(options) == 1 and specs[name].shaped:
                self.shaped[name] = options[0]
        # "" for a stub of another library, whose calls work in that of their first argument.
        self.library = next((n for n in (NUMPY, TORCH) if function.source.name.startswith(n)), "")


def _signature_of(m: Machine, function: Function) -> _Signature:
    specs = meanings.signature_of(m, function)
    if "signature" not in function.cache:
        function.cache["signature"] = _Signature(function, specs)
    found: _Signature = function.cache["signature"]
    return found


def call(m: Machine, function: Function, arguments: Arguments) -> Value:
    if (mark := function.marks.get("native")) is not None:
        return natives.call(m, mark.args[0].value, arguments)  # type: ignore[attr-defined]
    out, m.last_operator = arguments.keywords.get("out"), m.steps
    chosen = _choose(m, function, _with_own_keywords(function, arguments))
    if chosen is None:
        result = m.unknown(f"the arguments fit no one signature of {function.name}")
        if function.name == "__init__" and isinstance(arguments.positional[0], Instance):
            m.heap.write(arguments.positional[0], REST, result)
        elif function.name == "forward":
            _reject_input(m, function, *arguments.positional)
        elif "mutates" in function.marks and arguments.positional:
            tensors.become(m, arguments.positional[0], result)
    else:
        result = _Call(m, chosen[0], function.name, chosen[1]).run()
    return result if out is None else tensors.write_out(m, out, result)


def rule_of(function: Function) -> Rule | None:
    """Raises `LookupError` if the rule that the stub names does not exist."""
    mark = function.marks.get("rule")
    if not isinstance(mark, ast.Call):
        return None
    if "rule" not in function.cache:
        name, *renames = map(ast.literal_eval, mark.args)
        module, _, last = name.rpartition(".")
        try:
            compute = getattr(import_module(f"shapecheck._rules.{module}"), last)
        except (ImportError, AttributeError):
            raise LookupError(f"There is no rule {name!r}") from None
        code = compute.__code__
        names = code.co_varnames[1 : code.co_argcount]
        first_default = len(names) - len(compute.__defaults__ or ())
        parameters = [(name, index >= first_default) for index, name in enumerate(names)]
        parameters += [(name, True) for name in compute.__kwdefaults__ or ()]
        constants = {
            str(word.arg): _CONSTANT_NAMES.get(getattr(word.value, "id", ""))
            or ast.literal_eval(word.value)
            for word in mark.keywords
        }
        sources = dict(*renames)
        supplied = [(n, sources.get(n, n), spare) for n, spare in parameters if n not in constants]
        function.cache["rule"] = Rule(compute, supplied, constants)
    found: Rule = function.cache["rule"]
    return found


def _reject_input(m: Machine, function: Function, layer: Value = None, *inputs: Value) -> None:
    """mypy cannot see this mistake, since it takes any arguments to a module."""
    specs = meanings.signature_of(m, function)
    if function.overloads or not (isinstance(layer, Instance) and layer.cls.extends("Module")):
        return
    for parameter, value in zip(function.node.args.args[1:], inputs, strict=False):
        is_array = type(value) is TensorValue and value.library == NUMPY and bool(value.dims)
        # A sequence of unknown length may come from nothing but a careless annotation.
        is_sequence = type(value) in (tuple, LibraryTuple, List)
        is_exact = is_sequence and sequences.is_exact(getattr(value, "items", value))
        is_wrong = is_array or is_exact or type(value) is int
        if is_wrong and isinstance(specs.get(parameter.arg), TensorSpec):
            text = f"expects a tensor, got {describing.describe(m, value)}"
            code = "shape-dtype" if is_array else "shape-mismatch"
            reporting.report(m, code, f"{tensors.label_of('forward', layer)} {text}")
            return


def _with_own_keywords(function: Function, arguments: Arguments) -> Arguments:
    """Drop `out=`, and accept NumPy's spellings for torch."""
    if _SPECIAL_KEYWORDS.isdisjoint(arguments.keywords):
        return arguments
    own = {p.arg for f in function.overloads or (function,) for p in syntax.parameters_of(f.node)}
    keywords = {}
    for name, value in arguments.keywords.items():
        if name in own or name != "out":
            keywords[
                name
                if name in own or _KEYWORD_SYNONYMS.get(name) not in own
                else _KEYWORD_SYNONYMS[name]
            ] = value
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
            fitter = conversion.Fitter(m, loose)
            fitted = fitter.fit_all(_signature_of(m, candidate).restricted, values)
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


class _Call:
    def __init__(self, m: Machine, function: Function, name: str, values: dict[str, Value]) -> None:
        self.m, self.function, self.values = m, function, values
        self.signature = _signature_of(m, function)
        order = self.signature.order
        first = values[order[0]] if order else None
        self.layer = first if isinstance(first, Instance) and function.owner else None
        skipped = self.layer is not None or name == "__new__"
        self.first = order[skipped] if len(order) > skipped else ""
        self.receiver = first
        self.label = tensors.label_of(name, first if skipped else None)
        self.library = self.signature.library
        if not self.library:
            subject = values.get(self.first)
            subject = next(
                iter(getattr(subject, "items", subject if isinstance(subject, tuple) else ())),
                subject,
            )
            self.library = subject.library if isinstance(subject, TensorValue) else TORCH
        # Each attempt at the call sets these afresh.
        self.exporter: conversion.Exporter
        self.matcher: Matcher | None

    def run(self) -> Value:
        m, name = self.m, self.function.name
        if name == "__init__" and self.layer is not None:
            self._keep_arguments(self.layer)
            m.last_built = m.steps if self.layer.cls.extends("Module") else m.last_built
        try:
            op, raw = self._under_autocast()
        except ShapeError as error:
            inputs = list(self.exporter.tensors.values())
            return reporting.report_error(m, self.label, error, inputs, self.layer)
        reporting.accept(m, op, self.label)
        origin = Origin(self.label, m.site, tuple(self.exporter.tensors.values()), self.layer)
        importer = conversion.Importer(m, origin, self.exporter.tensors)
        importer.since = self.started
        updates = raw if name == "__init__" and isinstance(raw, dict) else op.updates
        if self.layer is not None:
            self._update(self.layer, {key: importer.take(value) for key, value in updates.items()})
        if name == "__init__":
            if raw is _UNDECIDED and "rule" in self.function.marks and self.layer:
                m.heap.write(self.layer, REST, m.unknown(f"{self.label} has unknown arguments"))
            return None
        result = self._with_effects(self._result(raw, importer))
        if m.observer:
            m.observer.computed(m, origin, result)
        return result

    def _result(self, raw: Any, importer: conversion.Importer) -> Value:
        declared = self.signature.result
        if declared is SELF:
            return self.receiver
        if raw is _UNDECIDED:
            cause = self.m.unknown(f"the result of {self.label} could not be worked out")
            result = samples.Sampler(self.m, self.matcher or Matcher(self._size_of), cause).sample(
                declared
            )
            if isinstance(result, TensorValue):
                result.source = importer.origin
                if not self.signature.library and not declared.shaped:
                    result.library = self.library
            return result
        result = importer.take(raw, declared)
        subject = self.values.get(self.first)
        if type(result) is LibraryTuple and self.function.name in ("shape", "size"):
            result = Sizes(result)
            result.tensor = subject if isinstance(subject, TensorValue) else None
        return result

    def _with_effects(self, result: Value) -> Value:
        subject, marks = self.values.get(self.first), self.function.marks
        if not isinstance(subject, TensorValue):
            return result
        if "mutates" in marks:
            tensors.become(self.m, subject, result)
            return subject if subject.library == TORCH else None
        if "writes" in marks or (self.function.name[-1] == "_" != self.function.name[-2]):
            forgetting.forget_values(subject)
        return result

    def _update(self, layer: Instance, updates: dict[str, Value]) -> None:
        m = self.m
        for key, value in updates.items():
            if self.function.name == "__init__":
                # Parameters are listed in this order, and not in that of the arguments.
                m.heap.write(layer, key, MISSING)
            m.heap.write(layer, key, value)
            # Nobody means a layer to have no features, which would satisfy `4 * d == d`.
            for size in value.dims if key == "weight" and type(value) is TensorValue else ():
                if type(size) is Expr:
                    m.facts = m.facts.assume(at_least(size, 1)) or m.facts

    def _keep_arguments(self, layer: Instance) -> None:
        for name, value in self.values.items():
            if value is not layer:
                self.m.heap.write(layer, name, value)

    def _under_autocast(self) -> tuple[Op, Any]:
        mode = self.m.autocast if self.library == TORCH else None
        target = mode if isinstance(mode, (DType, DTypeVar)) else None
        if target is not None and "autocast" in self.function.marks:
            return self._solve(lambda dtype: target if dtype.members <= _AUTOCAST else dtype)
        try:
            op, result = self._solve(None)
        except ShapeError as error:
            if mode is None or error.code != "shape-dtype":
                raise
            common = DTypeVar(_AUTOCAST)
            try:
                return self._solve(lambda dtype: common if dtype.members <= _AUTOCAST else dtype)
            except ShapeError:
                raise error from None
        is_new = isinstance(result, TensorValue) and result not in self.exporter.tensors
        if target and is_new and result.dtype is target and tensors.may_widen(self.function):
            # Which operators autocast runs in float32 depends on the device.
            result.dtype = DTypeVar(target.members | {FLOAT32})
        return op, result

    def _solve(self, recast: Callable[[AnyDType], AnyDType] | None) -> tuple[Op, Any]:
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
                if len(exporter.runs) == 1 and not self.m.is_exhausted:
                    self.m.steps += 4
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
        rule = rule_of(self.function)
        if rule is None:
            return _UNDECIDED
        given = dict(rule.constants)
        for name, source, has_default in rule.parameters:
            value = self.values[source] if source in self.values else self._argument(source)
            if value is not MISSING:
                given[name] = self.exporter.export(value)
            elif not has_default:
                given[name] = OPAQUE
        if self.exporter.has_loose_run:
            raise RankUnknown
        return rule.compute(op, **given)

    def _argument(self, name: str) -> Value:
        values = self.values
        if name in values:
            return values[name]
        if name == "input" and self.first:
            return values[self.first]
        if (synonym := _PARAMETER_SYNONYMS.get(name)) in values:
            return values[str(synonym)]
        head, *path = name.split(".")
        value = values.get(head, MISSING) if path else MISSING
        if value is MISSING:
            value, path = self.layer or MISSING, [head, *path]
        for part in path if value is not MISSING else ():
            value = self._attribute(value, part)
        return value

    def _attribute(self, owner: Value, name: str) -> Value:
        owner = self.m.settle(owner)
        if not isinstance(owner, Instance):
            return MISSING if owner is MISSING else self.m.unknown(f"{name} is not known")
        found = owner.slots.get(name, MISSING)
        if found is MISSING:
            found = attributes.in_classes(self.m, owner.cls.mro, name)
            if isinstance(found, Function):
                found = MISSING
            elif found is not MISSING:
                return mappings.if_there(self.m, attributes.find(self.m, owner, name))
        if found is MISSING and is_open(owner):
            return self.m.unknown(f"{name} is not known")
        return found

    def _size_of(self, text: str) -> Size:
        try:
            value = self.m.settle(self._argument(text.removeprefix("self.")))
        except KeyError:
            return unknown_size()
        if isinstance(value, Unknown):
            return value.as_size()
        return value if is_size(value) else unknown_size()

"""Builds a model or finds a function in a module, and calls it on inputs of chosen shapes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from shapecheck._algebra.dtypes import DType, unknown_dtype
from shapecheck._algebra.sizes import Expr, Symbol, symbols_of, unknown_size
from shapecheck._algebra.tensors import TORCH, TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import ANYTHING, NONE, PlainSpec, Spec, TensorSpec, options_of
from shapecheck._findings import CODES
from shapecheck._interpreter import calls, contracts, expressions, meanings, samples, syntax
from shapecheck._interpreter.machine import Frame, Machine, OutOfSteps, PathEnds
from shapecheck._interpreter.natives import layers
from shapecheck._interpreter.origins import Origin, cause_of
from shapecheck._interpreter.own_check import OwnCheck
from shapecheck._interpreter.sources import Project, Source
from shapecheck._interpreter.values import (
    Arguments,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Record,
    Unknown,
    Value,
)
from shapecheck._rules.op import ShapeError

# One model is worth far more steps than one function among thousands.
_STEP_BUDGET, _MAX_UNROLL = 3_000_000, 1024
_NOT_TENSORS = (str, int, float, Expr, Instance, type(None))
_SPEC_PARTS = ("dims", "items", "item", "options", "value")


class CannotInvoke(Exception):
    """The message says why, for the user."""


class Given(NamedTuple):
    """The shape of one input. None is a size, or a dtype, that is left open."""

    dims: tuple[int | None, ...]
    dtype: DType | None


class Parameter(NamedTuple):
    name: str
    spec: Spec
    is_required: bool


class Invocation:
    """What `expression` gives in a module, ready to be called once."""

    def __init__(self, project: Project, source: Source, expression: ast.expr) -> None:
        check = OwnCheck(project, source)
        self.m = m = check.m
        m.budget, m.max_unroll = _STEP_BUDGET, _MAX_UNROLL
        self._log, self._frame = check.log, Frame(check.run_top_level(as_script=False))
        self._text = ast.unparse(expression)
        self._frame.node = expression
        written = {value.name: value for value, _ in m.definitions if isinstance(value, Function)}
        self.callee = self._run(lambda: self._build(expression))
        function = _function_of(self.callee, written.get(self._text))
        if function is None:
            cause = cause_of(self.callee)
            why = f"is not known, because {cause.reason}" if cause else "cannot take tensors"
            raise CannotInvoke(f"{self._text} {why}")
        self._function = function
        self.parameters = self._run(lambda: list(_parameters(m, function, self.callee)))

    def inputs(self, dims: Mapping[str, int], given: Mapping[str, Given]) -> dict[str, Value]:
        """A value for each parameter that needs one, from `given` or else from its annotation."""
        found: dict[str, Value] = self._run(lambda: self._inputs(dims, given))
        return found

    def call(self, inputs: dict[str, Value]) -> Value:
        names = [parameter.name for parameter in self.parameters]
        # A decorator may not pass keywords on, so they are used only after a gap.
        count = next((i for i, name in enumerate(names) if name not in inputs), len(names))
        spec = self._function.node.args
        count = min(count, len(names) - len(spec.kwonlyargs))
        keywords = {name: value for name, value in inputs.items() if name not in names[:count]}
        arguments = Arguments(tuple([inputs[name] for name in names[:count]]), keywords)
        return self._run(lambda: calls.call(self.m, self.callee, arguments))

    def _build(self, expression: ast.expr) -> Value:
        value = self.m.settle(expressions.evaluate(self.m, expression))
        value = calls.call(self.m, value, Arguments()) if isinstance(value, Class) else value
        return layers.set_training(self.m, value, False)

    def _run(self, action: Callable[[], Value]) -> Value:
        m, entries = self.m, self._log.entries
        m.frames, m.steps, m.vague_steps, entries[:] = [self._frame], 0, 0, []
        try:
            value = action()
        except (PathEnds, OutOfSteps, RecursionError):
            value = m.unknown("it does not return")
        for finding in (entry.finding for entry in entries):
            if CODES[finding.code].on_by_default:
                raise CannotInvoke("\n  ".join([finding.message, *finding.notes]))
        return value

    def _inputs(self, dims: Mapping[str, int], given: Mapping[str, Given]) -> dict[str, Value]:
        m, function = self.m, self._function
        frame = calls.new_frame(function, dict.fromkeys(_names(function), self.callee))
        matcher = contracts.matcher_for(m, frame.scope)
        matcher.sizes.update(dims)
        wanted = [p for p in self.parameters if p.is_required or p.name in (*given, *dims)]
        values: dict[str, Value] = {p.name: dims[p.name] for p in wanted if p.name in dims}
        sampler = samples.Sampler(m, matcher, m.unknown("it is an input"), declare=True)
        for parameter in wanted:
            if isinstance(parameter.spec, PlainSpec) and parameter.name not in (*values, *given):
                values[parameter.name] = sampler.sample(parameter.spec, parameter.name)
        frame.scope.slots.update(values)
        matcher = sampler.matcher = contracts.matcher_for(m, frame.scope)
        matcher.sizes.update(dims)
        for parameter in sorted(wanted, key=lambda parameter: parameter.name not in given):
            name = parameter.name
            if name in given:
                values[name] = _matched(m, matcher, parameter, given[name])
            elif name not in values and parameter.spec.shaped:
                values[name] = sampler.sample(parameter.spec, name)
            elif name not in values:
                hint = f"annotate it, or give it as in --input {name}=8x3x224x224xf32"
                raise CannotInvoke(f'"{name}" has no shape: {hint}')
        known = {*values, *[name for p in self.parameters for name in _size_names(p.spec)]}
        if strangers := sorted(set(dims) - known):
            raise CannotInvoke(f"No input has a size called {strangers[0]}")
        return {parameter.name: values[parameter.name] for parameter in wanted}


def tensors_in(m: Machine, value: Value, name: str = "") -> Iterator[tuple[str, Value]]:
    """The tensors and unknowns inside `value`, each with its path from `name`, as in "a.0"."""
    value = m.settle(value)
    parts: list[tuple[object, Value]] = []
    if isinstance(value, Record):
        parts = list(zip(value.cls.fields, value, strict=True))
    elif isinstance(value, (tuple, List)):
        parts = list(enumerate(value.items if isinstance(value, List) else value))
    elif isinstance(value, Instance) and value.cls.extends("Dict") and not value.cls.style:
        yield from tensors_in(m, value.slots.get("_held"), name)
    elif isinstance(value, Dict) or (
        isinstance(value, Instance) and value.cls.style == "dataclass"
    ):
        is_public = [key for key in value.slots if isinstance(key, (str, int)) and key != "_held"]
        parts = [(key, value.slots[key]) for key in is_public]
    elif isinstance(value, TensorValue):
        yield name, value
    elif not isinstance(value, _NOT_TENSORS) and getattr(value, "kind", None) is None:
        yield name, value if isinstance(value, Unknown) else m.unknown("it varies")
    for key, part in parts:
        yield from tensors_in(m, part, f"{name}.{key}" if name else str(key))


def _function_of(callee: Value, written: Function | None) -> Function | None:
    """The function, as written before any decorator, whose parameters are the inputs."""
    if not isinstance(callee, Instance):
        return written or (callee if isinstance(callee, Function) else None)
    name = "forward" if layers.is_module(callee) or callee.cls.has_foreign_base else "__call__"
    return next((f for cls in callee.cls.mro for f in cls.methods[::-1] if f.name == name), None)


def _names(function: Function) -> list[str]:
    return [parameter.arg for parameter in syntax.parameters_of(function.node)]


def _parameters(m: Machine, function: Function, callee: Value) -> Iterator[Parameter]:
    spec, defaults = function.node.args, syntax.defaults_of(function.node)
    specs = {} if function.source.is_stub else meanings.signature_of(m, function)
    written = [*spec.posonlyargs, *spec.args, *spec.kwonlyargs]
    for parameter in written[isinstance(callee, Instance) :]:
        options = [o for o in options_of(specs.get(parameter.arg, ANYTHING)) if o is not NONE]
        kept = options[0] if len(options) == 1 else ANYTHING
        is_required = defaults.get(parameter.arg) is None
        yield Parameter(parameter.arg, kept, is_required)


def _matched(m: Machine, matcher: Matcher, parameter: Parameter, given: Given) -> TensorValue:
    name, spec = parameter.name, parameter.spec
    dims = [unknown_size(f"{name}_{i}", 1) if n is None else n for i, n in enumerate(given.dims)]
    tensor = TensorValue(dims, given.dtype or unknown_dtype(), getattr(spec, "library", TORCH))
    tensor.source = Origin(f'the input "{name}"', m.site)
    if not isinstance(spec, TensorSpec):
        return tensor
    op = m.op()
    try:
        matcher.match(op, spec, tensor, f'"{name}"', "shape-arg")
        matcher.finish(op)
    except ShapeError as error:
        raise CannotInvoke(f"The signature {error.text}") from None
    m.facts = op.facts
    # An open size is shown under the name that the annotation has for it.
    for size_name, size in matcher.sizes.items():
        if isinstance(size, Expr) and size in dims and isinstance(size.atom, Symbol):
            size.atom.name = size_name
    return tensor


def _size_names(spec: object) -> Iterator[str]:
    if isinstance(spec, Expr):
        yield from (symbol.name for symbol in symbols_of(spec))
    elif isinstance(spec, (Spec, tuple)):
        parts = spec if isinstance(spec, tuple) else [getattr(spec, n, ()) for n in _SPEC_PARTS]
        for part in parts:
            yield from _size_names(part)

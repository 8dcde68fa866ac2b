"""Builds a model or finds a function in a module, and calls it on inputs of chosen shapes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple, TypeVar

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import DType, unknown_dtype
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.sizes import Expr, Symbol, symbols_of, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import (
    ANYTHING,
    NONE,
    MappingSpec,
    PlainSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    options_of,
)
from shapecheck._engine.contracts import checks, reading, samples
from shapecheck._engine.driver import policies, stability
from shapecheck._engine.driver.module_check import ModuleCheck
from shapecheck._engine.evaluation import calls, expressions
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state.budget import OutOfSteps
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.losses import cause_of
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    REST,
    Arguments,
    Bound,
    Class,
    ClassStyle,
    Dict,
    Function,
    Instance,
    List,
    ListKind,
    Origin,
    Record,
    Site,
    Value,
    is_layer,
    is_size,
)
from shapecheck._rules.libraries import DEFAULT_LIBRARY, library_of_module
from shapecheck._rules.op import ShapeError

_Result = TypeVar("_Result")
_NOT_TENSORS = (str, int, float, Expr, Instance, type(None))
_SPEC_PARTS = ("dims", "items", "item", "options", "value")


class CannotInvoke(Exception):
    """The message says why, for the user."""


class InputShape(NamedTuple):
    """The shape of one input. None is a size, or a dtype, that is left open."""

    dims: tuple[int | None, ...]
    dtype: DType | None


class Parameter(NamedTuple):
    name: str
    spec: Spec
    is_required: bool
    # What may be given a shape: the parameter itself, or the tensors inside it, as in "state.0".
    leaves: dict[str, Spec]


class _InputSampler(samples.Sampler):
    """Notes the annotation of each tensor that it makes, and uses those that are `ready`."""

    def __init__(
        self, m: Machine, matcher: Matcher, ready: Mapping[str, Value], site: Site | None = None
    ) -> None:
        super().__init__(m, matcher, Unknown(Cause.INPUT, "it is an input", site), declare=True)
        self._ready = ready
        self.leaves: dict[str, Spec] = {}

    def sample(self, spec: Spec, name: str = "") -> Value:
        spec, path = _when_present(spec), name.replace("[", ".").replace("]", "")
        if isinstance(spec, TensorSpec) and name:
            self.leaves[path] = spec
        return self._ready[path] if path in self._ready else super().sample(spec, name)


class Invocation:
    """What `expression` gives in a module, ready to be called once."""

    def __init__(self, modules: Modules, source: Source, expression: ast.expr) -> None:
        check = ModuleCheck(modules, source)
        self.m = m = check.m
        m.policy = policies.TARGET
        m.begin(DefaultRun(has_real_imports=True))
        self._frame = Frame(check.run_top_level(as_script=False))
        self._text = ast.unparse(expression)
        self._frame.node = expression
        written = {value.name: value for value, _ in m.definitions if isinstance(value, Function)}
        self.callee = self._run(lambda: self._build(expression), _no_result())
        # The object whose method is called.
        self.receiver = _receiver_of(self.callee)
        function = _function_of(self.callee, written.get(self._text))
        if function is None:
            cause = cause_of(self.callee)
            why = f"is not known, because {cause.detail}" if cause else "cannot take tensors"
            raise CannotInvoke(f"{self._text} {why}")
        if isinstance(function.node, ast.AsyncFunctionDef):
            raise CannotInvoke(f"{self._text} is async, which a TARGET cannot be")
        self._function, self._site = function, Site(function.source, function.node)
        self._library = _library_of(self.receiver, function.source)
        self.parameters: list[Parameter] = self._run(lambda: list(self._parameters()), [])

    def inputs(
        self, dims: Mapping[str, int], given: Mapping[str, InputShape | None]
    ) -> tuple[dict[str, Value], dict[str, str]]:
        """A value for each parameter that is required or named, and what is wrong, by leaf.

        A leaf without a shape in `given` is as annotated.
        """
        problems: dict[str, str] = {}
        return self._run(lambda: self._inputs(dims, given, problems), {}), problems

    def positional(self, names: Collection[str]) -> list[str]:
        """A decorator may not pass keywords on, so they are used only after a gap."""
        count = len(self.parameters) - len(self._function.node.args.kwonlyargs)
        return list(takewhile(names.__contains__, [p.name for p in self.parameters[:count]]))

    def call(self, inputs: dict[str, Value]) -> Value:
        first = self.positional(inputs)
        keywords = {name: value for name, value in inputs.items() if name not in first}
        arguments = Arguments(tuple([inputs[name] for name in first]), keywords)
        return self._run(lambda: calls.call(self.m, self.callee, arguments), _no_result())

    def _build(self, expression: ast.expr) -> Value:
        value = self.m.settle(expressions.evaluate(self.m, expression))
        value = calls.call(self.m, value, Arguments()) if isinstance(value, Class) else value
        rest = value.slots.get(REST) if isinstance(value, Instance) else None
        if isinstance(rest, Unknown) and rest.cause is Cause.BAD_ARGUMENTS:
            raise CannotInvoke(f"{self._text} cannot be built, because {rest.detail}")
        if receiver := _receiver_of(value):
            stability.set_training(self.m, receiver, False)
        return value

    def _run(self, action: Callable[[], _Result], otherwise: _Result) -> _Result:
        m, entries = self.m, self.m.reporter.entries
        m.start(self._frame)
        entries.clear()
        try:
            value = action()
        except (PathEnds, OutOfSteps, RecursionError):
            value = otherwise
        for entry in entries:
            if entry.is_error:
                raise CannotInvoke("\n  ".join([entry.finding.message, *entry.finding.notes]))
        return value

    def _parameters(self) -> Iterator[Parameter]:
        m, function = self.m, self._function
        spec, defaults = function.node.args, syntax.defaults_of(function.node)
        specs = {} if function.source.is_stub else reading.signature_of(m, function)
        written = [p.arg for p in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs)]
        for name in written[self.receiver is not None :]:
            kept = _when_present(specs.get(name, ANYTHING))
            kept = ANYTHING if len(options_of(kept)) > 1 else kept
            sampler = _InputSampler(m, samples.plain_matcher(), {})
            if not isinstance(kept, (SequenceSpec, MappingSpec)):
                sampler.sample(kept, name)
            leaves = sampler.leaves or ({name: kept} if kept is ANYTHING else {})
            yield Parameter(name, kept, defaults.get(name) is None, leaves)

    def _inputs(
        self,
        dims: Mapping[str, int],
        given: Mapping[str, InputShape | None],
        problems: dict[str, str],
    ) -> dict[str, Value]:
        m, values = self.m, self._numbers(dims)
        wanted = [
            p
            for p in self.parameters
            if p.is_required or p.name in values or p.leaves.keys() & given
        ]
        frame = self._plain_frame(wanted, values)
        matcher = checks.matcher_for(m, frame.scope)
        matcher.sizes.update(dims)
        leaves = [leaf for p in wanted if p.name not in values for leaf in p.leaves.items()]
        sampler = self._sampler_with(matcher, leaves, given, problems)
        for parameter in wanted:
            if parameter.name not in values:
                values[parameter.name] = sampler.sample(parameter.spec, parameter.name)
        tensors = [found for name in values for found in tensors_in(m, values[name], name)]
        for path, tensor in tensors:
            for size in getattr(tensor, "dims", ()):
                if is_size(size) and m.facts.decide(at_least(size, 0)) is False:
                    problems[path] = "the other sizes make one of its own negative"
        if not problems:
            # This holds `dims` to the bounds of their names.
            frame.scope.slots.update(values)
            checks.check_arguments(m, frame)
        return {parameter.name: values[parameter.name] for parameter in wanted}

    def _numbers(self, dims: Mapping[str, int]) -> dict[str, Value]:
        """Those of `dims` that are parameters. Each of the rest must name a size."""
        numbers = [
            p.name for p in self.parameters if isinstance(p.spec, PlainSpec) or p.spec is ANYTHING
        ]
        specs = [spec for p in self.parameters for spec in (p.spec, *p.leaves.values())]
        known = sorted({*numbers, *filter(str.isidentifier, _size_names(tuple(specs)))})
        if strays := set(dims) - set(known):
            there = f"; there are: {', '.join(known)}" if known else ""
            raise CannotInvoke(f"No input has a size called {min(strays)}{there}")
        return {name: dims[name] for name in numbers if name in dims}

    def _plain_frame(self, wanted: list[Parameter], values: dict[str, Value]) -> Frame:
        """A frame with the plain parameters, which shapes may refer to. They join `values`."""
        m, function = self.m, self._function
        names = syntax.parameter_names(function.node)
        frame = calls.new_frame(function, dict.fromkeys(names, self.receiver))
        for parameter in self.parameters:
            name, spec = parameter.name, parameter.spec
            if parameter in wanted and isinstance(spec, PlainSpec) and name not in values:
                values[name] = _InputSampler(m, samples.plain_matcher(), {}).sample(spec, name)
            frame.scope.slots[name] = values.get(name, m.unknown(Cause.INPUT, "it is an input"))
            if parameter not in wanted and (default := syntax.defaults_of(function.node)[name]):
                with m.aside(function.scope):
                    frame.scope.slots[name] = m.evaluate(default)
        return frame

    def _sampler_with(
        self,
        matcher: Matcher,
        leaves: list[tuple[str, Spec]],
        given: Mapping[str, InputShape | None],
        problems: dict[str, str],
    ) -> _InputSampler:
        """A sampler that gives the `given` shapes, and knows the sizes that they bind."""
        ready: dict[str, Value] = {}
        for path, spec in leaves:
            if shape := given.get(path):
                trial = matcher.copy()
                try:
                    ready[path], matcher = self._matched(trial, path, spec, shape), trial
                except ShapeError as error:
                    problems[path] = f"the signature {error.text}"
            elif not spec.shaped:
                problems[path] = (
                    "it has no shape: annotate it, or give one, such as 8x3x224x224xf32"
                )
        return _InputSampler(self.m, matcher, ready, self._site)

    def _matched(self, matcher: Matcher, path: str, spec: Spec, given: InputShape) -> TensorValue:
        m, stem = self.m, path.replace(".", "_")
        dims = [
            unknown_size(f"{stem}_{i}", 1) if n is None else n for i, n in enumerate(given.dims)
        ]
        library = getattr(spec, "library", None) or self._library
        tensor = TensorValue(dims, given.dtype or unknown_dtype(), library)
        tensor.source = Origin(f'the input "{path}"', self._site)
        if not isinstance(spec, TensorSpec):
            return tensor
        op = m.op()
        matcher.match(op, spec, tensor, f'"{path}"', "shape-arg")
        matcher.finish(op)
        m.facts = op.facts
        # An open size is shown under the name that the annotation has for it.
        for size_name, size in matcher.sizes.items():
            if isinstance(size, Expr) and size in dims and isinstance(size.atom, Symbol):
                size.atom.name = size_name
        return tensor


def tensors_in(m: Machine, value: Value, name: str = "") -> Iterator[tuple[str, Value]]:
    """The tensors and unknowns inside `value`, each with its path from `name`, as in "a.0"."""
    value = m.settle(value)
    parts: list[tuple[object, Value]] = []
    items = value.items if isinstance(value, List) else value
    if (isinstance(items, tuple) and not is_exact(items)) or (
        isinstance(value, Dict) and REST in value.slots
    ):
        yield name, m.unknown(Cause.UNDECIDED, "its items are not all known")
    elif isinstance(value, List) and value.kind in (ListKind.ITERATOR, ListKind.SET):
        yield name, m.unknown(Cause.UNDECIDED, "its items have no positions")
    elif isinstance(value, Record):
        parts = list(zip(value.cls.fields, value, strict=True))
    elif isinstance(items, tuple):
        parts = list(enumerate(items))
    elif isinstance(value, Instance) and value.cls.extends("Dict") and not value.cls.style:
        yield from tensors_in(m, value.slots.get("_held"), name)
    elif isinstance(value, Dict) or (
        isinstance(value, Instance) and value.cls.style is ClassStyle.DATACLASS
    ):
        named = [(key, part) for key, part in value.slots.items() if isinstance(key, (str, int))]
        parts = [(key, part) for key, part in named if key != "_held"]
    elif isinstance(value, TensorValue):
        yield name, value
    elif not isinstance(value, _NOT_TENSORS) and not (isinstance(value, Unknown) and value.kind):
        yield name, value if isinstance(value, Unknown) else m.unknown(Cause.JOIN, "it varies")
    for key, part in parts:
        yield from tensors_in(m, part, f"{name}.{key}" if name else str(key))


def _library_of(receiver: Value, source: Source) -> ArrayLibrary:
    """That of an input whose annotation names none: its layer's, or else its file's."""
    bases = [cls for cls in receiver.cls.mro if cls.is_stub] if is_layer(receiver) else []
    names = [cls.scope.source.name for cls in bases] or source.imported_packages
    found = {library for library in map(library_of_module, names) if library}
    found = {library for library in found if not library.is_used_with_others} or found
    return found.pop() if len(found) == 1 else DEFAULT_LIBRARY


def _no_result() -> Value:
    return Unknown(Cause.ERROR, "it does not return")


def _receiver_of(callee: Value) -> Instance | None:
    if isinstance(callee, Bound) and not callee.is_partial:
        callee = callee.arguments.first
    return callee if isinstance(callee, Instance) else None


def _function_of(callee: Value, written: Function | None) -> Function | None:
    """The function, as written before any decorator, whose parameters are the inputs."""
    if not isinstance(callee, Instance):
        callee = callee.function if isinstance(callee, Bound) and _receiver_of(callee) else callee
        return written or (callee if isinstance(callee, Function) else None)
    name = callee.cls.layer_method or "__call__"
    # A base that is not followed may be a layer.
    names = [*sorted(idioms.LAYER_METHODS), name] if callee.cls.has_foreign_base else [name]
    methods = [function for cls in callee.cls.mro for function in cls.methods[::-1]]
    return next((f for name in names for f in methods if f.name == name), None)


def _when_present(spec: Spec) -> Spec:
    """`spec` without `| None`."""
    options = [option for option in options_of(spec) if option is not NONE]
    return options[0] if len(options) == 1 else spec


def _size_names(spec: object) -> Iterator[str]:
    if isinstance(spec, Expr):
        yield from (symbol.name for symbol in symbols_of(spec))
    elif isinstance(spec, (Spec, tuple)):
        parts = spec if isinstance(spec, tuple) else [getattr(spec, n, ()) for n in _SPEC_PARTS]
        for part in parts:
            yield from _size_names(part)

"""Checks one module: its top level, then each function and method once, on undeclared arguments."""

from __future__ import annotations

import ast
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from shapecheck._algebra.dtypes import FLOATING, DTypeVar
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import ANYTHING, NONE, PlainSpec, Spec, UnionSpec
from shapecheck._findings import Finding
from shapecheck._interpreter import (
    attributes,
    calls,
    contracts,
    forgetting,
    joins,
    meanings,
    reporting,
    samples,
    stability,
    statements,
    syntax,
)
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Frame, Machine, OutOfSteps, PathEnds, State
from shapecheck._interpreter.sources import Project, Source
from shapecheck._interpreter.values import (
    Class,
    Dict,
    Function,
    Instance,
    Scope,
    Site,
    Unknown,
    Value,
)

_MAX_MOMENTS = 6
_LEAST_BUDGET = 1000
_MAX_IDLE_SCRIPT_STEPS = 20_000


class OwnCheck:
    def __init__(self, project: Project, source: Source) -> None:
        self.source, self.log = source, reporting.Log()
        self.m = Machine(project, self.log)
        self._checked: set[ast.AST | None] = set()
        self._classes: list[Class] = []

    def run(self) -> None:
        m = self.m
        initial = m.snapshot()
        m.is_thorough = self._is_asked or syntax.is_script(self.source.tree)
        scope = self.run_top_level(as_script=True)
        with self._contained(Frame(scope), self.source.tree):
            # A function may run at any of these moments.
            joins.merge(m, [*list(m.first_calls.values())[:_MAX_MOMENTS], m.snapshot()])
            stability.forget_variables(m, scope, self.source.tree)
        self._classes = [value for value, _ in m.definitions if isinstance(value, Class)]
        m.is_sparing = not self._is_asked
        self._check_definitions(m.snapshot())
        # Objects of imported modules outlive this check, and must not keep what it wrote.
        m.restore(initial)

    def run_top_level(self, as_script: bool) -> Scope:
        scope = Scope(self.source)
        if not as_script:
            scope.slots["__name__"] = self.source.name
        m, idle = self.m, 0
        is_thorough, may_tire = m.is_thorough, as_script and not self._is_asked
        for statement in self.source.tree.body:
            # A script that goes on for long without a tensor is likely about something else.
            m.is_thorough = is_thorough and not (may_tire and idle > _MAX_IDLE_SCRIPT_STEPS)
            with self._contained(Frame(scope), statement):
                statements.execute(m, statement)
            idle = m.steps - m.last_operator + (0 if m.last_operator else idle)
        return scope

    @cached_property
    def _is_asked(self) -> bool:
        words = ("reveal_type", "assert_type", "shapecheck")
        return self.m.observer is not None or any(map(self.source.mentions, words))

    def _has_contracts(self, function: Function) -> bool:
        """Whether `function` states shapes, or builds an object whose methods do."""
        builds = function.owner is not None and function.name == "__init__"
        related = function.owner.methods if function.owner and builds else [function]
        return any(contracts.has_contract(self.m, other) for other in related)

    @contextmanager
    def _contained(self, frame: Frame, node: Any) -> Iterator[None]:
        """Run one piece of the module, on a budget of its own. A bug of ours stops only that."""
        m = self.m
        m.start(frame)
        m.steps, m.handlers, m.autocast = 0, [], None
        m.quiet = m.cautious = m.vague_steps = m.last_operator = m.last_built = m.recursions = 0
        frame.node = node
        try:
            yield
        except PathEnds:
            pass
        except (OutOfSteps, RecursionError):
            forgetting.forget_data(m, frame.scope, Unknown("the step budget ran out"))
        except Exception as error:
            place = frame.node if hasattr(frame.node, "lineno") else self.source.tree.body[0]
            where = traceback.extract_tb(error.__traceback__)[-1]
            note = f"{type(error).__name__} in {where.name}, line {where.lineno}: {error}"
            message = "shapecheck failed here, and skipped the rest of this function"
            finding = Finding(reporting.span_of(place), "shape-internal", message, (note,))
            self.log.entries.append(reporting.Entry(finding, ()))
        if m.is_exhausted:
            # Its neighbours likely call the same code, and should not each spend as much.
            m.budget = max(m.budget // 8, _LEAST_BUDGET)

    def _check_definitions(self, state: State | None, names: Matcher | None = None) -> None:
        """Check what was just defined, from `state` or else from where it was defined.

        `names` are the size names of the function around it, which mean the same inside.
        """
        m = self.m
        found, m.definitions = m.definitions, []
        for definition, defined in found:
            if definition.node in self._checked:
                continue
            self._checked.add(definition.node)
            m.restore(state or defined)
            outer = definition.scope.parent if isinstance(definition, Class) else definition.scope
            if state is None:
                with self._contained(Frame(definition.scope), definition.node):
                    stability.forget_enclosing(m, outer)
            if isinstance(definition, Class):
                self._check_class(definition)
            else:
                self._check_function(definition, MISSING, names)

    def _check_class(self, cls: Class) -> None:
        m = self.m
        with self._contained(Frame(cls.scope), cls.node):
            for annotation, scope in cls.fields.values():
                if annotation is not None:
                    contracts.read_reporting(m, annotation, scope)
        if not cls.methods:
            return
        start = m.snapshot()
        instance, matcher = self._sample_instance(cls)
        built = m.snapshot()
        for function in cls.methods:
            if function.node in self._checked:
                continue
            marks = {syntax.last_name(mark) for mark in function.node.decorator_list}  # type: ignore[union-attr]
            takes_class = "classmethod" in marks or function.name in (
                "__new__",
                "__init_subclass__",
            )
            receiver = MISSING if "staticmethod" in marks else cls if takes_class else instance
            m.restore(built)
            if takes_class:
                # It may be called on a subclass.
                receiver = Unknown("it may be a subclass")
            self._check_function(function, receiver, matcher)
        m.restore(start)

    def _sample_instance(self, cls: Class) -> tuple[Value, Matcher | None]:
        """Any instance of `cls`: one that `__init__` built from undeclared arguments."""
        m = self.m
        if cls.is_array_subclass:
            return Unknown(f"{cls.name} may redefine any operator"), None
        instance: Value = Instance(cls)
        instance.name, instance.is_sample = "self", True
        matcher: Matcher | None = None
        init = MISSING
        with self._contained(Frame(cls.scope), cls.node):
            init = attributes.in_classes(m, cls.mro, "__init__")
            own = next((f for f in reversed(cls.methods) if f.name == "__init__"), None)
            init = own or init
            if not isinstance(init, Function) or init.source.is_stub:
                matcher, init = samples.plain_matcher(), MISSING
                cause = Unknown("it is an attribute of any instance", Site(self.source, cls.node))
                instance = samples.Sampler(m, matcher, cause, declare=True).instance(cls, "self")
        if init is not MISSING:
            usual = m.world.slots.get("default_float", MISSING)
            m.heap.write(m.world, "default_float", DTypeVar(FLOATING))
            start = m.snapshot()
            frame, end = self._check_function(init, instance, inherited=init not in cls.methods)
            matcher = frame.matcher
            m.restore(end or start)
            m.heap.write(m.world, "default_float", usual)
            if end is None:
                m.heap.write(instance, REST, Unknown("its constructor was not followed"))
        if isinstance(instance, Instance):
            with self._contained(Frame(cls.scope), cls.node):
                stability.forget_attributes(m, instance, self._classes)
        return instance, matcher

    def _check_function(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None = None,
        inherited: bool = False,
    ) -> tuple[Frame, State | None]:
        """Gives the frame, and the state on return if it returns."""
        m, node = self.m, function.node
        frame = Frame(Scope(function.source, function.scope), function)
        frame.scope.function, frame.receiver, end = node, receiver, None
        if not inherited:
            self._checked.add(node)
        waiting, m.definitions = m.definitions, []
        with self._contained(frame, node):
            marks = getattr(node, "decorator_list", [])
            outer = function.scope.function
            must_fail = outer is not None and function.name in syntax.expected_to_fail(outer)
            m.quiet += inherited or must_fail or any(map(syntax.expects_failure, marks))
            m.is_thorough = self._is_asked or self._has_contracts(function)
            self._sample_parameters(frame, function, names)
            # Without annotations, a layer or a decorated function may be meant for autocast.
            if (marks or isinstance(receiver, Instance)) and not contracts.has_contract(
                m, function
            ):
                m.autocast = True
            if any("autocast" in syntax.last_name(mark) for mark in marks):
                m.autocast = True
            calls.run_body(m, function)
            end = m.snapshot()
        if inherited:
            m.definitions = []
        self._check_definitions(None, frame.matcher)
        m.definitions = waiting
        return frame, end

    def _annotation(self, function: Function, name: str, note: ast.expr | None) -> Spec:
        if note is None:
            return ANYTHING
        spec = meanings.signature_of(self.m, function)[name]
        # A shape may read variables that have changed since, and a mistake is yet to be reported.
        is_final = spec is not ANYTHING and not spec.shaped
        return spec if is_final else contracts.read_reporting(self.m, note, function.scope)

    def _sample_parameters(self, frame: Frame, function: Function, names: Matcher | None) -> None:
        m, node, slots = self.m, function.node, frame.scope.slots
        matcher = frame.matcher = contracts.matcher_for(m, frame.scope)
        if names is not None:
            matcher.take_names(names)
        parameters = syntax.parameters_of(node)
        defaults = syntax.defaults_of(node)
        specs = {}
        for parameter in parameters:
            spec = self._annotation(function, parameter.arg, parameter.annotation)
            spec = ANYTHING if spec is NONE else spec
            default = defaults.get(parameter.arg)
            if isinstance(spec, PlainSpec) and isinstance(default, (ast.Tuple, ast.List)):
                spec = ANYTHING
            if getattr(default, "value", ...) is None:
                spec = UnionSpec((spec, NONE))
            specs[parameter] = contracts.starred(function, parameter.arg, spec)
        self._annotation(function, meanings.RETURN, getattr(node, "returns", None))
        if frame.receiver is not MISSING and (node.args.posonlyargs or node.args.args):
            slots[parameters[0].arg] = frame.receiver
            del specs[parameters[0]]
        # A shape may refer to the value of a plain parameter.
        for parameter, spec in sorted(specs.items(), key=lambda pair: pair[1].shaped):
            name = parameter.arg
            cause = Unknown(f'"{name}" has no shape annotation', Site(function.source, parameter))
            value = samples.Sampler(m, matcher, cause, declare=True).sample(spec, name)
            if parameter is node.args.kwarg and not isinstance(value, Dict):
                value = Dict({REST: cause})
            slots[name] = value
        frame.matcher = contracts.matcher_for(m, frame.scope)
        frame.matcher.take_names(matcher)

"""Checks a class: each method on an instance that `__init__` built.

The arguments of `__init__` are first left open, so that what is found holds for every
configuration. An annotated class is then built again with each configuration that is stated for it,
where sizes are numbers and every loop is unrolled.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from shapecheck._algebra.dtypes import FLOATING, DTypeVar
from shapecheck._algebra.sizes import Expr, Kind, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._engine.contracts import checks, samples
from shapecheck._engine.driver import stability, trials, weights
from shapecheck._engine.driver.configurations import (
    FIELDS_DEEP,
    Configuration,
    Copier,
    Given,
    Stated,
    numbers_in,
)
from shapecheck._engine.driver.containment import contained
from shapecheck._engine.objects import attributes
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.record import Entry
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Choice,
    Class,
    Function,
    Instance,
    Site,
    Value,
)
from shapecheck._rules.libraries import DEFAULT_LIBRARY

_TAKE_THE_CLASS = ("__new__", "__init_subclass__")
_MAX_CONSTRUCTIONS = 4


class Build:
    """One way to build the class. The parameters that are not `given` may be anything."""

    def __init__(
        self,
        given: Given | None = None,
        stated: Stated = tuple,
        is_general: bool = True,
    ) -> None:
        self.given = given or {}
        # Whether it stands for many configurations, of which `stated` are the known ones.
        self.is_general, self.stated = is_general, stated
        # What the constructor was called with.
        self.arguments: dict[str, Value] = {}


class FunctionCheck(Protocol):
    def __call__(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None = None,
        quietly: bool = False,
        build: Build | None = None,
    ) -> tuple[Frame, State | None]: ...


class ClassCheck:
    """`neighbours` are the module's classes, which may derive from it."""

    def __init__(
        self, m: Machine, cls: Class, neighbours: Sequence[Class], check: FunctionCheck
    ) -> None:
        self.m, self._cls, self._neighbours, self._check = m, cls, neighbours, check
        self._init: Function | None = None
        self._is_annotated = False
        self._stated: Stated = tuple
        # Whether the constructor builds a layer or a weight.
        self._has_parts = False
        with contained(m, Frame(cls.scope), cls.node):
            for annotation, scope in cls.fields.values():
                if annotation is not None:
                    checks.read_reporting(m, annotation, scope)
            own = next((f for f in reversed(cls.methods) if f.name == "__init__"), None)
            init = own or (cls.methods and attributes.in_classes(m, cls.mro, "__init__"))
            if isinstance(init, Function) and not (init.source.is_stub or cls.is_array_subclass):
                self._init = init

    def for_any_arguments(self) -> None:
        self._run(Build(), self._cls.methods)

    def for_configurations(self, constructions: Stated) -> None:
        """Check with any arguments, then with the defaults, each flag and the `constructions`."""
        m, self._is_annotated = self.m, True
        if self._init is None:
            self.for_any_arguments()
            return
        defaults = trials.defaults(m, self._init)
        stated = self._stated = cache(lambda: [defaults, *constructions()])
        general, known = Build(stated=stated), len(m.reporter.operators)
        self._run(general, self._cls.methods)
        results = [call.result for call in m.reporter.operators[known:]]
        if not (self._has_parts or any(map(_has_configured_axis, results))):
            # No argument gave a shape, so no configuration could change one.
            return
        found = m.reporter.entries
        built = stated()[1:]
        if any(numbers_in(defaults.given)):
            defaults, errors = self._try_defaults(defaults, built)
            found += errors
        for turned in trials.with_flags_turned(m, defaults):
            errors = self._errors_with_flag(turned, stated)
            # A flag may need other sizes, which whoever sets it gives.
            if errors and (used := trials.as_built(m, turned, defaults, built)):
                errors = _among(errors, self._errors_with_flag(used, stated))
            found += errors
        for construction in _with_other_numbers(built, defaults)[:_MAX_CONSTRUCTIONS]:
            found += self._errors_with(construction, is_stated=True) or []
        outlines = trials.outlines(self._init, general.arguments, defaults, built)
        found += self._errors_with_all(outlines, stated)

    def for_survey(self, methods: list[Function]) -> None:
        """Run only `methods` and the constructor, which also runs with its defaults."""
        m = self.m
        self._run(Build(), methods)
        if self._init and (given := trials.defaults(m, self._init).given):
            self._run(Build(Copier(m, self._neighbours).copy_all(given), is_general=False), [])

    def _try_defaults(
        self, defaults: Configuration, built: Sequence[Configuration]
    ) -> tuple[Configuration, list[Entry]]:
        """The defaults, less any placeholders such as `vocab_size=-1`, and their errors."""
        errors = self._errors_with(defaults, blames_constructor=True, is_stated=True) or []
        usable = trials.without_placeholders(self.m, defaults, built) if errors else None
        # If the project never builds the class, only a failing constructor shows a placeholder.
        if usable and (built or self._errors_with(defaults) is None):
            return usable, self._errors_with(usable, blames_constructor=True) or []
        return defaults, errors

    def _errors_with_flag(self, turned: Configuration, stated: Stated) -> list[Entry]:
        # With no numbers to go by, the sizes are as open as they were.
        is_open = not any(numbers_in(turned.given))
        return self._errors_with(turned, stated if is_open else None) or []

    def _errors_with_all(self, outlines: list[Configuration], stated: Stated) -> list[Entry]:
        """The errors that come with every one of `outlines` that the class accepts."""
        shared: list[Entry] | None = None
        for outline in outlines:
            errors = self._errors_with(outline, stated)
            if errors is not None:
                shared = errors if shared is None else _among(shared, errors)
                if not shared:
                    break
        return shared or []

    def _errors_with(
        self,
        configuration: Configuration,
        stated: Stated | None = None,
        blames_constructor: bool = False,
        is_stated: bool = False,
    ) -> list[Entry] | None:
        """The errors of the annotated methods, or None if the class refuses `configuration`.

        Unless it `is_stated`, it is our own guess, which no observer is shown.
        """
        m = self.m
        given = Copier(m, self._neighbours).copy_all(configuration.given)
        methods = [f for f in self._cls.methods if f.has_contract]
        observer, m.observer = m.observer, None
        checkpoint, known = Checkpoint(m), len(m.reporter.entries)
        note = configuration.note(self._cls.scope.source)
        if is_stated and observer and observer.sees_configurations:
            # It is attached after the checkpoint, so that rolling back keeps what it has seen.
            m.observer = observer
            observer.configured(m, note.text)
        is_built = self._run(Build(given, stated or tuple, is_general=stated is not None), methods)
        if m.observer:
            m.observer.configured(m, None)
        errors = m.reporter.errors_since(known)
        checkpoint.roll_back()
        m.observer = observer
        if not (is_built or blames_constructor):
            return None
        return [entry._replace(finding=entry.finding.with_notes(note)) for entry in errors]

    def _run(self, build: Build, methods: list[Function]) -> bool:
        """Check `methods` on a new instance, and tell whether it was built without a failure."""
        m = self.m
        if not self._cls.methods:
            return False
        start, reported = m.snapshot(), m.reporter.reported
        instance, names, is_built = self._instance(build)
        is_built &= m.reporter.reported == reported
        methods = [f for f in methods if f is not self._init and (is_built or not build.given)]
        first_set: dict[Function, list[str]] = {}
        if methods and isinstance(instance, Instance):
            self._has_parts |= any(map(stability.is_part, instance.slots.values()))
            with contained(m, Frame(self._cls.scope), self._cls.node):
                weights.load_and_cast(m, instance, self._stated)
                first_set = stability.forget_attributes(m, instance, self._neighbours)
        built = ready = m.snapshot()
        if self._is_annotated and isinstance(instance, Instance):
            for setter, attributes_set in first_set.items():
                self._set_up(instance, setter, attributes_set, names, build)
            ready = m.snapshot()
        for function in methods:
            m.restore(built if function in first_set else ready)
            self._check(function, _receiver_of(function, instance), names, build=build)
        m.restore(start)
        return is_built

    def _instance(self, build: Build) -> tuple[Value, Matcher | None, bool]:
        """An instance, the size names of its constructor, and whether that returned."""
        m, cls, init = self.m, self._cls, self._init
        if cls.is_array_subclass:
            return Unknown(Cause.NOT_MODELLED, f"{cls.name} may redefine any operator"), None, True
        instance = Instance(cls)
        instance.name, instance.is_sample = "self", True
        if init is None:
            with contained(m, Frame(cls.scope), cls.node):
                names, site = samples.plain_matcher(), Site(cls.scope.source, cls.node)
                cause = Unknown(Cause.INPUT, "it is an attribute of any instance", site)
                cause.configured = FIELDS_DEEP
                sampler = samples.Sampler(m, names, cause, declare=True)
                return sampler.instance(cls, "self", shares_names=True), names, True
            return instance, None, True
        # The instance may have been cast to another precision since it was built.
        usual = m.world.slots.get(DEFAULT_LIBRARY, MISSING)
        m.heap.write(m.world, DEFAULT_LIBRARY, DTypeVar(FLOATING))
        start = m.snapshot()
        frame, end = self._check(init, instance, quietly=init not in cls.methods, build=build)
        m.restore(end or start)
        m.heap.write(m.world, DEFAULT_LIBRARY, usual)
        if end is None:
            lost = Unknown(Cause.NOT_FOLLOWED, "its constructor was not followed")
            m.heap.write(instance, REST, lost)
        return instance, frame.matcher, end is not None

    def _set_up(
        self,
        instance: Instance,
        setter: Function,
        keys: list[str],
        names: Matcher | None,
        build: Build,
    ) -> None:
        """Give `instance` the attributes `keys`, which only the method `setter` sets."""
        m = self.m
        start, before = m.snapshot(), {**instance.slots}
        checkpoint, observer, m.observer = Checkpoint(m), m.observer, None
        frame, end = self._check(setter, instance, names, quietly=True, build=build)
        checkpoint.roll_back()
        m.observer, own, shared = observer, frame.matcher, names or samples.plain_matcher()
        if end is None or own is None or (own.runs, own.dtypes) != (shared.runs, shared.dtypes):
            m.restore(start)
            return
        m.restore(end)
        for name in own.sizes.keys() - shared.sizes.keys():
            # The call is over, so its names now stand for the sizes that it was given.
            for symbol in symbols_of(own.sizes[name]):
                symbol.kind = Kind.CONFIGURED
        for key, value in list(instance.slots.items()):
            if key not in keys:
                m.heap.write(instance, key, before.get(key, MISSING))
            elif key in before and not isinstance(value, Choice):
                m.heap.write(instance, key, Choice.among([value, None]))


def _with_other_numbers(
    built: Sequence[Configuration], defaults: Configuration
) -> list[Configuration]:
    """The sure constructions whose numbers differ from the defaults, and from each other."""
    real = [c for c in built if c.is_sure and any(numbers_in(c.given))]
    distinct = {repr(list(numbers_in(c.given))): c for c in reversed(real)}
    distinct.pop(repr(list(numbers_in(defaults.given))), None)
    return list(distinct.values())[::-1]


def _among(errors: list[Entry], others: list[Entry]) -> list[Entry]:
    spans = {entry.finding.span for entry in others}
    return [entry for entry in errors if entry.finding.span in spans]


def _receiver_of(function: Function, instance: Value) -> Value:
    marks = syntax.decorator_names(function.node)
    if "classmethod" in marks or function.name in _TAKE_THE_CLASS:
        return Unknown(Cause.INPUT, "it may be a subclass")
    return MISSING if "staticmethod" in marks else instance


def _has_configured_axis(value: Value) -> bool:
    dims = value.dims if isinstance(value, TensorValue) else ()
    sizes = [dim for dim in dims if isinstance(dim, Expr)]
    return any(symbol.kind is Kind.CONFIGURED for size in sizes for symbol in size.symbols)

"""Runs one function on tensors of our own making, to see what it requires and what it gives.

A module is run once, up to where each function's own check would start. Each probe then costs only
a run of the body, and no text is edited.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from shapecheck._algebra.conditions import Condition
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import Expr, Kind, Size, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._engine.contracts import checks
from shapecheck._engine.driver import policies, trials
from shapecheck._engine.driver.class_check import Build, ClassCheck
from shapecheck._engine.driver.configurations import Copier, Given, key_of
from shapecheck._engine.driver.containment import contained
from shapecheck._engine.driver.module_check import ModuleCheck
from shapecheck._engine.driver.parameters import sample_parameters
from shapecheck._engine.evaluation import calls
from shapecheck._engine.source import syntax
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.path import State
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Choice,
    Class,
    Function,
    Instance,
    Origin,
    Scope,
    Value,
    is_layer,
)
from shapecheck._tools.annotate import naming
from shapecheck._tools.annotate.evidence import (
    Collector,
    Evidence,
    Locate,
    Options,
    Path,
    options_of,
)
from shapecheck._tools.annotate.outline import Def, Outline, place

# What one probe may spend, and all the probes of one function.
_PROBE_STEPS = 6000
_FUNCTION_STEPS = 20_000
# The arguments of the library's layers that they keep as they were given, and that are sizes.
_LAYER_SIZES = frozenset(
    (
        "in_features",
        "out_features",
        "in_channels",
        "out_channels",
        "num_features",
        "num_channels",
        "embedding_dim",
        "num_embeddings",
        "embed_dim",
        "input_size",
        "hidden_size",
    )
)
# The layers that keep none of these for sure, by package and class.
_WITHOUT_SIZES = ("mlx.", "flax.GroupNorm", "torch.LinearCrossEntropyLoss")


class _Start(NamedTuple):
    """Where a function's own check would start."""

    function: Function
    receiver: Value
    names: Matcher | None
    state: State


class Probe(NamedTuple):
    """The outcome of one run."""

    # Whether it returned, and no error was reported.
    works: bool
    # Whether a requirement failed, even on a path that may be impossible.
    has_failures: bool
    # Whether it called an operator.
    computes: bool
    facts: Facts
    # What it asserted or assumed on every path.
    learnt: list[Condition]
    result: Options
    evidence: Evidence
    # What the code calls sizes, with how many calls deep it does so.
    names: dict[Size, tuple[int, str]]
    # What the body assigns to each parameter.
    rebound: dict[str, Options]


class Workbench(ModuleCheck):
    """Runs a module's definitions and constructors, and keeps the start of each function."""

    def __init__(
        self, modules: Modules, outline: Outline, evidence: Evidence, locate: Locate
    ) -> None:
        super().__init__(modules, outline.source, exhaustive=True)
        self.outline, self.locate, self._evidence = outline, locate, evidence
        self._starts: dict[int, _Start] = {}
        # For each class, the state before it was built, and the open arguments that it was given.
        self._before: dict[Class, State] = {}
        self._arguments: dict[Class | None, Given] = {}
        self._configured: dict[Class, list[dict[int, _Start]]] = {}
        self._initial = self.m.snapshot()
        self.run()

    @contextmanager
    def bench(self, number: int) -> Iterator[Bench | None]:
        """For any configuration of the function's class. None if the function is not reached."""
        start = self._starts.get(number)
        try:
            yield start and Bench(self, start)
        finally:
            # Objects of imported modules are shared with other checks.
            self.m.restore(self._initial)

    def configured(self, function: Function) -> list[Bench]:
        """One for each stated configuration of the function's class."""
        cls, number = function.owner, self.outline.numbers.get(place(function.node))
        if cls is None or cls not in self._before or function.name == "__init__":
            return []
        if cls not in self._configured:
            self._configured[cls] = [self._built(cls, given) for given in self._stated(cls)]
        return [Bench(self, found[number]) for found in self._configured[cls] if number in found]

    def _stated(self, cls: Class) -> list[Given]:
        m, init = self.m, next((f for f in cls.methods if f.name == "__init__"), None)
        if init is None:
            return []
        m.restore(self._before[cls])
        defaults = trials.defaults(m, init)
        outlines = trials.outlines(init, self._arguments.get(cls, {}), defaults)
        usual = defaults._replace(
            given={**defaults.given, **(outlines[0].given if outlines else {})}
        )
        # A flag may choose another kind of result, so each is turned.
        tried = [c.given for c in (usual, *trials.with_flags_turned(m, usual))]
        return [*self._evidence.constructions.get(key_of(cls), ()), *filter(None, tried)]

    def _built(self, cls: Class, given: Given) -> dict[int, _Start]:
        general, self._starts = self._starts, {}
        self.m.restore(self._before[cls])
        build = Build(Copier(self.m, self._classes).copy_all(given), is_general=False)
        _Builder(self.m, cls, self._classes, self._check_function).run(build)
        found, self._starts = self._starts, general
        return found

    def _statements(self) -> list[ast.stmt]:
        """What follows the last definition is mostly the program, which would cost the most."""
        body, last = self.source.tree.body, self.outline.functions[-1].node
        return [statement for statement in body if statement.lineno <= last.lineno]

    def _check_class(self, cls: Class) -> None:
        self._before[cls] = self.m.snapshot()
        super()._check_class(cls)

    def _check_function(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None = None,
        quietly: bool = False,
        build: Build | None = None,
    ) -> tuple[Frame, State | None]:
        node = function.node
        number = self.outline.numbers.get(place(node)) if isinstance(node, Def) else None
        if number is not None and not quietly:
            self._starts[number] = _Start(function, receiver, names, self.m.snapshot())
        if function.name != "__init__" and not self.outline.has_inner_functions(number):
            return Frame(function.scope, function), None
        outcome = super()._check_function(function, receiver, names, quietly, build)
        if build and function.name == "__init__":
            self._arguments.setdefault(function.owner, build.arguments)
        return outcome


class _Builder(ClassCheck):
    def run(self, build: Build) -> None:
        self._run(build, self._cls.methods)


class Bench:
    """One function, on one instance and one set of its other arguments."""

    def __init__(self, workbench: Workbench, start: _Start) -> None:
        self._workbench, self._steps = workbench, 0
        m, function = self._m, self.function = workbench.m, start.function
        self.receiver = start.receiver
        self._frame = frame = self._new_frame()
        m.restore(start.state)
        with contained(m, frame, function.node), m.silenced():
            has_contract = checks.has_contract(m, function)
            # It is about to get one, and then its plain parameters are configured sizes.
            function.has_contract = True
            try:
                sample_parameters(m, frame, function, start.names)
            finally:
                function.has_contract = has_contract
        self._entry = m.snapshot()
        # The arguments that the annotations admit, by name.
        self.arguments = {k: v for k, v in frame.scope.slots.items() if isinstance(k, str)}
        # The sizes that annotations have named already.
        sizes = frame.matcher.sizes.items() if frame.matcher else ()
        self.declared: dict[Size, str] = {s: name for name, s in sizes if isinstance(s, Expr)}

    @property
    def is_on_a_layer(self) -> bool:
        return is_layer(self.receiver)

    @property
    def is_layer_method(self) -> bool:
        """Whether it is what calling a layer runs."""
        return is_layer(self.receiver) and self.function.name == self.receiver.cls.layer_method

    def configured(self) -> list[Bench]:
        return self._workbench.configured(self.function)

    def options(self, name: str) -> Options:
        """What the annotation of a parameter admits."""
        self._m.restore(self._entry)
        return options_of(self._m, self.arguments.get(name))

    def run(
        self,
        tensors: Mapping[Path, TensorValue],
        optional: Collection[str] = (),
        absent: Collection[str] = (),
    ) -> Probe:
        """Run the body on `tensors`. The parameters in `optional` may be None, and `absent` are."""
        m, function, frame = self._m, self.function, self._new_frame()
        watcher, result, has_returned = _Watcher(self._workbench.locate, self.arguments), [], False
        m.restore(self._entry)
        for name, value in self.arguments.items():
            filled = _filled(value, (name,), tensors)
            is_optional = name in optional and filled is not value
            frame.scope.slots[name] = Choice.among([filled, None]) if is_optional else filled
        frame.scope.slots.update(dict.fromkeys(absent).items())
        reporter = m.reporter
        known, failures, operators = (
            len(reporter.entries),
            reporter.failures,
            len(reporter.operators),
        )
        m.start(frame)
        checkpoint = Checkpoint(m)
        m.observer, m.memos, m.policy = watcher, {}, policies.EXHAUSTIVE
        m.budget.limit = _PROBE_STEPS
        m.budget.abandoned.clear()
        m.budget.fruitless.clear()
        with contained(m, frame, function.node):
            frame.matcher = checks.matcher_for(m, frame.scope)
            frame.matcher.take_names(self._frame.matcher or frame.matcher)
            for library in LIBRARIES:
                m.modes = {**m.modes, **library.modes_of_callers(function, self.receiver)}
            if self._steps < _FUNCTION_STEPS:
                result = options_of(m, calls.run_body(m, function))
                has_returned = True
        m.observer, m.budget.limit = None, policies.EXHAUSTIVE.steps
        self._steps += m.budget.steps
        works = has_returned and not any(entry.is_error for entry in reporter.entries[known:])
        computes = len(reporter.operators) > operators
        checkpoint.roll_back()
        has_failures = reporter.failures > failures
        return Probe(
            works,
            has_failures,
            computes,
            m.facts,
            m.facts.since(self._entry.facts),
            result,
            watcher.evidence,
            watcher.names,
            watcher.rebound,
        )

    def spellings(self, facts: Facts) -> dict[Size, str]:
        """The configured sizes among the parameters and their attributes, nearest first."""
        self._m.restore(self._entry)
        found: dict[Size, str] = {}
        level = list(self.arguments.items())
        for _ in range(3):
            deeper = []
            for text, value in level:
                size = value.size if isinstance(value, Unknown) else value
                is_int = not (isinstance(value, Unknown) and value.is_only_compared)
                if isinstance(size, Expr) and is_int and is_configured(size):
                    found.setdefault(facts.resolve(size), f"{{{text}}}")
                deeper += [(f"{text}.{name}", member) for name, member in _members(value)]
            level = deeper
        return {size: text for size, text in found.items() if isinstance(size, Expr)}

    def _new_frame(self) -> Frame:
        function = self.function
        frame = Frame(Scope(function.source, function.scope), function)
        frame.scope.function, frame.receiver = function.node, self.receiver
        return frame


def is_configured(size: Size) -> bool:
    return all(symbol.kind is Kind.CONFIGURED for symbol in symbols_of(size))


def _members(value: Value) -> list[tuple[str, Value]]:
    """The public attributes that a run of the real program would find too."""
    members: dict[object, Value] = {}
    if isinstance(value, Instance):
        members.update(value.slots.items())
        stubs = [cls for cls in value.cls.mro if cls.is_stub]
        places = [f"{cls.scope.source.name.partition('.')[0]}.{cls.name}" for cls in stubs]
        kept = () if any(place.startswith(_WITHOUT_SIZES) for place in places) else _LAYER_SIZES
        # A stub keeps all its arguments, where the real layer may not.
        inits = [method for cls in stubs for method in cls.methods if method.name == "__init__"]
        arguments = {name for init in inits for name in syntax.parameter_names(init.node)}
        doubtful = members.keys() if value.cls.is_stub else arguments
        members = {name: v for name, v in members.items() if name in kept or name not in doubtful}
    elif isinstance(value, Unknown) and value.configured:
        members.update(value.parts.items())
    return [
        (name, member)
        for name, member in members.items()
        if isinstance(name, str) and name.isidentifier() and name[0] != "_"
    ]


def _filled(value: Value, path: Path, tensors: Mapping[Path, TensorValue]) -> Value:
    """`value`, with the tensors that belong at or below `path`."""
    if path in tensors:
        return tensors[path].like().as_promised()
    inner = [found[len(path)] for found in tensors if found[: len(path)] == path]
    if not inner:
        return value
    if isinstance(value, Choice):
        value = next(option for _, option in value.options if option is not None)
    items: Sequence[Value] = value if isinstance(value, tuple) else ()
    if isinstance(value, Unknown):
        items = [value.derived() for _ in range(max(inner) + 1)]
    return tuple([_filled(item, (*path, index), tensors) for index, item in enumerate(items)])


class _Watcher(Collector):
    def __init__(self, locate: Locate, parameters: Collection[str]) -> None:
        super().__init__(locate)
        self.names: dict[Size, tuple[int, str]] = {}
        self.rebound: dict[str, Options] = {name: [] for name in parameters}

    def assigned(self, m: Machine, target: ast.expr, value: Value) -> None:
        if not isinstance(target, ast.Name):
            return
        if len(m.frames) == 1 and target.id in self.rebound:
            self.rebound[target.id] += options_of(m, value)
        elif isinstance(value, Expr) and not m.frame.source.is_stub:
            self._note(m, value, target.id)

    def computed(self, m: Machine, origin: Origin, result: Value) -> None:
        super().computed(m, origin, result)
        for size, name in naming.in_pattern(origin):
            self._note(m, size, name)

    def _note(self, m: Machine, size: Size, name: str) -> None:
        depth = sum(not frame.source.is_stub for frame in m.frames[1:])
        is_nearer = size not in self.names or depth < self.names[size][0]
        if is_nearer and not name.startswith("_") and not m.frame.source.is_installed:
            self.names[size] = depth, name

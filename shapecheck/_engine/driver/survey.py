"""Finds where a project builds its annotated classes, and with what.

Each file that may use a class is run once, for its constructions alone.
"""

from __future__ import annotations

import ast
from copy import copy
from typing import TypeAlias

from shapecheck._annotations.matching import Matcher
from shapecheck._engine.driver import later_uses, policies
from shapecheck._engine.driver.class_check import Build, ClassCheck
from shapecheck._engine.driver.configurations import Configuration, Copier, key_of
from shapecheck._engine.driver.importers import Importers, Names, leading_to, mentioned
from shapecheck._engine.driver.module_check import ModuleCheck, states_shapes
from shapecheck._engine.source.dependencies import Memo, Reads
from shapecheck._engine.source.files import File
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import likeness, reporting
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.observer import Observer
from shapecheck._engine.state.path import State
from shapecheck._engine.state.policy import Policy
from shapecheck._engine.state.values import Class, Function, Instance, Value

_MAX_PER_FILE = 12
# Past this many steps in one file, no more of its functions are run.
_MAX_STEPS = 5000

_Found: TypeAlias = dict[tuple[str, str], list[Configuration]]
_DEFINITIONS = (ast.ClassDef, ast.FunctionDef)


class Survey:
    def __init__(self, modules: Modules, importers: Importers) -> None:
        self._modules, self._importers = modules, importers
        self._found: dict[tuple[File, str, Roots, Names], Memo[_Found]] = {}
        # Each class of a module asks in turn, and a search for each would take quadratic time.
        self._latest: tuple[Source, Memo[list[_Found]]] | None = None

    def constructions(self, m: Machine, cls: Class) -> list[Configuration]:
        """The configurations with which the project builds `cls`. `m` comes to depend on them."""
        source = cls.scope.source
        if self._latest is None or self._latest[0] is not source:
            reads: Reads = set()
            self._latest = source, Memo(self._runs_for(source, reads), reads)
        return [one for found in m.recall(self._latest[1]) for one in found.get(key_of(cls), [])]

    def _runs_for(self, source: Source, reads: Reads) -> list[_Found]:
        """What each file builds. All the module's classes share one run of each."""
        classes = frozenset(s.name for s in source.tree.body if isinstance(s, ast.ClassDef))
        others, runs = self._importers.of(source, classes, reads), []
        for builder, names in [(source, leading_to(classes, source)), *others]:
            if not (names := names & mentioned(builder.tree)):
                continue
            key = builder.file, builder.name, builder.roots, names
            if key not in self._found:
                run = _BuildingRun(self._modules, builder, names)
                run.run()
                self._found[key] = Memo(run.recorder.found, run.m.reads)
            reads.add(self._found[key])
            runs.append(self._found[key].value)
        return runs


class _Recorder(Observer):
    """Notes the arguments of each constructor of an annotated class that is called."""

    def __init__(self) -> None:
        self.found: _Found = {}
        self._built: set[Instance] = set()
        self._seen: set[object] = set()

    def entered(self, m: Machine) -> None:
        frame = m.frame
        init, made = frame.function, frame.receiver
        if not (init and init.name == "__init__" and init.owner and isinstance(made, Instance)):
            return
        # An object's first constructor builds its class. The next are those of its bases.
        is_first = made not in self._built
        cls = made.cls if is_first else init.owner
        self._built.add(made)
        if len(m.frames) == 1 or init.source.is_stub or not states_shapes(m, cls):
            return
        given = Copier(m).copy_all(dict(list(frame.scope.slots.items())[1:]))
        form = likeness.of(m, tuple(given.values()))
        is_cast, is_meant_to_fail = later_uses.of(m.frames[:-1])
        is_sure = is_first and reporting.is_reportable(m) and not is_meant_to_fail
        key = cls, is_sure, is_cast, form and form.form
        found = self.found.setdefault(key_of(cls), [])
        if key not in self._seen and len(found) < _MAX_PER_FILE:
            self._seen.add(key)
            words = "the arguments it is built with"
            found.append(Configuration(given, words, made.site, is_sure, is_cast))


class _BuildingRun(ModuleCheck):
    """Runs the code of a module as far as it uses `names`, and keeps none of its findings."""

    def __init__(self, modules: Modules, source: Source, names: Names) -> None:
        super().__init__(modules, source)
        self._names, self._steps = names, 0
        self.m.policy, self.m.budget.limit = policies.SURVEY, policies.SURVEY.steps
        self.recorder = self.m.observer = _Recorder()

    def _statements(self) -> list[ast.stmt]:
        body = self.source.tree.body
        kept = self._up_to_last_use(body)
        return kept + [s for s in body[len(kept) :] if isinstance(s, _DEFINITIONS)]

    def _policy_for(self, function: Function) -> Policy:
        return policies.SURVEY

    def _check_class(self, cls: Class) -> None:
        if self._names & mentioned(cls.node):
            check = ClassCheck(self.m, cls, self._classes, self._check_function)
            check.for_survey([f for f in cls.methods if self._names & mentioned(f.node)])

    def _check_function(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None = None,
        quietly: bool = False,
        build: Build | None = None,
    ) -> tuple[Frame, State | None]:
        if self._steps > _MAX_STEPS:
            return Frame(function.scope, function), None
        if function.name != "__init__" and not isinstance(function.node, ast.Lambda):
            node = copy(function.node)
            node.body = self._up_to_last_use(node.body)
            function = function.renamed(function.name)
            function.node = node
        outcome = super()._check_function(function, receiver, names, quietly, build)
        self._steps += self.m.budget.steps
        return outcome

    def _up_to_last_use(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """What follows the last construction is mostly training, which would cost the most."""
        uses = [index for index, s in enumerate(body) if self._names & mentioned(s)]
        if not uses:
            return []
        last = body[uses[-1]]
        if isinstance(last, (ast.If, ast.With, ast.For, ast.Try)):
            last = copy(last)
            last.body = self._up_to_last_use(last.body) or [ast.copy_location(ast.Pass(), last)]
        return [*body[: uses[-1]], last]

"""Checks one module: its top level, then each function and method once, on undeclared arguments.

The top level comes first because it makes the globals that functions read. This is where each piece
of code is given its policy.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING

from shapecheck._algebra.sizes import tick
from shapecheck._annotations.matching import Matcher
from shapecheck._engine.contracts import checks
from shapecheck._engine.driver import each_case, evidence, policies, scripts, stability
from shapecheck._engine.driver.configurations import Configuration, numbers_in
from shapecheck._engine.driver.containment import contained, report_cut, report_failure
from shapecheck._engine.driver.parameters import sample_parameters
from shapecheck._engine.driver.refuting import Refuter
from shapecheck._engine.driver.scripts import Script
from shapecheck._engine.evaluation import calls, contexts
from shapecheck._engine.evaluation.interpreter import Interpreter
from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import holds_any
from shapecheck._engine.state import joins
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.path import State
from shapecheck._engine.state.policy import Policy
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.values import MISSING, Class, Function, Instance, Scope, Value

if TYPE_CHECKING:
    from shapecheck._engine.driver.class_check import Build
    from shapecheck._engine.driver.importers import Importers

# How many first calls of the module's functions count as states that an own check may start from.
_MAX_MOMENTS = 6


class ModuleCheck:
    """With `exhaustive`, functions that state no shapes get as much effort as those that do.

    `constructions` tells how the project builds a class. With a `focus`, only the outermost
    definitions that hold one of those lines get checks of their own.
    """

    def __init__(
        self,
        modules: Modules,
        source: Source,
        constructions: Callable[[Machine, Class], list[Configuration]] | None = None,
        focus: Collection[int] | None = None,
        importers: Importers | None = None,
        exhaustive: bool = False,
    ) -> None:
        self._focus, self._importers = focus, importers
        self.source, self._exhaustive, self._constructions = source, exhaustive, constructions
        self.m = Interpreter(modules, policies.EXHAUSTIVE if exhaustive else policies.TOP_LEVEL)
        self._checked: set[ast.AST | None] = set()
        self._classes: list[Class] = []
        self._functions: list[Function] = []
        self._refuter = Refuter(source)
        self._states_shapes: dict[Class | Function, bool] = {}

    def run(self) -> None:
        m = self.m
        initial, policy = m.snapshot(), m.policy
        try:
            script = Script(m, self.source, partial(self.run_top_level, as_script=True))
            has_default_run = not self._exhaustive and self.source.is_script
            scope, spared = script.run() if has_default_run else None, list[ast.stmt]()
            if scope is None:
                needed, spared = script.split(self._statements())
                scope = self._run_statements(Scope(self.source), needed)
            with contained(m, Frame(scope), self.source.tree):
                scripts.pass_over(m, scope, spared)
                # A function may run at any of these moments.
                joins.merge(m, [*list(m.first_calls.values())[:_MAX_MOMENTS], m.snapshot()])
                stability.forget_variables(m, scope, self.source.tree)
            self._classes = [value for value, _ in m.definitions if isinstance(value, Class)]
            self._note_functions(m.definitions)
            if self._focus is not None:
                m.definitions = [d for d in m.definitions if holds_any(d[0].node, self._focus)]
            self._check_definitions(m.snapshot())
            m.policy = policy
            script.add_findings(explains=not policy.only_builds)
            self._refuter.take_back(m.reporter)
        except Exception as error:
            report_failure(m, None, error, "in this file, and skipped the rest of it")
        finally:
            # Objects of imported modules outlive this check, and must not keep what it wrote.
            m.restore(initial)

    def run_top_level(self, as_script: bool) -> Scope:
        scope = Scope(self.source)
        if not as_script:
            scope.slots["__name__"] = self.source.name
        return self._run_statements(scope, self._statements())

    def _run_statements(self, scope: Scope, statements: list[ast.stmt]) -> Scope:
        m = self.m
        for statement in statements:
            with contained(m, Frame(scope), statement):
                try:
                    m.execute(statement)
                except PathEnds:
                    # A script that refuses its defaults promises nothing further of them.
                    if m.default_run and m.default_run.is_particular:
                        m.default_run.was_refused = True
                        break
        return scope

    def _statements(self) -> list[ast.stmt]:
        return [s for s in self.source.tree.body if not self._is_out_of_focus(s)]

    def _is_out_of_focus(self, statement: ast.stmt) -> bool:
        """Whether it defines a function that nothing here uses. Its decorators may be costly."""
        if self._focus is None or type(statement) is not ast.FunctionDef:
            return False
        tree, text = self.source.tree, self.source.file.text
        marks = {changes.root_name(getattr(m, "func", m)) for m in statement.decorator_list}
        # A decorator of the module's own may fill one of its registries.
        binders = [binder for mark in marks for binder in self.source.binders(mark)]
        return (
            bool(binders)
            and all(isinstance(binder, syntax.IMPORTS) for binder in binders)
            and not holds_any(statement, self._focus)
            and not syntax.reads_variable(statement.name, tree, text)
        )

    def _policy_for(self, function: Function) -> Policy:
        """Full effort goes where sizes are known: from annotations, or from the code alone."""
        # A class's other methods make the state that its annotated ones work on.
        is_annotated = self._is_annotated(function.owner or function)
        builds_models = not idioms.LAYER_PACKAGES.isdisjoint(self.source.imported_packages)
        is_program = builds_models and not syntax.parameters_of(function.node)
        is_telling = is_annotated or is_program or self._exhaustive
        return policies.EXHAUSTIVE if is_telling else policies.OPPORTUNISTIC

    def _is_annotated(self, whole: Class | Function) -> bool:
        if whole not in self._states_shapes:
            self._states_shapes[whole] = states_shapes(self.m, whole)
        return self._states_shapes[whole]

    def _check_definitions(self, state: State | None, names: Matcher | None = None) -> None:
        """Check what was just defined, from `state` or else from where it was defined.

        `names` are the size names of the function around it, which mean the same inside.
        """
        m = self.m
        found, m.definitions = m.definitions, []
        if state is None:
            self._note_functions(found)
        for definition, defined in found:
            if definition.node in self._checked:
                continue
            self._checked.add(definition.node)
            m.restore(state or defined)
            outer = definition.scope.parent if isinstance(definition, Class) else definition.scope
            if state is None:
                with contained(m, Frame(definition.scope), definition.node):
                    stability.forget_enclosing(m, outer)
            if isinstance(definition, Class):
                self._check_class(definition)
            else:
                self._check_function(definition, MISSING, names)

    def _note_functions(self, definitions: list[tuple[Function | Class, State]]) -> None:
        for value, _ in definitions:
            self._functions += value.methods if isinstance(value, Class) else [value]

    def _check_class(self, cls: Class) -> None:
        # A file without classes does not need it, nor all that it imports.
        from shapecheck._engine.driver.class_check import ClassCheck

        m, is_annotated = self.m, False
        check = ClassCheck(m, cls, self._classes, self._check_function)
        with contained(m, Frame(cls.scope), cls.node):
            is_annotated = self._is_annotated(cls)
        if is_annotated and self._constructions:
            check.for_configurations(partial(self._constructions, m, cls))
        else:
            check.for_any_arguments()

    def _check_function(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None = None,
        quietly: bool = False,
        build: Build | None = None,
    ) -> tuple[Frame, State | None]:
        """Run the own check of `function`. Gives its frame, and its final state if it returns."""
        m, check = self.m, partial(self._run_function, function, receiver, names, quietly, build)
        waiting, m.definitions = m.definitions, []
        start, checkpoint = m.snapshot(), Checkpoint(m)
        known, reported = len(m.reporter.entries), m.reporter.reported
        recorded = len(m.reporter.operators)
        frame, end = check()
        has_failed = m.reporter.errors_since(known) and not m.policy.only_builds
        if has_failed and self._start_again(start, function, receiver):
            checkpoint.roll_back()
            m.reporter.reported = reported
            frame, end = check()
        is_plain = not self._states_shapes.get(function.owner or function)
        errors = m.reporter.errors_since(known) if is_plain else []
        self._refuter.note(errors, m.reporter.operators[recorded:], receiver is not MISSING)
        self._report_cut(function, receiver, quietly)
        if quietly or (build and build.given):
            m.definitions = []
        self._check_definitions(None, frame.matcher)
        m.definitions = waiting
        return frame, end

    def _run_function(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None,
        quietly: bool,
        build: Build | None,
    ) -> tuple[Frame, State | None]:
        m, node = self.m, function.node
        frame = Frame(Scope(function.source, function.scope), function)
        frame.scope.function, frame.receiver, end = node, receiver, None
        with contained(m, frame, node):
            m.reporter.quiet += quietly or self._is_meant_to_fail(function)
            checks.has_contract(m, function)
            m.policy = self._policy_for(function)
            since = tick()
            sample_parameters(m, frame, function, names)
            self._configure(frame, function, build)
            for library in LIBRARIES:
                m.modes = {**m.modes, **library.modes_of_callers(function, receiver)}
            if m.policy.only_builds or (build and build.given):
                calls.run_body(m, function)
            else:
                each_case.run(m, function, since)
            end = m.snapshot()
        m.independence, m.is_stated = None, False
        return frame, end

    def _start_again(self, start: State, function: Function, receiver: Value) -> bool:
        # A file without errors does not need it.
        from shapecheck._engine.driver import confirming

        return confirming.start_again(
            self.m, start, function, receiver, self._classes, self._functions, self._importers
        )

    def _report_cut(self, function: Function, receiver: Value, is_borrowed: bool) -> None:
        """Say so if a limit cut short annotated code, or the constructor that such code rests on.

        A constructor `is_borrowed` if it is inherited, and then the note goes on the class.
        """
        if function.has_contract and not is_borrowed:
            report_cut(self.m, function.node, function.title)
        elif function.name == "__init__" and isinstance(receiver, Instance):
            cls = receiver.cls
            if self._states_shapes.get(cls):
                report_cut(self.m, cls.node if is_borrowed else function.node, function.title)

    def _configure(self, frame: Frame, function: Function, build: Build | None) -> None:
        """Give a constructor the arguments of `build`, and say how configured sizes are treated."""
        m, slots = self.m, frame.scope.slots
        if build and function.name == "__init__":
            slots.update({name: build.given[name] for name in slots if name in build.given})
            build.arguments.update(list(slots.items())[1:])
        m.is_stated = build is not None and any(numbers_in(build.given))
        is_general = build is None or build.is_general
        if self._constructions and is_general and self._is_annotated(function.owner or function):
            built_with, stated = (build.arguments, build.stated) if build else ({}, tuple)
            m.independence = evidence.independence_in(m, frame, built_with, stated)

    def _is_meant_to_fail(self, function: Function) -> bool:
        """A test may define a function only to see it raise, and a decorator may catch it."""
        marks = getattr(function.node, "decorator_list", [])
        if (marks or function.scope.function) and function.node in self.m.meant_to_fail:
            return True
        around = getattr(function.owner and function.owner.node, "decorator_list", [])
        parts = [part for mark in (*marks, *around) for part in syntax.walk(mark)]
        if any(syntax.last_name(part) in idioms.PATCHERS for part in parts):
            return True
        return any(contexts.expects_failure(self.m, mark) for mark in marks)


def states_shapes(m: Machine, whole: Class | Function) -> bool:
    functions = whole.methods if isinstance(whole, Class) else [whole]
    return any(checks.has_contract(m, function) for function in functions)

"""One run of the interpreter, which nearly every function takes as `m`.

It is a path and a call stack, which it inherits since they are read at every step, together with a
budget, a reporter and a policy. The layer of evaluation completes it as an `Evaluator`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import TYPE_CHECKING, Any, TypeVar

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source.dependencies import Memo, Reads
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.state.aliases import Aliases
from shapecheck._engine.state.budget import Abandoned, Budget, OutOfSteps
from shapecheck._engine.state.cases import Cases
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.evaluator import Evaluator
from shapecheck._engine.state.frames import CallStack, Frame, Increment
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.path import PathState, State
from shapecheck._engine.state.plans import Plan
from shapecheck._engine.state.policy import Policy
from shapecheck._engine.state.record import OperatorCall, Outcome, Reporter
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Class,
    Function,
    FunctionNode,
    Module,
    Scope,
    Site,
    Value,
)

if TYPE_CHECKING:
    from shapecheck._engine.state.observer import Observer
_Result = TypeVar("_Result")
_WRITES_PER_STEP = 2


class Machine(PathState, CallStack, Evaluator):
    """With `is_importing` it runs a statement of an imported module, and reports nothing."""

    # CPython reads an instance's dict more slowly once it has over 30 keys, so the busiest are
    # slots.
    __slots__ = (
        "budget", "default_run", "facts", "frame", "frames", "handlers", "heap", "memos", "modes",
        "modules", "observer", "policy", "reads", "reporter", "steered", "world",
    )  # fmt: skip

    def __init__(self, modules: Modules, policy: Policy, is_importing: bool = False) -> None:
        PathState.__init__(self)
        CallStack.__init__(self)
        self.modules, self.policy, self.is_importing = modules, policy, is_importing
        self.observer: Observer | None = None
        self.reads: Reads = set()
        # How many calls have been given up on, on any path.
        self.unfollowed = 0
        # Whether the piece being checked has set an outer variable or an attribute of a class.
        self.has_set_globals = False
        # Whether the effects of distant imports may be left out, and whether some were.
        self.may_skip_imports, self.has_skipped_imports = True, False
        self.begin(None)

    def begin(self, default_run: DefaultRun | None) -> None:
        """Drop all that was recorded, to run the module again."""
        self.default_run = default_run
        self.budget, self.reporter = Budget(self.policy.steps), Reporter()
        # The folders that the code has put before, and after, those in which modules are sought.
        self.added_roots: tuple[Roots, Roots] = (), ()
        # Set during the own check of a function that has a contract.
        self.cases: Cases | None = None
        # The functions and classes defined by the code being checked, each due a check of its own.
        self.definitions: list[tuple[Function | Class, State]] = []
        # The state in which the top level first called each of the module's own functions.
        self.first_calls: dict[Function, State] = {}
        # The functions that were called where a failure is expected.
        self.meant_to_fail: set[FunctionNode] = set()
        # Calls that need not be followed again, and the outer variables that code read.
        self.memos: dict[object, Any] = {}
        self.variables_read: list[tuple[Scope, str]] = []
        # What leaving each context manager is to do, last first.
        self.exits: dict[Value, list[Callable[[], object]]] = {}
        # The objects that were given to a function which changes none, by the place of the call.
        self.lent: dict[Site | None, dict[Value, None]] = {}
        # The iterator whose code is being run ahead of time.
        self.planning: Plan | None = None
        # Those that have been run again since the outermost such run began.
        self.reruns: set[Plan] = set()
        self.tensor_aliases: Aliases[TensorValue] = Aliases()
        # The modules that were searched for effects because others import them.
        self.indirect_imports: set[Module] = set()
        self._own_unknowns: dict[Unknown, Unknown] = {}

    def start(self, frame: Frame) -> None:
        """Make `frame` the only one, with a budget of its own."""
        self.frames, self.frame, self.variables_read = [frame], frame, []
        self.handlers, self.catches, self.modes, self.has_set_globals = [], [], {}, False
        self.reporter.quiet = self.reporter.cautious = 0
        self.budget.renew()

    def step(self) -> None:
        budget = self.budget
        budget.steps += 1
        if self.frame.is_speculative:
            budget.speculated += 1
            if budget.speculated > self.frame.deadline:
                raise Abandoned
        if budget.steps > budget.ceiling:
            raise OutOfSteps

    def pay_for_writes(self) -> None:
        """Take a step of a loop or an iterator, and charge the budget for `Heap.unpaid`."""
        self.budget.steps += self.heap.unpaid // _WRITES_PER_STEP
        self.heap.unpaid = 0
        self.step()

    def unknown(
        self, cause: Cause, detail: str, kind: type | None = None, name: str = ""
    ) -> Unknown:
        """`detail` completes "the shape was lost because ..."."""
        return Unknown(cause, detail, self.site, kind, name)

    def after_error(self) -> Unknown:
        """The result of what has failed. It is unknown, so that one mistake gives one error."""
        return self.unknown(Cause.ERROR, "of an earlier error")

    def unseen(self, label: str, result: Unknown) -> Unknown:
        """Record an operator whose operand is unknown, and give its `result`."""
        result.is_array = True
        if not self.frame.source.is_stub:
            self.reporter.operators.append(OperatorCall(self.site, label, Outcome.UNSEEN, result))
        return result

    def own(self, imported: Unknown) -> Unknown:
        """This check's copy of an imported unknown, so that what it learns reaches no other."""
        if imported not in self._own_unknowns:
            twin = self._own_unknowns[imported] = copy(imported)
            twin.parts, self._own_unknowns[twin] = {}, twin
        return self._own_unknowns[imported]

    def track(self, scope: Scope, compute: Callable[[], _Result]) -> Memo[_Result]:
        """Compute something that is to be kept in `scope`, and note what it reads."""
        outer, self.reads = self.reads, set()
        try:
            memo = Memo(compute(), self.reads)
        finally:
            inner, self.reads = self.reads, outer
        if inner and (module := scope.top.module):
            module.reads.add(memo)
        return memo

    def recall(self, memo: Memo[_Result]) -> _Result:
        """The kept value, on whose dependencies this check now depends."""
        if memo.reads:
            self.reads.add(memo)
        return memo.value

    def exit_state(self, value: Value = None) -> State:
        """The state that a return or a jump leaves with."""
        state = self.snapshot(value)
        state.is_doubtful = not self.frame.forks or self.frame.forks > self.frame.chances
        return state

    def same_exit(self, earlier: State) -> State:
        """The present state in place of `earlier`, an `exit_state` from which more has been run."""
        state = self.snapshot(earlier.value)
        state.is_doubtful = earlier.is_doubtful
        return state

    @contextmanager
    def aside(self, scope: Scope) -> Iterator[None]:
        """Evaluate a default or an annotation where it was written, reporting nothing."""
        with self.inside(Frame(scope)), self.silenced():
            yield

    def silenced(self, active: bool = True) -> Increment:
        """A context in which nothing is reported."""
        return Increment(self.reporter, "quiet", active)

    def careful(self, active: bool = True) -> Increment:
        """A context in which failures are reported only on a path that is certain."""
        return Increment(self.reporter, "cautious", active)

    @contextmanager
    def incidentally(self) -> Iterator[None]:
        """Run code that only leads up to what is checked, such as a decorator, at less effort."""
        outer, speculated = self.policy, self.budget.speculated
        self.policy, self.budget.speculated = outer.incidental or outer, 0
        try:
            yield
        finally:
            self.policy, self.budget.speculated = outer, speculated


class Checkpoint:
    """How much has been recorded so far, so that a trial run can be taken back."""

    def __init__(self, m: Machine) -> None:
        reporter = m.reporter
        self._findings = reporter.entries
        self._records: list[list[Any]] = [m.frame.returns, m.definitions, reporter.entries]
        self._records += [reporter.reveals, reporter.operators]
        for loop in m.frame.loops[-1:]:
            self._records += [loop.breaks, loop.continues]
        if m.observer is not None and m.observer.log is not None:
            self._records.append(m.observer.log)
        self._lengths = [len(record) for record in self._records]

    def roll_back(self, keep_findings: bool = False) -> None:
        for record, length in zip(self._records, self._lengths, strict=True):
            if not (keep_findings and record is self._findings):
                del record[length:]

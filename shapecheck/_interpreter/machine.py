"""The state of one run of the interpreter: the heap, the facts, the call stack and the budget."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from shapecheck._algebra.dtypes import FLOAT32, FLOAT64, FLOATING, AnyDType, DType, DTypeVar, one_of
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import NUMPY, TORCH, TensorValue
from shapecheck._interpreter.heap import MISSING, Heap, Store, Version
from shapecheck._interpreter.values import (
    Choice,
    Function,
    FunctionNode,
    Scope,
    Site,
    Unknown,
    Value,
)
from shapecheck._rules.op import Op

if TYPE_CHECKING:
    from shapecheck._annotations.matching import Matcher
    from shapecheck._interpreter.observing import Observer
    from shapecheck._interpreter.reporting import Log
    from shapecheck._interpreter.sources import Project

# A step is one statement or one call. Past its budget a check stops following calls and unrolling
# loops; at twice that it stops.
STEP_BUDGET = 150_000
# A longer range, or first axis, is iterated as one `Many`.
MAX_UNROLL = 64
# What one vague call may spend before it is abandoned, and what all those of one check may.
THOROUGH_BUDGETS, QUICK_BUDGETS = (300, 10_000), (80, 60)
MAX_CALL_DEPTH = 48
_UNSETTLED = frozenset((Choice, Expr, DTypeVar))


class PathEnds(Exception):
    """Control does not reach the next statement: it returned, jumped or raised."""


class OutOfSteps(Exception):
    pass


class Abandoned(Exception):
    """A vague call has cost too much."""


class State:
    """One path at one moment, and the value that it carries out of a branch or a call."""

    __slots__ = ("facts", "is_doubtful", "value", "version")

    def __init__(self, version: Version, facts: Facts, value: Value = None) -> None:
        self.version, self.facts, self.value = version, facts, value
        # For a return or a jump, whether it is in a branch that more than chance decides.
        self.is_doubtful = True


class Loop:
    def __init__(self, first_step: int) -> None:
        # The step at which the outermost loop of the frame began.
        self.first_step = first_step
        self.breaks: list[State] = []
        self.continues: list[State] = []


class Frame:
    """One running call, or a module's top level."""

    def __init__(self, scope: Scope, function: Function | None = None) -> None:
        self.scope, self.function, self.source = scope, function, scope.source
        # What is being evaluated, which is where a finding would point.
        self.node: Any = None
        self.receiver: Value = MISSING
        self.matcher: Matcher | None = None
        self.returns: list[State] = []
        self.loops: list[Loop] = []
        # How many branches on undecided conditions are open.
        self.forks = 0
        # How many of those are on conditions that only chance decides.
        self.chances = 0
        # How many loops with an unknown number of passes are running.
        self.repeats = 0
        # Whether this call was given too little to be worth many steps.
        self.is_vague = False
        # If so, the count of vague steps at which it is abandoned.
        self.deadline = 0
        # The statement that gave each of the function's local size names its meaning.
        self.hints: dict[str, object] = {}
        # The variables that were annotated without being given a value.
        self.declared: dict[str, Any] = {}

    @property
    def is_certain(self) -> bool:
        """Whether every run that enters this frame, and does not raise, gets here."""
        if self.forks or self.returns:
            return False
        return not (self.loops and any(loop.continues for loop in self.loops))

    @property
    def is_likely(self) -> bool:
        """Like `is_certain`, but taking it that chance sooner or later leads here."""
        if self.forks > self.chances:
            return False
        exits = [*self.returns, *[state for loop in self.loops for state in loop.continues]]
        return not (exits and any(state.is_doubtful for state in exits))


class _Raised:
    """A context in which a counter is higher by `amount`."""

    __slots__ = ("amount", "counter", "owner")

    def __init__(self, owner: object, counter: str, amount: int) -> None:
        self.owner, self.counter, self.amount = owner, counter, amount

    def __enter__(self) -> None:
        setattr(self.owner, self.counter, getattr(self.owner, self.counter) + self.amount)

    def __exit__(self, *_: object) -> None:
        setattr(self.owner, self.counter, getattr(self.owner, self.counter) - self.amount)


class Machine:
    def __init__(self, project: Project, log: Log | None = None) -> None:
        self.project, self.log = project, log
        self.heap, self.facts = Heap(), Facts()
        # State that belongs to no object: the default dtype, and tensors reshaped in place.
        self.world = Store()
        # The calls under way, and the innermost. Change them by `start`, `enter` and `leave`.
        self.frames: list[Frame] = []
        self.frame: Frame
        self.observer: Observer | None = None
        self.max_unroll = MAX_UNROLL
        self.steps, self.vague_steps, self.budget = 0, 0, STEP_BUDGET
        self.recursions = 0
        # The step at which an operator or a layer was last called.
        self.last_operator = 0
        # Whether this is the check of one function among many, in a file that asks for no shapes.
        self.is_sparing = False
        # The step at which a layer was last built.
        self.last_built = 0
        # The functions whose vague calls were abandoned, and the most steps that one was allowed.
        self.abandoned: dict[FunctionNode, int] = {}
        # Whether calls are followed even if they are given nothing definite.
        self.is_thorough = True
        # Above zero, nothing is reported: the failure is expected, or the path may be impossible.
        self.quiet = 0
        # Above zero, even the checked function's own undecided branches are not reported.
        self.cautious = 0
        # For each enclosing `try`, the paths that raised into it.
        self.handlers: list[list[State]] = []
        # None outside autocast; its dtype inside; True where it may or may not be on.
        self.autocast: AnyDType | bool | None = None
        # Whether gradients are certainly off.
        self.no_grad = False
        # How many requirements have failed, reported or not.
        self.failures = 0
        # How many of those were reported.
        self.reported = 0
        # The operands of the latest comparison and the name of the latest exception, for guards.
        self.compared: tuple[Value, ...] = ()
        self.raised = ""
        # The functions and classes defined by the code being checked, each due a check of its own.
        self.definitions: list[tuple[Value, State]] = []
        # The state in which the top level first called each of the module's own functions.
        self.first_calls: dict[Function, State] = {}
        # Calls of modules that need not be followed again, and the outer variables that code read.
        self.remembered: dict[Hashable, Any] = {}
        self.variables_read: list[tuple[Store, str]] = []
        self.files_read: dict[str, str] = {}

    def start(self, frame: Frame) -> None:
        """Make `frame` the only one."""
        self.frames, self.frame, self.variables_read = [frame], frame, []

    def enter(self, frame: Frame) -> None:
        self.frames.append(frame)
        self.frame = frame

    def leave(self) -> None:
        self.frames.pop()
        self.frame = self.frames[-1]

    @property
    def site(self) -> Site:
        """The innermost place being evaluated that is not in a stub."""
        for frame in reversed(self.frames):
            if not frame.source.is_stub:
                break
        return Site(frame.source, frame.node)

    @property
    def is_exhausted(self) -> bool:
        return self.steps > self.budget

    @property
    def vague_budgets(self) -> tuple[int, int]:
        return THOROUGH_BUDGETS if self.is_thorough else QUICK_BUDGETS

    def step(self) -> None:
        self.steps += 1
        if self.frame.is_vague:
            self.vague_steps += 1
            if self.vague_steps > self.frame.deadline:
                raise Abandoned
        if self.steps > 2 * self.budget:
            raise OutOfSteps

    def unknown(self, reason: str, kind: type | None = None, name: str = "") -> Unknown:
        """`reason` completes "the shape was lost because ..."."""
        return Unknown(reason, self.site, kind, name)

    def snapshot(self, value: Value = None) -> State:
        return State(self.heap.snapshot(), self.facts, value)

    def exit_state(self, value: Value = None) -> State:
        """The state that a return or a jump leaves with."""
        state = self.snapshot(value)
        state.is_doubtful = not self.frame.forks or self.frame.forks > self.frame.chances
        return state

    def restore(self, state: State) -> None:
        self.heap.restore(state.version)
        self.facts = state.facts

    def op(self, library: str = TORCH) -> Op:
        return Op(self.facts, library, FLOAT64 if library == NUMPY else self.default_float)

    @property
    def default_float(self) -> AnyDType:
        if "default_float" not in self.world.slots:
            return FLOAT32
        dtype = self.world.slots["default_float"]
        known = isinstance(dtype, (DType, DTypeVar)) and dtype.members <= FLOATING
        return self.facts.resolve_dtype(dtype) if known else one_of(FLOATING)

    def settle(self, value: Value) -> Value:
        """`value` as it is by now: what the facts make of a size, a dtype or a choice."""
        kind = type(value)
        if kind not in _UNSETTLED:
            return value
        if kind is Choice:
            left = []
            for row in value.options:
                verdict = self.facts.decide(row[0])
                if verdict:
                    return self.settle(row[1])
                if verdict is None:
                    left.append(row)
            if len(left) == 1:
                return self.settle(left[0][1])
            return Choice(tuple(left)) if 1 < len(left) < len(value.options) else value
        return self.facts.resolve(value) if kind is Expr else self.facts.resolve_dtype(value)

    def present(self, value: Value) -> Value:
        """`value` where it is used as an object, and so is not None."""
        if type(value) in _UNSETTLED:
            value = self.settle(value)
        if type(value) is not Choice:
            return value
        left = [row for row in value.options if row[1] is not None and row[1] is not MISSING]
        if len(left) == 1:
            return self.settle(left[0][1])
        return Choice(tuple(left)) if 1 < len(left) < len(value.options) else value

    def current(self, tensor: TensorValue) -> TensorValue:
        """The shape and dtype that `tensor` has now, after any change in place."""
        moved = self.world.slots.get(tensor, tensor)
        if isinstance(moved, TensorValue):
            return moved
        return self.unknown("a tensor was reshaped in place").as_tensor(tensor.library)

    def silenced(self, active: bool = True) -> _Raised:
        return _Raised(self, "quiet", active)

    @contextmanager
    def quickly(self) -> Iterator[None]:
        """Run code on a quick budget of its own."""
        outer = self.is_thorough, self.vague_steps
        self.is_thorough, self.vague_steps = False, 0
        try:
            yield
        finally:
            self.is_thorough, self.vague_steps = outer

    def forked(self, active: bool = True) -> _Raised:
        """Run code that some runs of the present call skip."""
        return _Raised(self.frame, "forks", active)

    def careful(self, active: bool = True) -> _Raised:
        return _Raised(self, "cautious", active)

    @contextmanager
    def in_scope(self, scope: Scope) -> Iterator[None]:
        """Run a comprehension, a class body or an annotation in the present frame."""
        frame = self.frame
        outer, frame.scope = frame.scope, scope
        try:
            yield
        finally:
            frame.scope = outer

    @contextmanager
    def aside(self, scope: Scope) -> Iterator[None]:
        """Evaluate a default or an annotation where it was written, reporting nothing."""
        with self.inside(Frame(scope)), self.silenced():
            yield

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        self.enter(frame)
        try:
            yield
        finally:
            self.leave()


class Marks:
    """How much has been recorded so far, so that a trial run can be taken back."""

    def __init__(self, m: Machine) -> None:
        self._findings = m.log.entries if m.log else []
        self._records: list[list[Value]] = [m.frame.returns, m.definitions, self._findings]
        self._records += [m.log.reveals] if m.log else []
        for loop in m.frame.loops[-1:]:
            self._records += [loop.breaks, loop.continues]
        self._lengths = [len(record) for record in self._records]

    def roll_back(self, keep_findings: bool = False) -> None:
        for record, length in zip(self._records, self._lengths, strict=True):
            if not (keep_findings and record is self._findings):
                del record[length:]

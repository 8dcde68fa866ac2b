"""The call stack, and how sure it is that a run gets to where each frame stands."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from shapecheck._algebra.sizes import tick
from shapecheck._annotations.matching import Matcher
from shapecheck._engine.state.path import State
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Function,
    Items,
    List,
    Scope,
    Site,
    Store,
    Value,
)

# The variable in which a generator gathers what it yields.
YIELDED = "<yielded>"


class PathEnds(Exception):
    """Control does not reach the next statement: it returned, jumped or raised."""


class Loop:
    """One running loop. All the loops inside the outermost share its `nest`, through calls too."""

    def __init__(self, node: ast.AST | None, first_step: int, nest: Nest) -> None:
        self.node, self.nest = node, nest
        # The step at which the outermost loop of the frame began.
        self.first_step = first_step
        self.breaks: list[State] = []
        self.continues: list[State] = []
        # The lists that some passes add to, though perhaps none does.
        self.may_fill: list[List] = []
        self.born = tick()
        # Whether some pass may have raised or exited because of how far the loop had come.
        self.may_have_stopped = False
        # The variables and attributes that were tested on the way to raising or exiting.
        self.stop_names: set[str] = set()
        # The symbols and flags that widening has put in place of exact values. See `progress`.
        self.blurred: set[object] = set()


class Nest:
    """What the loops inside one outermost loop showed when they last ran, which saves passes."""

    def __init__(self, first_step: int) -> None:
        self.first_step = first_step
        # For each loop, what had to be widened and to what. None stands for its own scope.
        self.widened: dict[ast.AST | None, dict[tuple[Store[Any] | None, object], Value]] = {}
        # For each loop whose passes were alike, how vague each operator's result was. None if not.
        self.alike: dict[ast.AST | None, dict[ast.AST, int] | None] = {}
        # The loops that have been run to their end.
        self.finished: set[ast.AST | None] = set()


class Frame:
    """One running call, or a module's top level."""

    def __init__(self, scope: Scope, function: Function | None = None) -> None:
        self.scope, self.function, self.source = scope, function, scope.source
        # What is being evaluated, which is where a finding would point.
        self.node: Any = None
        self.receiver: Value = MISSING
        self.arguments: Arguments | None = None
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
        self.is_speculative = False
        # If so, the count of speculative steps at which it is abandoned.
        self.deadline = 0
        # The statement that gave each of the function's local size names its meaning.
        self.hints: dict[str, ast.AST] = {}
        # The variables that were annotated without being given a value.
        self.declared: dict[str, ast.expr] = {}

    @property
    def is_certain(self) -> bool:
        """Whether every run that enters this frame, and does not raise, gets here."""
        if self.forks or self.returns:
            return False
        return not (self.loops and any(loop.continues for loop in self.loops))

    @property
    def is_likely(self) -> bool:
        """As `is_certain`, but a branch that only chance decides counts as taken by some run."""
        if self.forks > self.chances:
            return False
        exits = [*self.returns, *[state for loop in self.loops for state in loop.continues]]
        return not (exits and any(state.is_doubtful for state in exits))


class Increment:
    """A context in which a counter is higher by `amount`."""

    __slots__ = ("amount", "counter", "owner")

    def __init__(self, owner: object, counter: str, amount: int) -> None:
        self.owner, self.counter, self.amount = owner, counter, amount

    def __enter__(self) -> None:
        setattr(self.owner, self.counter, getattr(self.owner, self.counter) + self.amount)

    def __exit__(self, *_: object) -> None:
        setattr(self.owner, self.counter, getattr(self.owner, self.counter) - self.amount)


class Catch:
    """The handlers of one running `try`. None among `classes` catches everything."""

    def __init__(self, classes: Sequence[ast.expr | None], scope: Scope) -> None:
        self.classes, self.scope = classes, scope
        # The names of the exceptions that some path under it has raised.
        self.raised: set[str] = set()


class CallStack:
    def __init__(self) -> None:
        # The calls under way, and the innermost. Change them by `start`, `enter` and `leave`.
        self.frames: list[Frame] = []
        self.frame: Frame
        # For each enclosing `try`, the paths that raised into it.
        self.handlers: list[list[State]] = []
        # The handlers that may catch a shape error. Each also counts once in `Reporter.quiet`.
        self.catches: list[Catch] = []
        # The operands of the latest comparison and the name of the latest exception, for guards.
        self.compared: Items = ()
        self.raised = ""
        # How often code may have raised `StopIteration`, which quietly ends a `map` around it.
        self.stops = 0

    def enter(self, frame: Frame) -> None:
        self.frames.append(frame)
        self.frame = frame

    def leave(self) -> None:
        self.frames.pop()
        self.frame = self.frames[-1]

    @property
    def caller(self) -> Frame:
        """The innermost frame that is not a stub's."""
        for frame in reversed(self.frames):
            if not frame.source.is_stub:
                break
        return frame

    @property
    def site(self) -> Site:
        """The place being evaluated in `caller`."""
        frame = self.caller
        return Site(frame.source, frame.node)

    def forked(self, active: bool = True) -> Increment:
        """A context for code that some runs of the present call skip."""
        return Increment(self.frame, "forks", active)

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
    def inside(self, frame: Frame) -> Iterator[None]:
        self.enter(frame)
        try:
            yield
        finally:
            self.leave()

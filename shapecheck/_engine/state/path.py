"""What is so on one path through the program: the heap, the facts, and the libraries' modes.

There is one live path at a time. A `State` names a moment on it, and costs next to nothing to take.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from shapecheck._algebra.conditions import Condition
from shapecheck._algebra.dtypes import FLOATING, AnyDType, DType, DTypeVar, one_of
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.independence import Independence
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.heap import Heap, Version
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Choice,
    External,
    Function,
    Module,
    Store,
    Value,
)
from shapecheck._rules.libraries import DEFAULT_LIBRARY
from shapecheck._rules.op import Op

_UNSETTLED = frozenset((Choice, Expr, DTypeVar))

Modes: TypeAlias = Mapping[str, Value]


class State:
    """One path at one moment, and the value that it carries out of a branch or a call."""

    __slots__ = ("facts", "is_doubtful", "value", "version")

    def __init__(self, version: Version, facts: Facts, value: Value = None) -> None:
        self.version, self.facts, self.value = version, facts, value
        # For a return or a jump, whether it is in a branch that more than chance decides.
        self.is_doubtful = True


class PathState:
    def __init__(self) -> None:
        self.heap, self.facts = Heap(), Facts()
        # State that belongs to no object. A library maps to its default float, a tensor to what it
        # became in place, a module and a name to a global that was set from outside, and a function
        # to True once its defaults or its code are replaced.
        self.world: Store[ArrayLibrary | TensorValue | tuple[Module | External, str] | Function] = (
            Store()
        )
        # The modes that the `with` blocks around have switched. It is replaced, never changed.
        self.modes: Modes = {}
        # How often the facts have decided a branch. A memo of such a call holds only for the same
        # unknowns.
        self.steered = 0
        # How configured sizes are treated. See the fields of `Op` that have these names.
        self.independence: Independence | None = None
        self.is_stated = False

    def decide(self, condition: Condition) -> bool | None:
        """Whether the code takes a branch."""
        if condition is True or condition is False:
            return condition
        verdict = self.facts.decide(condition)
        self.steered += verdict is not None
        return verdict

    def snapshot(self, value: Value = None) -> State:
        return State(self.heap.snapshot(), self.facts, value)

    def restore(self, state: State) -> None:
        self.heap.restore(state.version)
        self.facts = state.facts

    def settle(self, value: Value) -> Value:
        """`value`, simplified by the present facts if it is a size, a dtype or a choice."""
        if type(value) not in _UNSETTLED:
            return value
        if type(value) is Choice:
            left = []
            for row in value.options:
                verdict = self.decide(row[0])
                if verdict:
                    return self.settle(row[1])
                if verdict is None:
                    left.append(row)
            if len(left) == 1:
                return self.settle(left[0][1])
            return Choice(tuple(left)) if 1 < len(left) < len(value.options) else value
        if type(value) is Expr:
            return self.facts.resolve(value)
        return self.facts.resolve_dtype(value) if type(value) is DTypeVar else value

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
        return Unknown(Cause.MAY_HAVE_CHANGED, "a tensor was reshaped in place").as_tensor(
            tensor.library
        )

    def mode(self, library: ArrayLibrary, name: str) -> Value:
        return self.modes.get(name, library.modes[name])

    def default_float(self, library: ArrayLibrary) -> AnyDType:
        dtype = self.world.slots.get(library, MISSING)
        if dtype is MISSING:
            return library.default_float
        if isinstance(dtype, (DType, DTypeVar)) and dtype.members <= FLOATING:
            return self.facts.resolve_dtype(dtype)
        return one_of(FLOATING)

    def op(self, library: ArrayLibrary = DEFAULT_LIBRARY) -> Op:
        op = Op(self.facts, library, self.default_float(library))
        op.independence, op.is_stated = self.independence, self.is_stated
        if self.independence:
            self.independence.refused = None
        return op

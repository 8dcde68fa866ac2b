"""One call of a transformed function: its requirements, its report and the arrays that it makes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from shapecheck._algebra.dtypes import AnyDType
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.contracts import trust
from shapecheck._engine.libraries.transforms.pytrees import Trees, is_number
from shapecheck._engine.state import forgetting, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.record import OperatorCall, Outcome
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import MISSING, Arguments, Function, Origin, Value
from shapecheck._rules.op import Op, ShapeError


class Transform(Trees):
    """`label` starts its messages. With `only_arrays`, any other leaf passes as it is."""

    def __init__(
        self,
        m: Machine,
        library: ArrayLibrary,
        label: str,
        sorts_keys: bool = True,
        only_arrays: bool = False,
    ) -> None:
        super().__init__(m, sorts_keys)
        self.library, self.label, self.only_arrays = library, label, only_arrays
        self.born = tick()
        # The arrays whose origins explain a failure.
        self._operands: list[TensorValue] = []

    def run(self, action: Callable[[], Value]) -> Value:
        """Carry out the transform, and report the `ShapeError` that it may raise."""
        m = self.m
        m.budget.last_operator = m.budget.steps
        try:
            result = action()
            outcome = Outcome.UNKNOWN if type(result) is Unknown else Outcome.PROVED
        except ShapeError as error:
            notes = trust.notes_on(m, self._operands)
            result = reporting.report_error(m, self.label, error, self._operands, more_notes=notes)
            outcome = Outcome.FAILED
        m.reporter.operators.append(OperatorCall(m.site, self.label, outcome, result))
        return result

    @contextmanager
    def requiring(self, *operands: TensorValue) -> Iterator[Op]:
        """State requirements on `operands`, which the path takes on if they can hold."""
        op, self._operands = self.m.op(self.library), list(operands)
        yield op
        self._operands = []
        reporting.accept(self.m, op, self.label)

    def give_up(self, function: Value, arguments: Arguments) -> Unknown:
        """Leave a call unfollowed, since the options of its transform are not known."""
        why = f"the options of {self.label} are not known"
        return leave_unfollowed(self.m, function, arguments, why)

    def array(self, leaf: Value) -> TensorValue | None:
        """A leaf as an array of the library, if it is one or is made one."""
        m = self.m
        is_foreign = type(leaf) is TensorValue and leaf.library is not self.library
        if is_foreign or (is_number(leaf) and not self.only_arrays):
            with m.silenced():
                convert = m.stub_member(self.library.functions, self.library.converter)
                leaf = m.call(convert, Arguments((leaf,)))
            if type(leaf) is TensorValue and not is_foreign:
                leaf.source = Origin("a Python number", m.site)
        if type(leaf) is not TensorValue:
            return None
        now = m.current(leaf)
        dims = m.facts.resolve_dims(now.dims)
        return now if dims == now.dims else self.like(now, dims)

    def like(
        self,
        model: TensorValue,
        dims: Iterable[Size | Run] | None = None,
        dtype: AnyDType | None = None,
    ) -> TensorValue:
        """A new array that is made from `model`, and whose contents are not known."""
        made = model.like(dims, dtype)
        made.is_data, made.source = model.is_data, Origin(self.label, self.m.site, (model,))
        return made

    def map_arrays(self, change: Callable[[TensorValue], Value], tree: Value) -> Value:
        """As `map`, for the leaves that are arrays or are made so. The others stay."""
        return self.map(lambda v: v if (array := self.array(v)) is None else change(array), tree)


def call_in_modes(m: Machine, modes: Modes, function: Value, arguments: Arguments) -> Value:
    """Call `function` with `modes` laid over the present ones."""
    outer = m.modes
    m.modes = {**outer, **modes}
    try:
        return m.call(function, arguments)
    finally:
        m.modes = outer


def leave_unfollowed(m: Machine, function: Value, arguments: Arguments, why: str) -> Unknown:
    """Forget what a call may change, and give the unknown that stands for its result."""
    cause = m.unknown(Cause.UNDECIDED, why)
    if type(function) is Function:
        forgetting.forget_effects(m, function, arguments, cause)
        return cause
    forgetting.forget(m, (function,), cause, objects=False)
    return forgetting.give_up(m, arguments, cause, objects=False)


def call_wrapper(
    m: Machine,
    library: ArrayLibrary,
    calls: Mapping[str, Callable[..., Value]],
    arguments: Arguments,
    sorts_keys: bool = True,
) -> Value:
    """Call a transformed function, whose `arguments` start with a label, a function and options.

    `calls[label]` takes a transform, the function, the other arguments and then each option.
    """
    label, function, options = arguments.positional[:3]
    if not (isinstance(label, str) and isinstance(options, tuple)):
        return MISSING
    given = arguments.without_first(3)
    transform, settled = Transform(m, library, label, sorts_keys), map(m.settle, options)
    return transform.run(lambda: calls[label](transform, function, given, *settled))

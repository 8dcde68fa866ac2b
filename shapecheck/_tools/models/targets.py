"""A TARGET, `FILE:EXPRESSION`, and what following one call to it shows. No user code runs."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.driver.target import (
    CannotInvoke,
    InputShape,
    Invocation,
    Parameter,
    tensors_in,
)
from shapecheck._engine.state.losses import cause_of
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import REST, Value
from shapecheck._settings import Settings
from shapecheck._tools.errors import ToolError
from shapecheck._tools.models.recording import (
    Layer,
    Recorder,
    by_path,
    library_of_layer,
    resolved_tensors,
)


class CallFails(ToolError):
    """The inputs fit the signature, and the static pass finds an error in the call."""


class Inputs(NamedTuple):
    """The arguments of a call that is yet to be made."""

    # The interpreter's values, by parameter, and the parameters that are passed by position.
    values: dict[str, Value]
    positional: list[str]
    tensors: dict[str, TensorValue]
    # Why a tensor cannot have the shape that it was given.
    problems: dict[str, str]


class Trace(NamedTuple):
    """One call in eval mode. Sizes are resolved, and a tensor that is not known has a run."""

    # By name; inside a tuple, a dict or a dataclass by path, as in "state.0".
    inputs: dict[str, TensorValue]
    # "output", or the path inside the result: "logits", "output.0".
    outputs: dict[str, TensorValue]
    # Each call of a module, in the order in which they start. The target itself is first.
    layers: list[Layer]
    # False if modules of another library than torch may have run, which are not among those.
    has_all_layers: bool
    # How many elements the parameters hold, and how many bytes. None if not known.
    parameters: Size | None
    parameter_bytes: Size | None
    # The peak of live activation bytes is the largest of these. Empty if not known.
    peaks: list[Size]
    # For each input that picks rows of an embedding, how many rows there are.
    rows: dict[str, int]
    # What the call assumes of the sizes that are open.
    facts: Facts
    # Why the model, or else its result, is not known; or "".
    doubt: str


class Target:
    """Raises `ToolError` for whatever the user must put right."""

    def __init__(
        self,
        path: str,
        expression: str,
        module: str,
        roots: Sequence[str],
        stub_paths: Sequence[str],
        environment: Sequence[str],
    ) -> None:
        self.path, self.expression, self.module = path, expression, module
        self.roots = roots
        session = Session(environment, Settings(stub_paths=tuple(stub_paths)))
        self._modules = session.checker.modules
        self._source = session.source(Unit(path, module, tuple(roots)))
        try:
            self._tree = ast.parse(expression.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ToolError(f"{expression!r} is not a Python expression") from None
        try:
            self._unused: Invocation | None = self._invocation()
        except OSError as error:
            raise ToolError(f"{path}: Cannot read file: {error.strerror}") from None
        except (SyntaxError, ValueError, LookupError) as error:
            raise ToolError(f"{path}: Cannot parse file: {error}") from None
        # The inputs in order, without `self`.
        self.parameters: list[Parameter] = self._unused.parameters
        # That of the module which is called, if it is one.
        self.library = library_of_layer(self._unused.receiver)
        # A function that needs no arguments, as `resnet18`, is easily taken for its result.
        self.may_build_model = (
            isinstance(self._tree, ast.Name)
            and not self._unused.receiver
            and not any(parameter.is_required for parameter in self.parameters)
        )

    def inputs(self, dims: Mapping[str, int], given: Mapping[str, InputShape | None]) -> Inputs:
        """`dims` fixes named sizes and int parameters. Inputs with no shape are as annotated."""
        invocation = self._unused = self._unused or self._invocation()
        start = invocation.m.snapshot()
        inputs = self._inputs(invocation, dims, given)
        invocation.m.restore(start)
        return inputs

    def trace(self, dims: Mapping[str, int], given: Mapping[str, InputShape | None]) -> Trace:
        invocation, self._unused = self._unused or self._invocation(), None
        m, inputs = invocation.m, self._inputs(invocation, dims, given)
        if inputs.problems:
            raise ToolError("\n".join(f'input "{k}": {why}' for k, why in inputs.problems.items()))
        recorder = m.observer = Recorder(m, invocation.receiver, inputs.values)
        try:
            result = invocation.call(inputs.values)
        except CannotInvoke as error:
            raise CallFails(f"{self.path}: {error}") from None
        outputs = resolved_tensors(m, result, "")
        # What the parts that could not be built do is not seen, even if the result is annotated.
        is_built = not invocation.receiver or REST not in invocation.receiver.slots
        return Trace(
            _tensors_of(invocation, inputs.values),
            by_path((output_name(path), tensor) for path, tensor in outputs.items()),
            recorder.layers(),
            recorder.sees_layers,
            *recorder.totals(),
            recorder.peaks(result) if is_built else [],
            recorder.rows(),
            m.facts,
            _doubt(invocation, result),
        )

    def _inputs(
        self,
        invocation: Invocation,
        dims: Mapping[str, int],
        given: Mapping[str, InputShape | None],
    ) -> Inputs:
        try:
            values, problems = invocation.inputs(dims, given)
        except CannotInvoke as error:
            raise ToolError(f"{self.path}: {error}") from None
        return Inputs(
            values, invocation.positional(values), _tensors_of(invocation, values), problems
        )

    def _invocation(self) -> Invocation:
        try:
            return Invocation(self._modules, self._source, self._tree)
        except CannotInvoke as error:
            raise ToolError(f"{self.path}: {error}") from None


def output_name(path: str) -> str:
    return path if path[:1].isalpha() else f"output.{path}" if path else "output"


def _doubt(invocation: Invocation, result: Value) -> str:
    unbuilt = invocation.receiver.slots.get(REST) if invocation.receiver else None
    values = [unbuilt, *[value for _, value in tensors_in(invocation.m, result)]]
    blanks = [v for v in values if isinstance(v, Unknown) or getattr(v, "has_run", False)]
    return next((cause.detail for cause in map(cause_of, blanks) if cause), "")


def _tensors_of(invocation: Invocation, values: dict[str, Value]) -> dict[str, TensorValue]:
    found = [resolved_tensors(invocation.m, value, name) for name, value in values.items()]
    return {path: tensor for tensors in found for path, tensor in tensors.items()}

"""A TARGET, `FILE:EXPRESSION`, and what following one call to it shows. No user code runs."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter.checker import Checker
from shapecheck._interpreter.invoking import CannotInvoke, Given, Invocation, Parameter
from shapecheck._interpreter.sources import Source
from shapecheck._tools.errors import ToolError
from shapecheck._tools.recording import Layer, Recorder, resolved_tensors


class Trace(NamedTuple):
    """One call in eval mode. Sizes are resolved, and a tensor that is not known has a run."""

    # By name; inside a tuple, a dict or a dataclass by path, as in "state.0".
    inputs: dict[str, TensorValue]
    # "output", or the path inside the result: "logits", "output.0".
    outputs: dict[str, TensorValue]
    # Each call of a module, in the order in which they start. The target itself is first.
    layers: list[Layer]
    # How many elements the parameters hold, and how many bytes. None if not known.
    parameters: Size | None
    parameter_bytes: Size | None
    # The peak of live activation bytes is the largest of these. Empty if not known.
    peaks: list[Size]


class Target:
    """Raises `ToolError` for whatever the user must put right."""

    def __init__(
        self,
        path: str,
        expression: str,
        module: str,
        search_path: Sequence[str],
        stub_paths: Sequence[str] = (),
    ) -> None:
        self.path, self.expression, self.module = path, expression, module
        self.search_path = search_path
        self._project = Checker(search_path, stub_paths=stub_paths).project
        self._source = Source(path, module)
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

    def trace(self, dims: Mapping[str, int], given: Mapping[str, Given]) -> Trace:
        """`dims` fixes named sizes and int parameters. Inputs not `given` are as annotated."""
        names = [parameter.name for parameter in self.parameters]
        for name in sorted(set(given) - set(names)):
            raise ToolError(f'{self.expression} has no input "{name}"; it has: {", ".join(names)}')
        invocation, self._unused = self._unused or self._invocation(), None
        m = invocation.m
        try:
            inputs = invocation.inputs(dims, given)
            recorder = m.observer = Recorder(m, invocation.callee, inputs)
            result = invocation.call(inputs)
        except CannotInvoke as error:
            raise ToolError(f"{self.path}: {error}") from None
        named = {
            k: v for name in inputs for k, v in resolved_tensors(m, inputs[name], name).items()
        }
        outputs = resolved_tensors(m, result, "")
        outputs = {
            f"output.{name}".rstrip(".") if not name[:1].isalpha() else name: tensor
            for name, tensor in outputs.items()
        }
        return Trace(named, outputs, recorder.layers(), *recorder.totals(), recorder.peaks(result))

    def _invocation(self) -> Invocation:
        try:
            return Invocation(self._project, self._source, self._tree)
        except CannotInvoke as error:
            raise ToolError(f"{self.path}: {error}") from None

"""`shapecheck verify`: runs a model, and holds the static shapes to the real ones."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from shapecheck._algebra.dtypes import INTEGER, DType
from shapecheck._cli.target_arguments import add_target_arguments, load_target, plan_inputs
from shapecheck._tools.errors import ToolError
from shapecheck._tools.extras import load_extra
from shapecheck._tools.models.comparing import Comparison
from shapecheck._tools.models.data import generate, usual_dtype
from shapecheck._tools.models.examples import fitting_data
from shapecheck._tools.models.plans import Plan, shape_of
from shapecheck._tools.models.running import SEED, RunFails, Runner
from shapecheck._tools.models.schemas import Constant, Data, Uniform
from shapecheck._tools.models.targets import CallFails, Inputs, Trace
from shapecheck._tools.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.epilog = "This command imports FILE and runs your code. No other command does."


def run(arguments: argparse.Namespace) -> int:
    plan = plan_inputs(load_target(arguments), arguments)
    inputs = _with_dtypes(plan, plan.prepare_run())
    trace = None
    try:
        trace = plan.target.trace(plan.dims, {k: shape_of(v) for k, v in inputs.tensors.items()})
    except CallFails as error:
        print(error)
    data = {path: plan.entries[path].data for path in inputs.tensors}
    if trace and plan.schema is None:
        data = {path: fitting_data(trace, path) for path in data}
    try:
        runner = Runner(plan.target, inputs)
    except RunFails as error:
        print(error)
        return 1
    return _compare(runner, trace, plan, inputs, data)


def _compare(
    runner: Runner, trace: Trace | None, plan: Plan, inputs: Inputs, data: dict[str, Data | None]
) -> int:
    count = min(map(len, plan.samples.values()), default=1)
    comparison = Comparison()
    for index, arrays in enumerate(_samples(plan, inputs, data, count)):
        where = f"sample {index}: " if count > 1 else ""
        try:
            calls, outputs = runner.run(arrays)
        except RunFails as error:
            print(f"{where}{error}")
            for path, tensor in inputs.tensors.items():
                if trace and tensor.dtype in INTEGER and data[path] in (None, Uniform()):
                    print(f'note: "{path}" spans all of {tensor.dtype}; narrow it in a schema')
            return 1
        if trace is None:
            print("The run succeeded, though the static pass found the error above")
            return 1
        comparison.add_layers(trace, calls, runner.modules)
        comparison.add_outputs(trace, outputs)
        if differences := comparison.differences:
            print(*[where + difference for difference in differences], sep="\n")
            print(f"Found {counted(len(differences), 'difference')}")
            return 1
    unknown = f"; {comparison.unknown} not fully known statically" if comparison.unknown else ""
    equal = counted(comparison.equal, "tensor")
    print(f"Success: no differences in {counted(count, 'run')} ({equal} equal{unknown})")
    return 0


def _with_dtypes(plan: Plan, inputs: Inputs) -> Inputs:
    """An input annotated with a family gets the dtype that the model needs, or the usual one."""
    needed = inputs.tensors
    if not all(isinstance(tensor.dtype, DType) for tensor in needed.values()):
        with suppress(CallFails):
            needed = plan.trace().inputs
    tensors = {k: v.like(dtype=usual_dtype(needed[k])) for k, v in inputs.tensors.items()}
    return inputs._replace(tensors=tensors)


def _samples(
    plan: Plan, inputs: Inputs, data: dict[str, Data | None], count: int
) -> Iterator[dict[str, Any]]:
    numpy = load_extra("numpy", "verify")
    generator = numpy.random.default_rng(SEED)
    for index in range(count):
        arrays = {}
        for path, tensor in inputs.tensors.items():
            source = data[path] or Uniform()
            try:
                if isinstance(source, (Uniform, Constant)):
                    arrays[path] = generate(source, shape_of(tensor), generator)
                else:
                    # A copy, which the model may write to, in this machine's byte order.
                    arrays[path] = numpy.array(
                        plan.samples[path][index], tensor.dtype.name, order="C"
                    )
            except (MemoryError, ValueError) as error:
                raise ToolError(f'input "{path}": it cannot be made: {error}') from None
        yield arrays

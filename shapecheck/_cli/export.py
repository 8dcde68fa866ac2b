"""`shapecheck export`: a model's inputs and outputs, for the tools and the code around it."""

from __future__ import annotations

import argparse
import json

from shapecheck._cli.target_arguments import (
    add_target_arguments,
    explained_trace,
    load_target,
    plan_inputs,
)
from shapecheck._tools.models.c_header import c_header
from shapecheck._tools.models.descriptions import described, peak_of
from shapecheck._tools.models.examples import example_entries
from shapecheck._tools.models.schemas import write_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument(
        "--format",
        choices=["schema", "json", "c"],
        required=True,
        help="an input data schema, or the contract as JSON or as a C header",
    )


def run(arguments: argparse.Namespace) -> int:
    plan = plan_inputs(load_target(arguments), arguments)
    if arguments.format == "schema":
        print(write_schema(example_entries(plan)), end="")
    elif arguments.format == "c":
        print(c_header(plan.target.expression, explained_trace(plan)), end="")
    else:
        trace = explained_trace(plan)
        contract = {
            "inputs": described(trace.inputs),
            "outputs": described(trace.outputs),
            "peak_activation_bytes": peak_of(trace),
        }
        print(json.dumps(contract, indent=2))
    return 0

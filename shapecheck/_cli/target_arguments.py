"""The arguments that the commands on one model share: TARGET and where its inputs come from."""

from __future__ import annotations

import argparse
import re
import sys
from typing import Any

from shapecheck._cli.environment import package_folders
from shapecheck._cli.files import roots_of
from shapecheck._cli.shared_arguments import add_project_arguments
from shapecheck._engine.driver.target import InputShape
from shapecheck._engine.source.project import locate
from shapecheck._settings import load_settings
from shapecheck._tools.errors import ToolError
from shapecheck._tools.models.plans import Plan
from shapecheck._tools.models.shape_strings import parse_shape
from shapecheck._tools.models.targets import Target, Trace


def add_target_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="FILE:EXPRESSION, such as 'model.py:Net(width=64)'")
    add("--dim", **_each(_dim, "NAME=SIZE"), help="fix a named size, as in B=8")
    add("--input", **_each(_input, "NAME=SHAPE"), help="an input's shape, as in x=8x3x224x224xf32")
    add("--schema", metavar="FILE", help="an input data schema, in YAML")
    add_project_arguments(parser)


def load_target(arguments: argparse.Namespace) -> Target:
    parts = re.fullmatch(r"(.+?\.py):(.+)", arguments.target, re.S)
    if parts is None:
        raise ToolError(
            f"Expected FILE.py:EXPRESSION, as in model.py:Net(), got {arguments.target}"
        )
    file = locate(parts[1])
    stub_paths = load_settings(arguments.config_file).stub_paths
    environment = package_folders(arguments.python_executable, [file.path])
    return Target(file.path, parts[2], file.module, roots_of(file), stub_paths, environment)


def plan_inputs(target: Target, arguments: argparse.Namespace) -> Plan:
    return Plan(target, dict(arguments.dim), dict(arguments.input), arguments.schema)


def explained_trace(plan: Plan) -> Trace:
    trace = plan.trace()
    if trace.doubt:
        print(f"note: not all is known, because {trace.doubt}", file=sys.stderr)
    return trace


def _each(parse: object, metavar: str) -> dict[str, Any]:
    return {"action": "append", "default": [], "type": parse, "metavar": metavar}


def _dim(text: str) -> tuple[str, int]:
    parts = re.fullmatch(r"(\w+)=([0-9]{1,18})", text)
    if parts is None:
        raise argparse.ArgumentTypeError(f"expected a name and a size, as in B=8, got {text!r}")
    return parts[1], int(parts[2])


def _input(text: str) -> tuple[str, InputShape]:
    name, equals, shape = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=SHAPE, as in x=8x3xf32, got {text!r}")
    try:
        return name, parse_shape(shape)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None

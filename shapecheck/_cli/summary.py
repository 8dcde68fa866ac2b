"""`shapecheck summary`: a model's layers, parameters and memory, without running it."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence

from shapecheck._algebra.sizes import Size, total
from shapecheck._algebra.tensors import TensorValue
from shapecheck._cli.target_arguments import (
    add_target_arguments,
    explained_trace,
    load_target,
    plan_inputs,
)
from shapecheck._tools.models.descriptions import described, number_of, peak_of, type_of
from shapecheck._tools.models.recording import Layer, byte_size
from shapecheck._tools.models.targets import Trace, output_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument("--depth", type=_depth, metavar="N", help="show layers down to this depth")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(arguments: argparse.Namespace) -> int:
    trace = explained_trace(plan_inputs(load_target(arguments), arguments))
    depth = arguments.depth
    shown = [layer for layer in trace.layers if depth is None or layer.depth <= depth]
    print(_as_json(trace, shown) if arguments.format == "json" else _as_table(trace, shown))
    return 0


def _depth(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 up, got {text!r}")
    return int(text)


def _as_table(trace: Trace, shown: Sequence[Layer]) -> str:
    rows = [("Layer", "Output", "Parameters", "Activation bytes")]
    for layer in shown:
        title = "  " * layer.depth + layer.title + ("" if layer.is_certain else " ?")
        outputs = ", ".join(map(type_of, layer.outputs.values()))
        rows.append(
            (title, outputs, _text(layer.parameters), _text(_bytes_of(layer.outputs.values())))
        )
    a, b, c, d = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [f"{row[0]:<{a}}  {row[1]:<{b}}  {row[2]:>{c}}  {row[3]:>{d}}" for row in rows]
    totals = {
        **{f"Input {name}": type_of(tensor) for name, tensor in trace.inputs.items()},
        **{f"Result {name}": type_of(tensor) for name, tensor in trace.outputs.items()},
        "Parameters": _text(trace.parameters),
        "Parameter bytes": _text(trace.parameter_bytes),
        "Activation bytes": _text(_leaf_bytes(trace)),
        "Peak activation bytes": _text(peak_of(trace)),
    }
    lines = [f"{name}: {text}" for name, text in totals.items()]
    return "\n".join([*table, "", *lines] if shown else lines)


def _as_json(trace: Trace, shown: Sequence[Layer]) -> str:
    layers = [
        {
            "name": layer.path,
            "type": layer.kind,
            "depth": layer.depth,
            "outputs": described({output_name(k): v for k, v in layer.outputs.items()}),
            "parameters": number_of(layer.parameters),
            "activation_bytes": number_of(_bytes_of(layer.outputs.values())),
            "certain": layer.is_certain,
        }
        for layer in shown
    ]
    summary = {
        "inputs": described(trace.inputs),
        "outputs": described(trace.outputs),
        "layers": layers,
        "parameters": number_of(trace.parameters),
        "parameter_bytes": number_of(trace.parameter_bytes),
        "activation_bytes": number_of(_leaf_bytes(trace)),
        "peak_activation_bytes": peak_of(trace),
    }
    return json.dumps(summary, indent=2)


def _leaf_bytes(trace: Trace) -> Size | None:
    """The outputs of the layers that call no others, if it is known how often each is called."""
    layers = trace.layers
    if not (trace.has_all_layers and all(layer.is_certain for layer in layers)):
        return None
    following = [*[layer.depth for layer in layers[1:]], -1]
    leaves = [
        layer for layer, depth in zip(layers, following, strict=False) if depth <= layer.depth
    ]
    return _bytes_of([tensor for layer in leaves for tensor in layer.outputs.values()])


def _bytes_of(tensors: Iterable[TensorValue]) -> Size | None:
    sizes = list(map(byte_size, tensors))
    known = [size for size in sizes if size is not None]
    return total(known) if len(known) == len(sizes) else None


def _text(size: Size | str | None) -> str:
    value = size if isinstance(size, str) else number_of(size)
    return f"{value:,}" if isinstance(value, int) else value or "unknown"

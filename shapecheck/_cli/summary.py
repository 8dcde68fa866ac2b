"""`shapecheck summary`: a model's layers, parameters and memory, without running it."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Sequence

from shapecheck._algebra.facts import Facts
from shapecheck._algebra.printing import (
    any_name,
    format_dims,
    format_dtype,
    format_size,
    format_tensor,
)
from shapecheck._algebra.sizes import Size, total
from shapecheck._algebra.tensors import TensorValue
from shapecheck._cli.target_arguments import add_target_arguments, load_target, trace_target
from shapecheck._tools.recording import Layer, byte_size
from shapecheck._tools.targets import Trace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument("--depth", type=int, metavar="N", help="show layers down to this depth")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(arguments: argparse.Namespace) -> int:
    trace = trace_target(load_target(arguments), arguments)
    depth = arguments.depth
    shown = [layer for layer in trace.layers if depth is None or layer.depth <= depth]
    print(_as_json(trace, shown) if arguments.format == "json" else _as_table(trace, shown))
    return 0


def _as_table(trace: Trace, shown: Sequence[Layer]) -> str:
    rows = [("Layer", "Output", "Parameters", "Activation bytes")]
    for layer in shown:
        title = f"{layer.path} ({layer.kind})" if layer.path else layer.kind
        title = "  " * layer.depth + title + ("" if layer.is_certain else " ?")
        outputs = ", ".join(map(_type_of, layer.outputs))
        rows.append((title, outputs, _text(layer.parameters), _text(_bytes_of(layer.outputs))))
    a, b, c, d = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [f"{row[0]:<{a}}  {row[1]:<{b}}  {row[2]:>{c}}  {row[3]:>{d}}" for row in rows]
    totals = {
        **{f"Input {name}": _type_of(tensor) for name, tensor in trace.inputs.items()},
        **{f"Result {name}": _type_of(tensor) for name, tensor in trace.outputs.items()},
        "Parameters": _text(trace.parameters),
        "Parameter bytes": _text(trace.parameter_bytes),
        "Activation bytes": _text(_leaf_bytes(trace.layers)),
        "Peak activation bytes": _peak(trace.peaks, _text) or "unknown",
    }
    lines = [f"{name}: {text}" for name, text in totals.items()]
    return "\n".join([*table, "", *lines] if shown else lines)


def _as_json(trace: Trace, shown: Sequence[Layer]) -> str:
    layers = [
        {
            "name": layer.path,
            "type": layer.kind,
            "depth": layer.depth,
            "outputs": list(map(_described, layer.outputs)),
            "parameters": _number(layer.parameters),
            "activation_bytes": _number(_bytes_of(layer.outputs)),
            "certain": layer.is_certain,
        }
        for layer in shown
    ]
    summary = {
        "inputs": {name: _described(tensor) for name, tensor in trace.inputs.items()},
        "outputs": {name: _described(tensor) for name, tensor in trace.outputs.items()},
        "layers": layers,
        "parameters": _number(trace.parameters),
        "parameter_bytes": _number(trace.parameter_bytes),
        "activation_bytes": _number(_leaf_bytes(trace.layers)),
        "peak_activation_bytes": _peak(trace.peaks, _number),
    }
    return json.dumps(summary, indent=2)


def _leaf_bytes(layers: Sequence[Layer]) -> Size | None:
    """The outputs of the layers that call no others, which is what training keeps."""
    following = [*[layer.depth for layer in layers[1:]], -1]
    leaves = [
        layer for layer, depth in zip(layers, following, strict=False) if depth <= layer.depth
    ]
    return _bytes_of([tensor for layer in leaves for tensor in layer.outputs])


def _bytes_of(tensors: Sequence[TensorValue]) -> Size | None:
    sizes = [size for size in map(byte_size, tensors) if size is not None]
    return total(sizes) if len(sizes) == len(tensors) else None


def _peak(peaks: Sequence[Size], show: Callable[[Size], int | str | None]) -> int | str | None:
    if len(peaks) < 2:
        return show(peaks[0]) if peaks else None
    return f"max({', '.join(format_size(peak, any_name) for peak in peaks)})"


def _type_of(tensor: TensorValue) -> str:
    return format_tensor(tensor, Facts(), any_name)


def _described(tensor: TensorValue) -> dict[str, object]:
    texts = format_dims(tensor.dims, any_name)
    shape = [int(text) if text.isdecimal() else None if text == "Any" else text for text in texts]
    dtype = format_dtype(tensor.dtype)
    return {"dtype": None if dtype == "Any" else dtype, "shape": shape}


def _number(size: Size | None) -> int | str | None:
    return size if size is None or isinstance(size, int) else format_size(size, any_name)


def _text(size: Size | None) -> str:
    return (
        "unknown" if size is None else f"{size:,}" if isinstance(size, int) else str(_number(size))
    )

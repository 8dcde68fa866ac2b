"""Tensors and sizes as the commands print them, in text and in JSON."""

from __future__ import annotations

from collections.abc import Mapping

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.printing import any_name, format_size, format_tensor
from shapecheck._algebra.sizes import Size, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._tools.models.recording import byte_size
from shapecheck._tools.models.targets import Trace


def type_of(tensor: TensorValue) -> str:
    return format_tensor(tensor, Facts(), any_name)


def number_of(size: Size | None) -> int | str | None:
    """An int, a formula over the names of sizes, or None where neither is known."""
    if size is None or isinstance(size, int):
        return size
    return format_size(size, any_name) if all(map(any_name, size.symbols)) else None


def peak_of(trace: Trace) -> int | str | None:
    peaks = list(map(number_of, trace.peaks))
    return f"max({', '.join(map(str, peaks))})" if len(peaks) > 1 else next(iter(peaks), None)


def described(tensors: Mapping[str, TensorValue]) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            "dtype": tensor.dtype.name if isinstance(tensor.dtype, DType) else None,
            "shape": None if tensor.has_run else list(map(number_of, tensor.shape)),
            "bytes": number_of(byte_size(tensor)),
        }
        for name, tensor in tensors.items()
    ]


def open_sizes(tensor: TensorValue) -> list[str]:
    """What keeps the shape from being concrete, each in a few words."""
    if tensor.has_run:
        return ["the number of axes"]
    names = [
        name or f"axis {axis}"
        for axis, size in enumerate(tensor.shape)
        for name in sorted(map(any_name, symbols_of(size)))
    ]
    return list(dict.fromkeys(names))

"""Compares the shapes of a real run with those of the static pass."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

from shapecheck._algebra import dtypes
from shapecheck._algebra.shapes import split_at_run
from shapecheck._algebra.tensors import TensorValue
from shapecheck._tools.models.descriptions import open_sizes, type_of
from shapecheck._tools.models.recording import Layer, by_path
from shapecheck._tools.models.running import RealCall, RealTensor
from shapecheck._tools.models.targets import Trace, output_name


class Comparison:
    """Counts the real tensors of one run by what the static pass knew of them."""

    def __init__(self) -> None:
        self.differences: list[str] = []
        # Known in full and equal; and known in part or not at all, with nothing that differs.
        self.equal = self.unknown = 0

    def add_outputs(self, trace: Trace, outputs: Mapping[str, RealTensor]) -> None:
        real = by_path((output_name(path), tensor) for path, tensor in outputs.items())
        self._add("result", trace.outputs, real)

    def add_layers(self, trace: Trace, calls: list[RealCall], modules: Mapping[str, Any]) -> None:
        """A module is known by its path, or else by its class, and its calls by their order."""
        static: dict[Hashable, list[Layer]] = defaultdict(list)
        for layer in trace.layers:
            is_registered = layer.path is not None and layer.path in modules
            static[id(modules[layer.path or ""]) if is_registered else layer.kind].append(layer)
        real: dict[Hashable, list[dict[str, RealTensor]]] = defaultdict(list)
        for call in calls:
            if call.outputs is not None:
                real[id(call.module) if id(call.module) in static else call.kind].append(
                    call.outputs
                )
        for key, results in real.items():
            layers = static.get(key, [])
            is_certain = all(layer.is_certain for layer in layers)
            for index, outputs in enumerate(results):
                number = f", call {index + 1}" if len(results) > 1 else ""
                if is_certain and len(layers) == len(results):
                    self._add(layers[index].title + number, layers[index].outputs, outputs)
                    continue
                # The calls cannot be paired, so any static one may be this one.
                fitting = next((one for one in layers if _agrees(one.outputs, outputs)), None)
                if layer_found := fitting or (None if is_certain else layers[0]):
                    self._add(layer_found.title + number, layer_found.outputs, outputs)
                else:
                    self.unknown += len(outputs)

    def _add(
        self, title: str, static: Mapping[str, TensorValue], real: Mapping[str, RealTensor]
    ) -> None:
        left = dict(real)
        # A library's tuple may have names for its items on one side only.
        if (
            len(static) == len(real) > 1
            and static.keys() != real.keys()
            and all(not tensor.has_run for tensor in static.values())
        ):
            left = dict(zip(static, real.values(), strict=True))
        for path, tensor in static.items():
            found = left.pop(path, None)
            # What is not known at all may be no tensor, or hold several.
            if len(tensor.dims) == tensor.has_run == 1 and tensor.dtype.members == dtypes.EVERY:
                self.unknown += found is not None
            elif found is None or not _fits(tensor, found):
                where = f'{title} "{path}"' if path else title
                self.differences.append(
                    f"{where}: static {type_of(tensor)}, real {found or 'no tensor'}"
                )
            elif open_sizes(tensor) or len(tensor.dtype.members) > 1:
                self.unknown += 1
            else:
                self.equal += 1
        self.unknown += len(left)


def _agrees(static: Mapping[str, TensorValue], real: Mapping[str, RealTensor]) -> bool:
    trial = Comparison()
    trial._add("", static, real)
    return not trial.differences


def _fits(static: TensorValue, real: RealTensor) -> bool:
    before, run, after = split_at_run(static.dims)
    spare = len(real.shape) - len(before) - len(after)
    ends = real.shape[: len(before)] + real.shape[len(before) + spare :]
    return (
        static.library == real.library
        and dtypes.BY_NAME.get(real.dtype, dtypes.OTHER) in static.dtype.members
        and (spare >= 0 if run else spare == 0)
        and all(a == b for a, b in zip(before + after, ends, strict=True) if isinstance(a, int))
    )

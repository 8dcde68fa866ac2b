"""Records the layers and the live tensors of one call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.printing import any_name
from shapecheck._algebra.sizes import Size, symbols_of, total
from shapecheck._algebra.tensors import TensorValue, unknown_tensor
from shapecheck._interpreter.heap import REST
from shapecheck._interpreter.invoking import tensors_in
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives import layers
from shapecheck._interpreter.observing import Observer
from shapecheck._interpreter.origins import Origin
from shapecheck._interpreter.values import Choice, Instance, Many, Unknown, Value

# The operators and layers that, at inference, give a view of their input or the input itself.
_VIEWS = frozenset(
    """view view_as reshape reshape_as flatten unflatten permute transpose swapaxes movedim t T mT
    squeeze unsqueeze expand expand_as broadcast_to split chunk unbind narrow select detach Indexing
    dropout Flatten Unflatten Dropout Dropout1d Dropout2d Dropout3d""".split()  # noqa: SIM905
)


class Layer(NamedTuple):
    """One call of a module."""

    # As in `named_modules`. None for a module that is not registered in the target.
    path: str | None
    kind: str
    # How many calls of modules are around it.
    depth: int
    outputs: list[TensorValue]
    # With those of the modules inside it. None if not known.
    parameters: Size | None
    # False in a branch that may not run, and in a loop whose passes were not counted.
    is_certain: bool


class _Call:
    def __init__(self, layer: Instance, depth: int, is_certain: bool) -> None:
        self.layer, self.depth, self.is_certain = layer, depth, is_certain
        self.outputs: list[Value] = []


def resolved_tensors(m: Machine, value: Value, name: str) -> dict[str, TensorValue]:
    return {path: _resolved(m, found) for path, found in tensors_in(m, value, name)}


def byte_size(tensor: TensorValue) -> Size | None:
    widths = {dtype.bits // 8 for dtype in tensor.dtype.members}
    count = None if tensor.has_run or len(widths) > 1 else tensor.numel * widths.pop()
    return count if count is not None and all(map(any_name, symbols_of(count))) else None


class Recorder(Observer):
    def __init__(self, m: Machine, root: Value, inputs: dict[str, Value]) -> None:
        self._m, self._root = m, root
        self._calls: list[_Call] = []
        self._open: list[_Call] = []
        # The tensor that owns each tensor's memory, and the first and last step that needs it.
        self._owners: dict[TensorValue, TensorValue] = {}
        self._lives: dict[TensorValue, list[int]] = {}
        self._step = 0
        # The caller holds the inputs throughout.
        self._inputs = [found for value in inputs.values() for _, found in tensors_in(m, value)]
        for tensor in self._inputs:
            self._allocate(tensor)

    def layer_entered(self, m: Machine, layer: Instance) -> None:
        is_certain = not any(frame.forks or frame.repeats for frame in m.frames)
        self._open.append(_Call(layer, len(self._open), is_certain))
        self._calls.append(self._open[-1])

    def layer_left(self, m: Machine, layer: Instance, result: Value) -> None:
        found = [value for _, value in tensors_in(m, result)]
        self._open.pop().outputs = [m.current(v) if type(v) is TensorValue else v for v in found]

    def computed(self, m: Machine, origin: Origin, result: Value) -> None:
        self._step += 1
        self._use(origin.inputs)
        sources = [tensor for tensor in origin.inputs if not tensor.role]
        in_place = origin.layer is not None and origin.layer.slots.get("inplace") is True
        is_view = len(sources) <= 1 and origin.inputs and (origin.label in _VIEWS or in_place)
        for _, tensor in tensors_in(m, result):
            if not isinstance(tensor, TensorValue) or tensor in self._owners or tensor.role:
                continue
            if is_view:
                self._owners[tensor] = self._owners.get(origin.inputs[0], origin.inputs[0])
            else:
                self._allocate(tensor)

    def layers(self) -> list[Layer]:
        m = self._m
        paths: dict[Instance, str] = {}
        _name_modules(m, self._root, "", paths)
        return [
            Layer(
                paths.get(call.layer),
                call.layer.cls.name,
                call.depth,
                [_resolved(m, tensor) for tensor in call.outputs],
                _sum([None if p is None else p.numel * n for p, n in _parameters(m, call.layer)]),
                call.is_certain,
            )
            for call in self._calls
        ]

    def totals(self) -> tuple[Size | None, Size | None]:
        """The elements and the bytes of all parameters."""
        found = list(_parameters(self._m, self._root))
        sizes = [(None if p is None else byte_size(p), count) for p, count in found]
        return (
            _sum([None if p is None else p.numel * count for p, count in found]),
            _sum([None if size is None else size * count for size, count in sizes]),
        )

    def peaks(self, result: Value) -> list[Size]:
        """The bytes in use at the steps that no other step is known to exceed."""
        m = self._m
        self._step += 1
        outputs = [tensor for _, tensor in tensors_in(m, result)]
        self._use([*outputs, *self._inputs])
        changes: dict[int, list[Size]] = defaultdict(list)
        for tensor, (first, last) in self._lives.items():
            size = byte_size(_resolved(m, tensor))
            if size is None:
                return []
            changes[first].append(size)
            changes[last + 1].append(-size)
        live: Size = 0
        peaks: list[Size] = []
        for step in sorted(changes):
            live += total(changes[step])
            if not any(m.facts.decide(at_least(peak, live)) for peak in peaks):
                peaks = [*[p for p in peaks if not m.facts.decide(at_least(live, p))], live]
        return [] if any(isinstance(output, Unknown) for output in outputs) else peaks

    def _allocate(self, tensor: TensorValue) -> None:
        self._owners[tensor], self._lives[tensor] = tensor, [self._step, self._step]

    def _use(self, tensors: Iterable[TensorValue]) -> None:
        for tensor in tensors:
            if life := self._lives.get(self._owners.get(tensor, tensor)):
                life[1] = self._step


def _resolved(m: Machine, value: Value) -> TensorValue:
    if not isinstance(value, TensorValue):
        return unknown_tensor()
    now = m.current(value)
    return now.like(m.facts.resolve_dims(now.dims), m.facts.resolve_dtype(now.dtype))


def _sum(sizes: list[Size | None]) -> Size | None:
    known = [size for size in sizes if size is not None and all(map(any_name, symbols_of(size)))]
    return total(known) if len(known) == len(sizes) else None


def _name_modules(m: Machine, module: Value, path: str, paths: dict[Instance, str]) -> None:
    if layers.is_module(module) and module not in paths:
        paths[module] = path
        for name, member in layers.members(m, module):
            _name_modules(m, member, f"{path}.{name}" if path else str(name), paths)


def _parameters(m: Machine, root: Value) -> Iterator[tuple[TensorValue | None, Size]]:
    """Each parameter once, with how many copies there are. None stands for some not known."""
    seen: set[int] = set()
    pending: list[tuple[Value, Size]] = [(root, 1)]
    while pending:
        value, count = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, Many):
            is_shared = getattr(value.item, "born", 0) < value.since
            pending.append((value.item, count if is_shared else count * value.count))
        elif isinstance(value, TensorValue) and value.role == "parameter":
            yield _resolved(m, value), count
        elif isinstance(value, Choice):
            options = [option for _, option in value.options]
            if any(True for option in options for _ in _parameters(m, option)):
                yield None, count
        elif layers.is_module(value):
            for name, member in layers.members(m, value):
                is_item = name not in value.slots or name in ("weight", "bias")
                if name is REST or (
                    is_item and isinstance(getattr(member, "item", member), Unknown)
                ):
                    yield None, count
                pending.append((member, count))

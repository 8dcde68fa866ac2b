"""Records the layers and the live tensors of one call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.printing import any_name
from shapecheck._algebra.sizes import Size, product, symbols_of, total
from shapecheck._algebra.tensors import Role, TensorValue, unknown_tensor
from shapecheck._engine.driver.target import tensors_in
from shapecheck._engine.libraries.torch import layers, memory
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.observer import Observer
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import REST, Choice, Instance, Many, Origin, Value, is_layer
from shapecheck._rules.libraries import DEFAULT_LIBRARY, NUMPY, TORCH, library_of_module

T = TypeVar("T")


class Layer(NamedTuple):
    """One call of a module."""

    # As in `named_modules`. None for a module that is not registered in the target.
    path: str | None
    kind: str
    # How many calls of modules are around it.
    depth: int
    # By their path inside the result, which is "" for a lone tensor.
    outputs: dict[str, TensorValue]
    # With those of the modules inside it. None if not known.
    parameters: Size | None
    # False in a branch that may not run, and in a loop whose passes were not counted.
    is_certain: bool

    @property
    def title(self) -> str:
        return f"{self.path} ({self.kind})" if self.path else self.kind


class _Call:
    def __init__(self, layer: Instance, depth: int, is_certain: bool) -> None:
        self.layer, self.depth, self.is_certain = layer, depth, is_certain
        self.outputs: dict[str, Value] = {}


def resolved_tensors(m: Machine, value: Value, name: str) -> dict[str, TensorValue]:
    return {
        path: _resolved(m, found) for path, found in by_path(tensors_in(m, value, name)).items()
    }


def library_of_layer(value: Value) -> ArrayLibrary | None:
    """The library whose kind of module `value` is, if it is one."""
    bases = [cls for cls in value.cls.mro if cls.is_stub] if is_layer(value) else []
    return next(filter(None, [library_of_module(c.scope.source.name) for c in bases[::-1]]), None)


def by_path(found: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Keeps apart what reads alike, as the keys 1 and "1" do."""
    named: dict[str, T] = {}
    for path, value in found:
        while path in named:
            path += "'"
        named[path] = value
    return named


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
        self._scattered: set[TensorValue] = set()
        # An in-place operator is followed as the plain one, whose result is then dropped.
        self._dropped: set[TensorValue] = set()
        self._step = 0
        # Only torch's modules tell of their calls and their parameters.
        self.sees_layers = library_of_layer(root) in (None, TORCH)
        # Whether some tensors are not counted: those that code which is not followed has made, or
        # those of a loop in which one pass stands for many.
        self._has_gap = False
        # For tensors whose values pick rows of an embedding, the fewest rows.
        self._rows: dict[TensorValue, int] = {}
        # The caller holds the inputs throughout.
        self._inputs = {
            path: found
            for name in inputs
            for path, found in tensors_in(m, inputs[name], name)
            if isinstance(found, TensorValue)
        }
        for tensor in self._inputs.values():
            self._allocate(tensor)

    def layer_entered(self, m: Machine, layer: Instance) -> None:
        is_certain = all(
            frame.is_certain and not frame.repeats and not any(loop.breaks for loop in frame.loops)
            for frame in m.frames
        )
        self._open.append(_Call(layer, len(self._open), is_certain))
        self._calls.append(self._open[-1])

    def layer_left(self, m: Machine, layer: Instance, result: Value) -> None:
        self._open.pop().outputs = {
            path: m.current(value) if type(value) is TensorValue else value
            for path, value in by_path(tensors_in(m, result)).items()
        }

    def computed(self, m: Machine, origin: Origin, result: Value) -> None:
        self._step += 1
        self._use(origin.inputs)
        self.sees_layers &= all(tensor.library in (TORCH, NUMPY) for tensor in origin.inputs)
        self._has_gap |= any(frame.repeats for frame in m.frames) or any(
            isinstance(tensor.source, Unknown) and tensor not in self._owners
            for tensor in origin.inputs
        )
        if (table := memory.embedding_table(origin)) is not None:
            self._note_rows(origin.inputs[0], table)
        for _, tensor in tensors_in(m, result):
            if not isinstance(tensor, TensorValue) or tensor.role:
                continue
            if tensor in self._owners:
                # It may have been given another shape in place.
                self._owners[m.current(tensor)] = self._owners[tensor]
                continue
            source = origin.inputs[0] if origin.inputs else None
            if source is None or not memory.is_view(m, origin, tensor, source in self._scattered):
                self._allocate(tensor)
                if memory.is_spelled_in_place(origin.site.node):
                    self._dropped.add(tensor)
                continue
            self._owners[tensor] = self._owners.get(source, source)
            if memory.scatters(origin) or source in self._scattered:
                self._scattered.add(tensor)

    def rows(self) -> dict[str, int]:
        """The inputs that go straight into an embedding, each with how many rows that has."""
        return {path: self._rows[t] for path, t in self._inputs.items() if t in self._rows}

    def layers(self) -> list[Layer]:
        m = self._m
        paths: dict[Instance, str] = {}
        _name_modules(m, self._root, "", paths)
        counts = {
            layer: _sum([None if p is None else p.numel * n for p, n in _parameters(m, [layer])])
            for layer in {call.layer for call in self._calls}
        }
        return [
            Layer(
                paths.get(call.layer),
                call.layer.cls.name,
                call.depth,
                {path: _resolved(m, tensor) for path, tensor in call.outputs.items()},
                counts[call.layer],
                call.is_certain,
            )
            for call in self._calls
        ]

    def totals(self) -> tuple[Size | None, Size | None]:
        """The elements and the bytes of all parameters."""
        # A function has those of the modules that it calls.
        is_module = is_layer(self._root)
        roots = [self._root] if is_module else [call.layer for call in self._calls]
        found = list(_parameters(self._m, roots))
        is_foreign = getattr(getattr(self._root, "cls", None), "has_foreign_base", False)
        if not self.sees_layers or (is_foreign and not is_module):
            return None, None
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
        self._use([t for t in (*outputs, *self._inputs.values()) if isinstance(t, TensorValue)])
        # A result that only its annotation describes was made by code that was not seen.
        unseen = [isinstance(getattr(tensor, "source", tensor), Unknown) for tensor in outputs]
        if self._has_gap or any(unseen):
            return []
        changes: dict[int, list[Size]] = defaultdict(list)
        for tensor, (first, last) in self._lives.items():
            if tensor in self._dropped and first == last:
                continue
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
        return peaks

    def _note_rows(self, indices: TensorValue, table: Value) -> None:
        rows = next(iter(_resolved(self._m, table).dims), None)
        if isinstance(rows, int) and rows > 0:
            owner = self._owners.get(indices, indices)
            self._rows[owner] = min(rows, self._rows.get(owner, rows))

    def _allocate(self, tensor: TensorValue) -> None:
        self._owners[tensor], self._lives[tensor] = tensor, [self._step, self._step]

    def _use(self, tensors: Iterable[TensorValue]) -> None:
        for tensor in tensors:
            if life := self._lives.get(self._owners.get(tensor, tensor)):
                life[1] = self._step


def _resolved(m: Machine, value: Value) -> TensorValue:
    if not isinstance(value, TensorValue):
        return unknown_tensor(DEFAULT_LIBRARY)
    now = m.current(value)
    return now.like(m.facts.resolve_dims(now.dims), m.facts.resolve_dtype(now.dtype))


def _sum(sizes: list[Size | None]) -> Size | None:
    known = [size for size in sizes if size is not None and all(map(any_name, symbols_of(size)))]
    return total(known) if len(known) == len(sizes) else None


def _name_modules(m: Machine, module: Value, path: str, paths: dict[Instance, str]) -> None:
    if is_layer(module) and module not in paths:
        paths[module] = path
        for name, member in layers.members(m, module):
            _name_modules(m, member, f"{path}.{name}" if path else str(name), paths)


def _parameters(m: Machine, roots: Sequence[Value]) -> Iterator[tuple[TensorValue | None, Size]]:
    """Each parameter once, with how many copies there are. None stands for some not known."""
    seen: dict[int, Value] = {}
    pending: list[tuple[Value, tuple[Many, ...]]] = [(root, ()) for root in roots]
    while pending:
        value, around = pending.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        # What was made before a stretch is shared by all its items, however deep in them it lies.
        around = tuple([many for many in around if getattr(value, "born", 0) >= many.since])
        count = product([many.count for many in around])
        if isinstance(value, Many):
            pending.append((value.item, (*around, value)))
        elif isinstance(value, TensorValue) and value.role is Role.PARAMETER:
            yield _resolved(m, value), count
        elif isinstance(value, TensorValue) and memory.may_be_parameter(value):
            yield None, count
        elif isinstance(value, Choice):
            options = [option for _, option in value.options]
            if any(True for _ in _parameters(m, options)):
                yield None, count
        elif is_layer(value):
            for name, member in layers.members(m, value):
                if name is REST or memory.may_hold_parameters(
                    value, name, getattr(member, "item", member)
                ):
                    yield None, count
                # `weight_norm` and pruning leave a weight that is computed from the parameters.
                if f"_computed_{name}" not in value.slots:
                    pending.append((member, around))

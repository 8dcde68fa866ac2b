"""Traces a size back to the annotation, layer or operator that set it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence

from shapecheck._algebra.printing import any_name, format_size
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, product
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import idioms
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import blamed_span
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Instance, Origin, Site, is_size
from shapecheck._findings import Note, Place

# Labels that are words of a sentence, and not names.
_PHRASES = ("Indexing", "Operator ", "Assignment")


def place(site: Site, here: Source) -> Place:
    line = blamed_span(site.node).line if hasattr(site.node, "lineno") else 1
    return place_in(site.source, line, here)


def place_in(source: Source, line: int, here: Source) -> Place:
    return Place("" if source.path == here.path else file_name(source), line)


def file_name(source: Source) -> str:
    """What the notes of other files call it."""
    near = os.path.relpath(source.path)
    if not near.startswith(os.pardir) and "-packages" not in near:
        return near.replace(os.sep, "/")
    # For a library, the path from the import root is the same on every machine.
    parts = os.path.normpath(source.path).split(os.sep)
    depth = source.name.count(".") + 1 + source.is_package
    return "/".join(parts[-depth:])


def explain(
    m: Machine, sizes: Sequence[Size], tensors: Sequence[TensorValue], layer: Instance | None
) -> list[Note]:
    """A note on where each of the clashing `sizes` came from."""
    resolved = [m.facts.resolve(size) for size in sizes]
    clauses, used = [], []
    for size in resolved:
        holders = [tensor for tensor in tensors if _axes(m, tensor, size)]
        # A tensor that has only one of the two sizes is the likelier owner of it.
        holders.sort(key=lambda t: (t in used, sum(bool(_axes(m, t, s)) for s in resolved)))
        setting = _setting(m, layer, size)
        from_layer = setting and (size is resolved[0] or not holders)
        clause = setting if from_layer else _trace(m, holders[0], size) if holders else None
        used += [] if from_layer else holders[:1]
        text = format_size(size, any_name)
        if clause and text != "Any":
            clauses.append((text, clause))
    return _one_line(clauses)


def explain_axes(m: Machine, tensor: TensorValue) -> list[Note | None]:
    """Where each axis of `tensor` came from, as a clause to follow its size."""
    dims = m.facts.resolve_dims(tensor.dims)
    return [None if isinstance(dim, Run) else _trace(m, tensor, dim) for dim in dims]


def explain_shapes(m: Machine, tensors: Sequence[TensorValue]) -> list[Note]:
    """A note on what gave the operands their shapes, where no two sizes are to blame."""
    return _first_with(m, tensors, "dims", lambda tensor: m.op().text("{0}", tensor))


def explain_dtypes(m: Machine, tensors: Sequence[TensorValue]) -> list[Note]:
    def show(tensor: TensorValue) -> str:
        return m.op().text("{0}", tensor.dtype)

    return _first_with(m, [tensor for tensor in tensors if show(tensor) != "Any"], "dtype", show)


def _first_with(
    m: Machine, tensors: Sequence[TensorValue], part: str, show: Callable[[TensorValue], str]
) -> list[Note]:
    """Go back from each operand for as long as its `part` stays the same."""
    clauses: dict[str, Note] = {}
    for tensor in [tensor for tensor in tensors if not tensor.role][:2]:
        origin, wanted = tensor.source, getattr(tensor, part)
        while isinstance(origin, Origin):
            same = [t for t in origin.inputs if getattr(t, part) == wanted and not t.role]
            if not same or not isinstance(same[0].source, Origin):
                clauses.setdefault(show(tensor), _source_of(m, origin))
                break
            origin = same[0].source
    return _one_line(clauses.items())


def _one_line(clauses: Iterable[tuple[str, Note]]) -> list[Note]:
    """Each clause after its subject."""
    return [
        Note(f"{subject} {clause.text}", clause.places, continues=index > 0)
        for index, (subject, clause) in enumerate(clauses)
    ]


def _source_of(m: Machine, origin: Origin, factors: str = "") -> Note:
    is_layer = origin.layer is not None and origin.label == origin.layer.cls.name
    label = origin.layer.name if origin.layer and is_layer and origin.layer.name else origin.label
    label = label[0].lower() + label[1:] if label.startswith(_PHRASES) else label
    return Note.at(f"{factors}comes from {label}", place(origin.site, m.frames[0].source))


def _axes(m: Machine, tensor: TensorValue, size: Size) -> list[int]:
    return [axis for axis, dim in enumerate(m.facts.resolve_dims(tensor.dims)) if dim == size]


def _trace(m: Machine, tensor: TensorValue, size: Size) -> Note | None:
    while isinstance(origin := tensor.source, Origin):
        setting = _setting(m, origin.layer, size, prefer="out")
        holders = [source for source in origin.inputs if _axes(m, source, size)]
        if setting and (not holders or " out_" in setting.text or holders[0].role):
            return setting
        if not holders:
            return _source_of(m, origin, _factors(m, origin, size))
        tensor = holders[0]
    return None


def _setting(m: Machine, layer: Instance | None, size: Size, prefer: str = "in") -> Note | None:
    """The constructor argument of `layer` that equals `size`."""
    if layer is None or layer.site is None or size == 1:
        return None
    names = [
        name
        for name, value in layer.slots.items()
        if isinstance(name, str)
        and is_size(value)
        and m.facts.resolve(value) == size
        and name not in idioms.LAYER_OPTIONS
    ]
    if not names:
        return None
    name = min(names, key=lambda name: not name.startswith(prefer))
    where = place(layer.site, m.frames[0].source)
    return Note.at(f"is {name} of {layer.name or layer.cls.name}", where)


def _factors(m: Machine, origin: Origin, size: Size) -> str:
    """How `size` is made of the sizes of the operator's inputs."""
    shapes = [m.facts.resolve_dims(tensor.dims) for tensor in origin.inputs]
    dims = [dim for dim in shapes[0] if not isinstance(dim, Run)] if shapes else []
    if origin.layer is None or not _has_weights_or_windows(origin.layer):
        for stop in range(len(dims), 1, -1):
            for start in range(stop - 2, -1, -1):
                if isinstance(size, int) and product(dims[start:stop]) == size:
                    return f"= {' * '.join(map(format_size, dims[start:stop]))} "
    return ""


def _has_weights_or_windows(layer: Instance) -> bool:
    """Such a layer does more than regroup its input."""
    return any(isinstance(value, (TensorValue, tuple)) for value in layer.slots.values())

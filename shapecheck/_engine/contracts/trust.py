"""Shapes that only a result's annotation gives, so that an error which rests on one can name it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapecheck._algebra.shapes import Run
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state import losses, origins
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Function, Origin, Site, Value
from shapecheck._findings import Note

_MAX_ANCESTORS = 100


class _Annotated(Origin):
    __slots__ = ()


def tensors_in(value: Value) -> Iterator[TensorValue]:
    if type(value) is TensorValue:
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from tensors_in(item)


def has_rank(m: Machine, tensor: TensorValue) -> bool:
    """Whether every run of axes in it has a name."""
    dims = m.facts.resolve_dims(tensor.dims) if tensor.has_run else ()
    return not any(type(dim) is Run and losses.is_lost_axis(dim) for dim in dims)


def mark(m: Machine, function: Function, result: Value, known: Sequence[TensorValue] = ()) -> None:
    """The tensors in `result`, but for the `known` ones, have their ranks from the annotation."""
    if function.source.is_stub:
        return
    site = Site(function.source, getattr(function.node, "returns", None))
    for tensor in tensors_in(result):
        if not any(tensor is other for other in known) and has_rank(m, tensor):
            label = f'the result annotation of "{function.title}"'
            tensor.source = _Annotated(label, site, unknown=losses.cause_of(tensor))


def is_marked(tensor: TensorValue) -> bool:
    return type(tensor.source) is _Annotated


def notes_on(m: Machine, operands: Sequence[TensorValue]) -> list[Note]:
    """Name the nearest such annotation behind `operands`, since the mistake may be in it."""
    # The note on where an operand comes from names its own.
    tensors = [] if m.reporter.quiet or any(map(is_marked, operands)) else list(operands)
    for tensor in tensors:
        origin = tensor.source
        if type(origin) is _Annotated:
            place = origins.place(origin.site, m.frames[0].source)
            return [Note.at(f"this takes {origin.label} on trust", place)]
        if isinstance(origin, Origin) and len(tensors) < _MAX_ANCESTORS:
            tensors += origin.inputs
    return []

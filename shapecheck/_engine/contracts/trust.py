"""Shapes that only a result's annotation gives, so that an error which rests on one can name it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from shapecheck._algebra.shapes import Run
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state import losses, origins
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Function, Origin, Site, Value
from shapecheck._findings import Note

_MAX_ANCESTORS = 100
# The source of such a tensor stays an unknown, as the tools expect. It is one of its own.
_ANNOTATIONS: WeakKeyDictionary[Unknown, Origin] = WeakKeyDictionary()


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
    for tensor in () if function.source.is_stub else tensors_in(result):
        is_trusted = not any(tensor is other for other in known) and has_rank(m, tensor)
        if is_trusted and (cause := losses.cause_of(tensor)):
            tensor.source = own = cause.derived()
            site = Site(function.source, getattr(function.node, "returns", None))
            _ANNOTATIONS[own] = Origin(f'the result annotation of "{function.title}"', site)


def notes_on(m: Machine, operands: Sequence[TensorValue]) -> list[Note]:
    """Name the nearest such annotation behind `operands`, since the mistake may be in it."""
    tensors = [] if m.reporter.quiet else list(operands)
    for tensor in tensors:
        source = tensor.source
        if type(source) is Unknown and (annotation := _ANNOTATIONS.get(source)):
            place = origins.place(annotation.site, m.frames[0].source)
            return [Note.at(f"this takes {annotation.label} on trust", place)]
        if isinstance(source, Origin) and len(tensors) < _MAX_ANCESTORS:
            tensors += source.inputs
    return []

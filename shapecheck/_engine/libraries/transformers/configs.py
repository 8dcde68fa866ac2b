"""The natives of `stubs/transformers`."""

from __future__ import annotations

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.sizes import configured_int
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, reflection
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Class,
    Dict,
    Field,
    Instance,
    Origin,
    Value,
)


@native("_transformers.set_fields")
def _set_fields(m: Machine, config: Value, given: Value) -> Value:
    """Set each annotated name of a config's classes, and give the arguments that are left."""
    if not (isinstance(config, Instance) and isinstance(given, Dict)):
        return MISSING
    left = dict(given.slots)
    fields = {name: f for cls in reversed(config.cls.mro) for name, f in cls.fields.items()}
    for name, (note, _) in fields.items():
        if note and reflection.wrapper_of(note) == "ClassVar":
            continue
        value = left.pop(name, MISSING)
        if value is MISSING and name not in config.slots:
            value = attributes.in_classes(m, config.cls.mro, name)
        if isinstance(value, Field):
            value = reflection.initial_value(m, value)
        if value is not MISSING:
            m.heap.write(config, name, value)
    return Dict(left)


@native("_transformers.saved_size")
def _saved_size(m: Machine, name: Value) -> Value:
    """A size that is written in a checkpoint."""
    size = configured_int(str(name))
    m.facts = m.facts.assume(at_least(size, 1)) or m.facts
    return size


@native("_transformers.is_theirs")
def _is_theirs(m: Machine, cls: Value) -> bool:
    """Whether a class is one of the library's own."""
    return isinstance(cls, Class) and cls.scope.source.name.partition(".")[0] == "transformers"


@native("_transformers.field_names")
def _field_names(m: Machine, output: Value) -> Value:
    return tuple(reflection.fields_of(output.cls)) if isinstance(output, Instance) else MISSING


@native("_transformers.stand_in")
def _stand_in(m: Machine, instance: Value) -> None:
    """An object stands for one of some class that a checkpoint chooses."""
    if isinstance(instance, Instance):
        instance.is_sample = True


@native("_transformers.made_by")
def _made_by(m: Machine, maker: Value, tensor: Value) -> Value:
    """A new tensor, with what notes are to say that it comes from."""
    if isinstance(tensor, TensorValue):
        tensor.source = Origin(str(maker), m.site)
    return tensor

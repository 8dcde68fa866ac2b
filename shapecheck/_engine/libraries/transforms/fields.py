"""Dataclasses whose fields are the children of a pytree."""

from __future__ import annotations

from shapecheck._engine.libraries.stdlib import records
from shapecheck._engine.libraries.transforms.pytrees import STATIC_FIELDS
from shapecheck._engine.objects import externals, reflection
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Arguments, Class, Field, Value


def as_dataclass(m: Machine, cls: Class, **options: Value) -> None:
    externals.call(m, "dataclasses.dataclass", Arguments((cls,), options))


def as_pytree(m: Machine, cls: Class) -> None:
    """The fields of a dataclass are its children, unless they are marked as static."""
    fields = {name: records.default_of(m, cls, name) for name in reflection.fields_of(cls)}
    static = [name for name, field in fields.items() if field.metadata.get("static", False)]
    cls.slots[STATIC_FIELDS] = tuple(static)


def new_field(m: Machine, options: dict[str, Value], **metadata: Value) -> Value:
    field = externals.call(m, "dataclasses.field", Arguments((), options))
    if type(field) is Field:
        field.metadata = metadata
    return field

"""Classes that are made from their fields: dataclasses, named tuples and enums."""

from __future__ import annotations

import ast

from shapecheck._interpreter import attributes, calls, contracts, mappings, sequences, syntax
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import (
    Arguments,
    Class,
    Deferred,
    Descriptor,
    Function,
    Instance,
    Scope,
    Value,
    is_constant,
)

STYLES = {
    "typing.NamedTuple": "namedtuple",
    "typing.TypedDict": "typeddict",
    "enum.Enum": "enum",
}


class Field:
    """What `dataclasses.field` returns."""

    def __init__(self, default: Value, factory: Value, in_init: bool, keyword_only: bool) -> None:
        self.default, self.factory = default, factory
        self.in_init, self.keyword_only = in_init, keyword_only


def finish(m: Machine, cls: Class) -> None:
    """Complete a class whose body has run."""
    if cls.style == "namedtuple":
        cls.fields = fields_of(cls)
    if cls.style != "enum":
        return
    for name, value in list(cls.slots.items()):
        if name[0] != "_" and not isinstance(value, (Function, Descriptor, Deferred)):
            twins = [
                other
                for other in members_of(cls)
                if is_constant(value)
                and is_constant(other.slots["value"])
                and other.slots["value"] == value
            ]
            member = twins[0] if twins else Instance(cls)
            member.slots.setdefault("name", name)
            member.slots.setdefault("value", value)
            cls.slots[name] = member


def members_of(cls: Class) -> list[Instance]:
    found = [value for value in cls.slots.values() if getattr(value, "cls", None) is cls]
    return list(dict.fromkeys(found))


def fields_of(cls: Class) -> dict[str, tuple[ast.expr | None, Scope]]:
    """The fields in order, inherited ones included."""
    merged = {}
    for base in reversed(cls.mro):
        merged.update(base.fields if base.style else {})
    return {
        name: field
        for name, field in merged.items()
        if name != "_" and _wrapper(field[0]) != "ClassVar"
    }


def build(m: Machine, cls: Class, arguments: Arguments) -> Value:
    """Call a class that is a named tuple, a typed dict or an enum."""
    if cls.style == "typeddict":
        result = mappings.as_dict(m, ())
        for other in arguments.positional:
            mappings.update(m, result, other)
        result.slots.update(arguments.keywords)
        if arguments.open:
            result.slots[REST] = m.unknown("it comes from a mapping that is not known")
        return result
    if cls.style == "enum":
        wanted = arguments.positional[0] if arguments.positional else MISSING
        for member in members_of(cls):
            value = member.slots["value"]
            if member is wanted or (is_constant(wanted) and is_constant(value) and value == wanted):
                return member
        return m.unknown(f"it is some member of {cls.name}")
    values = _bind(m, cls, arguments)
    if values is None:
        return m.unknown(f"the arguments do not fit {cls.name}")
    return sequences.record(cls, values.values())


def initialise(m: Machine, cls: Class, instance: Instance, arguments: Arguments) -> None:
    """The `__init__` that `@dataclass` writes for `cls`."""
    values = _bind(m, cls, arguments)
    if values is None:
        m.heap.write(instance, REST, m.unknown(f"the arguments do not fit {cls.name}"))
        return
    passing = [name for name, field in fields_of(cls).items() if _wrapper(field[0]) == "InitVar"]
    for name, value in values.items():
        if name not in passing:
            attributes.store(m, instance, name, value)
    after = attributes.special_method(m, instance, "__post_init__")
    if after is not MISSING:
        calls.call(m, after, Arguments(tuple([values[name] for name in passing])))


def _bind(m: Machine, cls: Class, arguments: Arguments) -> dict[str, Value] | None:
    fields = fields_of(cls)
    defaults = {name: default_of(m, cls, name) for name in fields}
    by_position = [
        name for name, field in defaults.items() if field.in_init and not field.keyword_only
    ]
    given = dict(zip(by_position, arguments.positional, strict=False))
    fits = sequences.is_exact(arguments.positional) and len(given) == len(arguments.positional)
    if not fits or not set(arguments.keywords) <= set(fields):
        return None
    given |= arguments.keywords
    given = contracts.check_fields(m, cls, fields, given)
    values = {}
    for name, field in defaults.items():
        value = given.get(name, MISSING)
        if value is MISSING and field.factory is not MISSING and not arguments.open:
            value = calls.call(m, field.factory, Arguments())
        elif value is MISSING and not arguments.open:
            value = field.default
        values[name] = m.unknown(f"the field {name} is not known") if value is MISSING else value
    return values


def default_of(m: Machine, cls: Class, name: str) -> Field:
    value = attributes.in_classes(m, cls.mro, name)
    if isinstance(value, Field):
        return value
    # A subclass may turn a field into a property, which has no default to give.
    value = MISSING if isinstance(value, Descriptor) else value
    owner = next(base for base in cls.mro if name in base.fields)
    order = list(owner.fields) if "_" in owner.fields else []
    after_marker = "_" in order and order.index("_") < order.index(name)
    return Field(value, MISSING, True, owner.keyword_only or after_marker)


def _wrapper(annotation: ast.expr | None) -> str:
    inner = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    return inner.id if isinstance(inner, ast.Name) else syntax.last_name(inner)

"""Classes that are made from their fields: dataclasses, named tuples and enums."""

from __future__ import annotations

from shapecheck._engine.contracts import checks
from shapecheck._engine.libraries.stdlib import functions
from shapecheck._engine.objects import attributes, mappings, reflection, sequences
from shapecheck._engine.state import copying, holdings
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import BASES, SENTINELS, Library, native, register
from shapecheck._engine.state.stretches import is_exact, new_record
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Bound,
    Class,
    ClassStyle,
    Deferred,
    Descriptor,
    Dict,
    External,
    Field,
    Function,
    Instance,
    List,
    Scope,
    Value,
    is_constant,
    unknown_truth,
)


def _finish(cls: Class) -> None:
    """Complete a class whose body has run."""
    if cls.style is ClassStyle.NAMED_TUPLE:
        cls.fields = reflection.fields_of(cls)
    if cls.style is not ClassStyle.ENUM:
        return
    for name, value in list(cls.slots.items()):
        if name[0] != "_" and not isinstance(value, (Function, Descriptor, Deferred)):
            twins = [
                other
                for other in reflection.members_of(cls)
                if is_constant(value)
                and is_constant(other.slots["value"])
                and other.slots["value"] == value
            ]
            member = twins[0] if twins else Instance(cls)
            member.slots.setdefault("name", name)
            member.slots.setdefault("value", value)
            cls.slots[name] = member


def _build(m: Machine, cls: Class, arguments: Arguments) -> Value:
    """Call a class that is a named tuple, a typed dict or an enum."""
    if cls.style is ClassStyle.TYPED_DICT:
        result = Dict()
        for other in arguments.positional:
            mappings.update(m, result, other)
        fields, result.declared = reflection.fields_of(cls), cls
        given = {name: value for name, value in arguments.keywords.items() if name in fields}
        result.slots.update(
            (arguments.keywords | checks.check_fields(m, cls, fields, given)).items()
        )
        if arguments.open:
            result.slots[REST] = m.unknown(
                Cause.UNDECIDED, "it comes from a mapping that is not known"
            )
        return result
    if cls.style is ClassStyle.ENUM:
        wanted = arguments.first if arguments.positional else MISSING
        for member in reflection.members_of(cls):
            value = member.slots["value"]
            if member is wanted or (is_constant(wanted) and is_constant(value) and value == wanted):
                return member
        return m.unknown(Cause.DATA, f"it is some member of {cls.name}")
    values = _bind(m, cls, arguments)
    if values is None:
        return m.unknown(Cause.BAD_ARGUMENTS, f"the arguments do not fit {cls.name}")
    return new_record(cls, values.values())


def _initialise(m: Machine, cls: Class, instance: Instance, arguments: Arguments) -> None:
    """The `__init__` that `@dataclass` writes for `cls`."""
    values = _bind(m, cls, arguments)
    if values is None:
        m.heap.write(
            instance, REST, m.unknown(Cause.BAD_ARGUMENTS, f"the arguments do not fit {cls.name}")
        )
        return
    kept = _kept_fields(cls)
    for name, value in values.items():
        if name in kept:
            attributes.store(m, instance, name, value)
    passed = [value for name, value in values.items() if name not in kept]
    attributes.call_special(m, instance, "__post_init__", *passed)


def _kept_fields(cls: Class) -> list[str]:
    """An `InitVar` is only passed on to `__post_init__`."""
    return [
        name
        for name, (annotation, _) in reflection.fields_of(cls).items()
        if not (annotation and reflection.wrapper_of(annotation) == "InitVar")
    ]


def _bind(m: Machine, cls: Class, arguments: Arguments) -> dict[str, Value] | None:
    fields = reflection.fields_of(cls)
    defaults = {name: default_of(m, cls, name) for name in fields}
    by_position = [
        name for name, field in defaults.items() if field.in_init and not field.keyword_only
    ]
    given = dict(zip(by_position, arguments.positional, strict=False))
    fits = is_exact(arguments.positional) and len(given) == len(arguments.positional)
    if not fits or not set(arguments.keywords) <= set(fields):
        return None
    given |= arguments.keywords
    given = checks.check_fields(m, cls, fields, given)
    values: dict[str, Value] = {}
    for name, field in defaults.items():
        value = given.get(name, MISSING)
        if value is MISSING and not arguments.open:
            value = reflection.initial_value(m, field)
        values[name] = (
            m.unknown(Cause.UNDECIDED, f"the field {name} is not known")
            if value is MISSING
            else value
        )
    return values


def default_of(m: Machine, cls: Class, name: str) -> Field:
    value = attributes.in_classes(m, cls.mro, name)
    if type(value) is Field:
        return value
    # A subclass may turn a field into a property, which has no default to give.
    value = MISSING if type(value) is Descriptor else value
    owner = cls if name in cls.fields else next(base for base in cls.mro if name in base.fields)
    order = list(owner.fields) if "_" in owner.fields else []
    after_marker = "_" in order and order.index("_") < order.index(name)
    return Field(value, MISSING, True, owner.keyword_only or after_marker)


@native("dataclasses.dataclass")
def _dataclass(m: Machine, cls: Value = MISSING, /, **options: Value) -> Value:
    if cls is MISSING:
        return Bound(External("dataclasses.dataclass"), Arguments((), options))
    if isinstance(cls, Class):
        cls.style, cls.keyword_only = ClassStyle.DATACLASS, options.get("kw_only") is True
        if "__init__" not in cls.slots and options.get("init", True) is True:
            cls.slots["__init__"] = functions.wrapper("dataclasses.__init__", cls)
    return cls


@native("dataclasses.__init__", raw=True)
def _dataclass_init(m: Machine, arguments: Arguments) -> None:
    cls, instance = arguments.positional[:2]
    if isinstance(cls, Class) and isinstance(instance, Instance):
        _initialise(m, cls, instance, arguments.without_first(2))


@native("dataclasses.field")
def _field(
    m: Machine, *, default: Value = MISSING, default_factory: Value = MISSING, **options: Value
) -> Value:
    return Field(
        default, default_factory, options.get("init", True) is True, options.get("kw_only") is True
    )


@native("dataclasses.replace")
def _replace(m: Machine, original: Value, /, **changes: Value) -> Value:
    if not isinstance(original, Instance):
        return m.unknown(Cause.UNDECIDED, "it is a copy of something unknown")
    kept = {
        name: original.slots[name]
        for name in reflection.fields_of(original.cls)
        if name in original.slots and default_of(m, original.cls, name).in_init
    }
    return m.call(original.cls, Arguments((), kept | changes))


@native("dataclasses.asdict")
def _as_dict(m: Machine, instance: Value) -> Value:
    if not isinstance(instance, Instance):
        return MISSING
    return Dict.of(
        {name: _copied(m, attributes.get(m, instance, name)) for name in _kept_fields(instance.cls)}
    )


def _copied(m: Machine, value: Value) -> Value:
    """`asdict` copies deeply, and turns the dataclasses that it meets into dicts."""
    if any(type(one) is Instance for one in holdings.inside(holdings.objects_in(value))):
        return m.unknown(Cause.NOT_MODELLED, "it is a copy")
    return copying.deep_copy(m, value) if isinstance(value, (List, Dict, tuple)) else value


@native("collections.namedtuple")
def _namedtuple(m: Machine, name: Value, fields: Value, *, defaults: Value = ()) -> Value:
    given = (
        fields.replace(",", " ").split()
        if isinstance(fields, str)
        else sequences.items_of(m, fields)
    )
    names = [field for field in given if isinstance(field, str)]
    if not isinstance(name, str) or len(names) < len(given):
        return MISSING
    scope = Scope(m.frame.source)
    cls = Class(name, m.frame.node, scope)
    cls.style, cls.fields = ClassStyle.NAMED_TUPLE, dict.fromkeys(names, (None, scope))
    cls.slots.update(
        zip(reversed(names), reversed(sequences.items_of(m, defaults or ())), strict=False)
    )
    return cls


_ABSENT = External("dataclasses.MISSING")


@native("dataclasses.is_dataclass")
def _is_dataclass(m: Machine, value: Value) -> Value:
    cls = getattr(value, "cls", value)
    return (isinstance(cls, Class) and cls.style is ClassStyle.DATACLASS) or unknown_truth()


@native("dataclasses.fields")
def _fields(m: Machine, value: Value) -> Value:
    cls = getattr(value, "cls", value)
    if (
        not isinstance(cls, Class)
        or cls.style is not ClassStyle.DATACLASS
        or getattr(value, "is_sample", False)
    ):
        return MISSING
    found = []
    for name in _kept_fields(cls):
        field = default_of(m, cls, name)
        slots: dict[str, Value] = {
            "name": name,
            "default": _ABSENT if field.default is MISSING else field.default,
            "default_factory": _ABSENT if field.factory is MISSING else field.factory,
            "init": field.in_init,
        }
        found.append(
            reflection.namespace(
                m, slots, m.unknown(Cause.NOT_MODELLED, "it is part of a field's declaration")
            )
        )
    return tuple(found)


class Records(Library):
    def instantiate(self, m: Machine, cls: Class, arguments: Arguments) -> Value:
        return MISSING if cls.style in (None, ClassStyle.DATACLASS) else _build(m, cls, arguments)

    def complete_class(self, m: Machine, cls: Class) -> None:
        _finish(cls)


register(Records())
SENTINELS.add(_ABSENT.name)
BASES["typing.NamedTuple"] = ClassStyle.NAMED_TUPLE
BASES["typing.TypedDict"] = ClassStyle.TYPED_DICT
BASES["enum.Enum"] = ClassStyle.ENUM

"""Builtins that read and set attributes, and functions that make classes."""

from __future__ import annotations

from shapecheck._algebra.conditions import Flag
from shapecheck._interpreter import (
    attributes,
    calls,
    guards,
    mappings,
    natives,
    records,
    sequences,
)
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives import kinds
from shapecheck._interpreter.natives.registry import native
from shapecheck._interpreter.values import (
    Arguments,
    Bound,
    Class,
    Descriptor,
    Dict,
    External,
    Instance,
    Record,
    Scope,
    Super,
    Value,
    unknown_truth,
)


@native("builtins.type")
def _type(m: Machine, value: Value) -> Value:
    if isinstance(value, (Instance, Record)) and not getattr(value, "is_sample", False):
        return value.cls
    kind = natives.builtin_type(value)
    is_plain = kind is not None and (kind is not tuple or type(value) is tuple) and kind is not dict
    return (
        External(f"builtins.{kind.__name__}")
        if kind and is_plain
        else m.unknown("its type is not known")
    )


@native("builtins.callable")
def _callable(m: Machine, value: Value) -> Value:
    return kinds.is_instance(m, value, External("typing.Callable"))


@native("builtins.object.__getattribute__")
def _get_plainly(m: Machine, owner: Value, name: Value) -> Value:
    if not (isinstance(owner, Instance) and isinstance(name, str)):
        return m.unknown("it is an attribute of unknown name")
    found = attributes.of_instance(m, owner, name, plainly=True)
    return guards.fails(m, "AttributeError") if found is MISSING else mappings.if_there(m, found)


@native("builtins.getattr")
def _getattr(m: Machine, owner: Value, name: Value, default: Value = MISSING) -> Value:
    if not isinstance(name, str):
        return m.unknown("it is an attribute of unknown name")
    if default is MISSING:
        return attributes.get(m, owner, name)
    return mappings.or_else(m, _if_any(m, owner, name), default)


@native("builtins.hasattr")
def _hasattr(m: Machine, owner: Value, name: Value) -> Value:
    if not isinstance(name, str):
        return unknown_truth()
    found = _if_any(m, owner, name)
    return Flag(("has", found)) if isinstance(found, External) else mappings.presence(found)


def _if_any(m: Machine, owner: Value, name: str) -> Value:
    return attributes.unless_it_raises(m, lambda: attributes.find(m, owner, name))


@native("builtins.setattr")
def _setattr(m: Machine, owner: Value, name: Value, value: Value) -> None:
    attributes.store(m, owner, name, value)


@native("builtins.delattr")
def _delattr(m: Machine, owner: Value, name: Value) -> Value:
    if not (isinstance(owner, Instance) and isinstance(name, str)):
        return NotImplemented
    attributes.delete(m, owner, name)
    return None


@native("builtins.object.__setattr__")
def _set_plainly(m: Machine, owner: Value, name: Value, value: Value) -> None:
    attributes.store(m, owner, name, value, plainly=True)


@native("builtins.object.__init__", "builtins.object.__init_subclass__", "builtins.print", raw=True)
def _nothing(m: Machine, arguments: Arguments) -> None:
    return None


@native("builtins.object.__new__", raw=True)
def _new(m: Machine, arguments: Arguments) -> Value:
    cls = arguments.first
    return Instance(cls, m.site) if isinstance(cls, Class) else NotImplemented


@native("builtins.vars")
def _vars(m: Machine, owner: Value) -> Value:
    if not isinstance(owner, Instance):
        return m.unknown("its attributes are not known")
    view = Dict()
    view.slots, view.born = owner.slots, 0
    return view


@native("builtins.super")
def _super(m: Machine, cls: Value = None, receiver: Value = None) -> Value:
    if cls is None:
        frame = m.frame
        cls, receiver = frame.function and frame.function.owner, frame.receiver
    if isinstance(cls, Class) and isinstance(receiver, (Instance, Class, Record)):
        return Super(cls, receiver)
    return m.unknown("the base class is not known")


@native("builtins.property")
def _property(m: Machine, fget: Value, fset: Value = None, **options: Value) -> Value:
    return Descriptor("property", fget, fset)


@native("builtins.property.setter")
def _setter(m: Machine, original: Descriptor, setter: Value) -> Value:
    return Descriptor("property", original.function, setter)


@native("functools.cached_property")
def _cached_property(m: Machine, function: Value) -> Value:
    return Descriptor("cached_property", function)


@native("builtins.classmethod")
def _classmethod(m: Machine, function: Value) -> Value:
    return Descriptor("classmethod", function)


@native("builtins.staticmethod")
def _staticmethod(m: Machine, function: Value) -> Value:
    return Descriptor("staticmethod", function)


@native("dataclasses.dataclass")
def _dataclass(m: Machine, cls: Value = MISSING, /, **options: Value) -> Value:
    if cls is MISSING:
        return Bound(External("dataclasses.dataclass"), Arguments((), options))
    if isinstance(cls, Class):
        cls.style, cls.keyword_only = "dataclass", options.get("kw_only") is True
        if "__init__" not in cls.slots and options.get("init", True) is True:
            init = cls.slots["__init__"] = Bound(
                External("dataclasses.__init__"), Arguments((cls,))
            )
            init.is_wrapper = True
    return cls


@native("dataclasses.__init__", raw=True)
def _dataclass_init(m: Machine, arguments: Arguments) -> None:
    cls, instance, *rest = arguments.positional
    if isinstance(instance, Instance):
        records.initialise(
            m, cls, instance, Arguments(tuple(rest), arguments.keywords, arguments.open)
        )


@native("dataclasses.field")
def _field(
    m: Machine, *, default: Value = MISSING, default_factory: Value = MISSING, **options: Value
) -> Value:
    return records.Field(
        default, default_factory, options.get("init", True) is True, options.get("kw_only") is True
    )


@native("dataclasses.replace")
def _replace(m: Machine, original: Value, /, **changes: Value) -> Value:
    if not isinstance(original, Instance):
        return m.unknown("it is a copy of something unknown")
    kept = {
        name: original.slots[name]
        for name in records.fields_of(original.cls)
        if name in original.slots
    }
    return calls.call(m, original.cls, Arguments((), kept | changes))


@native("dataclasses.asdict")
def _as_dict(m: Machine, instance: Value) -> Value:
    if not isinstance(instance, Instance):
        return NotImplemented
    values = {name: attributes.get(m, instance, name) for name in records.fields_of(instance.cls)}
    return Dict(
        {k: m.unknown("it is a copy") if isinstance(v, Instance) else v for k, v in values.items()}
    )


@native("collections.namedtuple")
def _namedtuple(m: Machine, name: Value, fields: Value, *, defaults: Value = ()) -> Value:
    names = (
        fields.replace(",", " ").split()
        if isinstance(fields, str)
        else sequences.items_of(m, fields)
    )
    if not all(isinstance(text, str) for text in (name, *names)):
        return NotImplemented
    scope = Scope(m.frame.source)
    cls = Class(name, m.frame.node, scope)
    cls.style, cls.fields = "namedtuple", dict.fromkeys(names, (None, scope))
    cls.slots.update(
        zip(reversed(names), reversed(sequences.items_of(m, defaults or ())), strict=False)
    )
    return cls


@native("sys.exit", "builtins.exit", "builtins.quit", "typing.assert_never", raw=True)
def _exit(m: Machine, arguments: Arguments) -> None:
    guards.raises(m, "SystemExit")

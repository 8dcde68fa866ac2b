"""Builtins that read and set attributes, and functions that make classes."""

from __future__ import annotations

from shapecheck._algebra.conditions import Flag, unread_test
from shapecheck._engine.libraries.builtins import kinds
from shapecheck._engine.objects import attributes, candidates, mappings, reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state import forgetting, raising
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import may_be_absent
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    Class,
    Descriptor,
    DescriptorKind,
    External,
    Instance,
    Module,
    Record,
    Super,
    Value,
    builtin_type,
    method,
    unknown_truth,
)

_OF_CONTAINERS = ("__len__", "__iter__", "__contains__", "__setitem__")


@native("builtins.type")
def _type(m: Machine, value: Value) -> Value:
    if isinstance(value, (Instance, Record)) and not getattr(value, "is_sample", False):
        return value.cls
    kind = builtin_type(value)
    # These also stand for an `OrderedDict`, a frozen set, and a library's own class of tuples.
    is_vague = kind in (dict, set) or (kind is tuple and type(value) is not tuple)
    if kind and not is_vague:
        return External(f"builtins.{kind.__name__}")
    cls = m.unknown(Cause.UNDECIDED, "its type is not known")
    cls.is_unread_answer = kinds.has_fixed_type(value)
    return cls


@native("builtins.callable")
def _callable(m: Machine, value: Value) -> Value:
    return kinds.is_instance(m, value, External("typing.Callable"))


@native("builtins.object.__getattribute__")
def _get_plainly(m: Machine, owner: Value, name: Value) -> Value:
    if not (isinstance(owner, Instance) and isinstance(name, str)):
        return m.unknown(Cause.UNDECIDED, "it is an attribute of unknown name")
    found = attributes.of_instance(m, owner, name, plainly=True)
    return raising.fails(m, "AttributeError") if found is MISSING else mappings.if_there(m, found)


@native("builtins.getattr")
def _getattr(m: Machine, owner: Value, name: Value, default: Value = MISSING) -> Value:
    if not isinstance(name, str):
        found = m.unknown(Cause.UNDECIDED, "it is an attribute of unknown name")
        if isinstance(owner, Instance) and not getattr(name, "prefix", ""):
            found.may_be_method_of = owner
        elif isinstance(owner, Unknown):
            found.may_lie_within(owner.roots)
        return candidates.among(m, found, _named_like(owner, name))
    if default is MISSING:
        return attributes.get(m, owner, name)
    return mappings.or_else(m, _if_any(m, owner, name), default)


def _named_like(owner: Value, name: Value) -> list[Value]:
    """The attributes and the checked code's own methods that an unknown `name` may pick."""
    if not isinstance(owner, Instance):
        return []
    members = {one.name: method(one, owner) for one in owner.cls.plain_methods[::-1]}
    named = [*members.items(), *owner.slots.items()]
    return [value for key, value in named if mappings.may_name(name, key)]


@native("builtins.hasattr")
def _hasattr(m: Machine, owner: Value, name: Value) -> Value:
    if not isinstance(name, str):
        return unknown_truth()
    if kinds.may_be_scalar(owner) and name in _OF_CONTAINERS:
        return unread_test((owner, name))
    found = _if_any(m, owner, name)
    if kinds.has_fixed_type(owner) and may_be_absent(found):
        return unread_test((owner, name))
    return Flag(("has", found)) if isinstance(found, External) else mappings.presence(found)


def _if_any(m: Machine, owner: Value, name: str) -> Value:
    return attributes.unless_it_raises(m, lambda: attributes.find(m, owner, name))


@native("builtins.setattr")
def _setattr(m: Machine, owner: Value, name: Value, value: Value) -> None:
    attributes.store(m, owner, name, value)


@native("builtins.delattr")
def _delattr(m: Machine, owner: Value, name: Value) -> Value:
    if not (isinstance(owner, Instance) and isinstance(name, str)):
        return MISSING
    attributes.delete(m, owner, name)
    return None


@native("builtins.object.__setattr__")
def _set_plainly(m: Machine, owner: Value, name: Value, value: Value) -> None:
    mappings.note_bypass(m, owner, name, value)
    attributes.store(m, owner, name, value, plainly=True)


@native("builtins.object.__init__", "builtins.object.__init_subclass__", raw=True)
def _nothing(m: Machine, arguments: Arguments) -> None:
    return None


@native("builtins.object.__new__", raw=True)
def _new(m: Machine, arguments: Arguments) -> Value:
    cls = arguments.first
    return Instance(cls, m.site) if isinstance(cls, Class) else MISSING


@native("builtins.vars")
def _vars(m: Machine, owner: Value) -> Value:
    if isinstance(owner, (Choice, Unknown)):
        return attributes.get(m, owner, "__dict__")
    if isinstance(owner, Module):
        return reflection.globals_of(m, owner)
    if not isinstance(owner, Instance):
        return m.unknown(Cause.UNDECIDED, "its attributes are not known")
    return reflection.variables_of(owner)


@native("builtins.super")
def _super(m: Machine, cls: Value = None, receiver: Value = None) -> Value:
    if cls is None:
        frame = m.frame
        cls, receiver = frame.function and frame.function.owner, frame.receiver
    if isinstance(cls, Class) and isinstance(receiver, (Instance, Class, Record)):
        return Super(cls, receiver)
    return m.unknown(Cause.UNDECIDED, "the base class is not known")


@native("builtins.property")
def _property(m: Machine, fget: Value, fset: Value = None, **options: Value) -> Value:
    return Descriptor(DescriptorKind.PROPERTY, fget, fset)


@native("builtins.property.setter")
def _setter(m: Machine, original: Value, setter: Value) -> Value:
    if not isinstance(original, Descriptor):
        return MISSING
    return Descriptor(DescriptorKind.PROPERTY, original.function, setter, original.deleter)


@native("builtins.property.deleter")
def _deleter(m: Machine, original: Value, deleter: Value) -> Value:
    if not isinstance(original, Descriptor):
        return MISSING
    return Descriptor(DescriptorKind.PROPERTY, original.function, original.setter, deleter)


@native("builtins.classmethod")
def _classmethod(m: Machine, function: Value) -> Value:
    return Descriptor(DescriptorKind.CLASS_METHOD, function)


@native("builtins.staticmethod")
def _staticmethod(m: Machine, function: Value) -> Value:
    return Descriptor(DescriptorKind.STATIC_METHOD, function)


@native("builtins.exit", "builtins.quit", raw=True)
def leave(m: Machine, arguments: Arguments) -> None:
    raising.raises(m, "SystemExit")


@native("builtins.object")
def _object(m: Machine) -> Value:
    """A sentinel, which is only ever compared by identity."""
    return reflection.namespace(m, {})


@native("builtins.locals")
def _locals(m: Machine) -> Value:
    variables = m.unknown(Cause.NOT_MODELLED, "locals is not modelled")
    candidates.lend(m, variables, m.frame.scope.slots.values())
    return variables


@native("builtins.exec", "builtins.globals", raw=True)
def _globals(m: Machine, arguments: Arguments) -> Value:
    """Scripts use these to override their settings."""
    scope = m.frame.scope.top
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "the module's variables may be set by name")
    if scope.module is None and (arguments.positional or syntax.sets_globals(scope.source.tree)):
        forgetting.forget_data(m, scope, cause)
    elif scope.module is None:
        candidates.lend(m, cause, scope.slots.values())
    return cause

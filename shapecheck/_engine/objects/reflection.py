"""What programs ask of classes and functions, and the classes that stubs stand in for."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import cast

from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import STAND_INS
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Class,
    ClassStyle,
    Dict,
    External,
    Field,
    Function,
    Instance,
    Module,
    Rest,
    Scope,
    Value,
)


def stand_in(m: Machine, value: Value) -> Value:
    """`value`, or the class of a stub that stands in for it."""
    found = STAND_INS.get(value.name) if isinstance(value, External) else None
    return m.stub_member(*found) if found else value


def namespace(m: Machine, slots: Mapping[str, Value], rest: Value = MISSING) -> Instance:
    """A plain object with these attributes. With `rest`, it may have others."""
    cls = m.stub_member("_python", "SimpleNamespace")
    assert isinstance(cls, Class)
    instance = Instance(cls, m.site)
    instance.slots.update(slots.items())
    if rest is not MISSING:
        instance.slots[REST] = rest
    return instance


def variables_of(owner: Instance) -> Dict:
    """`vars(owner)`: a view, through which the attributes can be changed."""
    view = Dict()
    view.slots, view.born = cast("dict[Value | Rest, Value]", owner.slots), 1
    view.attributes_of = owner
    return view


def globals_of(m: Machine, module: Module) -> Unknown:
    """`vars(module)`. Whatever may change it makes the module's variables unknown."""
    view = m.unknown(Cause.UNDECIDED, "it is one of a module's variables")
    view.may_be = (module,)
    return view


def of_class(cls: Class, name: str) -> Value:
    """An attribute that every class has, or MISSING."""
    if name in ("__name__", "__qualname__"):
        return cls.name
    if cls.is_stub:
        return MISSING
    if name == "__module__":
        return cls.scope.source.name
    return Dict(dict(cls.slots.items())) if name == "__dict__" else MISSING


def of_function(m: Machine, function: Function, name: str) -> Value:
    """An attribute that every function has, or MISSING."""
    if name in ("__name__", "__qualname__"):
        return function.name if name == "__name__" else function.title
    if name in ("__defaults__", "__kwdefaults__") and _has_mutable_defaults(function, name):
        forgetting.note_patch(m, function)
    if name != "__code__" or function.source.is_stub:
        return MISSING
    node = function.node
    spec = node.args
    names = [*syntax.parameter_names(node)]
    if spec.vararg:
        names.remove(spec.vararg.arg)
        names.insert(len(names) - bool(spec.kwarg), spec.vararg.arg)
    names += syntax.local_names(node)
    code: dict[str, Value] = {
        "co_varnames": tuple(dict.fromkeys(names)),
        "co_argcount": len(spec.posonlyargs) + len(spec.args),
    }
    return namespace(m, code, m.unknown(Cause.NOT_MODELLED, "it is part of a code object"))


def _has_mutable_defaults(function: Function, name: str) -> bool:
    """Whether the defaults can be changed through the value of the attribute `name`."""
    spec = function.node.args
    if name == "__kwdefaults__":
        return any(spec.kw_defaults)
    return any(type(default) is not ast.Constant for default in spec.defaults)


@syntax.remembered
def patched_names(module: ast.Module) -> frozenset[str]:
    """The last names of the functions whose defaults a module replaces or stores into."""
    stores = [n for n in ast.walk(module) if type(getattr(n, "ctx", None)) is ast.Store]
    places = [node.value if isinstance(node, ast.Subscript) else node for node in stores]
    return frozenset(
        syntax.last_name(place.value)
        for place in places
        if isinstance(place, ast.Attribute) and place.attr in idioms.PATCHABLE
    )


def members_of(cls: Class) -> list[Instance]:
    found = [v for v in cls.slots.values() if isinstance(v, Instance) and v.cls is cls]
    return list(dict.fromkeys(found))


def plain_value(value: Value) -> Value:
    """A member of an enum of strings or ints equals its value. Anything else stands for itself."""
    if (
        type(value) is Instance
        and value.cls.style is ClassStyle.ENUM
        and value.cls.has_foreign_base
    ):
        return value.slots.get("value", value)
    return value


def fields_of(cls: Class) -> dict[str, tuple[ast.expr | None, Scope]]:
    """The fields in order, inherited ones included."""
    merged = {}
    for base in reversed(cls.mro):
        merged.update(base.fields if base.style else {})
    return {
        name: field
        for name, field in merged.items()
        if name != "_" and not (field[0] and wrapper_of(field[0]) == "ClassVar")
    }


def initial_value(m: Machine, field: Field) -> Value:
    """What a field holds when it is given nothing, or MISSING."""
    return field.default if field.factory is MISSING else m.call(field.factory, Arguments())


@syntax.remembered
def wrapper_of(annotation: ast.expr) -> str:
    inner = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    return inner.id if isinstance(inner, ast.Name) else syntax.last_name(inner)

"""What programs ask of classes and functions, and the classes that stubs stand in for."""

from __future__ import annotations

import re
from functools import partial

from shapecheck._interpreter import calls, forgetting, imports, records, syntax
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives.registry import FUNCTIONS, RAW, native
from shapecheck._interpreter.values import (
    Arguments,
    Class,
    Dict,
    External,
    Function,
    Instance,
    Value,
    unknown_truth,
)

# The class of `stubs/_python.pyi` that stands in for each of Python's own as a base.
_STAND_INS = {
    "builtins.dict": "Dict",
    "builtins.list": "List",
    "collections.OrderedDict": "Dict",
    "collections.defaultdict": "defaultdict",
    "collections.deque": "deque",
}
_SETS_GLOBALS = re.compile(r"globals\(\)(\.update|\[.*\] *=[^=])")
_ABSENT = External("dataclasses.MISSING")


def stand_in(m: Machine, value: Value) -> Value:
    """`value`, or the stub for it if it is one of Python's containers."""
    name = _STAND_INS.get(value.name) if isinstance(value, External) else None
    return imports.library_member(m, "_python", name) if name else value


def namespace(m: Machine, slots: dict[str, Value]) -> Instance:
    instance = Instance(imports.library_member(m, "_python", "SimpleNamespace"), m.site)
    instance.slots.update(slots)
    return instance


def of_class(m: Machine, cls: Class, name: str) -> Value:
    """An attribute that every class has, or MISSING."""
    if name in ("__name__", "__qualname__"):
        return cls.name
    if cls.is_stub:
        return MISSING
    if name == "__module__":
        return cls.scope.source.name
    return Dict({**cls.slots}) if name == "__dict__" else MISSING


def of_function(m: Machine, function: Function, name: str) -> Value:
    """An attribute that every function has, or MISSING."""
    if name in ("__name__", "__qualname__"):
        return function.name if name == "__name__" else function.title
    if name != "__code__" or function.source.is_stub:
        return MISSING
    node = function.node
    spec = node.args
    names = [parameter.arg for parameter in syntax.parameters_of(node)]
    if spec.vararg:
        names.remove(spec.vararg.arg)
        names.insert(len(names) - bool(spec.kwarg), spec.vararg.arg)
    names += syntax.local_names(node)
    code = {
        "co_varnames": tuple(dict.fromkeys(names)),
        "co_argcount": len(spec.posonlyargs) + len(spec.args),
        REST: m.unknown("it is part of a code object"),
    }
    return namespace(m, code)


def _build(name: str, m: Machine, arguments: Arguments) -> Value:
    return calls.call(m, stand_in(m, External(name)), arguments)


for _name in ("collections.defaultdict", "collections.deque"):
    FUNCTIONS[_name] = partial(_build, _name)
    RAW.add(_name)


@native("types.SimpleNamespace", "argparse.Namespace", raw=True)
def _namespace(m: Machine, arguments: Arguments) -> Value:
    instance = namespace(m, arguments.keywords)
    if arguments.open or arguments.positional:
        instance.slots[REST] = m.unknown("its attributes are not all known")
    return instance


@native("builtins.object")
def _object(m: Machine) -> Value:
    """A sentinel, which is only ever compared by identity."""
    return namespace(m, {})


@native("dataclasses.is_dataclass")
def _is_dataclass(m: Machine, value: Value) -> Value:
    cls = getattr(value, "cls", value)
    return (isinstance(cls, Class) and cls.style == "dataclass") or unknown_truth()


@native("dataclasses.fields")
def _fields(m: Machine, value: Value) -> Value:
    cls = getattr(value, "cls", value)
    if not isinstance(cls, Class) or cls.style != "dataclass" or getattr(value, "is_sample", False):
        return NotImplemented
    found = []
    for name in records.fields_of(cls):
        field = records.default_of(m, cls, name)
        slots = {
            "name": name,
            "default": _ABSENT if field.default is MISSING else field.default,
            "default_factory": _ABSENT if field.factory is MISSING else field.factory,
            "init": field.in_init,
            REST: m.unknown("it is part of a field's declaration"),
        }
        found.append(namespace(m, slots))
    return tuple(found)


@native("builtins.exec", "builtins.globals", raw=True)
def _globals(m: Machine, arguments: Arguments) -> Value:
    """Scripts use these to override their settings."""
    scope, cause = m.frame.scope, m.unknown("the module's variables may be set by name")
    while scope.parent is not None:
        scope = scope.parent
    if scope.module is None and (arguments.positional or _SETS_GLOBALS.search(scope.source.text)):
        forgetting.forget_data(m, scope, cause)
    return cause

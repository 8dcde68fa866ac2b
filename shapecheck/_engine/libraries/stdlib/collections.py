"""Containers and copies of them."""

from __future__ import annotations

from functools import partial

from shapecheck._engine.libraries.builtins import containers
from shapecheck._engine.objects import reflection
from shapecheck._engine.state import branches, copying
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import STAND_INS, native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import REST, Arguments, Choice, Dict, External, Instance, Value


def _build(name: str, m: Machine, arguments: Arguments) -> Value:
    return m.call(reflection.stand_in(m, External(name)), arguments)


@native("types.SimpleNamespace", "argparse.Namespace", raw=True)
def _namespace(m: Machine, arguments: Arguments) -> Value:
    instance = reflection.namespace(m, arguments.keywords)
    if arguments.open or arguments.positional:
        instance.slots[REST] = m.unknown(Cause.UNDECIDED, "its attributes are not all known")
    return instance


@native("copy.deepcopy")
def _deep_copy(m: Machine, value: Value, memo: Value = None) -> Value:
    classes = value.cls.mro if isinstance(value, Instance) else []
    owner = next((cls for cls in classes if "__deepcopy__" in cls.slots), None)
    if owner and owner.is_stub:
        return m.call(m.resolved(owner.slots["__deepcopy__"]), Arguments((value,)))
    return value.derived(value.kind) if isinstance(value, Unknown) else copying.deep_copy(m, value)


@native("copy.copy")
def _copy(m: Machine, value: Value) -> Value:
    if type(value) is Choice:
        return branches.for_each_option(m, value, partial(_copy, m))
    if copying.copies_itself(value, "__copy__"):
        return m.unknown(Cause.NOT_FOLLOWED, "its class says how it is copied")
    return copying.shallow_copy(value)


@native("collections.OrderedDict", raw=True)
def _ordered_dict(m: Machine, arguments: Arguments) -> Value:
    made = containers.new_dict(m, arguments)
    if isinstance(made, Dict):
        made.is_ordered = True
    return made


STAND_INS["collections.OrderedDict"] = "_python", "Dict"
for _name in ("defaultdict", "deque"):
    STAND_INS[f"collections.{_name}"] = "_python", _name
    native(f"collections.{_name}", raw=True)(partial(_build, f"collections.{_name}"))

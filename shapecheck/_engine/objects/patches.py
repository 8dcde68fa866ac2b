"""Operators that the checked code replaces, and with them the layers that call those.

A layer's stub does not call the function of its operator, but names the same rule.
"""

from __future__ import annotations

from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import MISSING, External, Function, Module, Value

# `m.world` maps this and the name of a rule to the names of that rule's replaced functions.
_PATCHED = External("patched operators")


def note(m: Machine, module: Module, name: str, value: Value) -> None:
    if module.source is None or not module.source.is_stub:
        return
    original = m.stub_member(module.name, name)
    if not isinstance(original, Function) or "rule" not in original.marks:
        return
    key = _PATCHED, syntax.text_of(original.marks["rule"])
    if isinstance(names := m.world.slots.get(key, ()), tuple):
        others = tuple([other for other in names if other != name])
        m.heap.write(m.world, key, (others or MISSING) if value is original else (*others, name))


def affect(m: Machine, method: Function) -> bool:
    """Whether a layer's `method` may call an operator that has been replaced."""
    rule = method.marks.get("rule")
    return rule is not None and (_PATCHED, syntax.text_of(rule)) in m.world.slots

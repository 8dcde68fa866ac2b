"""The hooks of modules. Each is kept with its handle, which says whether it is still in place."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from shapecheck._algebra.conditions import Condition
from shapecheck._engine.objects import attributes, comparisons
from shapecheck._engine.state import branches
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    Instance,
    Many,
    Value,
    unknown_truth,
)

# The attribute that holds the hooks which each method adds.
KINDS = {"register_forward_hook": "_output_hooks", "register_forward_pre_hook": "_input_hooks"}


@native("torch.module.own_hooks")
def _own_hooks(m: Machine, owner: Value, kind: str) -> Value:
    """Those of one module, or of the class, which holds the hooks that run for every module."""
    return owner.slots.get(kind, ()) if isinstance(owner, (Instance, Class)) else MISSING


def _in_place(m: Machine, entries: Sequence[Value]) -> list[tuple[Value, Condition]] | None:
    """Each hook that may be in place, and when it is. None if they are not known."""
    found: list[tuple[Value, Condition]] = []
    for entry in entries:
        pair = entry.item if isinstance(entry, Many) else entry
        if not (isinstance(pair, tuple) and isinstance(handle := pair[-1], Instance)):
            return None
        when = comparisons.truth(m, handle.slots["is_active"])
        if isinstance(entry, Many) or m.decide(when) is not False:
            found.append((pair[0], unknown_truth() if isinstance(entry, Many) else when))
    return found


def may_replace(m: Machine, module: Instance, kind: str, *values: Value) -> bool:
    """Run the hooks of one kind. Whether any gives an answer, which takes the place of a value."""
    shared, own = attributes.in_classes(m, module.cls.mro, kind), module.slots.get(kind, ())
    if shared in ((), MISSING) and not own:
        return False
    if not (isinstance(shared, tuple) and isinstance(own, tuple)):
        return True
    if (hooks := _in_place(m, shared + own)) is None:
        return True
    given = Arguments((module, *values))
    with m.silenced():
        answers = [
            m.settle(branches.branch(m, when, partial(m.call, hook, given), lambda: None))
            for hook, when in hooks
        ]
    return any(answer is not None for answer in answers)


def may_change_members(m: Machine, cls: Class) -> bool:
    """Whether a global hook may replace what a module of class `cls` registers."""
    entries = attributes.in_classes(m, cls.mro, "_registration_hooks")
    if entries in ((), MISSING):
        return False
    return not isinstance(entries, tuple) or _in_place(m, entries) != []

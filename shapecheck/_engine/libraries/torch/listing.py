"""The modules, parameters and buffers that a module lists, in the order that torch gives them."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck._algebra.sizes import tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.builtins import iteration
from shapecheck._engine.libraries.torch import layers, registering
from shapecheck._engine.objects import sequences
from shapecheck._engine.state import joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import column, is_exact, may_be_absent
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Choice,
    Instance,
    Many,
    Value,
    is_constant,
    is_layer,
    is_open,
    parts_of,
)


@native("torch.module.list")
def _list(
    m: Machine, module: Value, what: str, named: Value, recurse: Value, once: Value = True
) -> Value:
    """The modules, parameters or buffers in `module`, as `what` says.

    Without `once` a shared one is listed under each name. None for it also lists empty names.
    """
    if not isinstance(module, Instance) or type(recurse) is not bool or not is_constant(once):
        return MISSING
    found = _listed(m, module, what, "", recurse, once, {id(module)})
    if what == "module" and recurse and not layers.own_method(m, module, "named_modules"):
        found.insert(0, ("", module))
    if not is_exact(tuple(found)):
        _cover_unlisted(m, module, what, found)
    return iteration.iterator(
        sequences.bounded(m, tuple(found) if named else column(tuple(found), 1))
    )


def _cover_unlisted(m: Machine, module: Instance, what: str, found: list[Value]) -> None:
    """An unknown member may be any that is not listed on its own."""
    modules = layers.hand_out(m, module)
    every: Sequence[Value] = modules
    if what != "module":
        every = [
            tensor
            for one in modules
            for held in layers.member_values(m, one)
            for tensor in layers.state_in(held)
        ]
    members = [getattr(entry, "item", entry) for entry in column(tuple(found), 1)]
    listed = set(map(id, members))
    others = [one for one in every if id(one) not in listed]
    for member in members:
        if type(member) is Unknown:
            joins.covering(member, others)


def _listed(
    m: Machine, module: Instance, what: str, prefix: str, recurse: bool, once: Value, seen: set[int]
) -> list[Value]:
    own: list[Value] = []
    inner: list[Value] = []
    if layers.has_doubtful_members(module) or (
        recurse and layers.own_method(m, module, "named_modules")
    ):
        _add_unknown_members(m, own)
        return own
    is_parametrized = "parametrizations" in module.slots
    # What a stub's layer holds and is not known is one of its options.
    may_be_member = is_parametrized or not module.cls.is_stub
    for name, member in layers.members(m, module):
        if id(member) in seen or name is REST or f"_computed_{name}" in module.slots:
            continue
        if member is None:
            if once is None and registering.reserved_for(module, name) == what:
                (inner if what == "module" else own).append((name, None))
        elif is_layer(member) or (
            isinstance(member, TensorValue) and member.role and member.role.value == what
        ):
            if once and (what == "module" or recurse or not is_layer(member)):
                seen.add(id(member))
            if is_layer(member) == (what == "module"):
                (inner if what == "module" else own).append((f"{prefix}{name}", member))
            if is_layer(member) and recurse:
                above = seen if once else seen | {id(member)}
                inner += _listed(m, member, what, f"{prefix}{name}.", recurse, once, above)
        elif isinstance(member, (Many, Choice)):
            if layers.state_in(member) and what != "module":
                _add_unknown_members(m, own)
            is_blurred = may_be_absent(member) and Unknown in map(type, parts_of(member) or ())
            if is_blurred or isinstance(member, Many) or any(layers.walk(m, member, set())):
                _add_unknown_members(m, inner)
        elif isinstance(member, Unknown) and may_be_member and not (member.kind or member.is_array):
            _add_unknown_members(m, inner if what == "module" or inner else own)
    if own and module.slots.get("_is_ordered", True) is not True:
        own = list(sequences.summary(m, tuple(own), len(own)))
    if is_parametrized and what != "module":
        own = []
        _add_unknown_members(m, own)
    if is_open(module) or module.is_sample:
        _add_unknown_members(m, inner)
    return own + inner


def _add_unknown_members(m: Machine, listed: list[Value]) -> None:
    if not (listed and isinstance(listed[-1], Many)):
        since = tick()
        cause = m.unknown(Cause.UNDECIDED, "the module's members are not all known")
        listed.append(Many((cause.derived(str), cause), unknown_size(), since))

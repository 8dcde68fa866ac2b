"""Saving and loading state. To load another module's, the parameters must have the same shapes."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._engine.libraries.torch import layers
from shapecheck._engine.source import changes
from shapecheck._engine.state import forgetting, origins, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Bound, Function, Instance, Many, Value, is_layer

# A module with one of these decides for itself what it saves or accepts.
_OWN_METHODS = ("state_dict", "_save_to_state_dict", "_load_from_state_dict")
_HOOKS = ("_load_hooks", "_save_hooks", "parametrizations")
_LOADING_METHODS = ("_load_from_state_dict", "set_extra_state")


@native("torch.module.state_dict")
def _state_dict(m: Machine, module: Value, *given: Value, **options: Value) -> Value:
    # It shares their memory, and what is written through it will not be seen.
    for inner in layers.walk(m, module, set()):
        _forget_values(m, inner)
    state = m.unknown(Cause.NOT_MODELLED, "it is a state dict")
    if options.get("keep_vars", False) is not False:
        # These are the parameters themselves.
        forgetting.forget(m, (module,), state)
    state.owner = None if given or options else module
    return state


def _forget_values(m: Machine, module: Instance) -> None:
    """Its own parameters and buffers may have new values."""
    for member in layers.member_values(m, module):
        for tensor in layers.state_in(member):
            forgetting.forget_values(tensor)


@native("torch.module.load")
def _load(m: Machine, module: Value) -> None:
    """All state gets new values. A module that loads its own may give it new shapes too."""
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it was loaded from a checkpoint")
    for inner in layers.walk(m, module, set()):
        _forget_values(m, inner)
        added = inner.slots.get("_load_hooks", ())
        loaders = [layers.own_method(m, inner, name) for name in _LOADING_METHODS]
        names: set[str] = set()
        for loader in (*loaders, *(added if isinstance(added, tuple) else ())):
            function = loader.function if isinstance(loader, Bound) else loader
            if isinstance(function, Function):
                names.update(changes.attributes_set(function.node))
        for name, member in layers.members(m, inner) if names else ():
            if name in names or layers.state_in(member):
                m.heap.write(inner, name, cause.derived())
        for name in sorted(names):
            if any(name in cls.slots and not cls.is_stub for cls in inner.cls.mro):
                m.heap.write(inner, name, cause.derived())


@native("torch.module.check_state")
def _check_state(m: Machine, module: Value, state: Value) -> None:
    """Only a dict that is made in the call itself is sure not to have been edited."""
    if not (isinstance(state, Unknown) and state.site):
        return
    call = m.site.node
    given = [*getattr(call, "args", ()), *[word.value for word in getattr(call, "keywords", ())]]
    if state.site.node not in given:
        return
    for name, own, saved in _parameters(m, module, state.owner, "", set()):
        if _differ(m, own, saved):
            text = m.op().text("expects {0} to be {1}, got {2}", name, own, saved)
            notes = origins.explain_shapes(m, [own, saved])
            reporting.report(m, "shape-mismatch", f"load_state_dict {text}", notes)
            return


def _parameters(
    m: Machine, target: Value, source: Value, prefix: str, seen: set[Instance]
) -> Iterator[tuple[str, TensorValue, TensorValue]]:
    """Those that both modules surely have under one name."""
    if not (is_layer(target) and is_layer(source)) or target is source or target in seen:
        return
    seen.add(target)
    theirs = _plain_members(m, source)
    for name, own in _plain_members(m, target).items():
        saved = theirs.get(name)
        if not (isinstance(own, TensorValue) and isinstance(saved, TensorValue)):
            yield from _parameters(m, own, saved, f"{prefix}{name}.", seen)
        elif own.role is saved.role is Role.PARAMETER:
            yield f"{prefix}{name}", m.current(own), m.current(saved)


def _plain_members(m: Machine, module: Instance) -> dict[object, Value]:
    """Empty if the names in its state dict may be others."""
    members: dict[object, Value] = dict(layers.members(m, module))
    is_own = any(layers.own_method(m, module, name) for name in _OWN_METHODS)
    is_hooked = any(name in module.slots for name in _HOOKS)
    is_counted = not any(isinstance(member, Many) for member in members.values())
    return members if is_counted and not (is_own or is_hooked) else {}


def _differ(m: Machine, own: TensorValue, saved: TensorValue) -> bool:
    if not own.dims:
        # A scalar takes the first element of a vector.
        return False
    if m.decide(equal(rank_of(own.dims), rank_of(saved.dims))) is False:
        return True
    if own.has_run or saved.has_run:
        return False
    return any(m.decide(equal(a, b)) is False for a, b in zip(own.shape, saved.shape, strict=True))

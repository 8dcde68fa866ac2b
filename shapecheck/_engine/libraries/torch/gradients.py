"""The backward pass, which is not followed: what it may have set, and the hooks that it runs."""

from __future__ import annotations

from shapecheck._engine.source import changes
from shapecheck._engine.state import chance, forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import External, Function, Value

# The key in the world of all the hooks, whichever tensor or module each was put on.
_HOOKS = External("torch"), "backward hooks"


@native("torch.gradients.exists")
def _exists(m: Machine) -> Value:
    return chance.truth()


@native("torch.gradients.add_hook")
def _add_hook(m: Machine, hook: Value) -> Value:
    m.heap.write(m.world, _HOOKS, (m.world.slots.get(_HOOKS), hook))
    run_hooks(m)
    return m.unknown(Cause.NOT_MODELLED, "it is the handle of a hook")


@native("torch.gradients.add_function")
def _add_function(m: Machine, backward: Value) -> None:
    """The `backward` of a custom function counts as a hook, if it changes anything outside it."""
    if not isinstance(backward, Function) or not any(changes.variables_changed(backward.node)):
        return
    hooks = m.world.slots.get(_HOOKS)
    while isinstance(hooks, tuple):
        hooks, hook = hooks
        if hook is backward:
            return
    _add_hook(m, backward)


@native("torch.gradients.run_hooks")
def run_hooks(m: Machine) -> None:
    if _HOOKS in m.world.slots:
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a backward hook may have set it")
        forgetting.forget(m, (m.world.slots[_HOOKS],), cause)

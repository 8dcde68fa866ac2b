"""The natives of `stubs/lightning` and `stubs/torchmetrics`."""

from __future__ import annotations

from shapecheck._engine.libraries.torch import layers
from shapecheck._engine.objects import attributes, mappings, reflection, sequences
from shapecheck._engine.source import syntax
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    ClassStyle,
    Dict,
    Function,
    Instance,
    Value,
)

_OPTIMISATION_HOOKS = (
    *("on_before_zero_grad", "optimizer_zero_grad", "on_before_backward", "backward"),
    *("on_after_backward", "on_before_optimizer_step", "configure_gradient_clipping"),
    *("optimizer_step", "lr_scheduler_step"),
)


@native("_lightning.constructor_arguments")
def _constructor_arguments(m: Machine, owner: Value) -> Value:
    """What the constructors under way hold now. An outer one overrides those that it called."""
    if isinstance(owner, Instance) and owner.cls.style is ClassStyle.DATACLASS:
        names = reflection.fields_of(owner.cls)
        return Dict.of({name: attributes.get(m, owner, name) for name in names})
    found, is_inside = Dict(), False
    for frame in reversed(m.frames):
        function, receiver = frame.function, frame.receiver
        if frame.source.is_stub:
            continue
        is_ours = isinstance(receiver, Instance) and receiver.cls.extends("HyperparametersMixin")
        if not (function and function.name == "__init__" and is_ours):
            break
        is_inside, spec = True, function.node.args
        for parameter in [*spec.posonlyargs, *spec.args, *spec.kwonlyargs][1:]:
            if parameter.arg in frame.scope.slots:
                found.slots[parameter.arg] = frame.scope.slots[parameter.arg]
        if spec.kwarg and spec.kwarg.arg in frame.scope.slots:
            mappings.update(m, found, frame.scope.slots[spec.kwarg.arg])
    return found if is_inside else MISSING


def _hook(m: Machine, owner: Value, name: Value) -> Value:
    """The method that a subclass defines, or MISSING. The library's own callbacks only watch."""
    if not (isinstance(owner, Instance) and isinstance(name, str)):
        return MISSING
    if name in owner.slots:
        return owner.slots[name]
    cls = next((cls for cls in owner.cls.mro if name in cls.slots), None)
    if cls is None or cls.is_stub or (cls.scope.source.is_installed and cls.extends("Callback")):
        return MISSING
    return attributes.in_classes(m, [cls], name)


@native("_lightning.defines")
def _defines(m: Machine, owner: Value, name: Value) -> bool:
    return _hook(m, owner, name) is not MISSING


@native("_lightning.run_hook")
def _run_hook(m: Machine, owner: Value, name: Value, *given: Value) -> Value:
    """Hooks take more or fewer arguments, by the version and by their author's choice."""
    hook = _hook(m, owner, name)
    if hook is MISSING or not isinstance(name, str):
        return None
    if isinstance(hook, Function) and not hook.node.args.vararg:
        names = syntax.layout_of(hook.node).by_position[1:]
        needed = len(names) - len(hook.node.args.defaults)
        cause = m.unknown(Cause.NOT_MODELLED, "the trainer passes it")
        given = () if "dataloader_iter" in names else given[: len(names)]
        given += tuple([cause.derived() for _ in range(len(given), needed)])
    return m.call(attributes.get(m, owner, name), Arguments(given))


def _callbacks(m: Machine, trainer: Value) -> list[Value]:
    held = trainer.slots.get("_callbacks", ()) if isinstance(trainer, Instance) else ()
    return [m.settle(callback) for callback in sequences.items_of(m, held) if callback is not None]


@native("_lightning.announce")
def _announce(m: Machine, trainer: Value, model: Value, name: Value, *given: Value) -> Value:
    """Run a hook of each callback, and then the model's, whose answer is given."""
    for callback in _callbacks(m, trainer):
        _run_hook(m, callback, name, trainer, model, *given)
    return _run_hook(m, model, name, *given)


@native("_lightning.knows_callbacks")
def _knows_callbacks(m: Machine, trainer: Value) -> bool:
    """Whether each is the project's, and so is followed, or one that a stub says only watches."""
    return all(
        isinstance(one, Instance) and (one.cls.is_stub or not _is_installed(m, one.cls))
        for one in _callbacks(m, trainer)
    )


@native("_lightning.allow_for_hooks")
def _allow_for_hooks(m: Machine, trainer: Value, model: Value) -> None:
    """Forget what may be set by the hooks around a backward pass, which are not run."""
    for owner in (*_callbacks(m, trainer), model):
        for name in _OPTIMISATION_HOOKS:
            if isinstance(hook := _hook(m, owner, name), Function):
                cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{name} may have set it")
                forgetting.forget_effects(m, hook, Arguments((owner, model)), cause)


@native("_lightning.is_installed")
def _is_installed(m: Machine, cls: Value) -> bool:
    return isinstance(cls, Class) and cls.scope.source.is_installed


@native("_lightning.member")
def _member(m: Machine, cls: Value, value: Value) -> Value:
    """It stands for a member of the library's own enum, so `is` cannot tell the two apart."""
    if not isinstance(cls, Class):
        return MISSING
    member = Instance(cls, m.site)
    member.is_sample = member.is_definite = True
    member.slots["value"] = value
    return member


@native("_lightning.modes")
def _modes(m: Machine, model: Value) -> Value:
    return tuple([inner.slots.get("training", True) for inner in layers.walk(m, model, set())])


@native("_lightning.restore_modes")
def _restore_modes(m: Machine, model: Value, modes: Value) -> None:
    """Put each layer back in or out of training, as `_modes` found it."""
    parts = list(layers.walk(m, model, set()))
    if not isinstance(modes, tuple) or len(modes) != len(parts):
        layers.set_training(m, model, m.unknown(Cause.MAY_HAVE_CHANGED, "the trainer set it", bool))
        return
    for inner, mode in zip(parts, modes, strict=True):
        m.heap.write(inner, "training", mode)

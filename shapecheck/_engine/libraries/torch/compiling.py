"""The functions of torch that compile a module, or run it out of sight."""

from __future__ import annotations

from shapecheck._engine.libraries.stdlib import functions
from shapecheck._engine.libraries.torch import hooks, layers
from shapecheck._engine.objects import attributes, mappings
from shapecheck._engine.state import copying, forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Dict,
    Instance,
    List,
    Value,
    is_layer,
    method,
    unknown_truth,
)


@native("torch.compile", raw=True)
def _compile(m: Machine, arguments: Arguments) -> Value:
    """One object stands for a module and its wrapper, of which only the second has the link."""
    model = functions.unchanged(m, arguments)
    if is_layer(model):
        m.heap.write(model, layers.ORIGINAL, mappings.maybe(model, unknown_truth()))
    return model


@native("torch.jit.script", raw=True)
def _script(m: Machine, arguments: Arguments) -> Value:
    """A scripted module shares the tensors of its original, but not its tree or its mode."""
    model = functions.unchanged(m, arguments)
    if not is_layer(model):
        return model
    twins: dict[Value, Value] = {
        inner: copying.shallow_copy(inner) for inner in layers.walk(m, model, set())
    }

    def replaced(value: Value) -> Value:
        if isinstance(value, List):
            return List(tuple(map(replaced, value.items)), value.kind)
        if isinstance(value, Dict):
            return Dict({key: replaced(item) for key, item in value.slots.items()})
        return twins.get(value, value) if isinstance(value, Instance) else value

    for inner, twin in twins.items():
        assert isinstance(inner, Instance) and isinstance(twin, Instance)
        twin.name = inner.name
        for name, value in inner.slots.items():
            if isinstance(value, Instance) or name in ("_items", "_positions"):
                twin.slots[name] = replaced(value)
    return twins[model]


@native(
    "torch.export.export",
    "torch.func.functional_call",
    "torch.jit.trace_module",
    "torch.nn.utils.stateless.functional_call",
    "torch.onnx.export",
    "torch.optim.swa_utils.update_bn",
    raw=True,
)
def _run_unseen(m: Machine, arguments: Arguments) -> Value:
    """The result is not known, nor is whatever a `forward` or a hook keeps."""
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a run of its module that is not followed may set it")
    seen: set[Instance] = set()
    code: list[Value] = []
    for value in arguments.values():
        for inner in layers.walk(m, m.present(value), seen):
            if forward := layers.own_method(m, inner, "forward"):
                code.append(method(forward, inner))
            for kind in hooks.KINDS.values():
                code += inner.slots.get(kind), attributes.in_classes(m, inner.cls.mro, kind)
    forgetting.forget(m, code, cause, objects=False)
    return MISSING

"""What an assignment makes of a module's attribute: a child, a parameter, a buffer or none."""

from __future__ import annotations

from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._engine.libraries.torch import functions, hooks
from shapecheck._engine.objects import attributes
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import MISSING, Arguments, Choice, Instance, Value, is_layer

# The slot with the names of the attributes that `leave_out` was told of.
UNREGISTERED = "_unregistered"


def kind_of(value: Value) -> str | None:
    """Whether a module registers `value` as a "module", a "parameter" or a "buffer"."""
    if isinstance(value, TensorValue):
        return value.role.value if value.role else None
    if isinstance(value, Choice):
        return next(filter(None, [kind_of(option) for _, option in value.options]), None)
    return "module" if is_layer(value) else None


def reserved_for(module: Instance, name: object) -> str | None:
    """The kind of a name that was registered while it held None."""
    kind = module.slots.get(f"_reserved_{name}")
    options = [option for _, option in kind.options] if isinstance(kind, Choice) else [kind]
    return next((option for option in options if isinstance(option, str)), None)


def leave_out(m: Machine, module: Instance, name: str, value: Value) -> None:
    """`value` becomes an attribute and is not registered, so the module's methods pass over it."""
    names = module.slots.get(UNREGISTERED, ())
    if kind_of(value) and module.slots.get(name) is not value and isinstance(names, tuple):
        m.heap.write(module, UNREGISTERED, (*names, name))


def _is_buffer_of(module: Instance, value: Value, besides: Value) -> bool:
    return (
        type(value) is TensorValue
        and value.role is Role.BUFFER
        and any(held is value and name != besides for name, held in module.slots.items())
    )


@native("torch.is_plain_tensor")
def _is_plain_tensor(m: Machine, value: Value) -> bool:
    return isinstance(value, TensorValue) and value.role is not Role.PARAMETER


@native("torch.module.reserve")
def _reserve(m: Machine, module: Value, name: Value, value: Value, kind: Value) -> None:
    if isinstance(module, Instance) and isinstance(name, str) and kind_of(value) != kind:
        m.heap.write(module, f"_reserved_{name}", kind)


@native("torch.module.unset")
def _unset(m: Machine, module: Value, name: Value) -> None:
    """Remove an attribute, and pass over `__delattr__`."""
    if isinstance(module, Instance) and isinstance(name, str):
        m.heap.write(module, name, MISSING)


@native("torch.module.setattr", raw=True)
def _set_attribute(m: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) != 3:
        return MISSING
    module, name, value = arguments.positional
    if type(name) is str and name == "_modules":
        return m.call(attributes.get(m, module, "_set_modules"), Arguments((value,)))
    if isinstance(module, Instance) and kind_of(value):
        if hooks.may_change_members(m, module.cls):
            value = m.unknown(Cause.MAY_HAVE_CHANGED, "a hook may replace it")
        if isinstance(names := module.slots.get(UNREGISTERED), tuple):
            m.heap.write(module, UNREGISTERED, tuple([n for n in names if n != name]))
    if isinstance(module, Instance) and _is_buffer_of(module, value, name):
        # Under a second name it is a plain attribute, which keeps the old tensor after a cast.
        value = functions.with_role(m, value, None)
    if isinstance(module, Instance) and isinstance(name, str) and name in module.slots:
        kind = kind_of(module.slots[name]) or reserved_for(module, name)
        if kind is None and kind_of(value) and not isinstance(value, Choice):
            # Members are listed in the order in which they were registered.
            m.heap.write(module, name, MISSING)
        elif kind and value is None:
            _reserve(m, module, name, value, kind)
        elif kind == "buffer" and isinstance(value, TensorValue) and not value.role:
            value = functions.with_role(m, value, Role.BUFFER.value)
    attributes.store(m, module, name, value, plainly=True)
    return None

"""Autocast, gradients, the default dtype and the device: what torch's operators depend on."""

from __future__ import annotations

import ast

from shapecheck._algebra.dtypes import FLOAT64, FLOATING, AnyDType, DTypeVar
from shapecheck._engine.evaluation import contexts
from shapecheck._engine.libraries.stdlib import functions
from shapecheck._engine.objects import comparisons
from shapecheck._engine.source import syntax
from shapecheck._engine.state import chance
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.registry import Operator, native
from shapecheck._engine.state.values import Arguments, External, Function, Instance, Value
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.op import Op, ShapeError

_AUTOCAST = FLOATING - {FLOAT64}
# The mode inside a block that may switch autocast on. Which operators it casts, and to what,
# depends on the device of each tensor, which is not tracked.
_ENTERED = "entered"
# The key in the world that says that it was entered outside a block.
_LEFT_ON = External("torch"), "autocast left on"
# The families of rules whose operators autocast runs in the dtype that they are given.
_KEEP_PRECISION = (
    "reshaping",
    "reordering",
    "subscripts",
    "attributes",
    "joining",
    "splitting",
    "repeating",
    "creation",
)
_ARITHMETIC = ("__add__", "__mul__", "__sub__", "__truediv__")


def _may_be_cast(operator: Operator) -> bool:
    return operator.family not in _KEEP_PRECISION and operator.function.name not in _ARITHMETIC


@native("torch.set_default_dtype", "torch.set_default_tensor_type")
def _set_default_dtype(m: Machine, dtype: Value) -> None:
    m.heap.write(m.world, TORCH, dtype)


@native("torch.get_default_dtype")
def _get_default_dtype(m: Machine) -> Value:
    return m.default_float(TORCH)


@native("torch.is_plain_inference")
def _is_plain_inference(m: Machine) -> bool:
    return m.mode(TORCH, "no_grad") is True and m.mode(TORCH, "autocast") is None


@native("torch.has_gpu")
def _has_gpu(m: Machine) -> Value:
    return chance.truth("GPU")


@native("torch.enter_autocast")
def _enter(m: Machine, manager: Value) -> Value:
    """Scripts and notebooks call `__enter__` themselves, to keep it on to their end."""
    if isinstance(call := m.frame.node, ast.Call) and syntax.last_name(call) == "__enter__":
        contexts.switch_modes(m, manager)
        if m.mode(TORCH, "autocast") == _ENTERED:
            m.heap.write(m.world, _LEFT_ON, True)
    return manager


def left_on(m: Machine) -> Modes:
    return {"autocast": _ENTERED} if _LEFT_ON in m.world.slots else {}


@native("torch.decorate")
def _decorate(m: Machine, manager: Value, function: Value) -> Value:
    return functions.wrapper("torch.decorated", manager, function)


@native("torch.decorated", raw=True)
def _decorated(m: Machine, arguments: Arguments) -> Value:
    manager, function = arguments.positional[:2]
    inner = arguments.without_first(2)
    return contexts.under(m, manager, lambda: m.call(function, inner))


def under(m: Machine, manager: Value) -> Modes:
    # Any other manager may switch gradients on again.
    modes: dict[str, Value] = {
        "no_grad": isinstance(manager, Instance) and manager.cls.extends("no_grad")
    }
    if m.mode(TORCH, "autocast") == _ENTERED:
        # A block that switches it off does so for one device.
        return modes
    if isinstance(manager, Instance) and manager.cls.extends("autocast"):
        if m.decide(comparisons.truth(m, manager.slots.get("enabled", True))) is not False:
            modes["autocast"] = _ENTERED
    elif manager is not None and not (isinstance(manager, Instance) and manager.cls.is_stub):
        modes["autocast"] = True
    return modes


def of_callers(function: Function, receiver: Value) -> Modes:
    """Any function may be meant for autocast. An annotated one only if its file uses that."""
    source = function.source
    is_open = not function.has_contract or bool(
        source.file.may_use("autocast")
        and (
            source.binders("autocast")
            or syntax.names_attribute("autocast", source.tree, source.file.text)
        )
    )
    marks = getattr(function.node, "decorator_list", [])
    is_marked = any("autocast" in syntax.last_name(mark) for mark in marks)
    return {"autocast": True} if is_open or is_marked else {}


def run_operator(m: Machine, operator: Operator) -> tuple[Op, object]:
    mode = m.mode(TORCH, "autocast")
    if mode == _ENTERED and _may_be_cast(operator):
        return operator.solve(_recast)
    try:
        return operator.solve()
    except ShapeError as error:
        if mode is None or error.code != "shape-dtype":
            raise
        try:
            return operator.solve(_recast)
        except ShapeError:
            raise error from None


def _recast(dtype: AnyDType) -> AnyDType:
    return DTypeVar(dtype.members | _AUTOCAST) if dtype.members & _AUTOCAST else dtype

"""`inspect.signature`, by which factories ask what a class or a function takes."""

from __future__ import annotations

from shapecheck._engine.objects import attributes, reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import MISSING, Class, Dict, Function, Value


@native("inspect.signature")
def _signature(m: Machine, callee: Value) -> Value:
    """Only the names of the parameters are known. `callee` is not run, so nothing is forgotten."""
    unread = m.unknown(Cause.NOT_MODELLED, "the signature is not known")
    is_class = isinstance(callee, Class)
    if isinstance(callee, Class):
        has_new = attributes.in_classes(m, callee.mro, "__new__") is not MISSING
        if has_new or callee.metaclass or callee.has_foreign_base:
            return unread
        callee = attributes.in_classes(m, callee.mro, "__init__")
    if not isinstance(callee, Function) or callee.overloads:
        return unread
    spec, is_stub = callee.node.args, callee.source.is_stub
    if (spec.vararg or spec.kwarg) and not is_stub:
        # It may be a wrapper, which shows the signature of what it wraps.
        return unread
    cause = m.unknown(Cause.NOT_MODELLED, "it is part of a signature")
    named = [p for p in syntax.parameters_of(callee.node) if p not in (spec.vararg, spec.kwarg)]
    parameters = {parameter.arg: cause.derived() for parameter in named[is_class:]}
    rest = cause.derived() if spec.vararg or spec.kwarg else MISSING
    return reflection.namespace(m, {"parameters": Dict.of(parameters, rest)}, cause)

"""The parameters of a function, or the fields of a dataclass, as the options of a command line."""

from __future__ import annotations

import ast

from shapecheck._engine.libraries.stdlib import records
from shapecheck._engine.objects import attributes, binding, reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import (
    MISSING,
    Class,
    ClassStyle,
    External,
    Function,
    Instance,
    List,
    Scope,
    Value,
)


@native("signatures.is_dataclass")
def _is_dataclass(m: Machine, value: Value) -> bool:
    return isinstance(value, Class) and value.style is ClassStyle.DATACLASS


@native("signatures.options")
def _options(m: Machine, target: Value) -> Value:
    """An instance of a dataclass gives its own values as the defaults."""
    cls = target.cls if isinstance(target, Instance) else target
    rows: list[Value] = []
    if isinstance(target, Function):
        defaults = syntax.defaults_of(target.node)
        spec = target.node.args
        for parameter in (*spec.args, *spec.kwonlyargs):
            node = defaults.get(parameter.arg)
            default = binding.default_of(m, target, node) if node else MISSING
            rows.append(_row(m, parameter.arg, parameter.annotation, target.scope, default))
    elif isinstance(cls, Class) and _is_dataclass(m, cls):
        for name, (annotation, scope) in reflection.fields_of(cls).items():
            field = records.default_of(m, cls, name)
            if isinstance(target, Instance):
                default = attributes.get(m, target, name)
            else:
                default = reflection.initial_value(m, field)
            rows += [_row(m, name, annotation, scope, default)] if field.in_init else []
    else:
        return m.unknown(Cause.SETTING, "its options are not known")
    return List(tuple(rows))


def _row(m: Machine, name: str, annotation: ast.expr | None, scope: Scope, default: Value) -> Value:
    nodes = _parts_of(annotation) if annotation else []
    with m.aside(scope):
        kind, *extras = [m.evaluate(node) for node in nodes] or [None]
    if kind is None and type(default) in (bool, int, float, str):
        kind = External(f"builtins.{type(default).__name__}")
    if _is_dataclass(m, kind) and not (default is MISSING or isinstance(default, Instance)):
        kind = None
    return name, kind, List(() if default is MISSING else (default,)), tuple(extras)


def _parts_of(node: ast.expr) -> list[ast.expr]:
    """The type that an annotation has when it is not None, and the extras of `Annotated`."""
    match node:
        case ast.BinOp(left=inner, right=ast.Constant(value=None)):
            return _parts_of(inner)
        case ast.Subscript(value=wrapper, slice=inner) if syntax.last_name(wrapper) == "Optional":
            return _parts_of(inner)
        case ast.Subscript(value=wrapper, slice=ast.Tuple(elts=[inner, *extras])):
            return _parts_of(inner) + extras if syntax.last_name(wrapper) == "Annotated" else [node]
    return [node]

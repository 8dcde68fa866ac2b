"""Matches the arguments of a call to the parameters of a function."""

from __future__ import annotations

import ast

from shapecheck._interpreter import expressions, imports, mappings, sequences
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import Arguments, Dict, Function, Value


def bind(m: Machine, function: Function, arguments: Arguments) -> dict[str, Value] | None:
    """The value of each parameter, or None if the arguments do not fit."""
    spec = function.node.args
    positional, keywords = arguments.positional, dict(arguments.keywords)
    parameters = [*spec.posonlyargs, *spec.args]
    defaults = [None] * (len(parameters) - len(spec.defaults)) + spec.defaults
    exact = next((i for i, v in enumerate(positional) if sequences.is_stretch(v)), len(positional))
    is_spread = exact < len(positional)
    if exact > len(parameters) and not spec.vararg:
        return None
    values = {p.arg: value for p, value in zip(parameters, positional[:exact], strict=False)}
    rest = [
        *zip(parameters[exact:], defaults[exact:], strict=True),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]
    for index, (parameter, default) in enumerate(rest):
        name = parameter.arg
        given = MISSING if parameter in spec.posonlyargs else keywords.pop(name, MISSING)
        may_come = arguments.open or (is_spread and index < len(parameters) - exact)
        if given is not MISSING and not sequences.may_be_absent(given):
            values[name] = given
        elif may_come:
            values[name] = m.unknown("it may come from arguments that are not known", name=name)
        elif default is not None:
            values[name] = mappings.or_else(m, given, default_of(m, function, default))
        elif given is not MISSING:
            values[name] = mappings.if_there(m, given)
        else:
            return None
    if spec.vararg:
        extra = positional[len(parameters) :]
        if is_spread and exact < len(parameters):
            extra = sequences.slice_of(m, positional, slice(len(parameters), None))
        values[spec.vararg.arg] = tuple(extra)
    if spec.kwarg:
        if arguments.open:
            keywords[REST] = m.unknown("it may come from arguments that are not known")
        values[spec.kwarg.arg] = Dict(keywords)
    elif not all(map(sequences.may_be_absent, keywords.values())):
        return None
    return values


def default_of(m: Machine, function: Function, node: ast.expr) -> Value:
    if isinstance(node, ast.Constant):
        return node.value
    if node in function.defaults:
        return function.defaults[node]
    if function.source.is_stub:
        value = imports.run_apart(m, function.scope, lambda sub: expressions.evaluate(sub, node))[0]
        return function.defaults.setdefault(node, value)
    with m.aside(function.scope):
        return expressions.evaluate(m, node)

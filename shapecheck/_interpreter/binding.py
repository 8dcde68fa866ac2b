"""Matches the arguments of a call to the parameters of a function."""

from __future__ import annotations

import ast

from shapecheck._interpreter import expressions, imports, mappings, sequences, syntax
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import Arguments, Dict, Function, Value


def bind(m: Machine, function: Function, arguments: Arguments) -> dict[str, Value] | None:
    """The value of each parameter, or None if the arguments do not fit."""
    spec, layout = function.node.args, syntax.layout_of(function.node)
    positional, keywords, count = (
        arguments.positional,
        {**arguments.keywords},
        len(layout.by_position),
    )
    exact = len(positional)
    if is_spread := not sequences.is_exact(positional):
        exact = next(i for i, value in enumerate(positional) if sequences.is_stretch(value))
    if exact > count and not spec.vararg:
        return None
    values = dict(zip(layout.by_position, positional[:exact], strict=False))
    for index, name, default in layout.named[min(exact, count) :]:
        given = keywords.pop(name, MISSING) if index >= len(spec.posonlyargs) else MISSING
        if given is not MISSING and not sequences.may_be_absent(given):
            values[name] = given
        elif arguments.open or (is_spread and index < count):
            values[name] = m.unknown("it may come from arguments that are not known", name=name)
        elif given is MISSING and type(default) is ast.Constant:
            values[name] = default.value
        elif default is not None:
            values[name] = mappings.or_else(m, given, default_of(m, function, default))
        elif given is not MISSING:
            values[name] = mappings.if_there(m, given)
        else:
            return None
    if spec.vararg:
        extra = positional[count:]
        if is_spread and exact < count:
            extra = sequences.slice_of(m, positional, slice(count, None))
        values[spec.vararg.arg] = tuple(extra)
    if spec.kwarg:
        if arguments.open:
            keywords[REST] = m.unknown("it may come from arguments that are not known")
        values[spec.kwarg.arg] = Dict(keywords)
    elif keywords and not all(map(sequences.may_be_absent, keywords.values())):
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

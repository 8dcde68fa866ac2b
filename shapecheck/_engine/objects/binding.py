"""Matches the arguments of a call to the parameters of a function."""

from __future__ import annotations

import ast

from shapecheck._engine.objects import mappings, sequences
from shapecheck._engine.source import changes, syntax
from shapecheck._engine.state import copying, joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import is_exact, is_stretch, may_be_absent
from shapecheck._engine.state.values import MISSING, Arguments, Dict, Function, Value

_NOT_KNOWN = "it may come from arguments that are not known"


def bind(m: Machine, function: Function, arguments: Arguments) -> dict[str, Value] | None:
    """The value of each parameter, or None if the arguments do not fit."""
    spec, layout = function.node.args, syntax.layout_of(function.node)
    positional, keywords = arguments.positional, {**arguments.keywords}
    count = len(layout.by_position)
    # How many arguments have a known position, before any `*args` of unknown length.
    exact = len(positional)
    if is_spread := not is_exact(positional):
        exact = next(i for i, value in enumerate(positional) if is_stretch(value))
    if exact > count and not spec.vararg:
        return None
    values = {}
    for index in range(exact if exact < count else count):
        values[layout.by_position[index]] = positional[index]
    first_keyword = len(spec.posonlyargs)
    for index, name, default in layout.named[len(values) :]:
        given = keywords.pop(name, MISSING) if keywords and index >= first_keyword else MISSING
        if given is not MISSING and not may_be_absent(given):
            values[name] = given
        elif arguments.open or (is_spread and index < count):
            values[name] = any_one = m.unknown(Cause.UNDECIDED, _NOT_KNOWN, name=name)
            if is_spread or given is not MISSING:
                joins.covering(any_one, copying.objects_among(m, (*positional[exact:], given)))
        elif given is MISSING and type(default) is ast.Constant:
            values[name] = default.value
        elif default is not None and _accumulates(function, name, default):
            kept = m.unknown(Cause.MAY_HAVE_CHANGED, "earlier calls may have changed the default")
            values[name] = mappings.or_else(m, given, kept)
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
        rest = m.unknown(Cause.UNDECIDED, _NOT_KNOWN) if arguments.open else MISSING
        values[spec.kwarg.arg] = Dict.of(keywords, rest)
    elif keywords and not all(map(may_be_absent, keywords.values())):
        return None
    return values


def _accumulates(function: Function, name: str, default: ast.expr) -> bool:
    """Whether a parameter has a mutable default that the function changes in place."""
    is_mutable = type(default) in (ast.List, ast.Dict, ast.Set, ast.Call)
    return is_mutable and name in changes.parameters_changed(function.node)


def default_of(m: Machine, function: Function, node: ast.expr) -> Value:
    if isinstance(node, ast.Constant):
        return node.value
    if node in function.defaults:
        return function.defaults[node]
    if function.source.is_stub:
        return function.defaults.setdefault(node, m.evaluate_apart(node, function.scope))
    with m.aside(function.scope):
        return m.evaluate(node)

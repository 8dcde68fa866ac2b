"""The arguments on which a function is checked by itself: any that its annotations admit."""

from __future__ import annotations

import ast
from collections.abc import Container

from shapecheck._algebra.conditions import Condition, all_of, any_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import ANYTHING, NONE, PlainSpec, Spec, UnionSpec, size_names
from shapecheck._engine.contracts import checks, members, reading, references, samples
from shapecheck._engine.driver.configurations import FIELDS_DEEP
from shapecheck._engine.objects import binding
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Choice,
    Dict,
    Function,
    Instance,
    List,
    Site,
    Value,
)


def sample_parameters(m: Machine, frame: Frame, function: Function, names: Matcher | None) -> None:
    """Give each parameter in `frame` a value. `names` are the size names from around it."""
    node, slots = function.node, frame.scope.slots
    matcher = frame.matcher = checks.matcher_for(m, frame.scope)
    if names is not None:
        matcher.take_names(names)
    parameters = syntax.parameters_of(node)
    specs = {parameter: _admitted(m, function, parameter) for parameter in parameters}
    returns = getattr(node, "returns", None)
    result = _annotation(m, function, reading.RETURN, returns)
    if isinstance(frame.receiver, Instance):
        members.restore_declared(m, frame.receiver)
    if frame.receiver is not MISSING and (node.args.posonlyargs or node.args.args):
        slots[parameters[0].arg] = frame.receiver
        del specs[parameters[0]]
    # A shape may refer to the value of a plain parameter, so those come first.
    for parameter, spec in sorted(specs.items(), key=lambda pair: pair[1].shaped):
        slots[parameter.arg] = _sample(m, matcher, function, parameter, spec)
    frame.matcher = checks.matcher_for(m, frame.scope)
    frame.matcher.take_names(matcher)
    if function.has_contract:
        matcher.note_signature(node, [*specs.values(), result])
        given = [(spec, slots[parameter.arg]) for parameter, spec in specs.items()]
        frame.matcher.absent_when = _absences(given, names.sizes if names else ())
    for parameter, spec in specs.items():
        if spec.shaped:
            _check_parameter(m, frame, function, parameter, spec)
    if result.shaped and returns:
        references.check(m, returns, result)


def _admitted(m: Machine, function: Function, parameter: ast.arg) -> Spec:
    """The annotation of a parameter, widened where its default shows that it admits more."""
    spec = _annotation(m, function, parameter.arg, parameter.annotation)
    spec = ANYTHING if spec is NONE else spec
    default = syntax.defaults_of(function.node).get(parameter.arg)
    if isinstance(spec, PlainSpec) and isinstance(default, (ast.Tuple, ast.List)):
        spec = ANYTHING
    if getattr(default, "value", ...) is None:
        spec = UnionSpec((spec, NONE))
    return checks.starred(function, parameter.arg, spec)


def _sample(
    m: Machine, matcher: Matcher, function: Function, parameter: ast.arg, spec: Spec
) -> Value:
    name, site = parameter.arg, Site(function.source, parameter)
    cause = Unknown(Cause.INPUT, f'"{name}" has no shape annotation', site)
    cause.configured = FIELDS_DEEP if function.name == "__init__" else function.has_contract
    value = samples.Sampler(m, matcher, cause, declare=True).sample(spec, name)
    if parameter is function.node.args.kwarg and not isinstance(value, Dict):
        return Dict({REST: cause})
    return value


def _check_parameter(
    m: Machine, frame: Frame, function: Function, parameter: ast.arg, spec: Spec
) -> None:
    """Check the names that its annotation refers to, and that its default fits."""
    if parameter.annotation:
        references.check(m, parameter.annotation, spec)
    if default := syntax.defaults_of(function.node).get(parameter.arg):
        value = binding.default_of(m, function, default)
        frame.node = default
        checks.check_default(m, f'"{function.title}"', spec, value, parameter.arg)


def _absences(given: list[tuple[Spec, Value]], outer: Container[str]) -> dict[str, Condition]:
    """For each size name that may be left unbound, when no argument binds it."""
    needs: dict[str, list[Condition]] = {}
    for spec, value in given:
        options = value.options if isinstance(value, Choice) else ()
        is_plain = any_of([when for when, option in options if not _may_hold_tensors(option)])
        for name in size_names([spec]):
            needs.setdefault(name, []).append(is_plain)
    found = {name: all_of(claims) for name, claims in needs.items() if name not in outer}
    return {name: when for name, when in found.items() if when is not False}


def _may_hold_tensors(value: Value) -> bool:
    return isinstance(value, (TensorValue, tuple, List, Dict))


def _annotation(m: Machine, function: Function, name: str, note: ast.expr | None) -> Spec:
    if note is None:
        return ANYTHING
    spec = reading.signature_of(m, function)[name]
    # A shape may read variables that have changed since, and a mistake is yet to be reported.
    is_final = spec is not ANYTHING and not spec.shaped
    return spec if is_final else checks.read_reporting(m, note, function.scope)

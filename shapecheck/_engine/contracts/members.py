"""Attributes, and entries of typed dicts, whose annotations hold wherever they are set or read."""

from __future__ import annotations

import ast

from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import ANYTHING, Spec
from shapecheck._engine.contracts import checks, reading, samples
from shapecheck._engine.objects import reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import MISSING, Class, Dict, Function, Instance, Scope, Value


def checked_member(m: Machine, owner: Instance | Dict, name: str, value: Value) -> Value:
    """`value`, about to be stored under `name`. The annotation's size names are its own."""
    if isinstance(owner, Dict):
        field = reflection.fields_of(owner.declared).get(name) if owner.declared else None
        spec, words = reading.field_spec(m, *field) if field else ANYTHING, f"the entry {name!r}"
    else:
        spec, words = _spec_of(m, owner.cls, name), f'"{owner.name or owner.cls.name}.{name}"'
    if not spec.shaped:
        return value
    matcher = samples.plain_matcher() if isinstance(owner, Dict) else _matcher(m, owner)
    check = checks.Check(m, matcher, "shape-assign")
    return checks.checked(check, spec, value, "The annotation", words)


def declared_attribute(m: Machine, owner: Instance, name: str) -> Value:
    """An attribute that no code was seen to set, if a stub or a shape annotation declares it."""
    cls = next((cls for cls in owner.cls.mro if name in cls.fields), None)
    if cls is None:
        return MISSING
    spec = reading.field_spec(m, *cls.fields[name])
    if not (cls.is_stub or spec.shaped):
        return MISSING
    value = samples.Sampler(
        m, samples.plain_matcher(), m.unknown(Cause.INPUT, f"only the type of {name} is known")
    ).sample(spec)
    # Not logged, since the attribute has this one value on every path.
    owner.slots[name] = value
    return value


def restore_declared(m: Machine, owner: Instance) -> None:
    """Whatever has been stored in an annotated attribute, it is what the annotation says."""
    for name, value in list(owner.slots.items()):
        if type(value) is Unknown and isinstance(name, str) and not value.promise:
            spec = _spec_of(m, owner.cls, name)
            if spec.shaped:
                sampler = samples.Sampler(m, _matcher(m, owner), value)
                m.heap.write(owner, name, sampler.sample(spec, f"self.{name}"))


def _matcher(m: Machine, owner: Instance) -> Matcher:
    scope = Scope(owner.cls.scope.source, owner.cls.scope)
    scope.slots["self"] = owner
    return checks.matcher_for(m, scope)


def _spec_of(m: Machine, cls: Class, name: str) -> Spec:
    """From a class body, or from a `self.name: ...` in a constructor."""
    for base in cls.mro:
        if base.is_stub:
            continue
        if name in base.fields:
            return reading.field_spec(m, *base.fields[name])
        init = base.slots.get("__init__")
        if isinstance(init, Function) and (note := _attribute_notes(init.node).get(name)):
            # Its own variables are not in scope here, and must not be taken for globals.
            if syntax.own_variables(init.node).isdisjoint(syntax.names_in(note)):
                return reading.field_spec(m, note, base.scope)
            break
    return ANYTHING


@syntax.remembered
def _attribute_notes(method: ast.FunctionDef) -> dict[str, ast.expr]:
    """The annotations that a method gives to attributes of its receiver."""
    receiver = syntax.layout_of(method).by_position[:1]
    notes: dict[str, ast.expr] = {}
    for node in syntax.own_statements(method):
        match node:
            case ast.AnnAssign(target=ast.Attribute(value=ast.Name(id=owner), attr=name)):
                if owner in receiver:
                    # Two branches may declare it differently.
                    notes[name] = ast.Constant(...) if name in notes else node.annotation
    return notes

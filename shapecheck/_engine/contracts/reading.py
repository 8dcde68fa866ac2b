"""Reads the annotations in the code at hand, by looking up what their names mean."""

from __future__ import annotations

import ast
from functools import partial

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import Expr
from shapecheck._annotations.reader import OWN_ARRAYS, UNDEFINED, AliasOf, Meaning, Reader
from shapecheck._annotations.specs import (
    ANYTHING,
    AnnotationError,
    ClassSpec,
    Spec,
    TypedDictSpec,
    named_size,
)
from shapecheck._engine.objects import reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import (
    MISSING,
    Alias,
    Class,
    ClassStyle,
    External,
    Function,
    Instance,
    Module,
    Notation,
    Scope,
    Value,
)
from shapecheck._rules.libraries import library_of_module

RETURN = "return"
_ALWAYS_BUILTIN = frozenset(("bool", "int", "float", "complex", "slice", "object"))


def read(m: Machine, node: ast.expr, scope: Scope) -> Spec:
    """Raises `AnnotationError` for a malformed shape."""
    return Reader(lambda name: _meaning_in(m, name, scope)).read(node)


def read_expected(m: Machine, call: ast.Call, scope: Scope) -> Spec:
    """The shape that a call of `expect` states after its first argument."""
    reader = Reader(lambda name: _meaning_in(m, name, scope))
    return reader.shape(call.args[1:], call.keywords)


def spec_of(m: Machine, node: ast.expr | None, scope: Scope) -> Spec:
    """A malformed annotation admits anything: the check of its own module reports it."""
    try:
        return ANYTHING if node is None else read(m, node, scope)
    except AnnotationError:
        return ANYTHING


def field_spec(m: Machine, node: ast.expr | None, scope: Scope) -> Spec:
    """As `spec_of` in a class body. An imported class's fields are read once for all checks."""
    if m.is_importing or scope.parent is None or scope.parent.module is None:
        return spec_of(m, node, scope)
    known = scope.parent.module.field_specs
    if node not in known:
        known[node] = m.track(scope, lambda: spec_of(m, node, scope))
    return m.recall(known[node])


def signature_of(m: Machine, function: Function) -> dict[str, Spec]:
    """The spec of each annotated parameter, and under `RETURN` that of the result."""
    if function.specs is None:
        node, scope = function.node, function.scope
        notes = {parameter.arg: parameter.annotation for parameter in syntax.parameters_of(node)}
        notes[RETURN] = getattr(node, "returns", None)
        function.specs = m.track(
            scope, lambda: {name: spec_of(m, note, scope) for name, note in notes.items() if note}
        )
        function.has_contract = any(spec.shaped for spec in function.specs.value.values())
    return m.recall(function.specs)


def meaning_of(m: Machine, value: Value) -> Meaning:
    if type(value) is External:
        return value.name
    if isinstance(value, Notation):
        return value.meaning
    if isinstance(value, Class):
        return f"{value.library.name}.{value.name}" if value.library else _read_class(m, value)
    if isinstance(value, Alias) and not value.reading:
        return _read_alias(m, value)
    return value if type(value) is int or type(value) is DType else None


def _read_class(m: Machine, cls: Class) -> Spec:
    if cls.style is not ClassStyle.TYPED_DICT or cls.reading:
        return ClassSpec(cls, holds_items=cls.is_stub)
    cls.reading = True
    try:
        fields = reflection.fields_of(cls)
        return TypedDictSpec(cls, {name: field_spec(m, *fields[name]) for name in fields})
    finally:
        cls.reading = False


def _read_alias(m: Machine, alias: Alias) -> Meaning:
    if alias.read is None:
        alias.reading = True
        try:
            alias.read = m.track(alias.scope, lambda: spec_of(m, alias.node, alias.scope))
        finally:
            alias.reading = False
    resolve = partial(_meaning_in, m, scope=alias.scope)
    return AliasOf(m.recall(alias.read), alias.node, resolve, alias.parameters)


def _meaning_in(m: Machine, node: ast.expr, scope: Scope) -> Meaning:
    if type(node) is ast.Name and node.id in _ALWAYS_BUILTIN and scope.source.is_stub:
        return f"builtins.{node.id}"
    value = m.settle(_value_of(m, node, scope))
    is_array = scope.source.is_stub and type(value) is External and value.name == "shapecheck.Array"
    if is_array and (library := library_of_module(scope.source.name)) in OWN_ARRAYS:
        return OWN_ARRAYS[library]
    if value is MISSING and isinstance(node, ast.Name) and _is_never_bound(node.id, scope):
        return UNDEFINED
    return named_size(f"{{{ast.unparse(node)}}}") if type(value) is Expr else meaning_of(m, value)


def _is_never_bound(name: str, scope: Scope) -> bool:
    """A name may be bound further down, or by a star import that is not followed."""
    source = scope.source
    return not source.binders("*") and name not in syntax.all_bound_names(source.tree)


def _value_of(m: Machine, node: ast.expr, scope: Scope) -> Value:
    """A dotted name, looked up without running any code."""
    if type(node) is ast.Name:
        return m.look_up(node.id, scope)
    if not isinstance(node, ast.Attribute):
        return MISSING
    owner = _value_of(m, node.value, scope)
    if isinstance(owner, (Module, External)):
        return m.member(owner, node.attr)
    return owner.slots.get(node.attr, MISSING) if isinstance(owner, (Class, Instance)) else MISSING

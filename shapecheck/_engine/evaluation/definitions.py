"""`def` and `class`, with their decorators."""

from __future__ import annotations

import ast
from contextlib import suppress
from typing import Any

from shapecheck._annotations.reader import TypeName
from shapecheck._annotations.specs import RunSpec
from shapecheck._engine.contracts import checks
from shapecheck._engine.evaluation import calls, expressions, names, statements
from shapecheck._engine.objects import attributes, reflection
from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import BASES, LIBRARIES
from shapecheck._engine.state.values import (
    MISSING,
    Alias,
    Arguments,
    Bound,
    Class,
    Deferred,
    Descriptor,
    DescriptorKind,
    External,
    Function,
    FunctionNode,
    Instance,
    Notation,
    Scope,
    Value,
)

_DESCRIPTORS = {kind.value: kind for kind in DescriptorKind}


def new_function(m: Machine, node: FunctionNode, name: str) -> Function:
    function = Function(node, _with_type_parameters(m, node), name)
    is_local = m.frame.function is not None or isinstance(node, ast.Lambda)
    # The variables of an imported module stay as they are, so its defaults can wait.
    if is_local or not m.is_importing:
        for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
            with m.silenced(not is_local):
                function.defaults[default] = expressions.evaluate(m, default)
    elif not function.source.is_stub and function.source.file.may_use("defaults__"):
        function.is_patched = name in reflection.patched_names(function.source.tree)
    return function


def define_function(m: Machine, node: ast.FunctionDef) -> None:
    function, scope = new_function(m, node, node.name), m.frame.scope
    function.owner = scope.building
    value: Value
    if m.frame.source.is_stub:
        value = _stub_function(node, function, scope.slots.get(node.name))
    elif m.is_importing and scope.is_class and not all(map(_is_descriptor, node.decorator_list)):
        value = Deferred(node, scope, function, scope.slots.get(node.name, MISSING))
    else:
        value = decorate(m, node, function)
    names.bind(m, node.name, value)
    if not m.is_importing and len(m.frames) == 1 and not scope.is_class:
        m.definitions.append((function, m.snapshot()))
    elif scope.building:
        scope.building.methods.append(function)


def define_class(m: Machine, node: ast.ClassDef) -> None:
    scope = Scope(m.frame.source, _with_type_parameters(m, node), is_class=True)
    cls = scope.building = Class(node.name, node, scope)
    with m.in_scope(scope.parent or scope):
        _inherit(cls, [_base(m, base) for base in node.bases])
    with m.in_scope(scope), suppress(PathEnds):
        for statement in node.body:
            statements.execute(m, statement)
    cls.slots.update(scope.slots)
    for statement in node.body:
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
            cls.fields[statement.target.id] = statement.annotation, scope
    if m.frame.source.is_stub:
        _mark_class(cls, node)
    for library in LIBRARIES:
        library.complete_class(m, cls)
    _apply_metaclass(m, cls, node)
    _announce(m, cls, node)
    decorated = cls if m.frame.source.is_stub else decorate(m, node, cls)
    names.bind(m, node.name, decorated if isinstance(decorated, (Class, Instance, Bound)) else cls)
    if not m.is_importing and len(m.frames) == 1:
        m.definitions.append((cls, m.snapshot()))


def define_alias(m: Machine, node: Any) -> None:
    parameters = [f"*{p.name}" if _is_run(p) else p.name for p in node.type_params]
    alias = Alias(node.value, _with_type_parameters(m, node), tuple(parameters))
    names.bind(m, node.name.id, alias)


def decorate(m: Machine, node: Any, value: Value, earlier: Value = MISSING) -> Value:
    """Apply the decorators of `node`. `earlier` is what its name meant before, as for a setter."""
    for expression in reversed(node.decorator_list):
        if syntax.last_name(expression) == "setter" and earlier is not MISSING:
            value = Descriptor(
                DescriptorKind.PROPERTY, getattr(earlier, "function", earlier), value
            )
            continue
        with m.silenced(), m.incidentally():
            decorator = expressions.evaluate(m, expression)
        m.frame.node = expression
        with m.silenced(), m.incidentally():
            result = calls.call(m, decorator, Arguments((value,)))
        if isinstance(result, (Function, Bound, Descriptor, Class, Instance)) or not (
            isinstance(value, Class) or _keeps_contract(m, expression, value)
        ):
            value = result
    return value


def _keeps_contract(m: Machine, decorator: ast.expr, value: Value) -> bool:
    return syntax.last_name(decorator) in idioms.KEEP_CONTRACTS and checks.has_contract(m, value)


def as_named(m: Machine, target: ast.expr, value: Value) -> Value:
    """In a stub, `sin = cos = _unary` gives one signature the names that messages use."""
    if m.frame.function is not None or not isinstance(target, ast.Name):
        return value
    if isinstance(value, Descriptor) and isinstance(value.function, Function):
        return Descriptor(value.kind, value.function.renamed(target.id))
    if isinstance(value, Instance):
        value.name = value.name or target.id
    return value.renamed(target.id) if isinstance(value, Function) else value


def _apply_metaclass(m: Machine, cls: Class, node: ast.ClassDef) -> None:
    """A metaclass is not run, so the data that it may set is forgotten."""
    named = [expressions.evaluate(m, w.value) for w in node.keywords if w.arg == "metaclass"]
    found = [*named, *[base.metaclass for base in cls.mro]]
    meta = cls.metaclass = next((one for one in found if isinstance(one, Class)), None)
    if meta is None or meta.is_stub or meta.scope.source.is_installed:
        return
    for name in ("__new__", "__init__"):
        hook = attributes.in_classes(m, meta.mro, name)
        if isinstance(hook, Function) and changes.changes_anything(hook.node):
            cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a metaclass may have set it")
            forgetting.forget_data(m, cls, cause)
            forgetting.forget(m, (hook,), cause)


def _announce(m: Machine, cls: Class, node: ast.ClassDef) -> None:
    """Tell a new class's descriptors and bases about it."""
    for name, value in list(cls.slots.items()):
        if isinstance(value, Instance) and not value.cls.is_stub:
            named = attributes.special_method(m, value, "__set_name__")
            if named is not MISSING:
                with m.silenced(), suppress(PathEnds):
                    calls.call(m, named, Arguments((cls, name)))
    hook = attributes.in_classes(m, cls.mro[1:], "__init_subclass__")
    if hook is not MISSING:
        with m.silenced(), m.incidentally(), suppress(PathEnds):
            words = [word for word in node.keywords if word.arg not in (None, "metaclass")]
            options = {str(word.arg): expressions.evaluate(m, word.value) for word in words}
            calls.call(m, getattr(hook, "function", hook), Arguments((cls,), options))


def _is_descriptor(decorator: ast.expr) -> bool:
    return syntax.last_name(decorator) in _DESCRIPTORS


def _mark_class(cls: Class, node: ast.ClassDef) -> None:
    marks = {syntax.last_name(mark): mark for mark in node.decorator_list}
    cls.is_complete = "complete" in marks
    if "layer" in marks:
        cls.layer_method = syntax.text_of(marks["layer"])
    if "holds_array" in marks:
        cls.array_attribute = syntax.text_of(marks["holds_array"])


def _stub_function(node: ast.FunctionDef, function: Function, earlier: Value) -> Value:
    # Not `function.marks`, which would parse a method that may never be used.
    marks = [syntax.last_name(mark) for mark in node.decorator_list]
    if "setter" in marks and isinstance(earlier, Descriptor):
        return Descriptor(earlier.kind, earlier.function, function)
    if "overload" in marks:
        previous = earlier.overloads if isinstance(earlier, Function) else ()
        function.overloads = (*previous, function)
    kind = next((kind for name, kind in _DESCRIPTORS.items() if name in marks), None)
    return Descriptor(kind, function) if kind else function


def _with_type_parameters(m: Machine, node: Any) -> Scope:
    """The present scope, with the names that `def f[N, *Batch]` declares."""
    parameters = getattr(node, "type_params", None)
    if not parameters:
        return m.frame.scope
    scope = Scope(m.frame.source, m.frame.scope)
    for parameter in parameters:
        bound = getattr(parameter, "bound", None)
        members = checks.dtypes_named(m, [expressions.evaluate(m, bound)] if bound else [])
        name = parameter.name
        scope.slots[name] = Notation(
            RunSpec(name) if _is_run(parameter) else TypeName(name, members)
        )
    return scope


def _is_run(parameter: ast.AST) -> bool:
    return type(parameter).__name__ == "TypeVarTuple"


def _base(m: Machine, node: ast.expr) -> Value:
    base = expressions.evaluate(m, node.value if isinstance(node, ast.Subscript) else node)
    return reflection.stand_in(m, m.settle(base))


def _inherit(cls: Class, bases: list[Value]) -> None:
    chains = [list(base.mro) for base in bases if isinstance(base, Class)]
    for base in bases:
        name = base.name if isinstance(base, External) else ""
        if name in BASES:
            cls.style = BASES[name] or cls.style
            cls.is_protocol |= name == "typing.Protocol"
        elif isinstance(base, Class):
            cls.style = cls.style or base.style
            cls.layer_method = cls.layer_method or base.layer_method
            cls.array_attribute = cls.array_attribute or base.array_attribute
        else:
            cls.foreign_bases.add(name)
    # C3 linearisation. Where the bases admit none, Python fails and any order will do.
    while chains := [chain for chain in chains if chain]:
        heads = (chain[0] for chain in chains)
        head = next((h for h in heads if all(h not in c[1:] for c in chains)), chains[0][0])
        cls.mro.append(head)
        chains = [[base for base in chain if base is not head] for chain in chains]

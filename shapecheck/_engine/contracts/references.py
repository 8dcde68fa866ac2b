"""Finds the `"{expression}"` sizes that certainly name nothing.

Such a size would be unknown, and so a slip of the pen would switch its check off.
"""

from __future__ import annotations

import ast

from shapecheck._annotations.arithmetic import try_parse
from shapecheck._annotations.specs import Spec, expressions_in
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state import reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import MISSING, REST, Class, Instance, Scope, Value, is_size

_DYNAMIC_LOOKUPS = ("__getattr__", "__getattribute__")
_DYNAMIC_STORES = frozenset(("__dict__", "vars", "__setattr__"))
_BINDERS = (ast.Lambda, ast.comprehension, ast.NamedExpr)


def check(m: Machine, annotation: ast.expr, spec: Spec) -> None:
    """Report the first such size in `spec`, which `annotation` states in the present frame."""
    for text in expressions_in([spec]):
        tree = try_parse(text)
        nodes = syntax.walk(tree) if tree else []
        if any(isinstance(node, _BINDERS) for node in nodes):
            continue
        for node in nodes:
            if problem := _problem(m, node):
                m.frame.node = annotation
                message = f"Cannot read the size {{{text}}}: {problem}"
                reporting.remark(m, "shape-annotation", message, raises=())
                return


def _problem(m: Machine, node: ast.AST) -> str:
    if isinstance(node, ast.Name) and not _may_be_bound(m, node.id, m.frame.scope):
        receiver = m.frame.receiver
        is_attribute = isinstance(receiver, Instance) and node.id in receiver.slots
        return f"{node.id} is not defined" + f"; did you mean self.{node.id}?" * is_attribute
    if isinstance(node, ast.Attribute):
        owner = _value_of(m, node.value)
        if isinstance(owner, Instance) and not _may_have(owner, node.attr):
            from difflib import get_close_matches

            sizes = [key for key, v in owner.slots.items() if isinstance(key, str) and is_size(v)]
            advice = [f"; did you mean {name}?" for name in get_close_matches(node.attr, sizes, 1)]
            return f"{owner.cls.name} has no attribute {node.attr}{''.join(advice)}"
    return ""


def _value_of(m: Machine, node: ast.expr) -> Value:
    if isinstance(node, ast.Name):
        return m.look_up(node.id, m.frame.scope)
    if isinstance(node, ast.Attribute) and isinstance(owner := _value_of(m, node.value), Instance):
        return owner.slots.get(node.attr, MISSING)
    return MISSING


def _may_be_bound(m: Machine, name: str, start: Scope) -> bool:
    source = start.source
    if m.look_up(name, start) is not MISSING or syntax.sets_globals(source.tree):
        return True
    if source.binders(name) or source.binders("*") or name in source.rebound_globals:
        return True
    scope: Scope | None = start
    while scope is not None:
        if name in scope.slots or (scope.function and name in syntax.own_variables(scope.function)):
            return True
        scope = scope.parent
    return False


def _may_have(owner: Instance, name: str) -> bool:
    rest = owner.slots.get(REST)
    # A sample of a class without a constructor is open only because it may be of a subclass.
    is_open = rest is not None and not (isinstance(rest, Unknown) and rest.cause is Cause.INPUT)
    if name in owner.slots or name.startswith("__") or is_open or owner.cls.has_foreign_base:
        return True
    # A class that sets nothing up may be a mixin, which leaves that to another.
    is_built = any(c.style or "__init__" in c.slots for c in owner.cls.mro if not c.is_stub)
    return not is_built or any(_may_give(cls, name) for cls in owner.cls.mro)


def _may_give(cls: Class, name: str) -> bool:
    if name in cls.slots or name in cls.fields or any(n in cls.slots for n in _DYNAMIC_LOOKUPS):
        return True
    if cls.is_stub or not isinstance(cls.node, ast.ClassDef):
        return not cls.is_complete
    if cls.node.keywords or (cls.node.decorator_list and not cls.style) or _is_dynamic(cls.node):
        return True
    return name in _attributes_in(cls.scope.source.tree)


@syntax.remembered
def _is_dynamic(cls: ast.ClassDef) -> bool:
    """Whether a class may set attributes whose names it works out."""
    for node in syntax.walk(cls):
        name = syntax.last_name(node) if isinstance(node, ast.expr) else ""
        is_setter = isinstance(node, ast.Call) and name in idioms.ATTRIBUTE_SETTERS
        if name in _DYNAMIC_STORES or (
            is_setter and not any(isinstance(part, ast.Constant) for part in node.args[:2])
        ):
            return True
    return False


@syntax.remembered
def _attributes_in(module: ast.Module) -> set[str]:
    """The names that a module treats as attributes that it sets, or that a subclass will."""
    found: set[str] = set()
    for node in syntax.walk(module):
        if isinstance(node, ast.Attribute):
            if type(node.ctx) is ast.Store or getattr(node.value, "id", "") == "self":
                found.add(node.attr)
        elif isinstance(node, ast.Call) and syntax.last_name(node) in idioms.ATTRIBUTE_SETTERS:
            found.update(str(part.value) for part in node.args if isinstance(part, ast.Constant))
        elif isinstance(node, ast.ClassDef) and node.bases:
            found.update(name for part in node.body for name in syntax.bound_names(part))
    return found

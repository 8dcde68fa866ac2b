"""What a piece of code may change, as far as its syntax shows.

Code that is not followed, and code that may run at any time, can still be read. These answers let
the engine forget only what such code touches, and keep the rest.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from shapecheck._engine.source import idioms
from shapecheck._engine.source.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    as_function,
    bound_names,
    calls_and_stores,
    is_main_block,
    last_name,
    local_names,
    nested_statements,
    own_statements,
    own_variables,
    parameter_names,
    parameters_of,
    remembered,
    statements_in,
    targets_of,
    walk_near,
)

_SETTERS = frozenset(("setattr", "delattr", "__setattr__", "__delattr__"))


def changed_by(node: ast.AST) -> ast.expr | None:
    """The expression whose value one call or one store sets, or changes in place."""
    if type(node) is ast.Attribute or type(node) is ast.Subscript:
        return None if type(node.ctx) is ast.Load or _keeps_shapes(node) else node
    if type(node) is not ast.Call:
        return None
    node = spelled_out(node)
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    receiver: ast.expr | None = getattr(node.func, "value", None)
    named = node.args[:1]
    is_builtin = name in _SETTERS
    if is_builtin and node.args and (receiver is None or last_name(receiver) == "object"):
        receiver, named = node.args[0], node.args[1:2]
    if receiver is not None and (is_builtin or name in idioms.ATTRIBUTE_SETTERS):
        text = getattr(named[0], "value", "") if named else ""
        return ast.Attribute(receiver, text if isinstance(text, str) else "")
    switch = idioms.CHANGING_IF_ASKED.get(name)
    is_asked = switch is not None and any(keyword.arg == switch for keyword in node.keywords)
    return receiver if is_asked or name in idioms.CHANGING_METHODS else None


def switches(call: ast.Call, method: str) -> bool:
    """Whether a call of `method` may change how a model works, as a cast does and a move not."""
    if method not in idioms.CASTING_IF_ASKED:
        return method in idioms.SWITCHING_METHODS and method not in idioms.CHANGING_IF_ASKED
    given = [*call.args, *[keyword.value for keyword in call.keywords]]
    words = [last_name(node).lower() for node in given if type(node) is not ast.Constant]
    return not all(any(part in word for part in idioms.INERT_NAMES) for word in words)


def spelled_out(call: ast.Call) -> ast.Call:
    """`x.f(y)` for `getattr(x, "f")(y)`, and any other call as it is."""
    getter = call.func
    if type(getter) is ast.Call and getattr(getter.func, "id", "") == "getattr":
        match getter.args:
            case [owner, ast.Constant(str(name)), *_]:
                return ast.Call(ast.Attribute(owner, name, ast.Load()), call.args, call.keywords)
    return call


@remembered
def _changes(function: Any) -> list[ast.expr]:
    return list(filter(None, map(changed_by, calls_and_stores(function))))


def changes_anything(function: Any) -> bool:
    return bool(_changes(function))


def _keeps_shapes(target: ast.Attribute | ast.Subscript) -> bool:
    """Whether a store only freezes a parameter or fills it in."""
    if isinstance(target, ast.Attribute):
        return target.attr in idioms.SHAPELESS_ATTRIBUTES
    return getattr(target.value, "attr", "") in idioms.ARRAY_ATTRIBUTES


def _chain(node: ast.expr) -> Iterator[ast.expr]:
    yield node
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        yield from _chain(node.value)


@remembered
def attributes_changed(function: Any) -> frozenset[str]:
    """The attribute names that a function assigns, or whose values it changes in place."""
    links = [link for node in _changes(function) for link in _chain(node)]
    return frozenset(link.attr for link in links if isinstance(link, ast.Attribute))


@remembered
def own_attributes_set(method: Any) -> frozenset[str]:
    """The attributes that a method assigns on its own object."""
    own = parameter_names(method)[:1]
    stores = [node for node in calls_and_stores(method) if type(node) is ast.Attribute]
    return frozenset(node.attr for node in stores if getattr(node.value, "id", None) in own)


@remembered
def variables_changed(function: Any) -> tuple[set[str], set[str]]:
    """The outer variables that a function rebinds, and those whose values it changes in place."""
    outer = (ast.Nonlocal, ast.Global)
    rebound = {name for s in own_statements(function) if type(s) in outer for name in s.names}
    changed = set(filter(None, map(root_name, _changes(function))))
    return rebound, changed and changed.difference(parameter_names(function), local_names(function))


def is_changed_in_place(name: str, body: ast.AST, text: str) -> bool:
    """Whether a module or a function changes the object in its variable `name`, anywhere inside."""

    def has_its_own(node: ast.AST) -> bool:
        return isinstance(node, FUNCTIONS) and name in own_variables(node)

    changed = filter(None, map(changed_by, walk_near(name, body, text, has_its_own)))
    return any(root_name(node) == name for node in changed)


def code_that_uses(
    name: str, binder: ast.stmt, module: ast.Module, text: str
) -> ast.FunctionDef | None:
    """A function of the global `name`, whose body is the rest of its module that may reach it."""
    others = [s for s in module.body if type(s) not in IMPORTS and not is_main_block(s)]
    others = [s for s in others if s is not binder]
    lines = [
        node.lineno for node in walk_near(name, module, text) if getattr(node, "id", "") == name
    ]
    users = [s for s in others if any(s.lineno <= line <= (s.end_lineno or 0) for line in lines)]
    if not users:
        return None
    return as_function([s for s in others if s in users or type(s) not in DEFINITIONS], [name])


@remembered
def attributes_set_from_outside(module: Any) -> tuple[set[str], set[str]]:
    """The attributes that a module assigns or appends to, other than on a method's own object.

    First come those that it sets outside any method, and then those that its methods set.
    """
    found: tuple[set[str], set[str]] = set(), set()
    pending: list[tuple[ast.AST, str]] = [(statement, "") for statement in module.body]
    while pending:
        statement, own = pending.pop()
        targets = targets_of(statement)
        if type(statement) is ast.Expr and last_name(statement.value) == "append":
            targets = [getattr(getattr(statement.value, "func", None), "value", statement.value)]
        for target in targets:
            if type(target) is ast.Attribute and getattr(target.value, "id", None) != own:
                found[bool(own)].add(target.attr)
        for inner in nested_statements(statement):
            is_method = type(statement) is ast.ClassDef and isinstance(inner, FUNCTIONS)
            first = parameters_of(inner)[:1] if is_method else []
            pending.append((inner, first[0].arg if first else own))
    return found


def declared_global(body: list[ast.stmt]) -> frozenset[str]:
    nested = [inner for top in body for inner in statements_in(top, into_definitions=True)]
    return frozenset(name for s in nested if type(s) is ast.Global for name in s.names)


@remembered
def attributes_set(function: Any) -> frozenset[str]:
    """The last attribute on the way to each thing that a function changes; "" if it is computed."""
    if not _changes(function):
        return frozenset()
    built = {
        name
        for statement in own_statements(function)
        if isinstance(statement, ast.Assign) and builds_an_object(statement.value)
        for name in bound_names(statement)
    }
    links = [list(_chain(node)) for node in _changes(function)]
    chains = [
        [link.attr for link in chain if type(link) is ast.Attribute]
        for chain in links
        if getattr(chain[-1], "id", None) not in built
    ]
    return frozenset(chain[0] for chain in chains if chain)


def builds_an_object(node: ast.expr) -> bool:
    root = root_name(node.func) if isinstance(node, ast.Call) else ""
    return root in ("cls", "copy", "deepcopy") or root[:1].isupper()


@remembered
def parameters_changed(function: Any) -> set[str]:
    """The parameters whose own items a function changes in place."""
    return _items_changed(function).intersection(parameter_names(function))


def _items_changed(code: ast.AST) -> set[str]:
    """The variables whose own items `code` changes in place."""
    owners = [node.value if type(node) is ast.Subscript else node for node in _changes(code)]
    return {node.id for node in owners if type(node) is ast.Name}


def root_name(node: ast.expr) -> str:
    """The variable that a chain of attributes and subscripts starts from, if any."""
    while type(node) is ast.Attribute or type(node) is ast.Subscript:
        node = node.value
    return getattr(node, "id", "")


def variables_set(statement: ast.stmt) -> set[str]:
    """The variables that a statement rebinds, or whose items it changes."""
    return {*bound_names(statement), *_items_changed(statement)}


@remembered
def registrations(module: Any) -> dict[str, list[tuple[ast.stmt, ast.expr]]]:
    """By global, the top-level statements that call a method of it, or have one as a decorator."""
    found: dict[str, list[tuple[ast.stmt, ast.expr]]] = {}
    for statement in module.body:
        decorators = getattr(statement, "decorator_list", [])
        # What an outer decorator is given is not the function as it is written.
        for use in [statement.value] if isinstance(statement, ast.Expr) else decorators[-1:]:
            method = use.func if isinstance(use, ast.Call) else use
            if isinstance(method, ast.Attribute) and isinstance(method.value, ast.Name):
                found.setdefault(method.value.id, []).append((statement, use))
    return found

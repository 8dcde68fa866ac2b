"""What a piece of code may change, as far as its syntax shows."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from shapecheck._interpreter.syntax import (
    bound_names,
    calls_and_stores,
    last_name,
    own_statements,
    parameters_of,
    remembered,
)

_MUTATORS = "append|extend|insert|update|pop|popitem|remove|clear|add|setdefault|sort|reverse"
_CHANGES_RECEIVER = re.compile(f"{_MUTATORS}|resize_|(un)?squeeze_|t_|transpose_")
_SETS_ATTRIBUTE = re.compile("setattr|add_module|register_(buffer|parameter|module)")


@remembered
def _changes(function: Any) -> list[ast.expr]:
    """The expressions whose values a function sets or changes in place."""
    found: list[ast.expr] = []
    for node in calls_and_stores(function):
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            found += [] if _keeps_shapes(node) else [node]
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            receiver, named = getattr(node.func, "value", None), node.args[:1]
            if name == "setattr" and node.args:
                receiver, named = node.args[0], node.args[1:2]
            if receiver is not None and _SETS_ATTRIBUTE.fullmatch(name):
                text = getattr(named[0], "value", "") if named else ""
                found.append(ast.Attribute(receiver, text if isinstance(text, str) else ""))
            elif receiver is not None and _CHANGES_RECEIVER.fullmatch(name):
                found.append(receiver)
    return found


def _keeps_shapes(target: ast.Attribute | ast.Subscript) -> bool:
    """Whether a store only freezes a parameter or fills it in."""
    if isinstance(target, ast.Attribute):
        return target.attr in ("requires_grad", "grad")
    return getattr(target.value, "attr", "") in ("data", "weight", "bias")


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
def variables_changed(function: Any) -> tuple[set[str], set[str]]:
    """The outer variables that a function rebinds, and those whose values it changes in place."""
    outer = (ast.Nonlocal, ast.Global)
    rebound = {name for s in own_statements(function) if isinstance(s, outer) for name in s.names}
    links = [link for node in _changes(function) for link in _chain(node)]
    own = {parameter.arg for parameter in parameters_of(function)}
    own.update(name for statement in own_statements(function) for name in bound_names(statement))
    return rebound, {link.id for link in links if isinstance(link, ast.Name)} - own


@remembered
def changes_its_iterable(loop: Any) -> bool:
    """Whether a `for` adds to, or takes from, the variable that it goes over."""
    if not isinstance(loop.iter, ast.Name):
        return False
    calls = [node for node in calls_and_stores(loop) if isinstance(node, ast.Call)]
    used = [node.args[0] for node in calls if last_name(node) == "next" and node.args]
    return any(getattr(node, "id", "") == loop.iter.id for node in _changes(loop) + used)


def is_changed_in_place(name: str, text: str) -> bool:
    """Whether `text` seems to change the object called `name`."""
    word = re.escape(name)
    change = rf"{word}(?:(?:\[.*\]|\.\w+)+ *[-+*/|]?=(?!=)|(?:\[.*\]|\.\w+)*\.(?:{_MUTATORS})\()"
    for match in re.finditer(rf"{change}|{word}, *['\"\w]+,.*\)", text):
        start = text.rfind("\n", 0, match.start()) + 1
        before = text[start : match.start()]
        whole_word = not re.search(r"[\w.]$", before)
        is_call = match.group().startswith(f"{name},")
        if whole_word and (not is_call or before.endswith("setattr(")):
            return True
    return False


def attributes_set_from_outside(text: str) -> frozenset[str]:
    """The names that `text` seems to assign or append to on objects other than `self`."""
    return frozenset(re.findall(r"\.(?<!self\.)(\w+)(?: *=(?!=)|\.append\()", text))


def declared_global(text: str) -> frozenset[str]:
    lines = re.findall(r"global ([\w, ]+)\s*(?:#.*)?$", text, re.M) if "global " in text else []
    return frozenset(name.strip() for line in lines for name in line.split(","))


@remembered
def attributes_set(function: Any) -> frozenset[str]:
    """The last attribute on the way to each thing that a function changes; "" if it is computed."""
    built = {
        name
        for statement in own_statements(function)
        if isinstance(statement, ast.Assign) and _builds_an_object(statement.value)
        for name in bound_names(statement)
    }
    links = [list(_chain(node)) for node in _changes(function)]
    chains = [
        [link.attr for link in chain if type(link) is ast.Attribute]
        for chain in links
        if getattr(chain[-1], "id", None) not in built
    ]
    return frozenset(chain[0] for chain in chains if chain)


def _builds_an_object(node: ast.expr) -> bool:
    root = getattr(list(_chain(node.func))[-1], "id", "") if isinstance(node, ast.Call) else ""
    return root in ("cls", "copy", "deepcopy") or root[:1].isupper()

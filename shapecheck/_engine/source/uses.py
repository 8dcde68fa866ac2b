"""What a function calls and changes, as paths from its parameters and from outer variables.

`state/footprint.py` follows these paths through real values.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Sequence
from typing import Any, NamedTuple

from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.source.places import Path, Paths, after, is_new, unwrapped

_USING = frozenset((ast.Call, ast.Attribute, ast.Subscript, ast.AugAssign, ast.withitem))
_READING_BUILTINS = frozenset(vars(builtins)).difference(("next", "eval", "exec"))


class Change(NamedTuple):
    owner: Path
    # The attribute that is set; "" if its name is computed, and None if the contents change.
    attribute: str | None
    # The method that does it, if one does.
    method: str
    is_augmented: bool


class Call(NamedTuple):
    callees: list[Path]
    # Each with its position or keyword; None where a star hides that.
    arguments: list[tuple[int | str | None, Path]]


class Uses(NamedTuple):
    # Each use, under every variable that it starts from.
    by_variable: dict[str, list[Change | Call]]
    returned: list[Path]
    # The names of the attributes that it reads, any of which may be a property.
    attributes: set[str]


@syntax.remembered
def uses_of(function: Any) -> Uses:
    nodes = syntax.nodes_of(function)
    paths, found = Paths(function, nodes), Uses({}, [], set())
    augmented = {node.target for node in nodes if type(node) is ast.AugAssign}
    called = {node.func for node in syntax.calls_and_stores(function) if type(node) is ast.Call}
    for node in nodes:
        if type(node) is ast.Return and node.value:
            found.returned.extend(map(unwrapped, paths.of(node.value)))
        elif type(node) in _USING:
            if type(node) is ast.Attribute:
                found.attributes.add(node.attr)
            for use in _uses_in(node, paths, node in augmented, node in called):
                if isinstance(use, Change) and is_new(use.owner):
                    continue
                starts = [use.owner] if isinstance(use, Change) else _paths_in(use)
                for name in dict.fromkeys([path[0] for path in starts]):
                    found.by_variable.setdefault(name, []).append(use)
    return found


@syntax.remembered
def may_change(function: Any) -> bool:
    """Whether it changes something, or calls what may."""
    found = [use for used in uses_of(function).by_variable.values() for use in used]
    called = [path[-1] for use in found if type(use) is Call for path in use.callees]
    return (
        Change in map(type, found)
        or bool(changes.variables_changed(function)[0])
        or not all(name in _READING_BUILTINS or only_reads_or_stores(name) for name in called)
    )


def only_reads_or_stores(method: str) -> bool:
    """Whether a method leaves what it is given as it is, whatever it is a method of."""
    tables = idioms.ARRAY_ONLY_METHODS, idioms.CHANGING_METHODS, idioms.LOGGING_METHODS
    return hasattr(dict, method) or any(method in names for names in tables)


def _uses_in(
    node: Any, paths: Paths, is_augmented: bool, is_called: bool
) -> Sequence[Change | Call]:
    if type(node) is ast.withitem:
        managers = paths.of(node.context_expr)
        return [Call(after(managers, "__enter__") + after(managers, "__exit__"), [])]
    if type(node) is ast.AugAssign:
        return [_change(owner, None, "", True) for owner in paths.of(node.target)]
    if type(node) is ast.Attribute and node.attr in idioms.CHANGING_METHODS and not is_called:
        # Whoever gets the bound method may call it.
        return [_change(owner, None, node.attr) for owner in paths.of(node.value)]
    if type(node) is not ast.Call:
        if type(node.ctx) is ast.Load or getattr(node, "attr", "") in idioms.SHAPELESS_ATTRIBUTES:
            return []
        owners = paths.of(node.value)
        if type(node) is ast.Attribute:
            owners = owners + paths.handed_back(node.value)
        return [_change(owner, getattr(node, "attr", None), "", is_augmented) for owner in owners]
    return _uses_in_call(changes.spelled_out(node), paths)


def _uses_in_call(node: ast.Call, paths: Paths) -> Sequence[Change | Call]:
    call, target = Call(paths.of(node.func), paths.of_arguments(node)), changes.changed_by(node)
    method, receiver = getattr(node.func, "attr", "call"), getattr(node.func, "value", None)
    if (name := syntax.last_name(node)) in idioms.RESHAPE_ARGUMENTS:
        return [call, *[_change(owner, None, name) for _, owner in call.arguments]]
    if receiver and method == "__init__" and not paths.is_of_constructor:
        owners = paths.of(node.args[0] if node.args and _is_class(receiver) else receiver)
        return [call, *[_change(owner, "", method) for owner in owners]]
    if isinstance(target, ast.Attribute) and target is not receiver:
        owners = paths.of(target.value) + paths.handed_back(target.value)
        return [call, *[_change(owner, target.attr, method) for owner in owners]]
    if receiver and (target or method in idioms.RESHAPE_IN_PLACE or changes.switches(node, method)):
        owners = paths.of(receiver)
        if node.args and _is_class(receiver):
            owners = paths.of(node.args[0]) + owners
        return [call, *[_change(owner, None, method) for owner in owners]]
    return [call]


def _is_class(node: ast.expr) -> bool:
    name = syntax.last_name(node) if type(node) is not ast.Call else ""
    return name in ("list", "dict", "set") or name.istitle()


def _change(owner: Path, attribute: str | None, method: str, is_augmented: bool = False) -> Change:
    if owner[-1] in idioms.ATTRIBUTE_TABLES and len(owner) > 1:
        owner, attribute = owner[:-1], ""
    return Change(owner, attribute, method, is_augmented)


def _paths_in(call: Call) -> list[Path]:
    return [*call.callees, *[path for _, path in call.arguments]]

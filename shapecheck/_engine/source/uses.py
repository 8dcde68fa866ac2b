"""What a function calls and changes, as paths from its parameters and from outer variables.

The order of statements is ignored, and a local variable stands for all that it is ever given.
`state/footprint.py` follows these paths through real values.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from shapecheck._engine.source import changes, idioms, syntax

# A variable and then steps, each the name of an attribute or one of those below.
Path: TypeAlias = tuple[str, ...]
ITEM, INSIDE = "<it, or an item of it>", "<it, or anything inside it>"
RESULT, BASES = "<what it returns>", "<its bases>"
_MAX_PATHS = 16
_USING = frozenset((ast.Call, ast.Attribute, ast.Subscript, ast.AugAssign, ast.withitem))
# What the builtins that stand for a step give.
_STEPS = {"type": "__class__", "vars": "__dict__", "getattr": ITEM}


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


@syntax.remembered
def uses_of(function: Any) -> Uses:
    nodes = syntax.nodes_of(function)
    paths, found = _Paths(function, nodes), Uses({}, [])
    augmented = {node.target for node in nodes if type(node) is ast.AugAssign}
    for node in nodes:
        if type(node) is ast.Return and node.value:
            found.returned.extend(paths.of(node.value))
        elif type(node) in _USING:
            for use in _uses_in(node, paths, node in augmented):
                starts = [use.owner] if isinstance(use, Change) else _paths_in(use)
                for name in dict.fromkeys([path[0] for path in starts]):
                    found.by_variable.setdefault(name, []).append(use)
    return found


def _uses_in(node: Any, paths: _Paths, is_augmented: bool) -> Sequence[Change | Call]:
    if type(node) is ast.withitem:
        managers = paths.of(node.context_expr)
        return [Call([(*p, name) for p in managers for name in ("__enter__", "__exit__")], [])]
    if type(node) is ast.AugAssign:
        return [_change(owner, None, "", True) for owner in paths.of(node.target)]
    if type(node) is not ast.Call:
        owners = paths.of(node.value) if changes.changed_by(node) else []
        return [_change(owner, getattr(node, "attr", None), "", is_augmented) for owner in owners]
    call, target = Call(paths.of(node.func), paths.of_arguments(node)), changes.changed_by(node)
    method, receiver = getattr(node.func, "attr", "call"), getattr(node.func, "value", None)
    if isinstance(target, ast.Attribute) and target is not receiver:
        return [call, *[_change(owner, target.attr, method) for owner in paths.of(target.value)]]
    if receiver and (target or method in idioms.RESHAPE_IN_PLACE):
        return [call, *[_change(owner, None, method) for owner in paths.of(receiver)]]
    return [call]


def _change(owner: Path, attribute: str | None, method: str, is_augmented: bool = False) -> Change:
    if owner[-1] == "__dict__" and len(owner) > 1:
        owner, attribute = owner[:-1], ""
    return Change(owner, attribute, method, is_augmented)


def _paths_in(call: Call) -> list[Path]:
    return [*call.callees, *[path for _, path in call.arguments]]


class _Paths:
    def __init__(self, function: Any, nodes: list[Any]) -> None:
        self._parameters = syntax.parameter_names(function)
        self._locals = syntax.own_variables(function).difference(self._parameters)
        self._known: dict[str, list[Path]] = {}
        # What each variable or attribute of one is given, and whether it gets only a part of that.
        self._given: dict[str, list[tuple[ast.expr, bool]]] = {}
        for node in nodes:
            if type(node) is ast.Assign:
                for target in node.targets:
                    self._note(target, node.value, False)
            elif type(node) is ast.For or type(node) is ast.comprehension:
                self._note(node.target, node.iter, True)
            elif type(node) in (ast.AnnAssign, ast.NamedExpr) and node.value:
                self._note(node.target, node.value, False)

    def of(self, node: ast.expr) -> list[Path]:
        """The places whose value `node` may be."""
        steps: Path = ()
        while type(node) is ast.Attribute or type(node) is ast.Subscript:
            steps, node = (getattr(node, "attr", ITEM), *steps), node.value
        if type(node) is ast.Name:
            starts = self._of_variable(node.id)
            if steps and (attribute := f"{node.id}.{steps[0]}") in self._given:
                stored = [start + steps[1:] for start in self._of_variable(attribute)]
                return [start + steps for start in starts] + stored
        elif type(node) is ast.Call:
            starts = self._of_result(node)
        elif type(node) in (ast.IfExp, ast.BoolOp, ast.Tuple, ast.List, ast.Starred):
            starts = [path for part in syntax.children(node) for path in self.of(part)]
        else:
            return []
        return [start + steps for start in starts] if steps else starts

    def of_arguments(self, call: ast.Call) -> list[tuple[int | str | None, Path]]:
        is_spread = ast.Starred in map(type, call.args)
        placed: list[tuple[int | str | None, ast.expr]] = [(k.arg, k.value) for k in call.keywords]
        placed += [(None if is_spread else index, node) for index, node in enumerate(call.args)]
        return [
            (place, path if place is not None else (*path, ITEM))
            for place, node in placed
            for path in self.of(node)
        ]

    def _note(self, target: ast.expr, value: ast.expr, is_part: bool) -> None:
        if type(target) is ast.Name:
            self._given.setdefault(target.id, []).append((value, is_part))
        elif type(target) is ast.Attribute and type(target.value) is ast.Name:
            self._given.setdefault(f"{target.value.id}.{target.attr}", []).append((value, is_part))
        elif isinstance(target, (ast.Tuple, ast.List, ast.Starred)):
            for part in syntax.children(target):
                self._note(part, value, True)

    def _of_variable(self, name: str) -> list[Path]:
        if name not in self._known:
            found: list[Path] = [] if name in self._locals or "." in name else [(name,)]
            # What is assigned may refer to the variable itself.
            self._known[name] = list(found)
            for value, is_part in self._given.get(name, ()):
                found += self._of_parts(value) if is_part else self.of(value)
            self._known[name] = list(dict.fromkeys(found))[:_MAX_PATHS]
        return self._known[name]

    def _of_parts(self, node: ast.expr) -> list[Path]:
        """A call, as of `zip` or of a dict's `values`, hands on the parts of what it is given."""
        if type(node) is not ast.Call:
            return [(*path, ITEM) for path in self.of(node)]
        receivers = self.of(node.func.value) if type(node.func) is ast.Attribute else []
        found = [path for given in node.args for path in self._of_parts(given)]
        return found + [(*path, INSIDE) for path in receivers]

    def _of_result(self, call: ast.Call) -> list[Path]:
        name = syntax.last_name(call)
        if name == "super" and type(call.func) is ast.Name:
            return [(own, BASES) for own in self._parameters[:1]]
        if name in _STEPS and type(call.func) is ast.Name and call.args:
            return [(*path, _STEPS[name]) for path in self.of(call.args[0])]
        # A chain of several calls is nearly always of an array's methods.
        return [(*path, RESULT) for path in self.of(call.func) if RESULT not in path]

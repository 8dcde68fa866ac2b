"""What a function calls and changes, as paths from its parameters and from outer variables.

The order of statements is ignored, and a local variable stands for all that it is ever given.
`state/footprint.py` follows these paths through real values.
"""

from __future__ import annotations

import ast
from typing import Any, NamedTuple, TypeAlias

from shapecheck._engine.source import changes, syntax

# A variable and then steps, each the name of an attribute or one of those below.
Path: TypeAlias = tuple[str, ...]
ITEM, INSIDE = "<it, or an item of it>", "<it, or anything inside it>"
RESULT, BASES = "<what it returns>", "<its bases>"
_MAX_PATHS = 16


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


@syntax.remembered
def by_variable(function: Any) -> dict[str, list[Change | Call]]:
    """Each use, under every variable that it starts from."""
    paths, found = _Paths(function), dict[str, list[Change | Call]]()
    for node in syntax.calls_and_stores(function):
        if target := changes.changed_by(node):
            method = syntax.last_name(node) if type(node) is ast.Call else ""
            is_receiver = target is getattr(getattr(node, "func", None), "value", None)
            attribute = None if is_receiver else getattr(target, "attr", None)
            for owner in paths.of(target if is_receiver else getattr(target, "value", target)):
                change = Change(owner, attribute, method, node in paths.augmented)
                found.setdefault(owner[0], []).append(change)
        if type(node) is ast.Call:
            call = Call(paths.of(node.func), paths.of_arguments(node))
            for name in {path[0] for path in (*call.callees, *[p for _, p in call.arguments])}:
                found.setdefault(name, []).append(call)
    return found


class _Paths:
    def __init__(self, function: Any) -> None:
        self._parameters = [parameter.arg for parameter in syntax.parameters_of(function)]
        self._locals = syntax.own_variables(function).difference(self._parameters)
        self._known: dict[str, list[Path]] = {}
        # What each variable is given, and whether it gets only a part of that.
        self._given: dict[str, list[tuple[ast.expr, bool]]] = {}
        # The targets of `+=` and its like.
        self.augmented: set[ast.expr] = set()
        for node in syntax.walk(function):
            if type(node) is ast.AugAssign:
                self.augmented.add(node.target)
            elif type(node) is ast.Assign:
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
        elif isinstance(target, (ast.Tuple, ast.List, ast.Starred)):
            for part in syntax.children(target):
                self._note(part, value, True)

    def _of_variable(self, name: str) -> list[Path]:
        if name not in self._known:
            found: list[Path] = [] if name in self._locals else [(name,)]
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
        if name in ("type", "getattr") and type(call.func) is ast.Name and call.args:
            return [(*p, "__class__" if name == "type" else ITEM) for p in self.of(call.args[0])]
        # Only a class's result is followed, and a longer path hardly leads to one.
        return [(*path, RESULT) for path in self.of(call.func) if len(path) == 1]

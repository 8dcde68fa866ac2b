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
# A path that ends in one of these leads to a new object. The next step goes on to the old ones.
_BOX, _COPY = "<a container of it>", "<a shallow copy of it>"
_MAX_PATHS = 16
_USING = frozenset((ast.Call, ast.Attribute, ast.Subscript, ast.AugAssign, ast.withitem))
# What the builtins that stand for a step give.
_STEPS = {
    **{"type": "__class__", "vars": "__dict__"},
    **dict.fromkeys(("getattr", "next", "iter", "max", "min"), ITEM),
    **dict.fromkeys(("copy", "list", "tuple", "dict", "sorted", "reversed"), _COPY),
}
_PUTTING = ("append", "insert", "add", "setdefault")
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)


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
    called = {node.func for node in syntax.calls_and_stores(function) if type(node) is ast.Call}
    for node in nodes:
        if type(node) is ast.Return and node.value:
            found.returned.extend(map(_unwrapped, paths.of(node.value)))
        elif type(node) in _USING:
            for use in _uses_in(node, paths, node in augmented, node in called):
                if isinstance(use, Change) and use.owner[-1] in (_BOX, _COPY):
                    continue
                starts = [use.owner] if isinstance(use, Change) else _paths_in(use)
                for name in dict.fromkeys([path[0] for path in starts]):
                    found.by_variable.setdefault(name, []).append(use)
    return found


def _uses_in(
    node: Any, paths: _Paths, is_augmented: bool, is_called: bool
) -> Sequence[Change | Call]:
    if type(node) is ast.withitem:
        managers = paths.of(node.context_expr)
        return [Call(_after(managers, "__enter__") + _after(managers, "__exit__"), [])]
    if type(node) is ast.AugAssign:
        return [_change(owner, None, "", True) for owner in paths.of(node.target)]
    if type(node) is ast.Attribute and node.attr in idioms.CHANGING_METHODS and not is_called:
        # Whoever gets the bound method may call it.
        return [_change(owner, None, node.attr) for owner in paths.of(node.value)]
    if type(node) is not ast.Call:
        owners = paths.of(node.value) if changes.changed_by(node) else []
        return [_change(owner, getattr(node, "attr", None), "", is_augmented) for owner in owners]
    call, target = Call(paths.of(node.func), paths.of_arguments(node)), changes.changed_by(node)
    method, receiver = getattr(node.func, "attr", "call"), getattr(node.func, "value", None)
    if isinstance(target, ast.Attribute) and target is not receiver:
        return [call, *[_change(owner, target.attr, method) for owner in paths.of(target.value)]]
    if receiver and (target or method in idioms.RESHAPE_IN_PLACE or _switches(node, method)):
        owners = paths.of(receiver)
        if node.args and _is_class(receiver):
            owners = paths.of(node.args[0]) + owners
        return [call, *[_change(owner, None, method) for owner in owners]]
    return [call]


def _is_class(node: ast.expr) -> bool:
    name = syntax.last_name(node) if type(node) is not ast.Call else ""
    return name in ("list", "dict", "set") or name.istitle()


def _switches(call: ast.Call, method: str) -> bool:
    if method not in idioms.CASTING_IF_ASKED:
        return method in idioms.SWITCHING_METHODS and method not in idioms.CHANGING_IF_ASKED
    given = [*call.args, *[keyword.value for keyword in call.keywords]]
    words = [syntax.last_name(node).lower() for node in given if type(node) is not ast.Constant]
    return not all(any(part in word for part in idioms.INERT_NAMES) for word in words)


def _change(owner: Path, attribute: str | None, method: str, is_augmented: bool = False) -> Change:
    if owner[-1] in idioms.ATTRIBUTE_TABLES and len(owner) > 1:
        owner, attribute = owner[:-1], ""
    return Change(owner, attribute, method, is_augmented)


def _paths_in(call: Call) -> list[Path]:
    return [*call.callees, *[path for _, path in call.arguments]]


def _after(starts: list[Path], *steps: str) -> list[Path]:
    for step in steps:
        starts = [path for start in starts if (path := _one_after(start, step))]
    return starts


def _one_after(start: Path, step: str) -> Path:
    """Empty if the step leads to nothing that existed before."""
    if start[-1] not in (_BOX, _COPY) or step == _BOX:
        return (*start, step)
    if step == _COPY:
        return start
    if start[-1] == _COPY or step == INSIDE:
        return _one_after(start[:-1], step)
    return start[:-1] if step == ITEM else ()


def _unwrapped(path: Path) -> Path:
    """Outside the function, an object stands for the containers and copies that were made of it."""
    return _unwrapped(path[:-1]) if path[-1] in (_BOX, _COPY) else path


class _Paths:
    def __init__(self, function: Any, nodes: list[Any]) -> None:
        self._parameters = syntax.parameter_names(function)
        self._locals = syntax.own_variables(function).difference(self._parameters)
        self._starred = [one.arg for one in (function.args.vararg, function.args.kwarg) if one]
        self._known: dict[str, list[Path]] = {}
        # What each variable or attribute of one is given, and whether it gets only a part of that.
        self._given: dict[str, list[tuple[ast.expr, bool]]] = {}
        # What is put into each.
        self._put: dict[str, list[ast.expr]] = {}
        inner = {s.name: s for s in syntax.own_statements(function) if type(s) is ast.FunctionDef}
        for node in nodes:
            if type(node) is ast.Assign:
                for target in node.targets:
                    self._note(target, node.value, False)
            elif type(node) is ast.For or type(node) is ast.comprehension:
                self._note(node.target, node.iter, True)
            elif type(node) in (ast.AnnAssign, ast.NamedExpr) and node.value:
                self._note(node.target, node.value, False)
            elif type(node) is ast.Call and node.args:
                self._note_call(node, inner)

    def of(self, node: ast.expr) -> list[Path]:
        """The places whose value `node` may be."""
        steps: Path = ()
        while type(node) is ast.Attribute or type(node) is ast.Subscript:
            steps, node = (getattr(node, "attr", ITEM), *steps), node.value
        if type(node) is ast.Name:
            starts = self._of_variable(node.id)
            if steps and (attribute := f"{node.id}.{steps[0]}") in self._given:
                return _after(starts, *steps) + _after(self._of_variable(attribute), *steps[1:])
        elif type(node) is ast.Call:
            starts = self._of_result(node)
        elif type(node) in (ast.IfExp, ast.BoolOp):
            starts = self._of_any(syntax.children(node))
        elif type(node) is ast.Starred:
            starts = _after(self.of(node.value), ITEM)
        elif isinstance(node, _DISPLAYS):
            starts = _after(self._of_any(node.elts), _BOX)
        elif isinstance(node, _COMPREHENSIONS):
            starts = _after(self.of(node.elt), _BOX)
        elif type(node) is ast.DictComp:
            starts = _after(self.of(node.value), _BOX)
        elif type(node) is ast.Dict:
            pairs = zip(node.keys, node.values, strict=True)
            starts = [p for key, v in pairs for p in _after(self.of(v), _BOX if key else _COPY)]
        else:
            return []
        return _after(starts, *steps) if starts else starts

    def _of_any(self, nodes: Sequence[ast.expr]) -> list[Path]:
        return [path for node in nodes for path in self.of(node)]

    def of_arguments(self, call: ast.Call) -> list[tuple[int | str | None, Path]]:
        is_spread = ast.Starred in map(type, call.args)
        placed: list[tuple[int | str | None, ast.expr]] = [(k.arg, k.value) for k in call.keywords]
        placed += [(None if is_spread else index, node) for index, node in enumerate(call.args)]
        return [
            (place, _unwrapped(path))
            for place, node in placed
            for path in (self.of(node) if place is not None else _after(self.of(node), ITEM))
        ]

    def _note(self, target: ast.expr, value: ast.expr, is_part: bool) -> None:
        if type(target) is ast.Name:
            self._given.setdefault(target.id, []).append((value, is_part))
        elif type(target) is ast.Attribute and type(target.value) is ast.Name:
            self._given.setdefault(f"{target.value.id}.{target.attr}", []).append((value, is_part))
        elif type(target) is ast.Subscript and type(target.value) is ast.Name:
            self._put.setdefault(target.value.id, []).append(value)
        elif isinstance(target, (ast.Tuple, ast.List, ast.Starred)):
            for part in syntax.children(target):
                self._note(part, value, True)

    def _note_call(self, call: ast.Call, inner: dict[str, ast.FunctionDef]) -> None:
        if type(call.func) is ast.Attribute and call.func.attr in _PUTTING:
            self._put.setdefault(getattr(call.func.value, "id", ""), []).extend(call.args)
        # A callback gets parts of what goes with it, as in `model.apply(convert)`.
        for given in call.args:
            code = inner.get(given.id) if type(given) is ast.Name else given
            if type(code) is ast.Lambda or type(code) is ast.FunctionDef:
                for parameter in syntax.parameters_of(code):
                    self._given.setdefault(parameter.arg, []).append((call, True))

    def _of_variable(self, name: str) -> list[Path]:
        if name not in self._known:
            found: list[Path] = [] if name in self._locals or "." in name else [(name,)]
            found = _after(found, _BOX) if name in self._starred else found
            # What is assigned may refer to the variable itself.
            self._known[name] = list(found)
            for value, is_part in self._given.get(name, ()):
                found += self._of_parts(value) if is_part else self.of(value)
            found += _after(self._of_any(self._put.get(name, ())), _BOX)
            self._known[name] = list(dict.fromkeys(found))[:_MAX_PATHS]
        return self._known[name]

    def _of_parts(self, node: ast.expr) -> list[Path]:
        """A call, as of `zip` or of a dict's `values`, hands on the parts of what it is given."""
        if type(node) is not ast.Call:
            return _after(self.of(node), ITEM)
        receivers = self.of(node.func.value) if type(node.func) is ast.Attribute else []
        found = [path for given in node.args for path in self._of_parts(given)]
        return found + _after(receivers, INSIDE)

    def _of_result(self, call: ast.Call) -> list[Path]:
        name = syntax.last_name(call)
        if name == "super" and type(call.func) is ast.Name:
            return [(own, BASES) for own in self._parameters[:1]]
        receiver: ast.expr | None = getattr(call.func, "value", None)
        if name in _STEPS and call.args and (receiver is None or name == "copy"):
            return _after(self.of(call.args[0]), _STEPS[name])
        if name == "cast" and len(call.args) == 2:
            return self.of(call.args[1])
        if receiver is not None:
            if name in idioms.ACCESSORS or name == "copy":
                return _after(self.of(receiver), _COPY if name == "copy" else INSIDE)
            is_own = name in idioms.MAY_GIVE_SELF and not call.args
            if is_own or name in idioms.SWITCHING_METHODS or name.endswith("_"):
                return self.of(receiver)
        # A chain of several calls is nearly always of an array's methods.
        return _after([path for path in self.of(call.func) if RESULT not in path], RESULT)

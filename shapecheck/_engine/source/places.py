"""Where the value of an expression may come from, as paths from a function's variables.

The order of statements is ignored, and a local variable stands for all that it is ever given.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, TypeAlias

from shapecheck._engine.source import changes, idioms, syntax

# A variable and then steps, each the name of an attribute or one of those below.
Path: TypeAlias = tuple[str, ...]
ITEM, INSIDE = "<it, or an item of it>", "<it, or anything inside it>"
RESULT, BASES = "<what it returns>", "<its bases>"
# Only ever the last step to an object whose attribute is set.
HOLDER = "<whatever inside it has that attribute>"
# Ends the step to a method whose name is computed, after the known start of that name.
ANY_ENDING = "*"
# A path that ends in one of these leads to a new container. A further step leads to what it holds,
# which existed before.
_BOX, _COPY = "<a container of it>", "<a shallow copy of it>"
_MAX_PATHS = 16
# What the builtins that stand for a step give.
_STEPS = {
    **{"type": "__class__", "vars": "__dict__"},
    **dict.fromkeys(("getattr", "next", "iter", "max", "min"), ITEM),
    **dict.fromkeys(("copy", "list", "tuple", "dict", "sorted", "reversed"), _COPY),
}
_TAKING = ("get", "pop", "setdefault", "values", "items")
_PUTTING = ("append", "insert", "add", "setdefault")
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)


def is_new(path: Path) -> bool:
    return path[-1] in (_BOX, _COPY)


def after(starts: list[Path], *steps: str) -> list[Path]:
    for step in steps:
        starts = [path for start in starts if (path := _one_after(start, step))]
    return starts


def _one_after(start: Path, step: str) -> Path:
    """Empty if the step leads to nothing that existed before."""
    if start[-1].endswith(ANY_ENDING):
        # A method matters only where it is called.
        return ()
    if not is_new(start) or step == _BOX:
        return (*start, step)
    if step == _COPY:
        return start
    if start[-1] == _COPY or step == INSIDE:
        return _one_after(start[:-1], step)
    return start[:-1] if step == ITEM else ()


def unwrapped(path: Path) -> Path:
    """Outside the function, an object stands for the containers and copies that were made of it."""
    return unwrapped(path[:-1]) if is_new(path) else path


def _by_name(owners: list[Path], text: ast.expr) -> list[Path]:
    start = _start_of(text)
    if type(text) is ast.Constant and start.isidentifier():
        return after(owners, start)
    return after(owners, ITEM) + after(owners, start + ANY_ENDING)


def _start_of(text: ast.expr) -> str:
    """What a string is known to start with."""
    if type(text) is ast.JoinedStr and text.values:
        return _start_of(text.values[0])
    if type(text) is ast.BinOp and type(text.op) in (ast.Add, ast.Mod):
        return _start_of(text.left).partition("%")[0]
    if type(text) is ast.Call and type(text.func) is ast.Attribute and text.func.attr == "format":
        return _start_of(text.func.value).partition("{")[0]
    return text.value if type(text) is ast.Constant and type(text.value) is str else ""


class Paths:
    def __init__(self, function: Any, nodes: list[Any]) -> None:
        self._parameters = syntax.parameter_names(function)
        self.is_of_constructor = getattr(function, "name", "") in syntax.CONSTRUCTORS
        self._is_wrapper = getattr(function, "name", "") == syntax.WRAPPER
        imported = [syntax.bound_names(statement) for statement in syntax.own_imports(function)]
        self._locals = syntax.own_variables(function).difference(self._parameters, *imported)
        self._starred = [one.arg for one in (function.args.vararg, function.args.kwarg) if one]
        self._known: dict[str, list[Path]] = {}
        # What each variable or attribute of one is given, and whether it gets only a part of that.
        self._given: dict[str, list[tuple[ast.expr, bool]]] = {}
        # What is put into each.
        self._put: dict[str, list[ast.expr]] = {}
        self._classes: list[ast.ClassDef] = []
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
            elif type(node) is ast.ClassDef:
                self._classes.append(node)

    def of(self, node: ast.expr) -> list[Path]:
        """The places whose value `node` may be."""
        steps: Path = ()
        while type(node) is ast.Attribute or type(node) is ast.Subscript:
            steps, node = (getattr(node, "attr", ITEM), *steps), node.value
        if type(node) is ast.Name:
            starts = self._of_variable(node.id)
            if steps and (attribute := f"{node.id}.{steps[0]}") in self._given:
                return after(starts, *steps) + after(self._of_variable(attribute), *steps[1:])
        elif type(node) is ast.Call:
            starts = self._of_result(node)
        elif type(node) in (ast.IfExp, ast.BoolOp):
            starts = self._of_any(syntax.children(node))
        elif type(node) is ast.Starred:
            starts = after(self.of(node.value), ITEM)
        elif isinstance(node, _DISPLAYS):
            starts = after(self._of_any(node.elts), _BOX)
        elif isinstance(node, _COMPREHENSIONS):
            starts = after(self.of(node.elt), _BOX)
        elif type(node) is ast.DictComp:
            starts = after(self.of(node.value), _BOX)
        elif type(node) is ast.Dict:
            pairs = zip(node.keys, node.values, strict=True)
            starts = [p for key, v in pairs for p in after(self.of(v), _BOX if key else _COPY)]
        else:
            return []
        return after(starts, *steps) if starts else starts

    def handed_back(self, node: ast.expr) -> list[Path]:
        """The objects that `node` may be if a call returned part of an argument, as `unwrap(model)`
        does.
        """
        while type(node) is ast.Attribute or type(node) is ast.Subscript:
            node = node.value
        values = [value for value, _ in self._given.get(getattr(node, "id", ""), ())] or [node]
        calls = [v for v in values if type(v) is ast.Call and not changes.builds_an_object(v)]
        return [(*path, HOLDER) for call in calls for _, path in self.of_arguments(call)]

    def _of_any(self, nodes: Sequence[ast.expr]) -> list[Path]:
        return [path for node in nodes for path in self.of(node)]

    def of_arguments(self, call: ast.Call) -> list[tuple[int | str | None, Path]]:
        is_spread = ast.Starred in map(type, call.args)
        placed: list[tuple[int | str | None, ast.expr]] = [(k.arg, k.value) for k in call.keywords]
        placed += [(None if is_spread else index, node) for index, node in enumerate(call.args)]
        return [
            (place, unwrapped(path))
            for place, node in placed
            for path in (self.of(node) if place is not None else after(self.of(node), ITEM))
            if not path[-1].endswith(ANY_ENDING)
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
            found = after(found, _BOX) if name in self._starred else found
            # What is assigned may refer to the variable itself.
            self._known[name] = list(found)
            for value, is_part in self._given.get(name, ()):
                found += self._of_parts(value) if is_part else self.of(value)
            found += after(self._of_any(self._put.get(name, ())), _BOX)
            self._known[name] = list(dict.fromkeys(found))[:_MAX_PATHS]
        return self._known[name]

    def _of_parts(self, node: ast.expr) -> list[Path]:
        """A call, as of `zip` or of a dict's `values`, hands on the parts of what it is given."""
        if type(node) is not ast.Call:
            return after(self.of(node), ITEM)
        receivers = self.of(node.func.value) if type(node.func) is ast.Attribute else []
        found = [path for given in node.args for path in self._of_parts(given)]
        return found + after(receivers, ITEM if syntax.last_name(node) in _TAKING else INSIDE)

    def _is_own_super(self, call: ast.Call) -> bool:
        """Whether this `super()` stands for the first parameter, and not for some other object."""
        is_inner = any(call in syntax.nodes_of(cls) for cls in self._classes)
        return bool(self._parameters) and not (is_inner or self._is_wrapper)

    def _of_result(self, call: ast.Call) -> list[Path]:
        name = syntax.last_name(call)
        if name == "super" and type(call.func) is ast.Name:
            return [(self._parameters[0], BASES)] if self._is_own_super(call) else []
        receiver: ast.expr | None = getattr(call.func, "value", None)
        if name in _STEPS and call.args and (receiver is None or name == "copy"):
            owners = self.of(call.args[0])
            if name == "getattr" and len(call.args) > 1:
                return _by_name(owners, call.args[1])
            return after(owners, _STEPS[name])
        if name == "cast" and len(call.args) == 2:
            return self.of(call.args[1])
        if receiver is not None:
            if name in _TAKING:
                return after(self.of(receiver), ITEM)
            if name in idioms.ACCESSORS or name == "copy":
                return after(self.of(receiver), _COPY if name == "copy" else INSIDE)
            is_own = name in idioms.MAY_GIVE_SELF and not call.args
            if is_own or name in idioms.SWITCHING_METHODS or name.endswith("_"):
                return self.of(receiver)
        # A chain of several calls is nearly always of an array's methods.
        return after([path for path in self.of(call.func) if RESULT not in path], RESULT)

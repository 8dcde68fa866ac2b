"""Which calls in the source may run each function, whether or not a check came to them.

Callables are traced through assignments, arguments and results by name, and without regard to
order, so this errs towards finding too many.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from shapecheck._engine.source import syntax
from shapecheck._tools.annotate.evidence import CallSite
from shapecheck._tools.annotate.outline import Def, Outline

# What holds a value: a global's name, an attribute's with a dot before it, a local with its
# function, an argument with its callee's name, or a definition. Then how often it is called.
_Value: TypeAlias = tuple[Hashable, int]
# A function, and whether it is found by a name that is computed.
_Target: TypeAlias = tuple[Def, bool]
# As in `registry[name]()(x)`. Beyond that there are tensors.
_MAX_CALLS = 2
_RUN_BY_A_CALL = ("forward", "__call__")
_STORING = frozenset(("append", "extend", "insert", "add", "add_module", "update", "setdefault"))
# Outside code that is given a function may call it, but these only keep or wrap it.
_WRAPPING = _STORING | {
    *("partial", "compile", "jit", "filter_jit", "vmap", "filter_vmap", "grad", "filter_grad"),
    *("value_and_grad", "filter_value_and_grad", "isinstance", "issubclass", "super", "print"),
}
# Flax runs a module through these.
_RUNNING = ("init", "apply")


class Caller(NamedTuple):
    site: CallSite
    # The function that it is written in, if any.
    inside: Def | None
    # Whether values choose the callee, so that a run which got there may have met another.
    is_computed: bool


@dataclass(frozen=True)
class _AnyName:
    """Holds every member of the module or class called `owner`, or with none, of them all."""

    owner: str = ""


class _Scope(NamedTuple):
    outline: Outline
    # Innermost first.
    functions: tuple[Def, ...] = ()
    # The name of the innermost class.
    owner: str = ""


class Callers:
    def __init__(self, program: Sequence[Outline]) -> None:
        self._sources: dict[Hashable, set[_Value]] = defaultdict(set)
        self._modules = {part for outline in program for part in outline.source.name.split(".")}
        nodes = [node for outline in program for node in syntax.walk(outline.tree)]
        self._defined = {node.name for node in nodes if isinstance(node, Def | ast.ClassDef)}
        self._calls: list[tuple[ast.Call, _Scope]] = []
        for outline in program:
            self._read(outline.tree, _Scope(outline), None)
        self._targets: dict[_Value, set[_Target]] = {}
        self.of: dict[ast.AST, list[Caller]] = defaultdict(list)
        for call, scope in self._calls:
            inside = scope.functions[0] if scope.functions else None
            site = CallSite.of(scope.outline.source, call)
            for function, is_looked_up in self._run_by(call, scope):
                is_named = function.name in (_callee_name(call), "__init__", *_RUN_BY_A_CALL)
                self.of[function].append(Caller(site, inside, is_looked_up or not is_named))

    def _run_by(self, call: ast.Call, scope: _Scope) -> set[_Target]:
        name, callees = _callee_name(call), [call.func]
        if isinstance(call.func, ast.Attribute) and name in _RUNNING and len(call.args) > 1:
            callees.append(call.func.value)
        found = {f for callee in callees for f in self._functions(callee, scope)}
        if not (found or name in self._defined or name in _WRAPPING):
            given = [a for a in _arguments(call) if isinstance(a, ast.Name | ast.Attribute)]
            named = [(syntax.last_name(a), self._functions(a, scope)) for a in given]
            found = {f for own, functions in named for f in functions if f[0].name == own}
        return found

    def _functions(self, node: ast.expr, scope: _Scope) -> Iterator[_Target]:
        for start in self._values(node, scope):
            if start not in self._targets:
                self._targets[start] = self._trace(start)
            yield from self._targets[start]

    def _trace(self, start: _Value) -> set[_Target]:
        pending, found = [(*start, False)], set()
        seen = set(pending)
        while pending:
            holder, calls, is_looked_up = pending.pop()
            is_looked_up |= isinstance(holder, _AnyName)
            if not isinstance(holder, Def | ast.ClassDef):
                sources = [(other, calls + more) for other, more in self._sources.get(holder, ())]
            elif calls:
                sources = [((holder, "result"), calls - 1)]
            else:
                found |= {(holder, is_looked_up)} if isinstance(holder, Def) else set()
                sources = [((holder, "constructor"), 0)]
            new = {(*source, is_looked_up) for source in sources if source[1] <= _MAX_CALLS} - seen
            seen |= new
            pending += new
        return found

    def _read(self, node: ast.AST, scope: _Scope, cls: ast.ClassDef | None) -> None:
        """`cls` is the class in whose body `node` stands."""
        if isinstance(node, Def | ast.ClassDef):
            self._define(node, scope, cls)
            cls = node if isinstance(node, ast.ClassDef) else None
            if isinstance(node, Def):
                scope = scope._replace(functions=(node, *scope.functions))
            else:
                scope = scope._replace(owner=node.name)
        elif isinstance(node, ast.Call):
            self._pass_arguments(node, scope)
        elif isinstance(node, ast.Return | ast.Yield) and node.value and scope.functions:
            self._sources[scope.functions[0], "result"].update(self._values(node.value, scope))
        elif isinstance(node, ast.For | ast.comprehension):
            self._assign(node.target, node.iter, scope, cls)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._assign(target, node.value, scope, cls)
        for child in ast.iter_child_nodes(node):
            self._read(child, scope, cls)

    def _define(self, node: Def | ast.ClassDef, scope: _Scope, cls: ast.ClassDef | None) -> None:
        sources = self._sources
        holder = f".{node.name}" if cls else self._variable(node.name, scope)
        sources[holder].add((node, 0))
        if cls or not scope.functions:
            for owner in [cls.name] if cls else scope.outline.source.name.split("."):
                sources[_AnyName(owner)].add((node, 0))
                sources[_AnyName()].add((_AnyName(owner), 0))
        if isinstance(node, ast.ClassDef):
            for base, _ in [value for one in node.bases for value in self._values(one, scope)]:
                sources[node, "constructor"].add((base, 0))
                sources[node, "result"].add((base, 1))
            for name in self._defined.intersection(map(syntax.last_name, node.bases)):
                sources[_AnyName(name)].add((_AnyName(node.name), 0))
                sources[_AnyName(node.name)].add((_AnyName(name), 0))
            return
        names = [node.name]
        if cls and node.name == "__init__":
            names.append(cls.name)
            sources[cls, "constructor"].add((node, 0))
        elif cls and node.name in _RUN_BY_A_CALL:
            sources[cls, "result"].add((node, 0))
        parameters = [parameter.arg for parameter in syntax.parameters_of(node)]
        if cls and parameters[:1] in (["self"], ["cls"]):
            receiver = parameters.pop(0)
            sources[node, receiver].add((cls, int(receiver == "self")))
        for index, name in enumerate(parameters):
            sources[node, name] |= {((own, key), 0) for own in names for key in (index, name)}
        for name, default in syntax.defaults_of(node).items():
            sources[node, name].update(self._values(default, scope) if default else ())

    def _pass_arguments(self, call: ast.Call, scope: _Scope) -> None:
        self._calls.append((call, scope))
        name = _callee_name(call)
        if name in self._defined:
            own = scope.outline.dotted(call.func).rpartition(".")[2] or name
            for key, value in [*enumerate(call.args), *[(k.arg, k.value) for k in call.keywords]]:
                self._sources[own, key].update(self._values(value, scope))
        elif name == "setattr" and call.args:
            self._sources[_AnyName(scope.owner)].update(self._values(call.args[-1], scope))
        if name in _STORING and isinstance(call.func, ast.Attribute):
            for value in _arguments(call):
                self._assign(call.func.value, value, scope, None)

    def _assign(
        self, target: ast.expr, value: ast.expr | None, scope: _Scope, cls: ast.ClassDef | None
    ) -> None:
        if value is None:
            return
        for holder, _ in self._values(target, scope):
            holder = f".{holder}" if cls and isinstance(holder, str) else holder
            self._sources[holder].update(self._values(value, scope))
            if isinstance(target, ast.Attribute):
                self._sources[_AnyName(scope.owner)].add((holder, 0))

    def _variable(self, name: str, scope: _Scope) -> Hashable:
        owners = (f for f in scope.functions if name in syntax.own_variables(f))
        return (owner, name) if (owner := next(owners, None)) else name

    def _is_outside(self, dotted: str) -> bool:
        return bool(dotted) and self._modules.isdisjoint(dotted.split(".")) and dotted[0] != "."

    def _values(self, node: ast.AST, scope: _Scope) -> Iterator[_Value]:
        """All that an expression may be or hold."""
        if dotted := scope.outline.dotted(node):
            if not self._is_outside(dotted):
                name = dotted.rpartition(".")[2]
                yield from [(name, 0), (f".{name}", 0)][: 1 + isinstance(node, ast.Attribute)]
        elif isinstance(node, ast.Name):
            yield self._variable(node.id, scope), 0
        elif isinstance(node, ast.Attribute):
            yield _AnyName() if node.attr == "__dict__" else f".{node.attr}", 0
        elif isinstance(node, ast.Subscript):
            yield from self._values(node.value, scope)
        elif isinstance(node, ast.Call):
            yield from self._results(node, scope)
        elif not isinstance(node, ast.Lambda | ast.Compare | ast.JoinedStr):
            for child in ast.iter_child_nodes(node):
                yield from self._values(child, scope)

    def _results(self, call: ast.Call, scope: _Scope) -> Iterator[_Value]:
        name = _callee_name(call)
        if name == "getattr" and len(call.args) > 1:
            yield from self._members(call.args[0], call.args[1], scope)
        elif isinstance(call.func, ast.Name) and name in ("globals", "locals", "vars", "eval"):
            yield _AnyName(), 0
        else:
            callees = list(self._values(call.func, scope))
            yield from [(holder, calls + 1) for holder, calls in callees]
            if name not in self._defined or not callees:
                # Outside code may hand back what it is given, as `jit(f)` and `net.to(device)` do.
                receiver = [call.func.value] if isinstance(call.func, ast.Attribute) else []
                for part in [*receiver, *_arguments(call)]:
                    yield from self._values(part, scope)

    def _members(self, owner: ast.expr, key: ast.expr, scope: _Scope) -> Iterator[_Value]:
        dotted = scope.outline.dotted(owner)
        if isinstance(key, ast.Constant):
            yield from self._values(ast.Attribute(owner, str(key.value)), scope)
        elif getattr(owner, "id", "") == "self":
            yield _AnyName(scope.owner), 0
        elif (module := dotted.rpartition(".")[2]) in self._modules:
            yield _AnyName(module), 0
        elif not self._is_outside(dotted):
            yield _AnyName(), 0


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *[keyword.value for keyword in call.keywords]]


def _callee_name(call: ast.Call) -> str:
    return "" if isinstance(call.func, ast.Call) else syntax.last_name(call)

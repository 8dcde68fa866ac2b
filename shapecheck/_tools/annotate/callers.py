"""Which calls in the source may run each function, whether or not a check came to them.

Callables are traced through assignments, arguments and results by name, and without regard to
order, so this errs towards finding too many.
"""

from __future__ import annotations

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from shapecheck._engine.source import syntax
from shapecheck._rules.libraries import library_of_module
from shapecheck._tools.annotate.evidence import CallSite
from shapecheck._tools.annotate.outline import Def, Outline

# What holds a value, and how often that is then called. A holder is a definition; a name, with a
# dot before that of an attribute; either with its function, class or module; or an argument.
_Value: TypeAlias = tuple[Hashable, int]
# As in `registry[name]()(x)`. Beyond that there are tensors.
_MAX_CALLS = 2
_RUN_BY_A_CALL = ("forward", "__call__")
_STORING = frozenset(("append", "extend", "insert", "add", "add_module", "update", "setdefault"))
# Outside code that is given a function may call it, but these only keep or wrap it.
_WRAPPING = _STORING | {
    *("partial", "compile", "jit", "filter_jit", "vmap", "filter_vmap", "grad", "filter_grad"),
    *("value_and_grad", "filter_value_and_grad", "isinstance", "issubclass", "super", "print"),
}
# The rest of what an array library has that holds a layer or a function.
_HOLDING = re.compile(r"Sequential|Module|Parallel|_norm$|remat|checkpoint|map$|scan|jac|hessian")
_COLLECTING = frozenset(
    ("list", "tuple", "dict", "zip", "enumerate", "reversed", "sorted", "iter", "next")
)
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
    # The innermost class.
    cls: ast.ClassDef | None = None

    @property
    def members(self) -> _AnyName:
        return _AnyName(self.cls.name if self.cls else "")


class Callers:
    def __init__(self, program: Sequence[Outline]) -> None:
        self._sources: dict[Hashable, set[_Value]] = defaultdict(set)
        self._modules = {part for outline in program for part in outline.source.name.split(".")}
        self._tops = {outline.source.name.partition(".")[0] for outline in program}
        nodes = [node for outline in program for node in syntax.walk(outline.tree)]
        self._defined = {node.name for node in nodes if isinstance(node, Def | ast.ClassDef)}
        bases = [
            (node.name, name)
            for node in nodes
            for name in map(syntax.last_name, getattr(node, "bases", ()))
            if name in self._defined
        ]
        # The classes that derive from one another, and so share the attributes of `self`.
        self._related = {name for pair in bases for name in pair}
        for one, other in [*bases, *[pair[::-1] for pair in bases]]:
            self._sources[_AnyName(one)].add((_AnyName(other), 0))
        self._calls: list[tuple[ast.Call, _Scope]] = []
        for outline in program:
            self._read(outline.tree, _Scope(outline), None)
        # A set of functions is an int with two bits for each: the second says that it was found by
        # a name that is computed.
        functions = [node for node in nodes if isinstance(node, Def)]
        self._bits: dict[Hashable, int] = {node: 1 << 2 * n for n, node in enumerate(functions)}
        self._held: dict[_Value, int] = {}
        self._trace([value for call, scope in self._calls for value in self._callees(call, scope)])
        # By the functions that they may run, and with the name that each calls.
        self._calls_to: dict[int, list[tuple[CallSite, Def | None, str]]] = defaultdict(list)
        for call, scope in self._calls:
            site, inside = CallSite.of(scope.outline.source, call), (*scope.functions, None)[0]
            self._calls_to[self._run_by(call, scope)].append((site, inside, _callee_name(call)))
        self._found: dict[Def, list[Caller]] = {}

    def of(self, function: Def) -> list[Caller]:
        if function not in self._found:
            bit, is_unnamed = self._bits[function], function.name in ("__init__", *_RUN_BY_A_CALL)
            either, computed = bit * 3, bit * 2
            self._found[function] = [
                Caller(
                    site, inside, bool(run & computed) or not (is_unnamed or name == function.name)
                )
                for run, calls in self._calls_to.items()
                if run & either
                for site, inside, name in calls
            ]
        return self._found[function]

    def _callees(self, call: ast.Call, scope: _Scope) -> Iterator[_Value]:
        yield from self._values(call.func, scope)
        if isinstance(call.func, ast.Attribute) and call.func.attr in _RUNNING and call.args[1:]:
            yield from self._values(call.func.value, scope)

    def _run_by(self, call: ast.Call, scope: _Scope) -> int:
        run = reduce(or_, [self._held[value] for value in self._callees(call, scope)], 0)
        if run or _callee_name(call) in self._defined or _callee_name(call) in _WRAPPING:
            return run
        given = [a for a in _arguments(call) if isinstance(a, ast.Name | ast.Attribute)]
        holders = [holder for one in given for holder, _ in self._values(one, scope)]
        # An imported name is one step further from its definition.
        for _ in range(2):
            holders += [source for one in holders for source, _ in self._sources.get(one, ())]
        names = set(map(syntax.last_name, given))
        named = [one for one in holders if isinstance(one, Def) and one.name in names]
        return reduce(or_, map(self._bits.__getitem__, named), 0)

    def _trace(self, starts: list[_Value]) -> None:
        """Find the functions that each of `starts` may be."""
        held, edges = self._held, dict[_Value, list[_Value]]()
        # Each value comes after its sources, but for cycles, so a few sweeps are enough.
        order, pending = [], [(start, False) for start in starts]
        while pending:
            value, is_done = pending.pop()
            if is_done:
                order.append(value)
            elif value not in edges:
                held[value] = 0 if value[1] else self._bits.get(value[0], 0)
                edges[value] = self._sources_of(*value)
                pending += [(value, True), *[(source, False) for source in edges[value]]]
        first_bits, has_changed = sum(self._bits.values()), True
        while has_changed:
            has_changed = False
            for value in order:
                found = reduce(or_, map(held.__getitem__, edges[value]), held[value])
                if isinstance(value[0], _AnyName):
                    found |= (found & first_bits) << 1
                has_changed |= found != held[value]
                held[value] = found

    def _sources_of(self, holder: Hashable, calls: int) -> list[_Value]:
        if isinstance(holder, Def | ast.ClassDef):
            return [((holder, "result"), calls - 1) if calls else ((holder, "constructor"), 0)]
        sources = [(other, calls + more) for other, more in self._sources.get(holder, ())]
        return [source for source in sources if source[1] <= _MAX_CALLS]

    def _read(self, node: ast.AST, scope: _Scope, cls: ast.ClassDef | None) -> None:
        """`cls` is the class in whose body `node` stands."""
        if isinstance(node, Def | ast.ClassDef):
            self._define(node, scope, cls)
            cls = node if isinstance(node, ast.ClassDef) else None
            if isinstance(node, Def):
                scope = scope._replace(functions=(node, *scope.functions))
            else:
                scope = scope._replace(cls=node)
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
        holder = self._member(node.name, cls) if cls else self._variable(node.name, scope)
        sources[holder].add((node, 0))
        if cls or not scope.functions:
            for owner in [cls.name] if cls else scope.outline.source.name.split("."):
                sources[_AnyName(owner)].add((node, 0))
                sources[_AnyName()].add((_AnyName(owner), 0))
        if isinstance(node, ast.ClassDef):
            for base, _ in [value for one in node.bases for value in self._values(one, scope)]:
                sources[node, "constructor"].add((base, 0))
                sources[node, "result"].add((base, 1))
            return
        name = node.name
        if cls and node.name == "__init__":
            name = cls.name
            sources[cls, "constructor"].add((node, 0))
        elif cls and node.name in _RUN_BY_A_CALL:
            sources[cls, "result"].add((node, 0))
        parameters = [parameter.arg for parameter in syntax.parameters_of(node)]
        if cls and parameters[:1] in (["self"], ["cls"]):
            receiver = parameters.pop(0)
            sources[node, receiver].add((cls, int(receiver == "self")))
        for index, parameter in enumerate(parameters):
            sources[node, parameter] |= {((name, index), 0), ((name, parameter), 0)}
        for parameter, default in syntax.defaults_of(node).items():
            sources[node, parameter].update(self._values(default, scope) if default else ())

    def _pass_arguments(self, call: ast.Call, scope: _Scope) -> None:
        self._calls.append((call, scope))
        name = _callee_name(call)
        owners = [scope.outline.dotted(call.func).rpartition(".")[2] or name]
        if name == "__init__" and scope.cls:
            owners = list(map(syntax.last_name, scope.cls.bases))
        for own in self._defined.intersection(owners):
            for key, value in [*enumerate(call.args), *[(k.arg, k.value) for k in call.keywords]]:
                self._sources[own, key].update(self._values(value, scope))
        if name == "setattr" and call.args:
            self._sources[scope.members].update(self._values(call.args[-1], scope))
        if name in _STORING and isinstance(call.func, ast.Attribute):
            for value in _arguments(call):
                self._assign(call.func.value, value, scope, None)

    def _assign(
        self, target: ast.expr, value: ast.expr | None, scope: _Scope, cls: ast.ClassDef | None
    ) -> None:
        if value is None:
            return
        for holder, _ in self._values(target, scope):
            holder = self._member(target.id, cls) if cls and type(target) is ast.Name else holder
            self._sources[holder].update(self._values(value, scope))
            if isinstance(holder, str) and not _is_self(getattr(target, "value", target)):
                self._sources[holder, "set"].update(self._values(value, scope))
            if isinstance(target, ast.Attribute):
                self._sources[scope.members].add((holder, 0))

    def _variable(self, name: str, scope: _Scope) -> Hashable:
        owners = (f for f in scope.functions if name in syntax.own_variables(f))
        if owner := next(owners, None):
            return owner, name
        if scope.outline.source.binders(name):
            return self._shared((scope.outline, name), name)
        # It is a comprehension's own, unless a star import brings it.
        is_starred = name in self._defined and scope.outline.source.binders("*")
        return name if is_starred else (scope.functions[:1], scope.outline, name)

    def _member(self, name: str, cls: ast.ClassDef) -> Hashable:
        is_related = cls.name in self._related
        return f".{name}" if is_related else self._shared((cls, f".{name}"), f".{name}")

    def _shared(self, own: Hashable, name: str) -> Hashable:
        """`own` is what a module or a class means by `name`. Other code may read or set it."""
        self._sources[name].add((own, 0))
        self._sources[own].add(((name, "set"), 0))
        return own

    def _is_outside(self, dotted: str) -> bool:
        top = dotted.partition(".")[0]
        if library_of_module(top) or top in sys.stdlib_module_names:
            return top not in self._tops
        return bool(top) and self._modules.isdisjoint(dotted.split("."))

    def _values(self, node: ast.AST, scope: _Scope) -> Iterator[_Value]:
        """All that an expression may be or hold."""
        if dotted := scope.outline.dotted(node):
            if not self._is_outside(dotted):
                name = dotted.rpartition(".")[2]
                yield from [(name, 0), (f".{name}", 0)][: 1 + isinstance(node, ast.Attribute)]
        elif isinstance(node, ast.Name):
            yield self._variable(node.id, scope), 0
        elif isinstance(node, ast.Attribute) and scope.cls and _is_self(node.value):
            yield self._member(node.attr, scope.cls), 0
        elif isinstance(node, ast.Attribute) and scope.cls and _is_super(node.value):
            if node.attr == "__init__":
                yield from (v for base in scope.cls.bases for v in self._values(base, scope))
            elif scope.cls.name in self._related:
                yield f".{node.attr}", 0
        elif isinstance(node, ast.Attribute):
            yield f".{node.attr}", 0
        elif isinstance(node, ast.Subscript):
            match node.value:
                case ast.Attribute(owner, "__dict__") | ast.Call(ast.Name("vars"), [owner]):
                    yield from self._members(owner, node.slice, scope)
                case _:
                    yield from self._values(node.value, scope)
        elif isinstance(node, ast.Call):
            yield from self._results(node, scope)
        elif not isinstance(node, ast.Lambda | ast.Compare | ast.JoinedStr):
            for child in ast.iter_child_nodes(node):
                yield from self._values(child, scope)

    def _results(self, call: ast.Call, scope: _Scope) -> Iterator[_Value]:
        name, dotted = _callee_name(call), scope.outline.dotted(call.func)
        if name == "getattr" and len(call.args) > 1:
            yield from self._members(call.args[0], call.args[1], scope)
            return
        if isinstance(call.func, ast.Name) and name in ("globals", "eval"):
            yield _AnyName(), 0
        yield from ((holder, calls + 1) for holder, calls in self._values(call.func, scope))
        # Outside code may hand back what it is given, as `zip(a, b)` and `net.to(device)` do.
        given: list[ast.expr] = []
        if self._is_outside(dotted):
            is_kept = name in _WRAPPING or _HOLDING.search(name) or not library_of_module(dotted)
            given = _arguments(call) if is_kept else []
        elif isinstance(call.func, ast.Name):
            given = _arguments(call) if name in _COLLECTING else []
        elif isinstance(call.func, ast.Attribute) and not _is_self(call.func.value):
            given = [call.func.value]
        for part in given:
            yield from self._values(part, scope)

    def _members(self, owner: ast.expr, key: ast.expr, scope: _Scope) -> Iterator[_Value]:
        dotted = scope.outline.dotted(owner)
        if isinstance(key, ast.Constant):
            yield from self._values(ast.Attribute(owner, str(key.value)), scope)
        elif _is_self(owner):
            yield scope.members, 0
        elif not self._is_outside(dotted):
            module = dotted.rpartition(".")[2]
            yield _AnyName(module if module in self._modules else ""), 0


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *[keyword.value for keyword in call.keywords]]


def _is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and _callee_name(node) == "super"


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"


def _callee_name(call: ast.Call) -> str:
    return "" if isinstance(call.func, ast.Call) else syntax.last_name(call)

"""What the names that a function takes from outside stand for, as far as a `Footprint` needs.

Nothing of an installed package is loaded, and a variable counts only if it may be known and yet
change.
"""

from __future__ import annotations

import ast

from shapecheck._engine.source import syntax
from shapecheck._engine.source.places import Path
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import leaves_arguments
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    External,
    Function,
    FunctionNode,
    Imported,
    Module,
    Scope,
    Value,
)


class OuterNames:
    def __init__(self, m: Machine) -> None:
        self._m = m
        # A check of little effort starts with every changing global unknown. It has none to lose
        # until it sets one itself.
        self.are_globals_known = m.policy.is_exhaustive or m.has_set_globals

    def has_variables(self, function: Function) -> bool:
        """Whether the scope around `function` has variables that a call could make unknown."""
        scope = function.scope.parent if function.scope.is_class else function.scope
        return scope is not None and self._is_live(scope)

    def variable(self, function: Function, name: str) -> Value:
        """The value of one such variable, or None."""
        is_own = name in syntax.own_variables(function.node)
        holder = None if is_own else _holder(function.scope, name)
        return holder.slots[name] if holder and self._is_live(holder) else None

    def look_up(self, scope: Scope, name: str) -> Value:
        """A name from the project's own modules, which may have to be loaded. Otherwise None."""
        m, holder = self._m, _holder(scope, name)
        if holder is None:
            is_defined = is_in_project(scope.top.module) and scope.source.binders(name)
            return m.look_up(name, scope) if is_defined else None
        value = holder.slots[name]
        if type(value) is Imported:
            module = m.recall(m.modules.find(value.module, value.roots))
            return m.resolved(value) if is_in_project(module) else None
        return value

    def is_unreadable(self, scope: Scope, path: Path) -> bool:
        """Whether `path` leads to code that is not read, and that may change its arguments."""
        holder = _holder(scope, path[0])
        value = holder.slots[path[0]] if holder else self.look_up(scope, path[0])
        if type(value) is Imported:
            found = self._m.recall(self._m.modules.find(value.module, value.roots))
            name = ".".join(filter(None, (value.module, value.name)))
        elif type(value) is Module or type(value) is External:
            found, name = value, value.name
        else:
            return type(value) is Unknown
        verdict = leaves_arguments(".".join((name, *path[1:])))
        source = found.source if type(found) is Module else None
        is_unknown = source is None or (source.is_installed and not source.is_stub)
        return is_unknown if verdict is None else not verdict

    def _is_live(self, scope: Scope) -> bool:
        # The globals that an imported module changes are unknown from the start.
        return scope.module is None and (scope.parent is not None or self.are_globals_known)


@syntax.remembered
def free_names(node: FunctionNode) -> list[str]:
    names = {inner.id for inner in syntax.nodes_of(node) if type(inner) is ast.Name}
    return sorted(names - syntax.own_variables(node))


def is_in_project(module: Value) -> bool:
    source = module.source if type(module) is Module else None
    return source is not None and not (source.is_installed or source.is_stub)


def _holder(start: Scope, name: str) -> Scope | None:
    """The scope of an outer variable, unless that is an imported module's."""
    scope: Scope | None = start
    while scope is not None and scope.module is None:
        if name in scope.slots and not scope.is_class:
            return scope
        scope = scope.parent
    return None

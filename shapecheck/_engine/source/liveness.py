"""Which variables one pass of a loop hands on to the next."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any, NamedTuple

from shapecheck._engine.source.syntax import (
    bound_names,
    chain_of,
    children,
    names_in,
    own_variables,
    remembered,
    targets_of,
    walk,
)


class LoopVariables(NamedTuple):
    """The variables that a loop assigns."""

    # Those that a pass may read before it sets them.
    carried: frozenset[str] = frozenset()
    # Those that every pass sets before any use.
    private: frozenset[str] = frozenset()


@remembered
def variables_of(loop: Any) -> LoopVariables:
    if isinstance(loop, ast.comprehension):
        return LoopVariables(private=frozenset(names_in(loop.target)))
    if not isinstance(loop, (ast.For, ast.AsyncFor, ast.While)):
        return LoopVariables()
    exposed: set[str] = set(names_in(loop.test) if isinstance(loop, ast.While) else ())
    _scan(loop.body, _assigned_by(loop), exposed)
    assigned = frozenset(bound_names(loop))
    return LoopVariables(assigned & exposed, assigned - exposed)


def is_read_outside(name: str, loop: Any, around: Any) -> bool:
    """Whether the function or module `around` reads its variable anywhere but in `loop`."""
    inside = sum(_reads_of(part)[name] for part in getattr(loop, "body", ()))
    return _reads_of(around)[name] > inside


@remembered
def _reads_of(code: Any) -> Counter[str]:
    """How often each name is read, leaving out the variables of the functions inside."""
    reads: list[str] = []
    pending: list[tuple[Any, frozenset[str]]] = [(code, frozenset())]
    for node, hidden in pending:
        if type(node) is ast.AugAssign and type(node.target) is ast.Name:
            reads += [] if node.target.id in hidden else [node.target.id]
        if type(node) is ast.Name:
            reads += [node.id] if type(node.ctx) is ast.Load and node.id not in hidden else []
        elif node is not code and isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            pending += [(part, hidden) for part in (node.args, *node.decorator_list)]
            pending += [(part, hidden | own_variables(node)) for part in node.body]
        else:
            pending += [(part, hidden) for part in children(node)]
    return Counter(reads)


def _scan(block: list[ast.stmt], assigned: set[str], exposed: set[str]) -> set[str]:
    """Add what `block` may read unassigned to `exposed`, and give what is assigned after it."""
    for statement in block:
        if isinstance(statement, ast.If):
            links, ends = chain_of(statement), []
            for link in links:
                exposed |= _read_in(link.test) - assigned
                ends.append(_scan(link.body, assigned, exposed))
            assigned = _scan(links[-1].orelse, assigned, exposed).intersection(*ends)
        elif isinstance(statement, (ast.For, ast.While, ast.With)):
            for head in children(statement):
                exposed |= set() if isinstance(head, ast.stmt) else _read_in(head) - assigned
            _scan(statement.body, assigned | _assigned_by(statement), exposed)
            _scan(getattr(statement, "orelse", []), assigned, exposed)
        elif isinstance(statement, ast.Assign):
            exposed |= _read_in(statement) - assigned
            assigned = assigned | _assigned_by(statement)
        else:
            exposed |= set(names_in(statement)) - assigned
    return assigned


def _read_in(node: ast.AST) -> set[str]:
    return {n.id for n in walk(node) if type(n) is ast.Name and type(n.ctx) is ast.Load}


def _assigned_by(statement: ast.stmt) -> set[str]:
    return {target.id for target in targets_of(statement) if isinstance(target, ast.Name)}

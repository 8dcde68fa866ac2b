"""Recognises classes that, like a progress bar, only pass on the items of what they are given.

Their constructors are too long and too tied to the terminal to follow.
"""

from __future__ import annotations

import ast

from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import Library, register
from shapecheck._engine.state.values import MISSING, Arguments, Class, Function, Value

_LEAST_STATEMENTS = 30


class ProgressBars(Library):
    def instantiate(self, m: Machine, cls: Class, arguments: Arguments) -> Value:
        if not arguments.positional or cls.is_stub or not _passes_items_on(cls):
            return MISSING
        return m.call(m.stub_member("_python", "Passing"), Arguments(arguments.positional[:1]))


register(ProgressBars())


def _passes_items_on(cls: Class) -> bool:
    if not any("__iter__" in base.slots and not base.is_stub for base in cls.mro):
        return False
    written = [function for base in cls.mro if not base.is_stub for function in base.methods]
    iterators = [function for function in written if function.name == "__iter__"]
    if not iterators or iterators[-1].owner is None:
        return False
    constructor = next((f for f in iterators[-1].owner.methods if f.name == "__init__"), None)
    kept = _keeps_first_argument(constructor) if constructor else ""
    return bool(kept) and all(_only_yields(function, kept) for function in iterators)


def _keeps_first_argument(constructor: Function) -> str:
    """The attribute in which a long constructor stores its first argument, or ""."""
    node = constructor.node
    names = [parameter.arg for parameter in node.args.args]
    if len(names) < 2 or len(syntax.own_statements(node)) < _LEAST_STATEMENTS:
        return ""
    for statement in syntax.own_statements(node):
        if isinstance(statement, ast.Assign) and getattr(statement.value, "id", "") == names[1]:
            return (
                "" if names[1] in syntax.rebound_names(node) else ast.unparse(statement.targets[0])
            )
    return ""


def _only_yields(function: Function, kept: str) -> bool:
    """Whether `function` yields each item of `kept` once, and nothing else."""
    statements = syntax.own_statements(function.node)
    sources = {kept, "super().__iter__()"}
    for statement in statements:
        if isinstance(statement, ast.Assign) and ast.unparse(statement.value) in sources:
            sources.add(ast.unparse(statement.targets[0]))
    allowed = [f"(yield from {source})" for source in sources] + [
        f"(yield {ast.unparse(loop.target)})"
        for loop in statements
        if isinstance(loop, ast.For)
        and ast.unparse(loop.iter) in sources
        and isinstance(getattr(loop.body[0], "value", None), ast.Yield)
    ]
    yields = [
        node for node in syntax.walk(function.node) if type(node) in (ast.Yield, ast.YieldFrom)
    ]
    stops = any(isinstance(statement, ast.Break) for statement in statements)
    return bool(yields) and not stops and all(ast.unparse(node) in allowed for node in yields)

"""The functions of `typing` and of shapecheck itself."""

from __future__ import annotations

import ast
from math import inf

from shapecheck._annotations.reader import TypeName
from shapecheck._annotations.specs import RunSpec, named_size
from shapecheck._engine.contracts import checks
from shapecheck._engine.objects import describing
from shapecheck._engine.source import syntax
from shapecheck._engine.source.spans import span_of
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import MISSING, Alias, Arguments, Notation, Value


@native("shapecheck.Dim")
def _dim(m: Machine, name: Value, *, min: Value = None, max: Value = None) -> Value:
    if not isinstance(name, str):
        return MISSING
    low, high = min if type(min) is int else 1, max if type(max) is int else inf
    return Notation(named_size(name, low=low, high=high))


@native("shapecheck.Shape", raw=True)
def _shape(m: Machine, arguments: Arguments) -> Value:
    return Alias(m.frame.node, m.frame.scope)


@native("shapecheck.expect")
def _expect(m: Machine, value: Value, *dims: Value, dtype: Value = None) -> Value:
    node = m.frame.node
    is_plain = isinstance(node, ast.Call) and len(node.args) == len(dims) + 1
    return checks.check_expected(m, node, value) if is_plain else value


@native("typing.TypeVar")
def _type_variable(
    m: Machine, name: Value, *constraints: Value, bound: Value = None, **_: Value
) -> Value:
    members = checks.dtypes_named(m, constraints if bound is None else [bound])
    return Notation(TypeName(name, members)) if isinstance(name, str) else MISSING


@native("typing.TypeVarTuple")
def _run_variable(m: Machine, name: Value, **_: Value) -> Value:
    return Notation(RunSpec(name)) if isinstance(name, str) else MISSING


@native("typing.reveal_type")
def _reveal(m: Machine, value: Value) -> Value:
    # Steps decide what is folded and followed, which looking at a value must not change.
    steps = 1 + (m.frame.node in _expression_statements(m.frame.source.tree))
    m.budget.refund(steps, m.frame.is_speculative)
    if not m.is_importing and len(m.frames) == 1 and (node := _written_argument(m, 0)):
        m.reporter.reveals.append((span_of(node), describing.describe(m, value)))
    return value


@native("typing.assert_type")
def _assert_type(m: Machine, value: Value, _: Value) -> Value:
    if node := _written_argument(m, 1):
        checks.check_asserted(m, value, node)
    return value


@native("typing.cast")
def _cast(m: Machine, _: Value, value: Value) -> Value:
    node = _written_argument(m, 0)
    return checks.trusted(m, node, value) if node else value


@syntax.remembered
def _expression_statements(tree: ast.Module) -> set[ast.expr]:
    return {node.value for node in syntax.walk(tree) if type(node) is ast.Expr}


def _written_argument(m: Machine, index: int) -> ast.expr | None:
    node = m.frame.node
    return node.args[index] if isinstance(node, ast.Call) and len(node.args) > index else None

"""How the sizes given to a call were written, since a plain number does not say whose it is."""

from __future__ import annotations

import ast

from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._rules.values import Written

_MAX_DEPTH = 4


def of_sizes(m: Machine, count: int) -> list[Written]:
    """The last `count` arguments of the call being evaluated, or the items of its last."""
    frame = m.caller
    call, around = frame.node, frame.function.node if frame.function else frame.source.tree
    given: list[ast.expr] = []
    if isinstance(call, ast.Call):
        given = call.args or [word.value for word in call.keywords[:1]]
    if given and isinstance(given[-1], ast.Name) and len(values := _values(given[-1], around)) == 1:
        given = values if isinstance(values[0], (ast.Tuple, ast.List)) else given
    if given and isinstance(given[-1], (ast.Tuple, ast.List)):
        given = given[-1].elts
    elif given and isinstance(given[-1], ast.Attribute) and _is_measure(given[-1]):
        return [Written.STATED] * count
    if len(given) < count or any(isinstance(node, ast.Starred) for node in given):
        return [Written.DERIVED] * count
    return [_written(node, around, _MAX_DEPTH) for node in given[-count:]]


def _written(node: ast.expr, around: ast.AST, depth: int) -> Written:
    if _is_measure(node):
        return Written.MEASURED
    if isinstance(node, (ast.Constant, ast.Attribute, ast.Subscript)):
        return Written.STATED
    if isinstance(node, ast.Name) and depth:
        found = {_written(value, around, depth - 1) for value in _values(node, around)}
        return found.pop() if len(found) == 1 else Written.DERIVED if found else Written.STATED
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        factors = [_written(factor, around, depth) for factor in (node.left, node.right)]
        return Written.DERIVED if Written.DERIVED in factors else Written.STATED
    return Written.DERIVED


def _is_measure(node: ast.expr) -> bool:
    """Whether it reads a shape, or a size from one."""
    if isinstance(node, ast.Subscript):
        return _is_measure(node.value)
    if isinstance(node, ast.Call):
        return node.func.id == "len" if isinstance(node.func, ast.Name) else _is_measure(node.func)
    return isinstance(node, ast.Attribute) and node.attr in idioms.SIZE_ATTRIBUTES


def _values(name: ast.Name, around: ast.AST) -> list[ast.expr]:
    """Everything that is assigned to `name`, or that it is unpacked from."""
    return _assignments(around).get(name.id, [])


@syntax.remembered
def _assignments(around: ast.AST) -> dict[str, list[ast.expr]]:
    pairs: list[tuple[ast.expr, ast.expr]] = []
    for node in syntax.nodes_of(around):
        if type(node) is ast.Assign:
            pairs += [(target, node.value) for target in node.targets]
        elif type(node) in (ast.AnnAssign, ast.NamedExpr) and node.value:
            pairs.append((node.target, node.value))
        elif type(node) is ast.AugAssign:
            pairs.append((node.target, ast.BinOp(ast.Constant(0), node.op, node.value)))
    found: dict[str, list[ast.expr]] = {}
    for target, value in pairs:
        if isinstance(target, ast.Name):
            found.setdefault(target.id, []).append(value)
        elif isinstance(target, (ast.Tuple, ast.List)):
            values = value.elts if isinstance(value, (ast.Tuple, ast.List)) else []
            if len(values) != len(target.elts):
                values = [value] * len(target.elts)
            pairs += zip(target.elts, values, strict=True)
    return found

"""Reads the arithmetic in a size, written as code or inside a string. Nothing is evaluated."""

from __future__ import annotations

import ast
import operator
import warnings
from collections.abc import Callable, Mapping
from functools import reduce

from shapecheck._algebra.sizes import MAX_BITS, Size, Undecided, maximum, minimum
from shapecheck._annotations.specs import AnnotationError, named_size

MAX_TEXT = 2000
MAX_NESTING = 100
_MAX_EXPONENT = 16

Operators = Mapping[type[ast.operator], Callable[[Size, Size], Size]]

OPERATORS: Operators = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_EXTREMES = {"min": minimum, "max": maximum}

# Gives the size that a name or any other leaf stands for, or None if that is not known.
Leaf = Callable[[ast.expr], Size | None]


def parse(text: str) -> ast.expr:
    """The expression in the string of one size."""
    check_length(text)
    tree = try_parse(text)
    if tree is None:
        raise AnnotationError(f"Cannot read {shortened(text)!r} as a size")
    check_nesting(tree)
    return tree


def try_parse(text: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"(\n{text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    # What starts at our own bracket is no one expression: "a, b", "" or "a) + (b".
    return tree if tree.lineno > 1 else None


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise AnnotationError(f"A size or shape string may have at most {MAX_TEXT} characters")


def check_nesting(node: ast.AST) -> None:
    """Refuse a tree that the readers, or `ast.unparse`, could not walk by recursion."""
    if isinstance(node, (ast.Name, ast.Constant)):
        return
    level = [node]
    for _ in range(MAX_NESTING):
        level = [child for parent in level for child in ast.iter_child_nodes(parent)]
        if not level:
            return
    raise AnnotationError(f"A size or dtype may nest at most {MAX_NESTING} levels deep")


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."


def power(base: Size, exponent: Size) -> Size:
    """A size is a polynomial, so the exponent must be a small number."""
    if not isinstance(exponent, int) or not 0 <= exponent <= _MAX_EXPONENT:
        raise AnnotationError(f"An exponent must be a number from 0 to {_MAX_EXPONENT}")
    if isinstance(base, int) and base.bit_length() * exponent > MAX_BITS:
        raise AnnotationError("A size is too large")
    return reduce(OPERATORS[ast.Mult], [base] * exponent) if exponent else 1


def read_size(node: ast.expr, leaf: Leaf, operators: Operators = OPERATORS) -> Size | None:
    """`node` must have passed `check_nesting`."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    if isinstance(node, ast.Set) and len(node.elts) == 1:
        return named_size(f"{{{ast.unparse(node.elts[0])}}}")
    operands: list[ast.expr]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        combine, operands = OPERATORS[ast.Sub], [ast.Constant(0), node.operand]
    elif isinstance(node, ast.BinOp):
        if type(node.op) not in operators:
            raise AnnotationError("A size may use only + - * // %, min and max")
        combine, operands = operators[type(node.op)], [node.left, node.right]
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in _EXTREMES and node.args:
        combine, operands = _EXTREMES[ast.unparse(node.func)], node.args
    else:
        return leaf(node)
    sizes = [read_size(operand, leaf, operators) for operand in operands]
    known = [size for size in sizes if size is not None]
    try:
        return reduce(combine, known) if len(known) == len(sizes) else None
    except (ZeroDivisionError, Undecided):
        raise AnnotationError("A size is divided by zero") from None

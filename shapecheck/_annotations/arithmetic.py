"""Reads the arithmetic in a size, written as code or inside a string. Nothing is evaluated."""

from __future__ import annotations

import ast
import operator
import warnings
from collections.abc import Callable
from functools import reduce

from shapecheck._algebra.sizes import Size, Undecided, maximum, minimum
from shapecheck._annotations.specs import AnnotationError, named_size

MAX_TEXT = 2000
MAX_NESTING = 100

OPERATORS: dict[type[ast.operator], Callable[[Size, Size], Size]] = {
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
    """The expression in an annotation string."""
    if len(text) > MAX_TEXT:
        raise AnnotationError(f"An annotation string may have at most {MAX_TEXT} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise AnnotationError(f"Cannot read {text!r} as a size") from None


def read_size(node: ast.expr, leaf: Leaf, depth: int = 0) -> Size | None:
    if depth > MAX_NESTING:
        raise AnnotationError(f"A size may nest at most {MAX_NESTING} operations")
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    if isinstance(node, ast.Set) and len(node.elts) == 1:
        return named_size(f"{{{ast.unparse(node.elts[0])}}}")
    operands: list[ast.expr]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        combine, operands = OPERATORS[ast.Sub], [ast.Constant(0), node.operand]
    elif isinstance(node, ast.BinOp):
        if type(node.op) not in OPERATORS:
            raise AnnotationError("A size may use only + - * // %, min and max")
        combine, operands = OPERATORS[type(node.op)], [node.left, node.right]
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in _EXTREMES and node.args:
        combine, operands = _EXTREMES[ast.unparse(node.func)], node.args
    else:
        return leaf(node)
    sizes = [read_size(operand, leaf, depth + 1) for operand in operands]
    known = [size for size in sizes if size is not None]
    try:
        return reduce(combine, known) if len(known) == len(sizes) else None
    except (ZeroDivisionError, Undecided):
        raise AnnotationError("A size is divided by zero") from None

"""`jax.scipy`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import elementwise, solvers
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def special(op: Op, input: Any, second: Any = None, third: Any = None) -> TensorValue:
    """A function of each element, or the density of a distribution with two parameters."""
    return elementwise.apply(op, (input, second, third), gives="inexact")


def solve(op: Op, matrix: Any, target: Any) -> Any:
    """Unlike NumPy, these read a target with one axis fewer as a batch of vectors."""
    a, b = as_array(op, matrix), as_array(op, target)
    if b.ndim not in (1, a.ndim - 1):
        return solvers.solve(op, a, b)
    solution = solvers.solve(op, a, b.like((*b.dims, 1)))
    return solution.like(solution.dims[:-1])

"""`jax.scipy`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.sizes import Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import elementwise, solvers
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def special(op: Op, input: Any, second: Any = None, third: Any = None) -> TensorValue:
    """A function of each element, or the density of a distribution with two parameters."""
    return elementwise.apply(op, (input, second, third), gives="inexact")


def solve(op: Op, matrix: Any, target: Any) -> Any:
    a, b = as_array(op, matrix), as_array(op, target)
    if 1 < b.ndim == a.ndim - 1:
        # Each solver has its own way to tell a batch of vectors from a matrix.
        raise Undecided
    return solvers.solve(op, a, b, vectors=True)

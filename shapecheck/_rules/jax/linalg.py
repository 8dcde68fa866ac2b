"""`jax.numpy.linalg`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.sizes import Undecided
from shapecheck._rules import linalg
from shapecheck._rules.axes import trailing
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def cholesky(op: Op, input: Any) -> Any:
    _give_up_if_stretched(op, input)
    return linalg.square_function(op, input)


def eigh(op: Op, input: Any, vectors: bool) -> Any:
    _give_up_if_stretched(op, input)
    return linalg.eig(op, input, vectors, hermitian=True)


def _give_up_if_stretched(op: Op, input: Any) -> None:
    """These first add the transpose, which makes a square of a single row or column."""
    _, (rows, columns) = trailing(op, as_array(op, input), 2)
    if rows != columns and 1 in (rows, columns):
        raise Undecided

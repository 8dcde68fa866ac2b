"""Normalisations and initialisers, which work on the weight of a layer."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.shapes import numel_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import axis, replaced
from shapecheck._rules.nn.state import parameter
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Opaque


def magnitudes(op: Op, weight: Any, dim: Any) -> TensorValue | Opaque | None:
    """The parameter that weight normalisation adds: one norm for each index along `dim`."""
    if not isinstance(weight, TensorValue):
        return OPAQUE
    # torch reads -1 as it does None: one norm of the whole weight.
    if dim is None or dim == -1:
        return parameter(op, (), weight.dtype)
    kept = axis(op, dim, weight)
    shape = tuple([size if index == kept else 1 for index, size in enumerate(weight.shape)])
    return parameter(op, shape, weight.dtype)


def singular_vectors(op: Op, weight: Any, dim: Any) -> tuple[Any, Any]:
    """The buffers that spectral normalisation adds, for the weight as a matrix with rows `dim`."""
    if not isinstance(weight, TensorValue):
        return OPAQUE, OPAQUE
    kept = axis(op, dim, weight)
    columns = numel_of(replaced(weight.shape, kept))
    return weight.like((weight.shape[kept],)), weight.like((columns,))


def with_fans(op: Op, input: TensorValue) -> TensorValue:
    """An initialiser that scales by the numbers of inputs and outputs."""
    if not input.has_run and input.ndim < 2 and op.knows(at_least(input.numel, 1)):
        op.fail("expects a weight with at least 2 axes, got {0}", input)
    return input

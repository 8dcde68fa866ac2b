"""The arrays that describe rotations, or that are rotated."""

from __future__ import annotations

from shapecheck._algebra.shapes import Dims, Shape
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import trailing
from shapecheck._rules.op import Op


def batch_of(op: Op, input: TensorValue, item: Shape) -> Dims:
    """The axes before those of one `item`."""
    batch, last = trailing(op, input, len(item))
    for expected, got in zip(item, last, strict=True):
        op.require_equal(expected, got, "expects a shape that ends in {2}, got {3}", item, input)
    return batch

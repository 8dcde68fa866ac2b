"""What the optimisers of Optax and MLX share."""

from __future__ import annotations

from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.elements import maybe_in, promote
from shapecheck._rules.op import Op


def stepped(op: Op, input: TensorValue) -> TensorValue:
    """A gradient or parameter after a step, in which it may have met a state of wider floats."""
    return maybe_in(input.like(), promote(op, input.dtype, op.default_float))

"""Finds a loss written by hand that pairs each sample with every other, as (N, 1) - (N,) does.

The broadcast alone is no mistake. It is one if nobody added the axis of size 1, the result meets no
other table of pairs, and it is then summed or averaged to one number.
"""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck._algebra.shapes import Dims
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.op import Op

_REDUCED = (
    "reduces {0}, in which {1} were broadcast, pairing each with every other;"
    " give them one shape with {2}"
)


def among(op: Op, operands: Sequence[TensorValue], dims: Dims) -> str:
    """The `pairs` of an elementwise result of shape `dims`."""
    whole = [operand.layout.pairs for operand in operands if operand.dims == dims]
    if whole:
        return whole[0] if all(whole) else ""
    for long in operands:
        for short in operands if long.layout.has_own_ones else ():
            if _is_out_of_step(long.dims, short.dims):
                return op.text("{0} and {1}", *[o for o in operands if o is long or o is short])
    return ""


def check_reduced(op: Op, input: TensorValue) -> None:
    """`input` is being summed or averaged over all its axes."""
    if input.layout.pairs:
        cure = "squeeze or ravel" if op.follows_numpy else "squeeze"
        op.warn("shape-broadcast", _REDUCED, input, input.layout.pairs, cure)


def _is_out_of_step(long: Dims, short: Dims) -> bool:
    """Whether the shapes are the same but for one axis of size 1, which shifts those before it."""
    return (
        len(long) == len(short) + 1 > 1
        and long[0] == short[0] != 1
        and any(
            size == 1 and (*long[:axis], *long[axis + 1 :]) == short
            for axis, size in enumerate(long)
        )
    )

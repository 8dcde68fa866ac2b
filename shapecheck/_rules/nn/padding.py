"""Padding of the last axes, by a constant or by the tensor's own values."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.sizes import Expr, Size, unknown_int
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import rank_between, trailing, unknown_dims
from shapecheck._rules.nn.state import Attributes
from shapecheck._rules.op import Op

_FROM_OWN_VALUES = ("reflect", "replicate", "circular")


def new_padding(op: Op, padding: Any, spatial: int) -> Attributes:
    if isinstance(padding, (int, Expr)):
        return {"padding": (padding,) * (2 * spatial)}
    return {"padding": tuple(padding)} if isinstance(padding, list) else {}


def pad(op: Op, input: TensorValue, padding: Any, mode: Any = "constant") -> TensorValue:
    # Rows are padded and then regrouped on purpose, to shift each by one more than the last.
    op.gives_data = False
    if not isinstance(padding, (tuple, list)):
        return input.like(unknown_dims(input.dims))
    if len(padding) % 2:
        op.fail("expects two amounts for each axis, got {0}", padding)
    count = len(padding) // 2
    mode = mode if isinstance(mode, str) else ""
    if mode in _FROM_OWN_VALUES:
        if not 1 <= count <= 3:
            op.fail('pads 1 to 3 axes in mode "{0}", got {1}', mode, padding)
        rank_between(op, input, count + 1, count + 2)
    leading, sizes = trailing(op, input, count)
    amounts = [each if isinstance(each, (int, Expr)) else unknown_int() for each in padding]
    least = 1 if mode in ("reflect", "replicate") else 0
    padded = []
    for size, before, after in zip(sizes, amounts[-2::-2], amounts[::-2], strict=True):
        require_paddable(op, input, size, before, mode)
        require_paddable(op, input, size, after, mode)
        padded.append(size + before + after)
        if any(isinstance(amount, int) and amount < 0 for amount in (before, after)):
            template = "cannot crop {2} by {3}: an axis would have size {0}"
            op.require_at_least(padded[-1], least, template, input, padding)
    return input.like((*leading, *padded))


def require_paddable(op: Op, input: TensorValue, size: Size, amount: Size, mode: str) -> None:
    """Require that an axis has enough values to pad one side by `amount`."""
    template = 'needs a size of at least {1} to pad by {3} in mode "{4}", got {0} in {2}'
    if mode in ("reflect", "circular"):
        least = amount + 1 if mode == "reflect" else amount
        op.require_at_least(size, least, template, input, amount, mode)
    elif mode == "constant" and isinstance(amount, int) and amount < 0:
        op.require_at_least(size, -amount, template, input, amount, mode)

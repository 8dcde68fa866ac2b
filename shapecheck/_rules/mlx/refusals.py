"""What MLX refuses today and a later release may allow: sizes from values, and foreign arrays."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import OPAQUE, Opaque

# The newest release that is known to refuse them. It also stands for one that is not installed.
_LAST_TO_REFUSE = (0, 32)


def data_dependent(op: Op, text: str = "is not in MLX, where no shape depends on values") -> Opaque:
    if op.version()[:2] <= _LAST_TO_REFUSE:
        error = ShapeError("shape-mismatch", text)
        error.advice = op.library.fixed_size_advice[1]
        raise error
    return OPAQUE


def is_foreign(op: Op, value: Any) -> bool:
    return isinstance(value, TensorValue) and value.library is not op.library


def require_own(op: Op, value: Any) -> None:
    """Reject another library's array. A 0-d one may be a NumPy scalar, which counts as a number."""
    if is_foreign(op, value):
        has_axes = op.knows(at_least(rank_of(value.dims), 1))
        if has_axes and op.version()[:2] <= _LAST_TO_REFUSE:
            template = "expects an MLX array, got {0} from {1}; mx.array converts it"
            op.fail(template, value, value.library.name, code="shape-dtype")


def own_array(op: Op, value: Any) -> TensorValue:
    """An argument that MLX does not convert."""
    require_own(op, value)
    if isinstance(value, tuple) and value and isinstance(value[0], TensorValue):
        op.fail("expects an array, got a tuple of {0}", len(value))
    return as_array(op, value)

"""Subscripts and `.at[...]`.

JAX clamps a position that is out of range, or drops the update. That is an error here unless the
call says what is to happen.
"""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import INT32
from shapecheck._algebra.sizes import Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import gathering, subscripts
from shapecheck._rules.axes import require_expands
from shapecheck._rules.creation import new_size
from shapecheck._rules.elements import promote
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.operands import result_dtype
from shapecheck._rules.positions import is_empty


def get(op: Op, array: TensorValue, index: Any, mode: Any = None, fill_value: Any = None) -> Any:
    if isinstance(index, list):
        op.fail("cannot take a list for an index; use a tuple, or jnp.array(...) for positions")
    _apply_mode(op, mode, fill_value)
    return subscripts.get(op, array, index)


def store(op: Op, input: TensorValue) -> None:
    error = ShapeError("shape-mismatch", op.text("cannot change {0}, a JAX array", input))
    error.advice = "x = x.at[index].set(value) makes a changed copy"
    raise error


def update(
    op: Op, array: TensorValue, index: Any, mode: Any, values: Any = 0, gives: str = "same"
) -> TensorValue:
    """`.at[index].set(values)` and its kin. The values are converted to the dtype of the array."""
    chosen = get(op, array, index, mode)
    if not is_empty(chosen):
        require_expands(op, as_array(op, values), chosen.dims, "values")
    return (
        array.like() if gives == "same" else array.like(dtype=result_dtype(op, gives, array.dtype))
    )


def take(op: Op, input: Any, indices: Any, dim: Any, mode: Any, fill_value: Any) -> TensorValue:
    _apply_mode(op, mode, fill_value)
    return gathering.take(op, input, indices, dim)


def unravel(op: Op, indices: Any, shape: Any) -> tuple[TensorValue, ...]:
    """It divides and takes remainders, which works on floats too."""
    array = as_array(op, indices)
    parts = gathering.unravel_index(op, array.like(dtype=INT32), shape)
    return tuple([part.like(dtype=promote(op, array, 0)) for part in parts])


def take_along(op: Op, input: Any, indices: Any, dim: Any) -> TensorValue:
    return gathering.take_along(op, as_array(op, input), as_array(op, indices), dim)


def put_along(op: Op, input: Any, indices: Any, values: Any, dim: Any) -> TensorValue:
    require_expands(op, as_array(op, values), take_along(op, input, indices, dim).dims, "values")
    return as_array(op, input).like()


def segments(op: Op, data: Any, segment_ids: Any, num_segments: Any) -> TensorValue:
    """An update of `num_segments` rows, of which those out of range are dropped."""
    array = as_array(op, data)
    op.data_dependent = num_segments is None
    count = unknown_size() if num_segments is None else new_size(op, num_segments)
    if array.has_run or not array.dims:
        raise Undecided
    rows = array.like((count, *array.dims[1:]))
    return update(op, rows, as_array(op, segment_ids), "drop", array)


def _apply_mode(op: Op, mode: Any, fill_value: Any) -> None:
    is_promise = isinstance(mode, str) and mode == "promise_in_bounds"
    op.takes_any_position = not is_promise and not (mode is None and fill_value is None)

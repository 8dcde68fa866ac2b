"""`torch.distributions`. A `model` is a tensor with the batch axes and then the event axes."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import INEXACT, AnyDType, one_of, unknown_dtype
from shapecheck._algebra.shapes import Dims, Run, peel, rank_of
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import broadcast, trailing
from shapecheck._rules.creation import new_shape
from shapecheck._rules.elements import dtype_of, number_kind
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.products import batches


def parameters(op: Op, values: Any) -> TensorValue:
    """The model for parameters that broadcast. Python numbers take the dtype of the tensors."""
    tensors = [as_array(op, v) for v in values if v is not None and not number_kind(v)]
    if not tensors:
        return op.tensor((), op.default_float)
    return op.tensor(broadcast(op, *tensors), _any_dtype(op, tensors))


def broadcast_all(op: Op, values: Any) -> tuple[TensorValue, ...]:
    model = parameters(op, values)
    # A Python number takes the dtype of the first tensor.
    first = next((dtype_of(op, v) for v in values if not number_kind(v)), model.dtype)
    return tuple([model.like(dtype=first if number_kind(v) else dtype_of(op, v)) for v in values])


def with_matrix(op: Op, loc: TensorValue, matrices: Any, square: bool = True) -> TensorValue:
    """The model for a mean and a covariance, which is the one of `matrices` that is given."""
    batch, (size,) = trailing(op, loc, 1, "a mean")
    given = [matrix for matrix in matrices if matrix is not None]
    if len(given) != 1:
        return op.tensor((Run(), size), unknown_dtype())
    matrix = as_array(op, given[0])
    matrix_batch, (rows, columns) = trailing(op, matrix, 2, "a covariance")
    template = "expects a covariance of size {0} for the mean {2}, got {1} in {3}"
    for length in (rows, columns) if square else (rows,):
        op.require_equal(size, length, template, loc, matrix)
    dims = (*batches(op, batch, matrix_batch, loc, matrix), size)
    return op.tensor(dims, _any_dtype(op, [loc, matrix]))


def split(op: Op, model: TensorValue, event_rank: Size) -> tuple[Dims, Dims]:
    """The batch axes and the event axes."""
    if not isinstance(event_rank, int) or event_rank < 0:
        return (Run(),), (Run(),)
    return trailing(op, model, event_rank, "parameters")


def sample(op: Op, model: TensorValue, sample_shape: Any) -> TensorValue:
    return model.like((*new_shape(op, sample_shape), *model.dims))


def log_prob(op: Op, model: TensorValue, value: Any, event_rank: Size) -> TensorValue:
    """Event axes are only required to broadcast, since their validation can be turned off."""
    values = as_array(op, value)
    dims = broadcast(op, values, model)
    exact = number_kind(value) or not values.dtype.members & INEXACT
    dtype = _any_dtype(op, [model] if exact else [model, values])
    if not isinstance(event_rank, int) or not op.knows(at_least(rank_of(dims), event_rank)):
        return op.tensor((Run(),), dtype)
    return op.tensor(peel(dims, 0, event_rank)[1], dtype)


def _any_dtype(op: Op, tensors: list[TensorValue]) -> AnyDType:
    """Which of several dtypes wins, and what becomes of integers, differs from method to method."""
    dtypes = {dtype_of(op, tensor) for tensor in tensors}
    members = frozenset().union(*[dtype.members for dtype in dtypes])
    if len(dtypes) == 1 and members <= INEXACT:
        return dtypes.pop()
    return one_of(members | op.default_float.members)

"""`jax.nn` and `jax.image`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import map_dtype, real_part, unknown_dtype
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.sizes import Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import elementwise, reductions
from shapecheck._rules.axes import broadcast, expect_shape, same_dims, with_leading_ones
from shapecheck._rules.creation import new_shape, new_size
from shapecheck._rules.elements import as_dtype, same_dtype, to_inexact
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import require_accepted
from shapecheck._rules.positions import around, with_new_axis
from shapecheck._rules.values import Opaque


def activate(
    op: Op, input: Any, meets: float | None = None, gives: str = "same", factor: Any = None
) -> TensorValue:
    """`meets` is a Python number that the function combines its input with, if any.

    `factor` is a parameter such as a slope, which counts if it is an array.
    """
    learnt = factor if isinstance(factor, TensorValue) else None
    return elementwise.apply(op, (as_array(op, input), learnt, meets), gives=gives)


def gelu(op: Op, input: Any) -> TensorValue:
    return _strong(activate(op, input, gives="inexact"))


def _strong(array: TensorValue) -> TensorValue:
    array.is_weak = False
    return array


def _maybe_weak(array: TensorValue, source: TensorValue) -> TensorValue:
    """A result that is strong if its `source` is, and otherwise may be either."""
    array.is_weak = False if source.is_weak is False else None
    return array


def normalize(
    op: Op, input: Any, dim: Any, where: Any = None, filler: float | None = None
) -> TensorValue:
    """`softmax` and its kin. `filler` is a Python number that stands in for what is masked."""
    array = as_array(op, input)
    if not isinstance(dim, Opaque):
        reductions.reduced_dims(op, array, dim, keepdim=True)
    operands = array, None if where is None else filler
    return _strong(elementwise.apply(op, operands, gives="inexact", where=where))


def log_sum_exp(
    op: Op,
    input: Any,
    dim: Any,
    keepdim: Any,
    where: Any,
    b: Any = None,
    return_sign: Any = False,
) -> TensorValue | tuple[TensorValue, TensorValue]:
    operands = as_array(op, input), b, None if where is None else 0
    terms = _strong(elementwise.apply(op, operands, gives="inexact", where=where))
    result = terms.like(reductions.reduced_dims(op, terms, dim, keepdim))
    if return_sign:
        return result.like(dtype=map_dtype(result.dtype, real_part)), result
    return result


def glu(op: Op, input: Any, dim: Any) -> TensorValue:
    array = as_array(op, input)
    before, size, after = around(op, array, dim)
    op.require_divisible(size, 2, "cannot halve an axis of size {0} in {2}", array)
    return op.tensor((*before, size // 2, *after), to_inexact(op, array.dtype))


def one_hot(op: Op, input: Any, num_classes: Any, dtype: Any, dim: Any) -> TensorValue:
    dims = with_new_axis(op, as_array(op, input), dim, new_size(op, num_classes))
    return op.tensor(dims, as_dtype(dtype, op.default_float))


def attention(
    op: Op, query: TensorValue, key: TensorValue, value: TensorValue, bias: Any, mask: Any
) -> TensorValue:
    """Each of the three is `(batch, length, heads, width)`, and may lack leading axes."""
    (batch, length, heads, width), keys = _four_axes(op, query), _four_axes(op, key)
    expect_shape(op, value.like(_four_axes(op, value)), keys, "a value", "the key")
    template = "expects a query and a key of one {2}, got {0} and {1} in {3} and {4}"
    op.require_equal(batch, keys[0], template, "batch size", query, key)
    op.require_equal(width, keys[3], template, "width", query, key)
    template = "expects the {0} heads of {2} to be a multiple of the {1} of {3}"
    op.require_divisible(heads, keys[2], template, query, key)
    same_dtype(op, key, query, value)
    if isinstance(mask, TensorValue):
        require_accepted(op, "mask", mask.dtype, mask)
    for extra in (bias, mask):
        if isinstance(extra, TensorValue):
            scores = (batch, heads, length, keys[1])
            # One that stretches the scores is accepted, with a result of no use.
            if not same_dims(op, broadcast(op, scores, extra), scores):
                raise Undecided
    return _maybe_weak(query.like(), query)


def _four_axes(op: Op, array: TensorValue) -> tuple[Any, ...]:
    if array.ndim > 4:
        op.fail("expects at most 4 axes, got {0}", array)
    return with_leading_ones(array.shape, 4)


def resize(op: Op, input: Any, shape: Any, method: Any) -> TensorValue:
    image, dims = as_array(op, input), new_shape(op, shape)
    template = "expects a size for each axis of {0}, got {1}"
    op.require(equal(rank_of(image.dims), rank_of(dims)), template, image, dims)
    inexact = to_inexact(op, image.dtype)
    if isinstance(method, str):
        dtype = image.dtype if method == "nearest" else inexact
    else:
        dtype = inexact if inexact is image.dtype else unknown_dtype()
    return _maybe_weak(op.tensor(dims, dtype), image)

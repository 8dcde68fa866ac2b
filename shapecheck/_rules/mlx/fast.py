"""The fused operators of `mx.fast`: norms, rotary positions and attention."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import INTEGER
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    expect_optional,
    require_expands,
    require_rank_at_most,
    trailing,
    with_rank,
)
from shapecheck._rules.elements import promote, require_dtype
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import given_arrays
from shapecheck._rules.mlx.refusals import own_array
from shapecheck._rules.nn.linear import FEATURES
from shapecheck._rules.op import Op
from shapecheck._rules.operands import accepted_dtype, require_each
from shapecheck._rules.positions import around


def normalize(op: Op, input: Any, weight: Any = None, bias: Any = None) -> TensorValue:
    """`rms_norm` and `layer_norm`, over the last axis."""
    x = own_array(op, input)
    leading, (size,) = trailing(op, x, 1)
    given = given_arrays(op, weight, bias)
    for name, value in (("weight", weight), ("bias", bias)):
        for parameter in given_arrays(op, value):
            op.require_equal(with_rank(op, parameter, 1, name)[0], size, FEATURES, x)
    # A bias without a weight takes no part in promotion.
    dtype = accepted_dtype(op, "floating", x, *(given if weight is not None else ()))
    return results.recomputed(op.tensor((*leading, size), dtype), x)


def rope(op: Op, input: Any, dims: Any, offset: Any = 0, freqs: Any = None) -> TensorValue:
    x, rotated = own_array(op, input), as_size(dims)
    width = trailing(op, x, 3)[1][-1]
    require_each(op, "floating", x)
    op.require_divisible(rotated, 2, "expects even dims, got {0}")
    op.require_at_least(width, rotated, "cannot rotate {1} of the {0} features of {2}", x)
    expect_optional(op, freqs, (rotated // 2,), "freqs")
    if isinstance(offset, TensorValue):
        require_dtype(op, offset, INTEGER, "an integer", "offset")
        require_rank_at_most(op, offset, 1, "an offset")
        require_expands(op, offset, (around(op, x, 0)[1],), "the offset")
    return results.recomputed(x.like(), x)


def attention(op: Op, q: Any, k: Any, v: Any, mask: Any = None, sinks: Any = None) -> TensorValue:
    q, k, v = (own_array(op, value) for value in (q, k, v))
    batch, heads, length, width = with_rank(op, q, 4, "query")
    keys, values = with_rank(op, k, 4, "key"), with_rank(op, v, 4, "value")
    template = "expects the same {2} in {3} and {4}, got {0} and {1}"
    op.require_equal(batch, keys[0], template, "batch size", q, k)
    op.require_equal(width, keys[3], template, "head size", q, k)
    for place, name in enumerate(("batch size", "number of heads", "length")):
        op.require_equal(keys[place], values[place], template, name, k, v)
    template = "cannot share {1} key heads among {0} query heads in {2}"
    op.require_divisible(heads, keys[1], template, q)
    dtype = accepted_dtype(op, "floating", q, k, v)
    if isinstance(mask, TensorValue):
        require_expands(op, mask, (batch, heads, length, keys[2]), "the mask")
        if promote(op, dtype, mask).members.isdisjoint(dtype.members):
            template = "expects a mask no wider than {0}, got {1}"
            op.fail(template, dtype, mask, code="shape-dtype")
    expect_optional(op, sinks, (heads,), "sinks")
    return results.computed(op, op.tensor((batch, heads, length, values[3]), dtype), q)

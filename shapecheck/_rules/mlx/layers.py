"""The layers of `mlx.nn`. They promote, and keep a parameter only if it is asked for."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import INTEGER
from shapecheck._algebra.shapes import Dims, numel_of
from shapecheck._algebra.sizes import Size, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    broadcast,
    broadcast_size,
    per_axis,
    rank_between,
    trailing,
    with_rank,
)
from shapecheck._rules.elements import either_dtype, promote, require_dtype, to_inexact
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array, given_arrays
from shapecheck._rules.mlx import fast
from shapecheck._rules.mlx.refusals import is_foreign, own_array, require_own
from shapecheck._rules.nn.convolution import GROUPS
from shapecheck._rules.nn.linear import FEATURES
from shapecheck._rules.nn.state import Attributes, parameter
from shapecheck._rules.op import Op
from shapecheck._rules.operands import accepted_dtype
from shapecheck._rules.positions import around
from shapecheck._rules.values import ABSENT, OPAQUE, Opaque, both, flag


def _parameter(op: Op, dims: Dims, present: Any = True) -> Any:
    made = parameter(op, dims, op.default_float, present)
    return ABSENT if made is None else made


def new_linear(op: Op, input_dims: Size, output_dims: Size, bias: Any) -> Attributes:
    weight = _parameter(op, (output_dims, input_dims))
    return {"weight": weight, "bias": _parameter(op, (output_dims,), bias)}


def linear(op: Op, input: Any, weight: Any, bias: Any = None) -> TensorValue | Opaque:
    if not isinstance(bias, TensorValue) and is_foreign(op, input):
        # Without a bias it is a plain `@`, which the other library carries out.
        return OPAQUE
    x, matrix = own_array(op, input), as_array(op, weight)
    leading, (size,) = trailing(op, x, 1)
    outputs, inputs = with_rank(op, matrix, 2, "weight")
    op.require_equal(inputs, size, FEATURES, x)
    # A bias that is not known has the dtype of the weight, or is not there.
    given = given_arrays(op, x, matrix, None if isinstance(bias, Opaque) else bias)
    dtype = accepted_dtype(op, "inexact", *given)
    return results.computed(op, op.tensor((*leading, outputs), dtype), x)


def new_bilinear(
    op: Op, input1_dims: Size, input2_dims: Size, output_dims: Size, bias: Any
) -> Attributes:
    weight = _parameter(op, (output_dims, input2_dims, input1_dims))
    return {"weight": weight, "bias": _parameter(op, (output_dims,), bias)}


def bilinear(op: Op, x1: Any, x2: Any, weight: Any) -> TensorValue:
    """Both inputs are reshaped to rows, so only their counts of elements matter."""
    first, second, weight = given_arrays(op, x1, x2, weight)
    outputs, *widths = with_rank(op, weight, 3, "weight")
    rows = []
    for x, width in zip((second, first), widths, strict=True):
        op.require_divisible(x.numel, width, "expects rows of {1} features, got {2}", x)
        rows.append(op.resolve(x.numel // width))
    leading, _ = trailing(op, first, 1)
    count = broadcast_size(op, rows[1], rows[0], first, second)
    op.require_equal(numel_of(leading), count, "got {0} rows in {2} and {1} in {3}", first, second)
    return op.tensor((*leading, outputs), promote(op, first, second, weight))


def new_embedding(op: Op, num_embeddings: Size, dims: Size) -> Attributes:
    return {"weight": _parameter(op, (num_embeddings, dims))}


def embedding(op: Op, input: Any, weight: Any) -> TensorValue:
    if isinstance(input, tuple):
        # The table is subscripted with it, so its items stand for several axes.
        raise Undecided
    require_own(op, input)
    x, table = given_arrays(op, input, weight)
    require_dtype(op, x, INTEGER, "integer", "indices")
    return results.computed(op, table.like((*x.dims, with_rank(op, table, 2, "weight")[1])), x)


def new_convolution(
    op: Op,
    in_channels: Size,
    out_channels: Size,
    kernel_size: Any,
    bias: Any,
    spatial: int,
    groups: Size = 1,
) -> Attributes:
    op.require_divisible(in_channels, groups, GROUPS, "input")
    kernel = per_axis(op, kernel_size, spatial, "kernel_size")
    weight = _parameter(op, (out_channels, *kernel, op.resolve(in_channels // groups)))
    return {"weight": weight, "bias": _parameter(op, (out_channels,), bias)}


def new_norm(
    op: Op,
    dims: Size,
    affine: Any = True,
    bias: Any = True,
    num_groups: Size = 1,
    track_running_stats: Any = False,
) -> Attributes:
    op.require_divisible(dims, num_groups, GROUPS, "input")
    present = {"weight": affine, "bias": both(affine, bias)}
    present |= dict.fromkeys(("running_mean", "running_var"), track_running_stats)
    return {name: _parameter(op, (dims,), is_there) for name, is_there in present.items()}


def scaled(op: Op, input: Any, weight: Any = None, least: int = 0) -> TensorValue:
    """The input times a weight for each channel, which broadcasts."""
    x = as_array(op, input)
    trailing(op, x, least)
    if weight is None:
        return x.like(dtype=to_inexact(op, x.dtype))
    scale = as_array(op, weight)
    return op.tensor(broadcast(op, x, scale), to_inexact(op, promote(op, x, scale)))


def instance_norm(op: Op, input: Any, weight: Any = None) -> TensorValue:
    return scaled(op, fast.normalize(op, input), weight, least=3)


def group_norm(op: Op, input: Any, num_groups: Size, weight: Any = None) -> TensorValue:
    x = as_array(op, input)
    result = scaled(op, x, weight, least=2)
    template = "cannot split the {0} elements of each sample of {2} into {1} groups"
    op.require_divisible(numel_of(around(op, x, 0)[2]), num_groups, template, x)
    return result


def batch_norm(
    op: Op, input: Any, training: Any, weight: Any = None, running_mean: Any = None
) -> TensorValue:
    x = as_array(op, input)
    x = x.like(rank_between(op, x, 2, 4))
    if training is True and op.knows(equal(numel_of(trailing(op, x, 1)[0]), 1)):
        op.fail("needs more than 1 value for each channel in training, got {0}", x)
    result = scaled(op, x, weight)
    if running_mean is None or weight is not None:
        return result
    # In training the running statistics are only updated.
    stored = scaled(op, x, running_mean)
    return result if training else stored


def dropout(op: Op, input: Any, p: Any, training: Any, spatial: int = 0) -> TensorValue:
    x = as_array(op, input)
    if spatial:
        rank_between(op, x, spatial + 1, spatial + 2)
    is_active, dtype = flag(both(p, training)), x.dtype
    if is_active is not False and (floating := to_inexact(op, dtype)) is not dtype:
        dtype = floating if is_active else either_dtype(dtype, floating)
    return results.recomputed(x.like(dtype=dtype), x)


def new_recurrent(op: Op, input_size: Size, hidden_size: Size, bias: Any, gates: int) -> Attributes:
    rows = gates * hidden_size
    names = ("Wxh", "Whh") if gates == 1 else ("Wx", "Wh")
    made = {
        names[0]: _parameter(op, (rows, input_size)),
        names[1]: _parameter(op, (rows, hidden_size)),
    }
    offset = parameter(op, (rows,), op.default_float, bias)
    if gates != 3:
        return made | {"bias": offset}
    inner = parameter(op, (hidden_size,), op.default_float, bias)
    return made | {"bias": ABSENT, "b": offset, "bhn": inner}


def recurrent(
    op: Op, input: Any, Wx: Any, Wh: Any, hidden: Any, cell: Any = None, states: int = 1
) -> Any:
    """Gives the states at every step."""
    x, inward, across = given_arrays(op, input, Wx, Wh)
    batch, (length, size) = trailing(op, x, 2)
    op.require_equal(with_rank(op, inward, 2, "weight")[1], size, FEATURES, x)
    op.require(at_least(length, 1), "expects at least one step, got {0}", x)
    width = with_rank(op, across, 2, "weight")[1]
    if hidden is not None:
        template = "expects a hidden state of size {0}, got {1} in {2}"
        op.require_equal(width, trailing(op, as_array(op, hidden), 1)[1][0], template, hidden)
    given = given_arrays(op, hidden, cell)
    *leading, last = broadcast(op, (*batch, width), *given)
    result = op.tensor((*leading, length, last), promote(op, x, inward, *given))
    return result if states == 1 else (result, result.like())


def multi_head(
    op: Op, queries: Any, keys: Any, values: Any, mask: Any, num_heads: Any
) -> TensorValue:
    """Attention between projections, before they are split into heads."""
    split = []
    for name, x in zip(
        ("query", "key", "value"), given_arrays(op, queries, keys, values), strict=True
    ):
        batch, length, width = with_rank(op, x, 3, name)
        op.require_divisible(width, num_heads, "cannot split {0} features into {1} heads")
        split.append(x.like((batch, num_heads, length, op.resolve(width // num_heads))))
    result = fast.attention(op, split[0], split[1], split[2], mask)
    return result.like((result.dims[0], result.dims[2], width))

"""Scaled dot-product attention and multi-head attention."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import BOOL, FLOATING
from shapecheck._algebra.shapes import Dims, Run, numel_of, peel, rank_of
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    bounded,
    broadcast,
    expect_optional,
    expect_shape,
    rank_between,
    require_expands,
    resolved,
    trailing,
    unknown_sizes,
    with_rank,
)
from shapecheck._rules.elements import require_dtype, require_floating, same_dtype
from shapecheck._rules.nn.linear import weights_dtype
from shapecheck._rules.nn.state import Attributes, parameter, state_dtype
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, both, flag

_HEADS = "cannot split {0} features into {1} heads"
_LENGTHS = "expects key and value of one length, got {0} in {2} and {1} in {3}"
_FEATURES = "expects {0} features in its {2}, got {1} in {3}"


def scaled_dot_product(
    op: Op,
    query: TensorValue,
    key: TensorValue,
    value: TensorValue,
    attn_mask: Any,
    enable_gqa: Any,
) -> TensorValue:
    batch, (length, features) = trailing(op, query, 2, "query")
    key_batch, (keys, key_features) = trailing(op, key, 2, "key")
    value_batch, (values, outputs) = trailing(op, value, 2, "value")
    template = "expects query and key with equal features, got {0} in {2} and {1} in {3}"
    op.require_equal(features, key_features, template, query, key)
    op.require_equal(keys, values, _LENGTHS, key, value)
    if flag(enable_gqa) is not False:
        key_batch = _sharing_heads(op, query, key, key_batch, enable_gqa)
        value_batch = _sharing_heads(op, query, value, value_batch, enable_gqa)
    batch = broadcast(op, batch, key_batch)
    if isinstance(attn_mask, TensorValue):
        _require_mask(op, attn_mask, "attn_mask")
        require_expands(op, attn_mask, (*batch, length, keys), "attn_mask")
    same_dtype(op, query, key, value)
    dims = (*broadcast(op, batch, value_batch), length, outputs)
    return query.like(dims, require_floating(op, query, "query"))


def new_multi_head(
    op: Op,
    embed_dim: Size,
    num_heads: Size,
    bias: Any,
    add_bias_kv: Any,
    kdim: Any,
    vdim: Any,
    dtype: Any,
) -> Attributes:
    bounded(op, num_heads, 1, "num_heads")
    op.require_divisible(embed_dim, num_heads, _HEADS)
    dtype = state_dtype(op, dtype)
    kdim, vdim = (embed_dim if size is None else as_size(size) for size in (kdim, vdim))
    verdicts = [op.decide(equal(size, embed_dim)) for size in (kdim, vdim)]
    packed = both(*[OPAQUE if verdict is None else verdict for verdict in verdicts])
    separate = not packed if isinstance(packed, bool) else OPAQUE
    return {
        "kdim": kdim,
        "vdim": vdim,
        "head_dim": embed_dim // num_heads,
        "_qkv_same_embed_dim": packed,
        "in_proj_weight": parameter(op, (3 * embed_dim, embed_dim), dtype, packed),
        "q_proj_weight": parameter(op, (embed_dim, embed_dim), dtype, separate),
        "k_proj_weight": parameter(op, (embed_dim, kdim), dtype, separate),
        "v_proj_weight": parameter(op, (embed_dim, vdim), dtype, separate),
        "in_proj_bias": parameter(op, (3 * embed_dim,), dtype, bias),
        "bias_k": parameter(op, (1, 1, embed_dim), dtype, add_bias_kv),
        "bias_v": parameter(op, (1, 1, embed_dim), dtype, add_bias_kv),
    }


def multi_head(
    op: Op,
    query: TensorValue,
    key: TensorValue,
    value: TensorValue,
    embed_dim: Any,
    num_heads: Any,
    in_proj_weight: Any,
    in_proj_bias: Any,
    q_proj_weight: Any,
    k_proj_weight: Any,
    v_proj_weight: Any,
    bias_k: Any,
    bias_v: Any,
    add_zero_attn: Any,
    out_proj_weight: Any,
    out_proj_bias: Any,
    key_padding_mask: Any,
    attn_mask: Any,
    need_weights: Any,
    average_attn_weights: Any,
    is_causal: Any,
    use_separate_proj_weight: Any = OPAQUE,
    packed: Any = OPAQUE,
    batch_first: Any = False,
    static_k: Any = None,
) -> tuple[TensorValue, Any]:
    """The layer says how its weights are held by `packed`, and the function by the opposite."""
    width, heads = as_size(embed_dim), bounded(op, num_heads, 1, "num_heads")[0]
    op.require_divisible(width, heads, _HEADS)
    leading, batch, length, keys = _sequences(op, query, key, value, flag(batch_first))
    _require_features(op, query, width, "query")
    weights: tuple[Any, ...] = ()
    if flag(packed) or flag(use_separate_proj_weight) is False:
        _require_features(op, key, width, "key")
        _require_features(op, value, width, "value")
        expect_optional(op, in_proj_weight, (3 * width, width), "in_proj_weight")
        weights = (in_proj_weight,)
    elif flag(packed) is False or flag(use_separate_proj_weight):
        weights = (q_proj_weight, k_proj_weight, v_proj_weight)
        for name, operand, weight in zip(
            ("query", "key", "value"), (query, key, value), weights, strict=True
        ):
            if isinstance(weight, TensorValue):
                features = with_rank(op, weight, 2, "weight")[1]
                _require_features(op, operand, features, name)
                expect_shape(op, weight, (width, features), f"{name[0]}_proj_weight")
    expect_optional(op, in_proj_bias, (3 * width,), "in_proj_bias")
    for name, bias in (("bias_k", bias_k), ("bias_v", bias_v)):
        if isinstance(bias, TensorValue):
            op.require_equal(width, bias.numel, _FEATURES, name, bias)
    if isinstance(static_k, TensorValue):
        keys = with_rank(op, static_k, 3, "static_k")[1]
    elif static_k is not None:
        keys = unknown_size()
    if isinstance(key_padding_mask, TensorValue):
        _require_mask(op, key_padding_mask, "key_padding_mask")
        expect_shape(op, key_padding_mask, (*batch, keys), "key_padding_mask")
    # Given the hint that it is causal, the mask may go unread, unless another is merged with it.
    is_merged = isinstance(key_padding_mask, TensorValue)
    is_read = flag(is_causal) is False or flag(need_weights) or is_merged
    if isinstance(attn_mask, TensorValue) and is_read:
        _require_attention_mask(op, attn_mask, numel_of(batch) * heads, length, keys)
    outputs = width
    if isinstance(out_proj_weight, TensorValue):
        outputs = with_rank(op, out_proj_weight, 2, "out_proj_weight")[0]
        expect_shape(op, out_proj_weight, (outputs, width), "out_proj_weight")
    if isinstance(out_proj_bias, TensorValue):
        require_expands(op, out_proj_bias, (*leading, outputs), "out_proj_bias")
    weights_dtype(op, query, *weights, in_proj_bias, out_proj_weight, out_proj_bias)
    same_dtype(op, query, key, value)
    output = query.like((*leading, outputs), require_floating(op, query, "query"))
    if not flag(need_weights):
        return output, None if flag(need_weights) is False else OPAQUE
    for added in (isinstance(bias_k, TensorValue) or flag(bias_k), flag(add_zero_attn)):
        keys += unknown_size(high=1) if added is None else int(added)
    averaged = flag(average_attn_weights)
    per_head: Dims = (Run(),) if averaged is None else () if averaged else (heads,)
    return output, output.like((*batch, *per_head, length, keys))


def _sequences(
    op: Op, query: TensorValue, key: TensorValue, value: TensorValue, batch_first: bool | None
) -> tuple[Dims, Dims, Size, Size]:
    """The query's axes before its features, its batch axis if any, its length, and the key's."""
    rank_between(op, query, 2, 3, "query")
    for name, other in (("key", key), ("value", value)):
        if not op.admits(equal(rank_of(query.dims), rank_of(other.dims))):
            op.fail("expects a {0} with as many axes as the query {1}, got {2}", name, query, other)
    leading, key_leading = (
        peel(op.facts.resolve_dims(each.dims), 0, 1)[1] for each in (query, key)
    )
    expect_shape(
        op, value, (*key_leading, *trailing(op, value, 1)[1]), "a value", op.text("key {0}", key)
    )
    if batch_first is None:
        known = Run not in map(type, leading)
        some_batch: Dims = unknown_sizes(len(leading[1:])) if known else (Run(),)
        return leading, some_batch, unknown_size(), unknown_size()
    ends = (0, 1) if batch_first else (1, 0)
    first, batch, last = peel(leading, *ends)
    key_first, key_batch, key_last = peel(key_leading, *ends)
    if Run not in map(type, batch + key_batch):
        template = "expects one batch size, got {0} in query {2} and {1} in key {3}"
        op.require_equal(numel_of(batch), numel_of(key_batch), template, query, key)
    return leading, batch, (first + last)[0], (key_first + key_last)[0]


def _require_features(op: Op, operand: TensorValue, features: Size, name: str) -> None:
    _, (size,) = trailing(op, resolved(op, operand), 1)
    op.require_equal(features, size, _FEATURES, name, operand)


def _require_mask(op: Op, mask: TensorValue, name: str) -> None:
    require_dtype(op, mask, FLOATING | {BOOL}, "a bool or floating", name)


def _require_attention_mask(
    op: Op, mask: TensorValue, count: Size, length: Size, keys: Size
) -> None:
    """One mask for all, or `count` of them: one for each head of each sample."""
    _require_mask(op, mask, "attn_mask")
    _, leading, _ = peel(rank_between(op, mask, 2, 3, "attn_mask"), 0, 2)
    each = op.knows(equal(rank_of(leading), 1))
    expect_shape(op, mask, (*((count,) if each else leading), length, keys), "attn_mask")


def _sharing_heads(
    op: Op, query: TensorValue, other: TensorValue, batch: Dims, enable_gqa: Any
) -> Dims:
    """The batch axes of a key or value whose heads may each serve several of the query's."""
    if flag(enable_gqa):
        heads, shared = trailing(op, query, 3, "query")[1][0], trailing(op, other, 3)[1][0]
        template = "cannot share {1} heads of {3} among the {0} heads of {2}"
        op.require_divisible(heads, shared, template, query, other)
    if not op.knows(at_least(rank_of(batch), 1)):
        return (Run(),) if batch else ()
    return (*peel(batch, 0, 1)[1], 1)

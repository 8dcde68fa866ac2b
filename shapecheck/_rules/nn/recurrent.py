"""Recurrent layers and cells, and the padding of the sequences that they read."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import AnyDType
from shapecheck._algebra.shapes import Dims, Run, peel
from shapecheck._algebra.sizes import Size, Undecided, maximum, total, unknown_size
from shapecheck._algebra.tensors import TensorValue, unknown_tensor
from shapecheck._rules.axes import (
    as_size,
    bounded,
    expect_shape,
    rank_between,
    require_expands,
    trailing,
    unknown_sizes,
    with_rank,
)
from shapecheck._rules.elements import dtype_of, promote, require_inexact
from shapecheck._rules.literals import as_array
from shapecheck._rules.nn.linear import FEATURES, weights_dtype
from shapecheck._rules.nn.state import Attributes, as_floats, batched, parameter, state_dtype
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Series, both, flag, parts_of

_GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
# Deeper stacks are not spelled out weight by weight.
_MAX_LAYERS = 32


def new_recurrent(
    op: Op,
    kind: str,
    input_size: Size,
    hidden_size: Size,
    num_layers: Size,
    bias: Any,
    bidirectional: Any,
    dropout: Any,
    dtype: Any,
    proj_size: Size = 0,
) -> Attributes:
    bounded(op, hidden_size, 1, "hidden_size")
    bounded(op, num_layers, 1, "num_layers")
    if isinstance(proj_size, int) and bounded(op, proj_size, 1, "proj_size", least=0)[0]:
        template = "expects proj_size below hidden_size {0}, got {2}"
        op.require_at_least(hidden_size, proj_size + 1, template, proj_size)
    dtype, rows = state_dtype(op, dtype), _GATES[kind] * hidden_size
    outputs = _output_size(op, hidden_size, proj_size)
    projects = op.decide(at_least(proj_size, 1))
    counted = isinstance(num_layers, int) and num_layers <= _MAX_LAYERS
    attributes: Attributes = {"proj_size": proj_size, **as_floats(dropout=dropout)}
    for layer in range(num_layers if counted else 2):
        inputs = outputs * _directions(bidirectional) if layer else input_size
        state = {
            "weight_ih": ((rows, inputs), True),
            "weight_hh": ((rows, outputs), True),
            "bias_ih": ((rows,), bias),
            "bias_hh": ((rows,), bias),
            "weight_hr": ((proj_size, hidden_size), OPAQUE if projects is None else projects),
        }
        in_layer = True if counted or not layer else OPAQUE
        for suffix, in_direction in (("", True), ("_reverse", bidirectional)):
            for name, (dims, present) in state.items():
                tensor = parameter(op, dims, dtype, both(both(in_layer, in_direction), present))
                if tensor is not None:
                    attributes[f"{name}_l{layer}{suffix}"] = tensor
    return attributes


def recurrent(
    op: Op,
    input: Any,
    hx: Any,
    kind: str,
    input_size: Any,
    hidden_size: Any,
    num_layers: Any,
    batch_first: Any,
    bidirectional: Any,
    proj_size: Any,
    weight_ih_l0: Any,
) -> tuple[Any, Any]:
    """An input that is not known to be a tensor may be packed, and then so is the output."""
    sequence = input if isinstance(input, TensorValue) else unknown_tensor(op.library)
    _, leading, (features,) = peel(rank_between(op, sequence, 2, 3), 0, 1)
    op.require_equal(as_size(input_size), features, FEATURES, sequence)
    weights_dtype(op, sequence, weight_ih_l0)
    dtype = require_inexact(op, sequence)
    batch: Dims
    if (first := flag(batch_first)) is None:
        batch = (Run(),) if sequence.has_run else unknown_sizes(len(leading[1:]))
    else:
        batch = peel(leading, not first, first)[1]
    hidden_size, directions = as_size(hidden_size), _directions(bidirectional)
    outputs = _output_size(op, hidden_size, as_size(proj_size))
    stacked = (as_size(num_layers) * directions, *batch)
    state = _state(op, hx, kind, (*stacked, outputs), (*stacked, hidden_size), dtype)
    output = sequence.like((*leading, directions * outputs), dtype)
    return output if sequence is input else OPAQUE, state


def new_cell(
    op: Op, kind: str, input_size: Size, hidden_size: Size, bias: Any, dtype: Any
) -> Attributes:
    dtype, rows = state_dtype(op, dtype), _GATES[kind] * hidden_size
    return {
        "weight_ih": parameter(op, (rows, input_size), dtype),
        "weight_hh": parameter(op, (rows, hidden_size), dtype),
        "bias_ih": parameter(op, (rows,), dtype, bias),
        "bias_hh": parameter(op, (rows,), dtype, bias),
    }


def cell(
    op: Op,
    input: TensorValue,
    hx: Any,
    kind: str,
    input_size: Any,
    hidden_size: Any,
    weight_ih: Any,
) -> Any:
    batch, (features,) = batched(op, input, 1)
    op.require_equal(as_size(input_size), features, FEATURES, input)
    weights_dtype(op, input, weight_ih)
    dims = (*batch, as_size(hidden_size))
    dtype = require_inexact(op, input)
    if kind == "LSTM" and isinstance(hx, (tuple, list)) and len(hx) == 2:
        # No weight multiplies the cell state, so it may have any dtype.
        hidden, memory = hx
        if isinstance(memory, TensorValue):
            expect_shape(op, memory, dims, "a cell state")
            _state(op, (hidden,), kind, dims, dims, dtype)
            if len(dtype_of(op, memory).members) == 1:
                dtype = promote(op, dtype, memory.dtype)
            return op.tensor(dims, dtype), op.tensor(dims, dtype)
    return _state(op, hx, kind, dims, dims, dtype)


def pad_sequence(op: Op, sequences: Any, batch_first: Any) -> TensorValue:
    if isinstance(sequences, TensorValue):
        (count, longest), rest, _ = peel(sequences.dims, 2, 0)
        first = sequences
    else:
        parts = parts_of(sequences)
        if not parts:
            op.fail("needs at least one sequence")
        items = [item for part in parts for item in (part.item, part.other)]
        if not all(isinstance(item, TensorValue) for item in items):
            raise Undecided
        first, count = items[0], total(part.count for part in parts)
        for item in items:
            trailing(op, item, 1, "a sequence")
        (longest,), rest, _ = peel(first.dims, 1, 0)
        for item in items:
            (length,), others, _ = peel(item.dims, 1, 0)
            if isinstance(sequences, Series):
                longest = longest if length == longest else unknown_size()
            else:
                require_expands(op, others, rest, "the steps of a sequence, of shape")
                longest = maximum(longest, length)
    if (in_front := flag(batch_first)) is None:
        return first.like((unknown_size(), unknown_size(), *rest))
    return first.like((count, longest, *rest) if in_front else (longest, count, *rest))


def time_major(
    op: Op, input: TensorValue, lengths: Any, batch_first: Any, enforce_sorted: Any
) -> TensorValue:
    """The sequences that are packed, with time as the first axis and the batch as the second."""
    trailing(op, input, 2)
    (steps, batch), rest, _ = peel(op.facts.resolve_dims(input.dims), 2, 0)
    if (first := flag(batch_first)) is None:
        steps, batch = unknown_size(), unknown_size()
    elif first:
        steps, batch = batch, steps
    (count,) = with_rank(op, as_array(op, lengths), 1, "list of lengths")
    template = "expects {0} lengths for {2}, got {1}"
    if flag(enforce_sorted):
        op.require_equal(batch, count, template, input)
    else:
        # Sorting picks one sequence for each length, so those without a length are dropped.
        op.require_at_least(batch, count, template, input)
    return input.like((steps, op.resolve(count), *rest))


def _directions(bidirectional: Any) -> Size:
    both_ways = flag(bidirectional)
    return unknown_size(low=1, high=2) if both_ways is None else 1 + both_ways


def _output_size(op: Op, hidden_size: Size, proj_size: Size) -> Size:
    projects = op.decide(at_least(proj_size, 1))
    return unknown_size() if projects is None else proj_size if projects else hidden_size


def _state(op: Op, hx: Any, kind: str, hidden: Dims, memory: Dims, dtype: AnyDType) -> Any:
    """Check the state given, and return the new one: a pair for an LSTM, or else one tensor."""
    shapes = (
        {"hidden state": hidden, "cell state": memory}
        if kind == "LSTM"
        else {"hidden state": hidden}
    )
    given = hx if kind == "LSTM" else (hx,)
    state = tuple([op.tensor(dims, dtype) for dims in shapes.values()])
    if isinstance(given, (tuple, list)):
        for name, new, old in zip(shapes, state, given, strict=False):
            if isinstance(old, TensorValue):
                expect_shape(op, old, new.dims, f"a {name}")
                # No weight multiplies the cell state, so a narrower dtype may just be promoted.
                if name == "hidden state" or promote(op, dtype, old.dtype) is not dtype:
                    weights_dtype(op, old, new, name=f"the {name}")
    return state if kind == "LSTM" else state[0]

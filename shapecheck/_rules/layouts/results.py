"""Gives an operator's result its layout. Each function is for one kind of operator.

A rule that calls none of them leaves the layout unknown.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, cast

from shapecheck._algebra.layouts import GAP, UNKNOWN_LAYOUT, Layout, Order, contiguous
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.layouts import pairs, scrambles, strides
from shapecheck._rules.layouts.groups import groups_of, long_axes
from shapecheck._rules.op import Op

_NO_STEPS: Mapping[int, Size] = MappingProxyType({})


def fresh(op: Op, result: TensorValue, is_contiguous: bool = True) -> TensorValue:
    """Constants or noise, whose axes mean nothing yet."""
    op.gives_data = False
    if not result.has_run:
        result.layout = contiguous(len(result.dims)) if is_contiguous else Layout(has_own_ones=True)
    return result


def drawn(result: TensorValue) -> TensorValue:
    """A `fresh` result that is random."""
    result.layout = result.layout._replace(is_noise=True)
    return result


def computed(op: Op, result: TensorValue, input: TensorValue, kept: int = -1) -> TensorValue:
    """A contiguous result of a layer or a product, whose axes up to `kept` are those of `input`."""
    op.gives_data = True
    if result.has_run or input.has_run:
        return result
    rank, layout = len(result.dims), input.layout
    result.layout = contiguous(rank, layout.has_own_ones or 1 not in result.dims[:kept])
    if any(parts := layout.parts[:kept]) and input.dims[: len(parts)] == result.dims[:kept]:
        result.layout = result.layout._replace(parts=parts + ((),) * (rank - len(parts)))
    return result


def filtered(op: Op, result: TensorValue, input: TensorValue) -> TensorValue:
    """A convolution or the like, which keeps its channels last if it finds them so."""
    computed(op, result, input, 1)
    if input.layout.order != contiguous(len(input.dims)).order:
        result.layout = result.layout._replace(order=None)
    return result


def copied(result: TensorValue, input: TensorValue) -> TensorValue:
    """`input` itself or an elementwise copy, which lie alike unless it has gaps or repeats."""
    layout = input.layout
    if layout.order is not None and not strides.is_dense(layout.order, input.shape):
        layout = layout._replace(order=None)
    result.layout = layout
    return result


def compacted(result: TensorValue, input: TensorValue) -> TensorValue:
    """The same axes, contiguous."""
    if not result.has_run:
        result.layout = input.layout._replace(order=contiguous(len(result.dims)).order)
    return result


def recomputed(result: TensorValue, input: TensorValue) -> TensorValue:
    """A contiguous result of working along an axis, which shows that any pairs were meant."""
    if not result.has_run and result.dims == input.dims:
        order = contiguous(len(result.dims)).order
        result.layout = Layout(order, input.layout.parts, input.layout.has_own_ones)
    return result


def reformatted(result: TensorValue, input: TensorValue) -> TensorValue:
    """The same axes, anywhere in memory."""
    result.layout = input.layout._replace(order=None)
    return result


def joined(op: Op, result: TensorValue, inputs: Sequence[TensorValue]) -> TensorValue:
    """A concatenation. With constants it is a padding, which may be meant to shift each row."""
    op.gives_data = all(tensor.is_data for tensor in inputs)
    if not result.has_run:
        ones = result.dims.count(1)
        has_own_ones = not ones or all(
            tensor.layout.has_own_ones and tensor.dims.count(1) >= ones for tensor in inputs
        )
        result.layout = contiguous(len(result.dims), has_own_ones)
        # From four axes up, the result has its channels last if the inputs do.
        if len(result.dims) > 3 and not all(
            tensor.layout.order == contiguous(len(tensor.dims)).order for tensor in inputs
        ):
            result.layout = Layout(has_own_ones=has_own_ones)
    return result


def repeated(result: TensorValue, factors: Mapping[int, Shape]) -> TensorValue:
    """Copies along some axes, each of which is as good as merged from its `factors`."""
    found = {axis: sizes for axis, sizes in factors.items() if 1 not in sizes}
    if found and not result.has_run:
        parts = tuple([found.get(axis, ()) for axis in range(len(result.dims))])
        result.layout = Layout(parts=parts)
    return result


def gathered(result: TensorValue, input: TensorValue) -> TensorValue:
    """Rows that an index picks. Axes of size 1 are still the input's own if no more were added."""
    if input.layout.has_own_ones and result.dims.count(1) == input.dims.count(1):
        result.layout = Layout(has_own_ones=True)
    return result


def elementwise(op: Op, result: TensorValue, operands: Sequence[Any]) -> TensorValue:
    """A new tensor without gaps, whose axes lie in the order of its operands'."""
    if result.has_run:
        return result
    tensors = [value for value in operands if type(value) is TensorValue and value.dims]
    if not tensors:
        return result
    first, shape = tensors[0], result.shape
    layout = first.layout
    is_plain = first.dims == shape and (layout.order is None or layout is contiguous(len(shape)))
    if is_plain and len(tensors) == 1:
        result.layout = layout
        return result
    whole = [tensor.layout for tensor in tensors if tensor.dims == shape]
    result.layout = Layout(
        layout.order if is_plain else _common_order(tensors, shape),
        whole[0].parts if whole and all(w.parts in ((), whole[0].parts) for w in whole) else (),
        any(each.has_own_ones for each in whole),
        pairs.among(op, tensors, shape) if not whole or whole[0].pairs else "",
    )
    return result


def picked(
    op: Op,
    result: TensorValue,
    input: TensorValue,
    axes: Sequence[int | None],
    steps: Mapping[int, Size] = _NO_STEPS,
) -> TensorValue:
    """A view whose axes are `axes` of `input`, perhaps cut or stretched. None is a new axis."""
    layout = input.layout
    if layout is UNKNOWN_LAYOUT or result.has_run or input.has_run:
        return result
    source, target = input.shape, result.shape
    order, parts = layout.order, layout.parts
    if order is not None:
        order = strides.picked(op, order, source, target, axes, steps)
    same = [a if a is not None and source[a] == target[i] else None for i, a in enumerate(axes)]
    parts = tuple([() if axis is None else parts[axis] for axis in same]) if parts else ()
    # A column that was turned into a row is being lined up for a broadcast.
    ones = [(place, same[place]) for place, size in enumerate(target) if size == 1]
    has_own_ones = layout.has_own_ones and all(
        axis is not None and len(source) - axis == len(target) - place for place, axis in ones
    )
    result.layout = Layout(order, parts if any(parts) else (), has_own_ones)
    return result


def along(op: Op, result: TensorValue, input: TensorValue, axis: int) -> TensorValue:
    """A view of a stretch of one axis, or of one position on it."""
    axes = list(range(len(input.dims)))
    if len(result.dims) < len(axes):
        del axes[axis]
    return picked(op, result, input, axes)


def stretched(op: Op, result: TensorValue, input: TensorValue) -> TensorValue:
    """A view that broadcasts `input`."""
    added = len(result.dims) - len(input.dims)
    return picked(op, result, input, [*[None] * added, *range(len(input.dims))])


def regrouped(
    op: Op, result: TensorValue, input: TensorValue, must_view: bool = False
) -> TensorValue:
    """The same elements in the same order. With `must_view` they cannot be copied."""
    if result.has_run or input.has_run:
        return result
    source = cast("Shape", op.facts.resolve_dims(input.dims))
    target = cast("Shape", op.facts.resolve_dims(result.dims))
    if 0 in source:
        return result
    layout, groups = input.layout, groups_of(source, target)
    if must_view:
        strides.require_viewable(op, input, source, target, groups)
    if input.is_data:
        scrambles.check(op, input, source, target, groups)
    if op.warning:
        # One mistake gives one error, even if it is undone by another.
        op.gives_data = False
    order = layout.order
    result.layout = Layout(
        None if order is None else strides.regrouped(op, order, source, target, groups),
        scrambles.merged(op, layout.parts, source, target, groups),
        1 not in target or (layout.has_own_ones and source == target),
        layout.pairs if len(target) == 1 else "",
    )
    return result


def _common_order(tensors: list[TensorValue], shape: Shape) -> Order | None:
    """The first operand with two axes to compare decides, unless it is broadcast."""
    rivals = [t for t in tensors if t.dims == shape or len(long_axes(t.shape)) > 1]
    if rivals and rivals[0].dims == shape and (order := rivals[0].layout.order) is not None:
        order = tuple([axis for axis in order if axis != GAP])
        return order if strides.is_dense(order, shape) else None
    is_in_order = all(
        tensor.layout.order is not None and strides.is_contiguous(tensor.layout.order, tensor.shape)
        for tensor in tensors
    )
    return contiguous(len(shape)).order if is_in_order else None

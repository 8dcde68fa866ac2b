"""Axes in another order, and elements in another order along their axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.shapes import Run, rank_of
from shapecheck._algebra.sizes import Expr, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    axes,
    axis,
    may_lack_axis,
    require_axis,
    require_rank,
    require_rank_at_most,
    resolved,
    size_list,
    unknown_sizes,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import as_int, ends, is_empty
from shapecheck._rules.values import Opaque


def permute(op: Op, input: object, dims: Any = None, keyword: Any = None) -> TensorValue:
    """`keyword` is the order where a method that takes `*dims` was given it by name."""
    input = as_array(op, input)
    dims = dims if keyword is None else keyword
    if op.follows_numpy and (dims is None or (isinstance(dims, tuple) and dims in ((), (None,)))):
        return reverse(op, input)
    try:
        order = size_list(dims)
    except Undecided:
        return input.like(unknown_sizes(input.ndim))
    if not op.admits(equal(rank_of(input.dims), len(order))):
        op.fail("got {0} axes in {1} for {2}", len(order), order, input)
    if Expr in map(type, order):
        return input.like(unknown_sizes(len(order)))
    ranked = resolved(op, input)
    return _reordered(op, ranked.laid_out_as(input), axes(op, order, ranked))


def reverse(op: Op, input: TensorValue, most: int | None = None) -> TensorValue:
    """All axes in reverse order, of which there may be at `most` so many."""
    if most is not None:
        require_rank_at_most(op, input, most, "input")
    if not input.has_run:
        return _reordered(op, input, range(input.ndim)[::-1])
    return input.like([Run() if isinstance(dim, Run) else dim for dim in reversed(input.dims)])


def transpose(op: Op, input: object, dim0: Any, dim1: Any) -> TensorValue:
    input = as_array(op, input)
    pair = as_int(dim0), as_int(dim1)
    if Expr in map(type, pair):
        return input.like(unknown_sizes(input.ndim))
    if not input.dims:
        for dim in pair:
            axis(op, dim, input)
        return input.like()
    if may_lack_axis(op, input, pair):
        return input.like((Run(),))
    for dim in pair:
        require_axis(op, input, dim)
    first, second = map(int, pair)
    if not input.has_run:
        order = list(range(input.ndim))
        order[first], order[second] = order[second], order[first]
        return _reordered(op, input, order)
    if (first < 0) == (second < 0):
        head, rest, tail = ends(input.dims, max(first, second, -1) + 1, -min(first, second, 0))
        dims = [*head, *rest, *tail]
    else:
        dims = list(input.shape)
    dims[first], dims[second] = dims[second], dims[first]
    return input.like(dims)


def matrix_transpose(op: Op, input: object, batched: bool = True) -> TensorValue:
    input = as_array(op, input)
    # torch still lets a 0-d tensor through, with a warning.
    if not input.dims and not op.follows_numpy:
        return input.like()
    require_rank(op, input, 2)
    return transpose(op, input, -2, -1) if batched else permute(op, input, (1, 0))


def move(op: Op, input: object, source: Any, destination: Any) -> TensorValue:
    input = as_array(op, input)
    old, new = axes(op, source, input), axes(op, destination, input)
    op.require_equal(len(old), len(new), "got {0} axes to move and {1} places for them")
    if not input.shape:
        return input.like()
    placed = dict(zip(new, old, strict=True))
    others = (index for index in range(input.ndim) if index not in old)
    order = [placed[place] if place in placed else next(others) for place in range(input.ndim)]
    return _reordered(op, input, order)


def roll_axis(op: Op, input: TensorValue, dim: Any, start: Any) -> TensorValue:
    """Move axis `dim` to just before the one that is now at `start`."""
    source = axis(op, dim, input)
    place = start if start == input.ndim else axis(op, start, input)
    return move(op, input, source, place - 1 if source < place else place)


def flip(
    op: Op, input: object, dims: Any = None, keyword: Any = None, least: int = 0
) -> TensorValue:
    input = as_array(op, input)
    require_rank(op, input, least)
    dims = dims if keyword is None else keyword
    if dims is not None and not input.has_run:
        axes(op, size_list(dims), input)
    return input.like()


def roll(op: Op, input: object, shifts: Any, dims: Any = None) -> TensorValue:
    input = as_array(op, input)
    # torch returns an empty tensor before it looks at the axes.
    if dims is None or isinstance(dims, Opaque) or (is_empty(input) and not op.follows_numpy):
        return input.like()
    chosen = size_list(dims)
    for dim in chosen:
        if isinstance(dim, int) and not may_lack_axis(op, input, (dim,)):
            require_axis(op, input, dim)
    if chosen and isinstance(shifts, (int, Expr, tuple, list)):
        count = len(shifts) if isinstance(shifts, (tuple, list)) else 1
        if not (op.follows_numpy and 1 in (count, len(chosen))):
            op.require_equal(count, len(chosen), "got {0} shifts for {1} axes")
    return input.like()


def rotate(op: Op, input: object, k: Any, dims: Any) -> TensorValue:
    input = as_array(op, input)
    require_rank(op, input, 2)
    op.require_equal(2, len(size_list(dims)), "expects {0} axes to rotate, got {1}")
    first, second = axes(op, dims, input)
    turns, shape = op.resolve(as_int(k) % 2), list(input.shape)
    if turns == 1:
        shape[first], shape[second] = shape[second], shape[first]
    elif turns != 0 and shape[first] != shape[second]:
        shape[first], shape[second] = unknown_size(), unknown_size()
    return input.like(shape)


def _reordered(op: Op, input: TensorValue, order: Sequence[int]) -> TensorValue:
    shape = input.shape
    return results.picked(op, input.like([shape[index] for index in order]), input, order)

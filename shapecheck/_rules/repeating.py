"""Results larger than their input: broadcasting, repetition, grids, padding and windows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck._algebra.conditions import all_of, at_least, equal
from shapecheck._algebra.dtypes import INTEGER, UINT8
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, Shape, rank_of
from shapecheck._algebra.sizes import Expr, Size, Undecided, product, total, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    aligned,
    as_size,
    axis,
    broadcast,
    can_be_one,
    may_be_one,
    may_lack_axis,
    require_expands,
    require_rank_at_most,
    resolved,
    size_list,
    unknown_sizes,
    with_leading_ones,
    with_rank,
)
from shapecheck._rules.elements import (
    dtype_of,
    either_dtype,
    require_dtype,
    same_dtype,
    summed_dtype,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import (
    around,
    around_or_flat,
    as_int,
    index_array,
    is_empty,
    require_sizes,
)
from shapecheck._rules.reshaping import given_dims
from shapecheck._rules.values import Opaque, as_items, as_sequence


def expand(op: Op, input: object, size: Any, keyword: Any = None) -> TensorValue:
    """`keyword` is the shape where a method that takes `*sizes` was given it by name."""
    input = as_array(op, input)
    target = list(given_dims(size if keyword is None else keyword))
    kept = [] if op.follows_numpy else [i for i, asked in enumerate(target) if asked == -1]
    if kept and Run in map(type, target):
        raise RankUnknown
    if not op.admits(at_least(rank_of(tuple(target)), rank_of(input.dims))):
        op.fail("cannot broadcast {0} to shape {1}, which has fewer axes", input, target)
    for index in kept:
        if not op.admits(at_least(rank_of(input.dims), len(target) - index)):
            op.fail("got -1 for a new axis in {0} for {1}", target, input)
    if kept:
        input = resolved(op, input).laid_out_as(input)
    for index in kept:
        target[index] = around(op, input, index - len(target))[1]
    require_sizes(op, tuple(target))
    require_expands(op, input, tuple(target))
    return results.stretched(op, input.like(target), input)


def expand_as(op: Op, input: TensorValue, other: TensorValue) -> TensorValue:
    require_expands(op, input, other.dims)
    return results.stretched(op, input.like(other.dims), input)


def unexpand(op: Op, input: TensorValue, size: Any, keyword: Any = None) -> TensorValue:
    """`sum_to_size`, which sums over the axes that broadcasting would stretch."""
    dims = given_dims(size if keyword is None else keyword)
    require_expands(op, dims, input.dims, "size")
    widened = summed_dtype(op, input.dtype)
    if not dims:
        return input.like((), widened)
    if dims == input.dims:
        return input.like()
    # Where the shapes turn out equal nothing is summed, and so integers are not widened.
    same = [equal(left, right) for left, right in aligned(dims, input.dims)]
    differs = op.decide(all_of([equal(rank_of(dims), rank_of(input.dims)), *same])) is False
    if differs or widened is dtype_of(op, input):
        return input.like(dims, widened)
    return input.like(dims, either_dtype(widened, input.dtype))


def broadcast_each(op: Op, tensors: Any) -> Sequence[TensorValue]:
    arrays = [as_array(op, tensor) for tensor in tensors]
    dims = broadcast(op, *arrays)
    return op.several([array.like(dims) for array in arrays])


def broadcast_shapes(op: Op, shapes: Any) -> Dims:
    return broadcast(op, *[given_dims((shape,)) for shape in shapes])


def repeat(op: Op, input: TensorValue, repeats: Any, keyword: Any = None) -> TensorValue:
    """torch's `repeat`, which needs a count for every axis."""
    counts = size_list(repeats if keyword is None else keyword)
    if not op.admits(at_least(len(counts), rank_of(input.dims))):
        op.fail("expects a count for each axis of {0}, got {1}", input, counts)
    return tile(op, input, counts, padded=False)


def tile(op: Op, input: object, dims: Any, keyword: Any = None, padded: bool = True) -> TensorValue:
    input = as_array(op, input)
    counts = size_list(dims if keyword is None else keyword)
    if not is_empty(input):
        require_sizes(op, counts, "count")
    if input.has_run and not padded:
        # Each axis under the run may be a new one, so only the sizes after it are known.
        known = input.dims[[*map(type, input.dims)].index(Run) + 1 :]
        input = input.like((*[unknown_size() for _ in counts[len(known) :]], *known))
    rank = max(input.ndim, len(counts))
    sizes, counts = (with_leading_ones(shape, rank) for shape in (input.shape, counts))
    shape = tuple([size * count for size, count in zip(sizes, counts, strict=True)])
    if is_empty(input) and not op.follows_numpy:
        require_sizes(op, shape)
    return results.repeated(input.like(shape), dict(enumerate(zip(counts, sizes, strict=True))))


def repeat_elements(
    op: Op, input: object, repeats: Any = None, dim: Any = None, output_size: Any = None
) -> TensorValue:
    """`repeat_interleave`, and NumPy's `repeat`."""
    input = as_array(op, input)
    if repeats is None:
        with_rank(op, input, 1)
        repeats = input
    # NumPy takes a 0-d array for a vector here.
    source = input.like((1,)) if op.follows_numpy and not input.dims else input
    before, size, after = around_or_flat(op, source, dim)
    if isinstance(repeats, (int, Expr)):
        require_sizes(op, (repeats,) if size != 0 else (), "count")
        length = size * repeats
        if output_size is None:
            result = input.like((*before, length, *after))
            return results.repeated(result, {len(before): (size, repeats)})
    elif isinstance(repeats, Opaque):
        length = unknown_size()
    else:
        length = _repeated_length(op, size, index_array(op, repeats, "repeats"), input, output_size)
    return input.like((*before, length if output_size is None else as_size(output_size), *after))


def _repeated_length(
    op: Op, size: Size, repeats: TensorValue, input: TensorValue, output_size: Any
) -> Size:
    require_rank_at_most(op, repeats, 1, "repeats")
    count = repeats.numel
    if not (may_be_one(op, count) or (can_be_one(op, count) and op.allows(equal(size, count)))):
        template = "expects 1 or {0} counts for {2}, got {1}"
        op.require_equal(size, count, template, input)
    counts = as_sequence(repeats.data)
    if all(isinstance(one, (int, Expr)) for one in counts):
        return size * counts[0] if count == 1 else total(counts)
    return op.data_size() if output_size is None else unknown_size()


def pack_bits(op: Op, input: object, dim: Any) -> TensorValue:
    before, size, after = _bit_axis(op, as_array(op, input), dim)
    return op.tensor((*before, (size + 7) // 8, *after), UINT8)


def unpack_bits(op: Op, input: object, dim: Any, count: Any) -> TensorValue:
    before, size, after = _bit_axis(op, as_array(op, input), dim)
    length = 8 * size if count is None else as_int(count)
    if count is not None and not op.choose(at_least(length, 0)):
        length += 8 * size
    require_sizes(op, (length,))
    return op.tensor((*before, length, *after), UINT8)


def _bit_axis(op: Op, array: TensorValue, dim: Any) -> tuple[Dims, Size, Dims]:
    return around_or_flat(op, array, dim if array.dims else None)


def meshgrid(op: Op, tensors: Any, indexing: Any, sparse: Any = False) -> Sequence[TensorValue]:
    if not op.follows_numpy and len(tensors) == 1 and not isinstance(tensors[0], TensorValue):
        tensors = as_items(tensors[0])
    vectors = [as_array(op, tensor) for tensor in tensors]
    if not op.follows_numpy:
        for vector in vectors:
            require_rank_at_most(op, vector, 1, "tensors")
            same_dtype(op, vectors[0], vector)
    sizes = [vector.numel for vector in vectors]
    places = list(range(len(sizes)))
    if len(sizes) > 1 and indexing == "xy":
        places[:2] = 1, 0
    return op.several(
        [
            vector.like([1 if sparse and place != own else sizes[place] for place in places])
            for own, vector in enumerate(vectors)
        ]
    )


def cartesian_product(op: Op, tensors: Any) -> TensorValue:
    vectors = [as_array(op, tensor) for tensor in tensors]
    if not vectors:
        op.fail("expects at least one tensor")
    rows = product([with_rank(op, vector, 1, "tensor")[0] for vector in vectors])
    dtype = same_dtype(op, *vectors)
    return op.tensor((rows, len(vectors)) if len(vectors) > 1 else (rows,), dtype)


def combinations(op: Op, input: TensorValue, r: int, with_replacement: Any) -> TensorValue:
    (size,) = with_rank(op, input, 1)
    require_sizes(op, (r,), "length")
    if r == 0:
        return input.like((0,))
    top = size + r - 1 if with_replacement else size
    # Past a small `r` the binomial coefficient is too unwieldy as a polynomial.
    if r > 64 or (r > 6 and isinstance(size, Expr)):
        return input.like((unknown_size(), r))
    rows = product([top - step for step in range(r)]) // product(range(1, r + 1))
    return input.like((rows, r))


def pad(op: Op, input: object, pad_width: Any) -> TensorValue:
    """NumPy's `pad`, whose widths broadcast to one pair for each axis."""
    op.gives_data = False
    input = as_array(op, input)
    if isinstance(pad_width, dict):
        added = {axis(op, dim, input): _margins(op, pair) for dim, pair in pad_width.items()}
        return input.like([size + added.get(i, 0) for i, size in enumerate(input.shape)])
    widths = as_array(op, pad_width)
    if not is_empty(widths):
        require_dtype(op, widths, INTEGER, "an integer", "pad_width")
    listed = isinstance(pad_width, (tuple, list))
    nested = listed and any(isinstance(row, (tuple, list)) for row in pad_width)
    if nested and len(pad_width) > 1 and input.has_run and widths.dims[-1] == 2:
        input = input.like(with_rank(op, input, len(pad_width)))
    # NumPy takes any one or two numbers for a pair, however they are nested.
    if not (widths.numel in (1, 2) and widths.dims != (2, 1) and len(widths.dims) < 3):
        require_expands(op, widths, (input.ndim, 2), "pad_width of")
    if nested:
        rows = list(pad_width) * (input.ndim if len(pad_width) == 1 else 1)
        if len(rows) < input.ndim:
            # Widths that are not known have hidden the mistake.
            raise Undecided
    elif len(widths.dims) < 2 and not widths.has_run:
        margins = _margins(op, pad_width)
        return input.like([size + margins for size in input.shape])
    else:
        return input.like(unknown_sizes(input.ndim))
    return input.like([size + _margins(op, rows[i]) for i, size in enumerate(input.shape)])


def _margins(op: Op, widths: Any) -> Size:
    """What one width for both ends, or one for each end, adds to an axis."""
    try:
        pair = size_list((widths,))
    except Undecided:
        return unknown_size()
    require_sizes(op, pair, "width")
    return pair[0] + pair[-1]


def unfold(op: Op, input: TensorValue, dimension: Any, size: Any, step: Any) -> TensorValue:
    size, step = as_size(size), as_int(step)
    require_sizes(op, (size,))
    if op.knows(at_least(0, step)):
        op.fail("expects a positive step, got {0}", step)
    if may_lack_axis(op, input, (dimension,)):
        return input.like((Run(), size))
    before, length, after = around(op, input if input.dims else input.like((1,)), dimension)
    windows = _last_window(op, length, size, input) // step + 1
    return input.like((*before, windows, *after, size) if input.dims else (size,))


def sliding_windows(op: Op, input: object, window_shape: Any, dim: Any) -> TensorValue:
    input = as_array(op, input)
    window: Shape = size_list(window_shape)
    require_sizes(op, window)
    shape = list(input.shape)
    chosen = range(input.ndim) if dim is None else [axis(op, one, input) for one in size_list(dim)]
    op.require_equal(len(chosen), len(window), "expects {0} window sizes for {2}, got {1}", input)
    for index, size in zip(chosen, window, strict=True):
        shape[index] = _last_window(op, shape[index], size, input) + 1
    return input.like((*shape, *window))


def _last_window(op: Op, length: Size, size: Size, input: TensorValue) -> Size:
    """The last position at which a window of `size` fits."""
    op.require_at_least(length, size, "cannot fit a window of {1} in an axis of {0} in {2}", input)
    return length - size

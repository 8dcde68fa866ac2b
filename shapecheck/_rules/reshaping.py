"""The same elements under another shape: reshape, flatten, squeeze and their kin."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import all_of, at_least, divisible, equal
from shapecheck._algebra.dtypes import DType, DTypeVar, unknown_dtype
from shapecheck._algebra.shapes import (
    MAX_RANK,
    Dims,
    Run,
    Shape,
    numel_of,
    split_at_run,
    with_one_run,
)
from shapecheck._algebra.sizes import Expr, Size, Undecided, exact_quotient, terms_of, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    axes,
    axis,
    can_be_one,
    may_be_one,
    may_lack_axis,
    require_rank,
    size_list,
    unknown_sizes,
    with_leading_ones,
)
from shapecheck._rules.elements import adds_axes, as_dtype, holds_objects
from shapecheck._rules.layouts import results
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import around, ends, require_sizes, with_new_axis
from shapecheck._rules.values import (
    OPAQUE,
    OVERRIDDEN,
    Opaque,
    Series,
    Written,
    as_items,
    as_sequence,
    may_be_anything,
    parts_of,
)


def given_dims(value: Any) -> Dims:
    """Like `size_list`, but a run stands for any sizes whose number is not known."""
    if isinstance(value, (tuple, list)) and len(value) == 1 and not isinstance(value[0], Run):
        (value,) = value
    if isinstance(value, (tuple, list, Series)):
        dims = [
            item if isinstance(item, Run) else as_size(item) if count == 1 else Run()
            for item, _, count in parts_of(value)
        ]
        return with_one_run(tuple(dims))
    if may_be_anything(value) or (isinstance(value, TensorValue) and value.has_run):
        return (Run(),)
    if isinstance(value, TensorValue) and value.dims and value.data is None:
        count = value.numel
        return unknown_sizes(count) if isinstance(count, int) and count <= MAX_RANK else (Run(),)
    return size_list(value)


def reshape(
    op: Op,
    input: object,
    shape: Any,
    keyword: Any = None,
    order: Any = "C",
    must_view: bool = False,
) -> TensorValue:
    """`keyword` is the shape where a method that takes `*sizes` was given it by name."""
    input = as_array(op, input)
    target = given_dims(shape if keyword is None else keyword)
    return _regrouped(op, input, _fitted(op, input.dims, target, input), order, must_view)


def reshape_as(
    op: Op, input: TensorValue, other: TensorValue, must_view: bool = False
) -> TensorValue:
    # The sizes are all those of `other`, as if each were stated.
    op.written = lambda count: [Written.STATED] * count
    return _regrouped(op, input, _fitted(op, input.dims, other.dims, input), must_view=must_view)


def view(op: Op, input: TensorValue, shape: Any, size: Any, dtype: Any) -> TensorValue:
    """torch's `view` takes sizes or a dtype."""
    only = shape[0] if len(shape) == 1 else dtype
    if isinstance(only, (DType, DTypeVar)):
        return reinterpret(op, input, only)
    if may_be_anything(only):
        return op.tensor((Run(),), unknown_dtype())
    return reshape(op, input, shape, size, must_view=True)


def view_as_type(op: Op, input: TensorValue, dtype: Any, type: Any) -> TensorValue | Opaque:
    """NumPy's `view`, which also takes a class such as `matrix`, with operators of its own."""
    if type is not None or may_be_anything(dtype):
        return OVERRIDDEN
    if adds_axes(dtype) or holds_objects(as_dtype(dtype, input.dtype)):
        return OPAQUE
    return reinterpret(op, input, dtype)


def reinterpret(op: Op, input: TensorValue, dtype: Any) -> TensorValue:
    """The same bytes as another dtype, which scales the last axis."""
    target = as_dtype(dtype, input.dtype)
    widths = [{member.bits for member in kind.members} for kind in (input.dtype, target)]
    known = len(widths[0]) == len(widths[1]) == 1
    if target is input.dtype or (known and widths[0] == widths[1]) or not (known or input.dims):
        return input.like(dtype=target)
    leading, last, _ = around(op, input, -1)
    if not known:
        return input.like((*leading, unknown_size()), target)
    old, new = (min(bits) for bits in widths)
    if new > old:
        template = "expects a last axis divisible by {1} for {2}, got {0} in {3}"
        op.require_divisible(last, new // old, template, target, input)
    return input.like((*leading, last * old // new), target)


def ravel(op: Op, input: object, order: Any = "C") -> TensorValue:
    input = as_array(op, input)
    return _regrouped(op, input, (input.numel,), order)


def flatten(op: Op, input: TensorValue, start_dim: Any = 0, end_dim: Any = -1) -> TensorValue:
    if start_dim == 0 and end_dim == -1:
        return ravel(op, input)
    if not input.has_run:
        first, last = axis(op, start_dim, input), axis(op, end_dim, input)
        if first > last:
            op.fail("cannot start at axis {0} and end at axis {1} of {2}", first, last, input)
        shape = input.shape
        return _regrouped(
            op, input, (*shape[:first], numel_of(shape[first : last + 1]), *shape[last + 1 :])
        )
    if start_dim >= 0 > end_dim:
        require_rank(op, input, start_dim - end_dim)
        head, merged, tail = ends(input.dims, start_dim, -end_dim - 1)
        return input.like((*head, numel_of(merged), *tail))
    if 0 <= start_dim <= end_dim:
        before, size, after = around(op, input, end_dim)
        return input.like((*before[:start_dim], numel_of(before[start_dim:]) * size, *after))
    if start_dim <= end_dim < 0:
        before, size, after = around(op, input, start_dim)
        count = end_dim - start_dim
        return input.like((*before, size * numel_of(after[:count]), *after[count:]))
    raise Undecided


def unflatten(op: Op, input: TensorValue, dim: Any, sizes: Any) -> TensorValue:
    before, size, after = around(op, input, dim)
    target = given_dims((sizes,))
    if not target:
        op.fail("expects at least one size for axis {0} of {1}", dim, input)
    what = op.text("axis {0} of ", dim)
    return _regrouped(op, input, (*before, *_fitted(op, (size,), target, input, what), *after))


def squeeze(op: Op, input: object, dim: Any = None) -> TensorValue:
    # NumPy calls a tensor's own method, which leaves an axis that is not 1.
    is_strict = op.follows_numpy and not (isinstance(input, TensorValue) and input.library is TORCH)
    input = as_array(op, input)
    result = _without_ones(op, input, dim, is_strict)
    if op.not_one and not input.has_run:
        _tie_run(op, result, input.shape)
    return result


def _tie_run(op: Op, result: TensorValue, shape: Shape) -> None:
    """Say what the run in `result` is left of, so that a test of the rank tells of those sizes."""
    before, run, after = split_at_run(result.dims)
    doubtful = [size for size in shape if size != 1]
    for size in before + after:
        if size in doubtful:
            doubtful.remove(size)
    if run is not None:
        ties = [equal(run.numel, numel_of(tuple(doubtful))), at_least(len(doubtful), run.length)]
        op.learn(all_of(ties))


def _without_ones(op: Op, input: TensorValue, dim: Any, is_strict: bool) -> TensorValue:
    if dim is None:
        kept = [left for size in input.dims for left in _squeezed(op, size)]
        return _regrouped(op, input, tuple(kept))
    if not input.dims and isinstance(dim, int) and dim in (0, -1):
        return _regrouped(op, input, ())
    if may_lack_axis(op, input, (dim,)):
        return input.like((Run(),))
    if not isinstance(dim, (tuple, list)):
        before, size, after = around(op, input, dim)
        return _regrouped(op, input, (*before, *_squeezed_axis(op, size, input, is_strict), *after))
    chosen = axes(op, dim, input)
    dims: Dims = ()
    for index, size in enumerate(input.shape):
        dims += _squeezed_axis(op, size, input, is_strict) if index in chosen else (size,)
    return input.like(dims)


def squeeze_each(op: Op, input: TensorValue, dims: Any, dim: Any) -> TensorValue:
    """The method, which also takes its axes one by one."""
    return squeeze(op, input, dims[0] if len(dims) == 1 else size_list(dims) or dim)


def unsqueeze(op: Op, input: object, dim: Any) -> TensorValue:
    input = as_array(op, input)
    if op.follows_numpy and isinstance(dim, Opaque):
        # It may be a tuple of axes.
        return input.like((Run(),))
    if not isinstance(dim, (tuple, list)):
        return _regrouped(op, input, with_new_axis(op, input, dim, 1))
    added, sizes = axes(op, dim, input, len(dim)), iter(input.shape)
    return input.like([1 if i in added else next(sizes) for i in range(input.ndim + len(dim))])


def at_least_rank(op: Op, input: object, rank: int) -> TensorValue:
    """One result of `atleast_1d`, `atleast_2d` or `atleast_3d`."""
    input = as_array(op, input)
    before, run, after = split_at_run(input.dims)
    if len(before) + len(after) >= rank:
        return _regrouped(op, input, input.dims)
    if run:
        # Axes are added in front, and for three axes also behind.
        return input.like((Run(), *(after if rank < 3 else ())))
    shape = with_leading_ones(after, min(rank, 2))
    return _regrouped(op, input, (*shape, 1) if rank == 3 else shape)


def each_at_least_rank(op: Op, tensors: Any, rank: int) -> Any:
    if len(tensors) == 1:
        (only,) = tensors
        if op.follows_numpy or isinstance(only, TensorValue):
            return at_least_rank(op, only, rank)
        tensors = as_items(only)
    return op.several([at_least_rank(op, tensor, rank) for tensor in tensors])


def resize(
    op: Op, input: object, size: Any, stride: Any = None, keyword: Any = None
) -> TensorValue:
    """Any shape at all over the storage of `input`."""
    size = size if keyword is None else keyword
    if size is None or (op.follows_numpy and isinstance(size, tuple) and size == (None,)):
        return as_array(op, input).like()
    dims = given_dims(size)
    require_sizes(op, dims)
    if (
        isinstance(stride, (tuple, list))
        and len(stride) > 0
        and Run not in map(type, (*dims, *stride))
    ):
        op.require_equal(len(dims), len(stride), "got {0} sizes and {1} strides")
    return as_array(op, input).like(dims)


def resize_as(op: Op, input: TensorValue, other: TensorValue) -> TensorValue:
    return input.like(other.dims)


def set_storage(op: Op, input: TensorValue, source: Any, size: Any, stride: Any) -> TensorValue:
    """`set_`, which makes a tensor a view of another's storage."""
    if size is not None:
        return resize(op, input, size, stride)
    if isinstance(source, TensorValue):
        return input.like(source.dims)
    return input.like((0,) if source is None else (Run(),))


def _regrouped(
    op: Op, input: TensorValue, dims: Dims, order: Any = "C", must_view: bool = False
) -> TensorValue:
    """The same elements, which NumPy may read in another `order` than row by row."""
    result = input.like(dims)
    if isinstance(order, str) and order == "C":
        results.regrouped(op, result, input, must_view)
    if input.data is not None and len(dims) < 2 and not result.has_run:
        items = as_sequence(input.data)
        result.data = items if dims else items[0]
    return result


def _squeezed(op: Op, size: Size | Run) -> Dims:
    """What is left of one axis: nothing, the axis, or a run where it may be either."""
    if size == 1:
        return ()
    if isinstance(size, Run) or may_be_one(op, size):
        return (Run(),)
    if isinstance(size, Expr) and can_be_one(op, size):
        op.not_one.append(size)
        return (Run(),)
    return (size,)


def _squeezed_axis(op: Op, size: Size, input: TensorValue, is_strict: bool) -> Dims:
    if not is_strict:
        return _squeezed(op, size)
    op.require_equal(1, size, "expects an axis of size {0}, got {1} in {2}", input)
    return ()


def _fitted(op: Op, source: Dims, target: Dims, input: TensorValue, what: str = "") -> Dims:
    """`target` with its -1 worked out, given that it holds as many elements as `source`."""
    free = [i for i, size in enumerate(target) if isinstance(size, int) and size < 0]
    if len(free) > 1 or (free and target[free[0]] != -1 and not op.follows_numpy):
        op.fail("expects sizes that are not negative, apart from one -1, got {0}", target)
    given = tuple([size for index, size in enumerate(target) if index not in free])
    count, wanted = op.resolve(numel_of(source)), op.resolve(numel_of(given))
    have, want = _in_lowest_terms(op, count, wanted, source + given)
    if not free:
        if not op.admits(equal(have, want)):
            template = "cannot fit the {0} elements of {2}{3} into shape {4}, which holds {1}"
            op.clash(count, wanted, template, what, input, target)
        return target
    if want == 0:
        op.fail("cannot work out the -1 in {0}, since another size is 0", target)
    if not op.admits(divisible(have, want)):
        template = "cannot fit the {0} elements of {2}{3} into shape {4}: {1} does not divide {0}"
        op.clash(count, wanted, template, what, input, target)
    return (*given[: free[0]], op.resolve(have // want), *given[free[0] :])


def _in_lowest_terms(op: Op, left: Size, right: Size, factors: Dims) -> tuple[Size, Size]:
    """Cancel the symbolic factors of two counts, lest `6 * n == 5 * n` be solved by `n == 0`."""
    if isinstance(left, int) or isinstance(right, int):
        return left, right
    if left == right:
        return 1, 1
    if op.knows(equal(left, 0)):
        return left, right
    sums = [size for size in factors if isinstance(size, Expr) and len(size.terms) > 1]
    for factor in (*sums, *[atom.size for atom in terms_of(left)[0][0]]):
        top, bottom = exact_quotient(left, factor), exact_quotient(right, factor)
        if top is not None and bottom is not None:
            left, right = top, bottom
    return left, right

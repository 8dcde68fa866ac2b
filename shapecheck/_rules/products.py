"""Products of vectors, matrices and batches of them."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import BFLOAT16, BOOL, FLOAT16, FLOAT32, INEXACT, AnyDType
from shapecheck._algebra.shapes import Dims, Run, Shape, rank_of
from shapecheck._algebra.sizes import Size, Undecided, maximum, minimum, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    axes,
    axis,
    broadcast,
    may_be_one,
    replaced,
    require_expands,
    trailing,
    with_leading_ones,
    with_rank,
    without_axes,
)
from shapecheck._rules.elements import (
    as_dtype,
    dtype_of,
    dtype_or_weak,
    promote,
    require_dtype,
    require_floating,
    same_dtype,
    scalar_or_not,
    summed_dtype,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.literals import as_array, is_own
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import OPAQUE, Opaque, as_items

_INNER = "cannot multiply {2} by {3}: inner sizes {0} and {1} differ"
_AUTOCAST_DTYPES = {FLOAT16, BFLOAT16, FLOAT32}


def product_dtype(op: Op, first: TensorValue, *others: TensorValue) -> AnyDType:
    """NumPy promotes the factors of a matrix product, and torch wants them alike."""
    if op.follows_numpy:
        return promote(op, first, *others)
    dtype = same_dtype(op, first, *others)
    if dtype is BOOL and op.knows(at_least(first.numel * others[-1].numel, 1)):
        op.fail("cannot multiply bool tensors, got {0}", first, code="shape-dtype")
    return dtype


def matmul(op: Op, input: Any, other: Any, dtype: Any = None) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    dims = _matmul_dims(op, left, right)
    result = op.tensor(dims, as_dtype(dtype, product_dtype(op, left, right)))
    return _computed(op, result, left, right)


def ufunc_matmul(op: Op, input: Any, other: Any, dtype: Any = None) -> TensorValue | Opaque:
    """NumPy's function, whose result another library's array may take over from the right too."""
    result = matmul(op, input, other, dtype)
    is_foreign = [isinstance(x, TensorValue) and not is_own(op, x) for x in (input, other)]
    return OPAQUE if is_foreign == [False, True] else result


def array_matmul(op: Op, input: Any, other: Any) -> TensorValue | Opaque:
    """`@` on a NumPy array, whose result a torch tensor on either side takes over."""
    if any(isinstance(x, TensorValue) and not is_own(op, x) for x in (input, other)):
        return OPAQUE
    return matmul(op, input, other)


def multiply(
    op: Op,
    left: TensorValue,
    right: TensorValue,
    ranks: tuple[int, int],
    added: TensorValue | None = None,
    sum_batch: bool = False,
    out_dtype: Any = None,
) -> TensorValue:
    """`mm`, `mv` and `bmm`, which take fixed `ranks`, and their forms that add a tensor."""
    first = with_rank(op, left, ranks[0], "first factor")
    second = with_rank(op, right, ranks[1], "second factor")
    if ranks[1] == 3:
        template = "cannot multiply {2} by {3}: batch sizes {0} and {1} differ"
        op.require_equal(first[0], second[0], template, left, right)
        second = second[1:]
    op.require_equal(first[-1], second[0], _INNER, left, right)
    dims = (*first[sum_batch:-1], *second[1:])
    dtype = product_dtype(op, left, right)
    if added is not None:
        require_expands(op, added, dims, "the added")
        if out_dtype is None:
            dtype = same_dtype(op, added, left)
    return _computed(op, op.tensor(dims, as_dtype(out_dtype, dtype)), left, right)


def vector_dot(op: Op, input: Any, other: Any) -> TensorValue:
    """torch's `dot`, and `vdot`, for which NumPy flattens its arguments."""
    left, right = as_array(op, input), as_array(op, other)
    if not op.follows_numpy:
        with_rank(op, left, 1)
        with_rank(op, right, 1)
    template = "cannot multiply {2} by {3}: they hold {0} and {1} elements"
    op.require_equal(left.numel, right.numel, template, left, right)
    return op.tensor((), _widest_dtype(op, left, right))


def dot(op: Op, input: Any, other: Any, inner: bool = False) -> TensorValue:
    """`numpy.dot`, and `inner`, which sums over the last axis of both."""
    left, right = as_array(op, input), as_array(op, other)
    if not left.dims or not right.dims:
        dtype = _promoted(op, left, right) if op.follows_numpy else promote(op, left, right)
        return op.tensor(left.dims or right.dims, dtype)
    if not all(op.knows(at_least(rank_of(factor.dims), 1)) for factor in (left, right)):
        return op.tensor((Run(),), _promoted(op, left, right))
    leading, (size,) = trailing(op, left, 1)
    index = -1 if inner or right.ndim == 1 else -2
    op.require_equal(size, right.shape[index], _INNER, left, right)
    dims = (*leading, *replaced(right.shape, index % right.ndim))
    result = op.tensor(dims, _widest_dtype(op, left, right))
    return _computed(op, result, left, right)


def multi_dot(op: Op, input: Any, fewest: int = 2) -> TensorValue:
    factors = [as_array(op, factor) for factor in as_items(input)]
    if len(factors) < fewest:
        op.fail("expects at least {0} factors, got {1}", fewest, len(factors))
    if op.follows_numpy and len(factors) == 2:
        return dot(op, factors[0], factors[1])
    for factor in factors[1:-1]:
        with_rank(op, factor, 2, "inner factor")
    for factor in (factors[0], factors[-1]):
        if len(factor.dims) - factor.has_run > 2:
            op.fail("expects a vector or a matrix at each end, got {0}", factor)
    result = factors[0].like()
    for factor in factors[1:]:
        result = matmul(op, result, factor)
    return result


def vecdot(op: Op, input: Any, other: Any, dim: int, keepdim: bool = False) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    if op.follows_numpy:
        (size, batch), (other_size, other_batch) = _take(op, left, dim), _take(op, right, dim)
        op.require_equal(size, other_size, _INNER, left, right)
        result = op.tensor(batches(op, batch, other_batch, left, right), promote(op, left, right))
        return _with_axis(op, result, dim, 1) if keepdim else result
    require_dtype(op, left, INEXACT, "a floating or complex")
    products = op.tensor(broadcast(op, left, right), same_dtype(op, left, right))
    if left.ndim == right.ndim == 1:
        op.require_equal(left.numel, right.numel, _INNER, left, right)
    return products.like(replaced(products.shape, axis(op, dim, products)))


def matrix_vector(op: Op, matrix: Any, vector: Any, dim: int) -> TensorValue:
    """NumPy's `matvec` and `vecmat`, which sum over axis `dim` of each matrix."""
    left, right = as_array(op, matrix), as_array(op, vector)
    batch, sizes = trailing(op, left, 2, "matrices")
    other_batch, (size,) = trailing(op, right, 1, "vectors")
    op.require_equal(sizes[dim], size, _INNER, left, right)
    dims = (*batches(op, batch, other_batch, left, right), sizes[-3 - dim])
    return op.tensor(dims, promote(op, left, right))


def outer(
    op: Op, left: Any, right: Any, added: TensorValue | None = None, flatten: bool = False
) -> TensorValue:
    vectors = as_array(op, left), as_array(op, right)
    dims = tuple([v.numel if flatten else with_rank(op, v, 1, "factor")[0] for v in vectors])
    if added is not None:
        require_expands(op, added, dims, "the added")
    return op.tensor(dims, _promoted(op, *vectors, added))


def kron(op: Op, input: Any, other: Any) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    rank = max(left.ndim, right.ndim)
    first, second = [with_leading_ones(factor.shape, rank) for factor in (left, right)]
    dims = [a * b for a, b in zip(first, second, strict=True)]
    sides = [scalar_or_not(op, side) if op.follows_numpy else side.dtype for side in (left, right)]
    return op.tensor(dims, promote(op, *sides))


def cross(op: Op, input: TensorValue, other: TensorValue, dim: int | None) -> TensorValue:
    """torch's `cross`; without `dim` it takes the first axis of size 3."""
    if not op.admits(equal(rank_of(input.dims), rank_of(other.dims))):
        op.fail("expects as many axes in {0} as in {1}", input, other)
    if dim is None:
        if all(op.decide(equal(size, 3)) is False for size in input.shape):
            op.fail("expects an axis of size 3, got {0}", input)
    else:
        for factor in (input, other):
            size = _take(op, factor, dim)[0]
            op.require_equal(3, size, "expects size {0} on axis {2}, got {1} in {3}", dim, factor)
    return op.tensor(broadcast(op, input, other), _widest_dtype(op, input, other))


def cross_arrays(
    op: Op, input: Any, other: Any, dim: Any, axisa: Any = -1, axisb: Any = -1, axisc: Any = -1
) -> TensorValue:
    """NumPy's `cross`, which also takes plane vectors: two of them give a number."""
    left, right = as_array(op, input), as_array(op, other)
    if dim is not None:
        axisa = axisb = axisc = dim
    (size, batch), (other_size, other_batch) = _take(op, left, axisa), _take(op, right, axisb)
    for length, factor in ((size, left), (other_size, right)):
        for bound in (at_least(length, 2), at_least(3, length)):
            op.require(bound, "expects vectors of size 2 or 3, got {0} in {1}", length, factor)
    result = op.tensor(batches(op, batch, other_batch, left, right), promote(op, left, right))
    if result.dtype is BOOL:
        op.fail("cannot multiply bool arrays, got {0}", left, code="shape-dtype")
    if op.choose(equal(size + other_size, 4)):
        return result
    return _with_axis(op, result, axisc, 3)


def tensordot(op: Op, input: Any, other: Any, dims: Any) -> TensorValue:
    left, right = as_array(op, input), as_array(op, other)
    if isinstance(dims, int):
        if dims < 0:
            raise Undecided
        if dims > min(left.ndim, right.ndim):
            op.fail("cannot sum over {0} axes of {1} and {2}", dims, left, right)
        dims = list(range(-dims, 0)), list(range(dims))
    if not isinstance(dims, (tuple, list)) or len(dims) != 2:
        raise Undecided
    first, second = axes(op, dims[0], left), axes(op, dims[1], right)
    if len(first) != len(second):
        op.fail("expects as many axes of each factor, got {0} and {1}", *dims)
    if first and not (left.ndim and right.ndim):
        op.fail("cannot sum over an axis of {0} and {1}", left, right)
    for i, j in zip(first, second, strict=True):
        sizes = left.shape[i], right.shape[j]
        # torch sums alone over an axis that faces one of size 1.
        if op.follows_numpy or not any(may_be_one(op, size) for size in sizes):
            op.require_equal(*sizes, _INNER, left, right)
    kept = without_axes(left.shape, first) + without_axes(right.shape, second)
    return op.tensor(kept, _widest_dtype(op, left, right))


def cdist(op: Op, x1: TensorValue, x2: TensorValue) -> TensorValue:
    batch, (rows, width) = trailing(op, x1, 2, "x1")
    other_batch, (columns, other_width) = trailing(op, x2, 2, "x2")
    template = "expects points of one size, got {0} in {2} and {1} in {3}"
    op.require_equal(width, other_width, template, x1, x2)
    for points in (x1, x2):
        require_floating(op, points)
    dims = (*batches(op, batch, other_batch, x1, x2), rows, columns)
    return op.tensor(dims, _widest_dtype(op, x1, x2))


def trace(op: Op, input: Any, axis1: int = 0, axis2: int = 1, dtype: Any = None) -> TensorValue:
    matrix = as_array(op, input)
    dtype = as_dtype(dtype, summed_dtype(op, matrix.dtype))
    if not op.follows_numpy:
        with_rank(op, matrix, 2)
        return op.tensor((), dtype)
    trailing(op, matrix, 2)
    summed = axes(op, (axis1, axis2), matrix)
    return op.tensor(without_axes(matrix.shape, summed), dtype)


def convolve(op: Op, input: Any, v: Any, mode: Any, scalars: bool = False) -> TensorValue:
    """`numpy.convolve`, which takes `scalars` for vectors of one element, and `correlate`."""
    signals = as_array(op, input), as_array(op, v)
    lengths = []
    for signal in signals:
        if scalars and op.decide(at_least(1, rank_of(signal.dims))) is not False:
            lengths.append(signal.numel)
        else:
            lengths.append(with_rank(op, signal, 1)[0])
        op.require_at_least(lengths[-1], 1, "got the empty input {2}", signal)
    longer, shorter = maximum(*lengths), minimum(*lengths)
    by_mode = {"full": lengths[0] + lengths[1] - 1, "same": longer, "valid": longer - shorter + 1}
    length = by_mode[mode] if isinstance(mode, str) and mode in by_mode else unknown_size()
    return op.tensor((op.resolve(length),), promote(op, *[signal.dtype for signal in signals]))


def _matmul_dims(op: Op, left: TensorValue, right: TensorValue) -> Dims:
    leading, (size,) = trailing(op, left, 1, "factors")
    _, (last,) = trailing(op, right, 1, "factors")
    is_matrix = op.decide(at_least(rank_of(right.dims), 2))
    if is_matrix is None:
        return (Run(),)
    if not is_matrix:
        op.require_equal(size, last, _INNER, left, right)
        return leading
    right_batch, (rows, columns) = trailing(op, right, 2)
    op.require_equal(size, rows, _INNER, left, right)
    if not right_batch or not leading:
        return (*right_batch, *leading, columns)
    if not op.knows(at_least(rank_of(left.dims), 2)):
        return (Run(), columns)
    left_batch, (height, _) = trailing(op, left, 2)
    return (*batches(op, left_batch, right_batch, left, right), height, columns)


def batches(op: Op, first: Dims, second: Dims, left: TensorValue, right: TensorValue) -> Dims:
    """Broadcast the batch axes of two factors, and name the whole factors if that fails."""
    try:
        return broadcast(op, first, second)
    except ShapeError as error:
        template = "cannot broadcast the batch axes of {2} and {3}: sizes {0} and {1} differ"
        op.clash(error.sizes[0], error.sizes[1], template, left, right)


def _take(op: Op, tensor: TensorValue, dim: int) -> tuple[Size, Shape]:
    """The size of one axis, and the shape without it."""
    trailing(op, tensor, 1)
    index = axis(op, dim, tensor)
    return tensor.shape[index], replaced(tensor.shape, index)


def _with_axis(op: Op, tensor: TensorValue, dim: int, size: int) -> TensorValue:
    index = axis(op, dim, tensor, extra=1)
    return tensor.like((*tensor.shape[:index], size, *tensor.shape[index:]))


def _promoted(op: Op, *factors: TensorValue | None) -> AnyDType:
    """The common dtype, in which a 0-d factor counts like any other."""
    return promote(op, *[dtype_or_weak(factor) for factor in factors if factor is not None])


def _widest_dtype(op: Op, left: TensorValue, right: TensorValue) -> AnyDType:
    """For products that autocast widens: half precision may meet float32 there."""
    if op.follows_numpy:
        return _promoted(op, left, right)
    first, second = dtype_of(op, left), dtype_of(op, right)
    mixed = first is not second and {first, second} <= _AUTOCAST_DTYPES
    return promote(op, first, second) if mixed else same_dtype(op, left, right)


def _computed(op: Op, result: TensorValue, left: TensorValue, right: TensorValue) -> TensorValue:
    """The last axis of a product is a new one, unless `right` is a vector."""
    return results.computed(op, result, left, len(result.dims) if len(right.dims) == 1 else -1)

"""Fourier transforms. Their `kind` is "complex", "from_real" or "to_real"."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import (
    COMPLEX,
    COMPLEX64,
    COMPLEX128,
    EVERY,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INEXACT,
    AnyDType,
    complex_over,
    map_dtype,
    one_of,
    real_part,
)
from shapecheck._algebra.sizes import Size, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, axis, expect_shape, rank_between, trailing
from shapecheck._rules.creation import new_size
from shapecheck._rules.elements import (
    as_dtype,
    dtype_of,
    number_kind,
    promote,
    require_dtype,
    to_inexact,
)
from shapecheck._rules.libraries import JAX
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import stretched_by
from shapecheck._rules.positions import around
from shapecheck._rules.reductions import locate
from shapecheck._rules.values import OPAQUE, Opaque, as_sequence


def transform(op: Op, input: Any, n: Any, dim: int, kind: str) -> TensorValue:
    x = as_array(op, input)
    before, size, after = around(op, x, dim)
    return op.tensor((*before, _length(op, x, size, n, kind), *after), _dtype(op, x, kind))


def transform_many(op: Op, input: Any, s: Any, dim: Any, kind: str) -> TensorValue:
    """A transform over several axes, of which only the last is halved."""
    x = as_array(op, input)
    if isinstance(s, TensorValue):
        s = OPAQUE if s.data is None else s.data
    if isinstance(s if dim is None else dim, Opaque):
        raise Undecided
    if dim is None:
        dim = list(range(-(x.ndim if s is None else len(as_sequence(s))), 0))
    dims = as_sequence(dim)
    if s is None or isinstance(s, Opaque):
        s = [s] * len(dims)
    lengths = as_sequence(s)
    if len(lengths) != len(dims):
        op.fail("expects a size for each of the axes {0}, got {1}", dims, lengths)
    if not dims:
        if op.library is JAX:
            raise Undecided
        op.require(kind == "complex", "needs an axis to transform, got {0}", x)
        return x.like() if op.follows_numpy else x.like(dtype=_dtype(op, x, kind))
    trailing(op, x, 1)
    # NumPy transforms a repeated axis again and again.
    if op.follows_numpy:
        distinct = {each if x.has_run else axis(op, each, x) for each in dims}
        if len(distinct) < len(dims):
            raise Undecided
    opened, indices = locate(op, x, dims)
    shape: list[Any] = list(opened)
    for index, length in zip(indices, lengths, strict=True):
        if isinstance(length, int) and length == -1:
            length = shape[index] if op.follows_numpy else None
        shape[index] = _length(op, x, shape[index], length, kind if index == indices[-1] else "")
    if op.follows_numpy and kind == "to_real" and len(dims) > 1:
        x = x.like(dtype=_dtype(op, x, "complex"))
    return op.tensor(shape, _dtype(op, x, kind))


def shift(op: Op, input: Any, dim: Any) -> TensorValue:
    x = as_array(op, input)
    if dim is not None and not x.has_run:
        trailing(op, x, 1)
        for item in as_sequence(dim):
            if isinstance(item, int):
                axis(op, item, x)
    return x.like()


def frequencies(op: Op, n: Any, d: Any, half: bool, dtype: Any = None) -> TensorValue:
    size, dtype = new_size(op, n), as_dtype(dtype, op.default_float)
    dims = (size // 2 + 1 if half else size,)
    if op.is_numpy and (isinstance(d, TensorValue) or number_kind(d)):
        dtype = promote(op, dtype, dtype_of(op, d))
    return op.tensor(stretched_by(op, dims, d) if op.is_numpy or op.library is JAX else dims, dtype)


def stft(
    op: Op,
    input: TensorValue,
    n_fft: Any,
    hop_length: Any,
    win_length: Any,
    window: Any,
    center: Any,
    pad_mode: Any,
    onesided: Any,
    return_complex: Any,
    align_to_window: Any,
) -> TensorValue:
    require_dtype(op, input, INEXACT, "a floating or complex")
    rank_between(op, input, 1, 2)
    batch, (length,) = trailing(op, input, 1)
    n_fft, hop = _frame(op, n_fft, hop_length, win_length, window)
    if isinstance(center, Opaque) or not (align_to_window is None or align_to_window is False):
        frames: Size = unknown_size()
    else:
        if center and isinstance(pad_mode, str) and pad_mode == "reflect":
            template = "needs at least {1} samples to pad by reflection, got {0} in {2}"
            op.require_at_least(length, n_fft // 2 + 1, template, input)
        length += n_fft // 2 * 2 if center else 0
        op.require_at_least(length, n_fft, "needs at least {1} samples, got {0} in {2}", input)
        frames = (length - n_fft) // hop + 1
    dtype = dtype_of(op, input)
    if window is not None:
        dtype = promote(
            op, dtype, window.dtype if isinstance(window, TensorValue) else one_of(INEXACT)
        )
    # A signal that may be real is taken to be, since a complex one is seldom transformed.
    is_complex = dtype.members <= COMPLEX
    # Only a real signal has a one-sided transform.
    if return_complex is None and dtype.members & COMPLEX and (is_complex or onesided is not True):
        return_complex = True
    if onesided is None:
        onesided = not is_complex
    bins = unknown_size() if isinstance(onesided, Opaque) else n_fft // 2 + 1 if onesided else n_fft
    if return_complex is None:
        op.refuse_dtype(input, "needs return_complex for the real input {0}")
    if return_complex:
        return op.tensor((*batch, bins, frames), map_dtype(dtype, complex_over))
    return op.tensor((*batch, bins, frames, 2), map_dtype(dtype, real_part))


def istft(
    op: Op,
    input: TensorValue,
    n_fft: Any,
    hop_length: Any,
    win_length: Any,
    window: Any,
    center: Any,
    onesided: Any,
    length: Any,
    return_complex: bool,
) -> TensorValue:
    require_dtype(op, input, COMPLEX, "a complex")
    rank_between(op, input, 2, 3)
    batch, (bins, frames) = trailing(op, input, 2)
    n_fft, hop = _frame(op, n_fft, hop_length, win_length, window)
    if onesided is None and op.decide(equal(bins, n_fft)) is False:
        onesided = True
    if isinstance(onesided, bool) and isinstance(bins, int):
        template = "expects {0} frequencies, got {1} in {2}"
        op.require_equal(n_fft // 2 + 1 if onesided else n_fft, bins, template, input)
    if length is None and not isinstance(center, Opaque):
        size = hop * (frames - 1) + (n_fft % 2 if center else n_fft)
    else:
        size = unknown_size() if length is None else as_size(length)
    dtype = promote(op, input.dtype, None if window is None else dtype_of(op, window))
    return op.tensor((*batch, size), dtype if return_complex else map_dtype(dtype, real_part))


def _length(op: Op, x: TensorValue, size: Size, n: Any, kind: str) -> Size:
    whole = 2 * (size - 1) if kind == "to_real" else size
    points = whole if n is None else as_size(n)
    if op.library is not JAX:
        op.require_at_least(points, 1, "needs at least {1} point, got {0} for {2}", x)
    return points // 2 + 1 if kind == "from_real" else points


def _dtype(op: Op, x: TensorValue, kind: str) -> AnyDType:
    if op.is_numpy_before(2):
        return FLOAT64 if kind == "to_real" else COMPLEX128
    if kind == "from_real" and dtype_of(op, x).members <= COMPLEX:
        require_dtype(op, x, EVERY - COMPLEX, "a real")
    dtype = dtype_of(op, x)
    if op.library is JAX:
        dtype = promote(op, to_inexact(op, dtype), FLOAT32)
    elif not dtype.members & INEXACT:
        dtype = op.default_float
    elif not dtype.members <= INEXACT:
        dtype = one_of(dtype.members & INEXACT | op.default_float.members)
    if kind == "to_real":
        return map_dtype(dtype, real_part)
    return map_dtype(
        dtype, lambda d: COMPLEX64 if op.follows_numpy and d is FLOAT16 else complex_over(d)
    )


def _frame(op: Op, n_fft: Any, hop_length: Any, win_length: Any, window: Any) -> tuple[Size, Size]:
    """The size of a frame and the step between two."""
    size = as_size(n_fft)
    hop = size // 4 if hop_length is None else as_size(hop_length)
    op.require_at_least(hop, 1, "expects a hop_length of at least {1}, got {0}")
    width = size if win_length is None else as_size(win_length)
    op.require_at_least(size, width, "expects a win_length of at most {0}, got {1}")
    if isinstance(window, TensorValue):
        expect_shape(op, window, (width,), "a window")
    return size, hop

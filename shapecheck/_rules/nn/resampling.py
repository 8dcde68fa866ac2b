"""Operators that change the resolution of an image: interpolation, sampling and shuffles."""

from __future__ import annotations

from fractions import Fraction
from math import floor
from typing import Any

from shapecheck._algebra.dtypes import FLOATING, UINT8
from shapecheck._algebra.shapes import Run, peel
from shapecheck._algebra.sizes import Expr, Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import (
    as_size,
    bounded,
    expect_shape,
    rank_between,
    resolved,
    size_list,
    trailing,
    with_rank,
)
from shapecheck._rules.elements import dtype_of, promote, require_dtype, require_floating
from shapecheck._rules.nn.state import Attributes, as_floats, channels_first, mixed_precision
from shapecheck._rules.nn.windows import NO_OUTPUT
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque

_RANK_FOR_MODE = {"linear": 3, "bilinear": 4, "bicubic": 4, "lanczos": 4, "trilinear": 5}


def scaled(size: Size, factor: Any) -> Size:
    """`floor(size * factor)` as torch computes it, in floating point."""
    if isinstance(factor, (int, Expr)):
        return size * factor
    if not isinstance(factor, float) or not 0 < factor < 2**31:
        return unknown_size()
    if isinstance(size, int):
        return floor(size * factor)
    # A float stands for a nearby ratio only if no whole product can round down: 0.29 * 100 does.
    ratio = Fraction(factor).limit_denominator(1024)
    if ratio and -(2**-52) <= 1 - Fraction(factor) / ratio <= 2**-54:
        return size * ratio.numerator // ratio.denominator
    return unknown_size()


def new_upsample(op: Op, scale_factor: Any) -> Attributes:
    return as_floats(scale_factor=scale_factor)


def interpolate(
    op: Op, input: TensorValue, size: Any, scale_factor: Any, mode: Any = "nearest"
) -> TensorValue:
    given = [each for each in (size, scale_factor) if each is not None]
    known = [each for each in given if not isinstance(each, Opaque)]
    if not given or len(known) == 2:
        op.fail("expects exactly one of size and scale_factor")
    # An unknown argument beside a known one can only be None.
    amount = (known or given)[0]
    require_dtype(op, input, FLOATING | {UINT8}, "a floating")
    rank_between(op, input, 3, 5)
    rank = _RANK_FOR_MODE.get(mode) if isinstance(mode, str) else None
    if rank:
        with_rank(op, input, rank, f'input in mode "{mode}"')
    if isinstance(amount, (tuple, list)):
        if Run in map(type, amount):
            return input.like((*channels_first(op, input)[:2], *amount))
        if rank and rank != len(amount) + 2:
            op.fail('resizes {0} axes in mode "{1}", got {2}', rank - 2, mode, amount)
        with_rank(op, input, len(amount) + 2, op.text("input to resize by {0}", amount))
    shape = resolved(op, input).shape
    amounts = amount if isinstance(amount, (tuple, list)) else (amount,) * (len(shape) - 2)
    sizes = list(map(_asked, amounts) if amount is size else map(scaled, shape[2:], amounts))
    # Mode "area" is adaptive pooling, whose result may be empty.
    least = 1 if isinstance(mode, str) and mode != "area" else 0
    for new in sizes:
        op.require_at_least(new, least, NO_OUTPUT, input)
    return input.like((*shape[:2], *sizes), dtype_of(op, input))


def grid_sample(op: Op, input: TensorValue, grid: TensorValue) -> TensorValue:
    rank_between(op, input, 4, 5)
    _, points, (coordinates,) = peel(rank_between(op, grid, 4, 5, "grid"), 1, 1)
    if not input.has_run:
        expected = (input.shape[0], *with_rank(op, grid, input.ndim, "grid")[1:-1], input.ndim - 2)
        expect_shape(op, grid, expected, "grid")
        points = expected[1:-1]
    elif isinstance(coordinates, int) and coordinates in (2, 3):
        return grid_sample(op, input.like(with_rank(op, input, coordinates + 2)), grid)
    mixed_precision(op, input, grid=grid)
    return input.like((*channels_first(op, input)[:2], *points), promote(op, input, grid))


def affine_grid(op: Op, theta: TensorValue, size: Any) -> TensorValue:
    sizes = size_list(size)
    if len(sizes) not in (4, 5):
        op.fail("expects 4 or 5 values for size, got {0}", sizes)
    spatial = len(sizes) - 2
    expect_shape(op, theta, (sizes[0], spatial, spatial + 1), "theta")
    return theta.like((sizes[0], *sizes[2:], spatial), require_floating(op, theta, "theta"))


def pixel_shuffle(op: Op, input: TensorValue, upscale_factor: Any) -> TensorValue:
    (factor,) = bounded(op, upscale_factor, 1, "upscale_factor")
    leading, (channels, height, width) = trailing(op, input, 3)
    template = "expects a multiple of {1} channels, got {0} in {2}"
    op.require_divisible(channels, factor * factor, template, input)
    return input.like((*leading, channels // (factor * factor), height * factor, width * factor))


def pixel_unshuffle(op: Op, input: TensorValue, downscale_factor: Any) -> TensorValue:
    (factor,) = bounded(op, downscale_factor, 1, "downscale_factor")
    leading, (channels, height, width) = trailing(op, input, 3)
    template = "expects a height and width that are multiples of {1}, got {0} in {2}"
    op.require_divisible(height, factor, template, input)
    op.require_divisible(width, factor, template, input)
    return input.like((*leading, channels * factor * factor, height // factor, width // factor))


def channel_shuffle(op: Op, input: TensorValue, groups: Any) -> TensorValue:
    (count,) = bounded(op, groups, 1, "groups")
    _, channels, _ = channels_first(op, input, least=3)
    op.require_divisible(channels, count, "cannot split {0} channels into {1} groups in {2}", input)
    return input.like()


def _asked(size: Any) -> Size:
    """One size. A tensor given for `size` may hold them all, so its contents are not used."""
    is_one = isinstance(size, (int, Expr)) or (isinstance(size, TensorValue) and not size.dims)
    return as_size(size) if is_one else unknown_size()

"""Matrices whose elements are packed into 32-bit words, with a scale for each group of them."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import BFLOAT16, UINT8, UINT32
from shapecheck._algebra.sizes import Size, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import reordering
from shapecheck._rules.axes import as_size, trailing
from shapecheck._rules.elements import as_dtype, require_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.mlx import products
from shapecheck._rules.op import Op

_WORD = 32
# The size of a group and the bits of an element, where they are not given.
_DEFAULTS = {"affine": (64, 4), "mxfp4": (32, 4), "nvfp4": (16, 4), "mxfp8": (32, 8)}


def quantize(op: Op, w: Any, group_size: Any, bits: Any, mode: Any) -> list[TensorValue]:
    matrix, (group, width) = as_array(op, w), _format(group_size, bits, mode)
    batch, (rows, size) = trailing(op, matrix, 2)
    op.require_divisible(size, group, "cannot split {0} columns into groups of {1} in {2}", matrix)
    packed = op.tensor((*batch, rows, size * width // _WORD), UINT32)
    scales = matrix.like((*batch, rows, size // group))
    if mode == "affine":
        return [packed, scales, scales.like()]
    return [packed, scales.like(dtype=UINT8)]


def dequantize(
    op: Op, w: Any, scales: Any, group_size: Any, bits: Any, mode: Any, dtype: Any = None
) -> TensorValue:
    packed, factors = as_array(op, w), as_array(op, scales)
    group, width = _format(group_size, bits, mode)
    require_dtype(op, packed, UINT32.members, "a uint32", "matrix")
    batch, (rows, words) = trailing(op, packed, 2)
    _, (groups,) = trailing(op, factors, 1, "scales")
    if isinstance(words, int):
        template = "got {0} bits in each row of {2}, but scales for {1} in {3}"
        op.require_equal(words * _WORD, groups * group * width, template, packed, factors)
    own = factors.dtype if mode == "affine" else BFLOAT16
    return op.tensor((*batch, rows, op.resolve(groups * group)), as_dtype(dtype, own))


def matmul(
    op: Op,
    x: Any,
    w: Any,
    scales: Any,
    group_size: Any,
    bits: Any,
    mode: Any,
    transpose: Any = True,
    gathers: bool = False,
    lhs_indices: Any = None,
    rhs_indices: Any = None,
) -> TensorValue:
    left = as_array(op, x)
    dtype = None if mode == "affine" else left.dtype
    right = dequantize(op, w, scales, group_size, bits, mode, dtype)
    right = reordering.matrix_transpose(op, right) if transpose else right
    if gathers:
        return products.gathered(op, left, right, lhs_indices, rhs_indices)
    return products.matmul(op, left, right)


def _format(group_size: Any, bits: Any, mode: Any) -> tuple[Size, Size]:
    if not isinstance(mode, str) or mode not in _DEFAULTS:
        raise Undecided
    group, width = _DEFAULTS[mode]
    if not all(value is None or isinstance(value, int) for value in (group_size, bits)):
        raise Undecided
    return as_size(group_size or group), as_size(bits or width)

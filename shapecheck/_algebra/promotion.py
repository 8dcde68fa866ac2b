"""The dtype in which an operator computes, by torch's rules and by NumPy 2's."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    INT16,
    INT64,
    OTHER,
    UINT8,
    AnyDType,
    DType,
    complex_over,
    one_of,
    real_part,
)

Promotion = Callable[[DType, DType], DType]

# A result's category is the highest among the operands.
CATEGORY = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


def torch_pair(left: DType, right: DType) -> DType:
    """`torch.promote_types`."""
    low, high = sorted((left, right), key=lambda dtype: (CATEGORY[dtype.kind], dtype.bits))
    if low is high or low is BOOL:
        return high
    if high.kind == "c" and low.kind == "f":
        return complex_over(torch_pair(real_part(high), low))
    if CATEGORY[low.kind] < CATEGORY[high.kind]:
        return high
    if high.kind == "f":
        return FLOAT32 if low.bits == high.bits else high
    if any(dtype.kind == "u" and dtype is not UINT8 for dtype in (low, high)):
        return OTHER
    return INT16 if low.bits == high.bits else high


def torch_weak(strong: DType, weak: DType) -> DType:
    """A 0-d tensor or a Python number counts only if it is of a higher category."""
    if CATEGORY[weak.kind] <= CATEGORY[strong.kind]:
        return strong
    return complex_over(strong) if strong.kind == "f" else weak


def numpy_pair(left: DType, right: DType) -> DType:
    """`numpy.promote_types`."""
    low, high = sorted((left, right), key=lambda dtype: (CATEGORY[dtype.kind], dtype.bits))
    if low is high or low is BOOL or low.kind == high.kind:
        return high
    if high.kind == "c":
        return COMPLEX128 if numpy_pair(real_part(high), low) is FLOAT64 else high
    if high.kind == "f":
        return BY_NAME[f"float{min(64, max(high.bits, 2 * low.bits))}"]
    signed, unsigned = (low, high) if low.kind == "i" else (high, low)
    return BY_NAME.get(f"int{max(signed.bits, 2 * unsigned.bits)}", FLOAT64)


def numpy_weak(strong: DType, weak: DType) -> DType:
    """A Python number counts only if it is of a higher category."""
    if CATEGORY[weak.kind] <= CATEGORY[strong.kind]:
        return strong
    if strong.kind == "f":
        return COMPLEX128 if strong is FLOAT64 else COMPLEX64
    return {"i": INT64, "f": FLOAT64}.get(weak.kind, COMPLEX128)


def promote_with(rule: Promotion, left: AnyDType, right: AnyDType) -> AnyDType:
    """Apply `rule` to all that two dtypes may be, keeping the one that always wins."""
    if left is right:
        return left
    results, left_wins, right_wins = _outcomes(rule, left.members, right.members)
    return left if left_wins else right if right_wins else one_of(results)


@cache
def _outcomes(
    rule: Promotion, lefts: frozenset[DType], rights: frozenset[DType]
) -> tuple[frozenset[DType], bool, bool]:
    rows = [(a, b, OTHER if OTHER in (a, b) else rule(a, b)) for a in lefts for b in rights]
    return (
        frozenset(result for _, _, result in rows),
        all(result is a for a, _, result in rows),
        all(result is b for _, b, result in rows),
    )

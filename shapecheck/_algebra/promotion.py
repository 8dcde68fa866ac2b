"""The dtype in which an operator computes, where its operands' dtypes may be open."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    FLOAT32,
    OBJECT,
    OTHER,
    AnyDType,
    DType,
    one_of,
)

Promotion = Callable[[DType, DType], DType]

# A result's category is the highest among the operands.
CATEGORY = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


def promote_by_category(left: DType, right: DType, beyond_int64: DType) -> DType:
    """A higher category wins at any width. `beyond_int64` is for uint64 with a signed integer."""
    low, high = sorted((left, right), key=lambda dtype: (CATEGORY[dtype.kind], dtype.bits))
    if low is high or low is BOOL or CATEGORY[low.kind] < CATEGORY[high.kind]:
        return high
    if low.kind == high.kind:
        return FLOAT32 if low.bits == high.bits else high
    signed, unsigned = (low, high) if low.kind == "i" else (high, low)
    return BY_NAME.get(f"int{max(signed.bits, 2 * unsigned.bits)}", beyond_int64)


def promote_with(rule: Promotion, left: AnyDType, right: AnyDType) -> AnyDType:
    """Apply `rule` to all that two dtypes may be, keeping the one that always wins."""
    if left is right:
        return left
    if OBJECT in left.members or OBJECT in right.members:
        return left if OBJECT in left.members else right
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

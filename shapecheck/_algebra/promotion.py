"""The dtype in which an operator computes, where its operands' dtypes may be open."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from shapecheck._algebra.dtypes import (
    OBJECT,
    OTHER,
    AnyDType,
    DType,
    one_of,
)

Promotion = Callable[[DType, DType], DType]

# A result's category is the highest among the operands.
CATEGORY = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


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

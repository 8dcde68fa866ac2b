"""Promotion before NumPy 2, where the value of a number or a 0-d array counted, not its dtype.

Beside an array of its own category or a higher one, such a scalar shrank to the narrowest dtype
that held it. Among scalars alone, or above the arrays' category, it counted in full.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from itertools import product
from math import isfinite, prod
from typing import NamedTuple

from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    COMPLEX64,
    FLOAT16,
    FLOAT32,
    OBJECT,
    OTHER,
    UINT64,
    AnyDType,
    DType,
    one_of,
    unknown_dtype,
)
from shapecheck._rules.libraries import NUMPY

_CATEGORY = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 2}
_WIDTHS = (8, 16, 32, 64)
# NumPy's own round figures for the largest float16 and float32.
_HALF, _SINGLE = 65000.0, 3.4e38
# A value from each stretch in which a scalar behaves alike.
_INTEGERS = (0, *[2**n for n in (7, 8, 15, 16, 31, 32, 63)], -1, *[-(2**n) for n in (8, 16, 32)])
_FLOATS = (0.0, _HALF, _SINGLE)
_MAX_CASES = 5000


class Operand(NamedTuple):
    dtype: AnyDType
    # Whether it has no axes; None if that is not known.
    is_scalar: bool | None
    value: complex | None = None


class _Case(NamedTuple):
    """One thing that an operand may be."""

    dtype: DType
    # For a scalar, the narrowest dtype that holds it, and the same beside a signed operand.
    narrowest: tuple[DType, DType] | None


def promote(operands: Sequence[Operand], inexact: bool = False) -> AnyDType:
    """All that the common dtype may be. With `inexact`, that of a ufunc with only such loops."""
    for operand in operands:
        if OBJECT in operand.dtype.members:
            return operand.dtype
    if any(OTHER in operand.dtype.members for operand in operands):
        return unknown_dtype()
    cases = tuple([_cases(o.dtype.members, o.is_scalar, o.value) for o in operands])
    results, winners = _outcomes(cases, inexact)
    return operands[winners[0]].dtype if winners else one_of(results)


def _cases(
    members: frozenset[DType], is_scalar: bool | None, value: complex | None
) -> frozenset[_Case]:
    cases = {_Case(member, None) for member in members if not is_scalar}
    for member in members if is_scalar is not False else ():
        values = _any_value(member) if value is None else (value,)
        cases.update([_Case(member, _narrowest(member, each)) for each in values])
    return frozenset(cases)


def _any_value(dtype: DType) -> Sequence[complex]:
    if dtype.kind not in "iu":
        return _FLOATS
    low = -(2 ** (dtype.bits - 1)) if dtype.kind == "i" else 0
    return [value for value in _INTEGERS if low <= value < low + 2**dtype.bits]


def _narrowest(dtype: DType, value: complex) -> tuple[DType, DType]:
    if dtype.kind in "iu":
        whole = int(value.real)
        needed = (~whole if whole < 0 else whole).bit_length()
        unsigned = next((BY_NAME[f"uint{n}"] for n in _WIDTHS if needed <= n), UINT64)
        signed = next((BY_NAME[f"int{n}"] for n in _WIDTHS if needed < n), UINT64)
        if whole < 0:
            return signed, signed
        return unsigned, signed if signed.bits == unsigned.bits else unsigned
    found = dtype
    if dtype.kind == "c" and abs(value.real) < _SINGLE and abs(value.imag) < _SINGLE:
        found = COMPLEX64
    elif dtype.kind == "f" and (abs(value) < _HALF or not isfinite(value.real)):
        found = FLOAT16
    elif dtype.kind == "f" and abs(value) < _SINGLE and dtype.bits > 32:
        found = FLOAT32
    return found, found


@cache
def _outcomes(
    operands: tuple[frozenset[_Case], ...], inexact: bool
) -> tuple[frozenset[DType], list[int]]:
    """The possible results, and the operands whose dtype each of them is."""
    if prod(map(len, operands)) > _MAX_CASES:
        return OTHER.members, []
    rows = [(row, result) for row in product(*operands) for result in _common(row, inexact)]
    winners = [i for i in range(len(operands)) if all(row[i].dtype is r for row, r in rows)]
    return frozenset([result for _, result in rows]), winners


def _common(row: tuple[_Case, ...], inexact: bool) -> set[DType]:
    def promoted(dtypes: list[DType]) -> DType:
        return reduce(NUMPY.promote, dtypes, FLOAT16 if inexact else dtypes[0])

    arrays = [_CATEGORY[case.dtype.kind] for case in row if not case.narrowest]
    if not arrays or max(arrays) < max(_CATEGORY[case.dtype.kind] for case in row):
        return {promoted([case.dtype for case in row])}
    plain, signed = ([c.narrowest[i] if c.narrowest else c.dtype for c in row] for i in (0, 1))
    both = {promoted(plain), promoted(signed)}
    if any(dtype.kind == "i" for dtype in plain):
        # Operands are taken in pairs, and a scalar that has met a bool stays unsigned.
        return both if len(row) > 2 and BOOL in plain else {promoted(signed)}
    # Some ufuncs take their first loop that fits, and the signed one of each width comes first.
    return both if len({dtype.bits for dtype in both}) == 1 else {promoted(plain)}

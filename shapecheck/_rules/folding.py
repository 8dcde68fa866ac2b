"""Arithmetic on the known contents of small tensors, so that sizes survive a trip through them."""

from __future__ import annotations

import math
import operator
from array import array
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

from shapecheck._algebra.dtypes import FLOAT32, FLOAT64, INT32, INT64, AnyDType
from shapecheck._algebra.sizes import Expr, Undecided, maximum, minimum
from shapecheck._algebra.tensors import TensorValue


def _extreme(symbolic: Callable[..., Any], plain: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *pair: (plain if float in map(type, pair) else symbolic)(*pair)


# The values of a stub's `fold=`.
_FOLDS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    # Through floats, so that a huge power overflows at once.
    "**": lambda base, power: type(base * power)(math.pow(base, power)),
    "max": _extreme(maximum, max),
    "min": _extreme(minimum, min),
    "neg": operator.neg,
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "round": round,
    "sqrt": math.sqrt,
    "log": math.log,
    "log2": math.log2,
}
_IDENTITIES = {"+": 0, "*": 1}
# Integers below these limits neither wrap around nor lose digits as floats.
_LIMITS: dict[AnyDType, int] = {INT32: 2**31, INT64: 2**53, FLOAT32: 2**24, FLOAT64: 2**53}
_FAILURES = (ArithmeticError, TypeError, ValueError, Undecided)


def elementwise(fold: str, dtype: AnyDType, operands: Sequence[Any]) -> Any:
    """The contents of an elementwise result, or None if they are not certain."""
    if not fold or dtype not in _LIMITS:
        return None
    contents = [_contents(value) for value in operands]
    if any(data is None for data in contents):
        return None
    lengths = {len(data) for data in contents if isinstance(data, tuple)}
    if len(lengths) > 1:
        return None
    count = max(lengths, default=1)
    columns = [data if isinstance(data, tuple) else (data,) * count for data in contents]
    items = _stored(lambda: list(map(_FOLDS[fold], *[_as(c, dtype) for c in columns])), dtype)
    return items[0] if items and not lengths else items


def reduced(fold: str, dtype: AnyDType, input: TensorValue) -> Any:
    """The value that all the elements of `input` fold to, or None."""
    data = _contents(input)
    # A long sum in float32 depends on the order in which it is taken.
    if not fold or data is None or dtype is FLOAT32:
        return None
    start = (_IDENTITIES[fold],) if fold in _IDENTITIES else ()
    items = start + (data if isinstance(data, tuple) else (data,))
    found = _stored(lambda: [reduce(_FOLDS[fold], items)], dtype)
    return found[0] if found else None


def scanned(fold: str, dtype: AnyDType, input: TensorValue) -> Any:
    """The running results over a 1-d `input`, or None."""
    data = _contents(input)
    if not fold or not isinstance(data, tuple) or dtype is FLOAT32:
        return None
    return _stored(lambda: list(accumulate(data, _FOLDS[fold])), dtype)


def converted(input: TensorValue, dtype: AnyDType) -> Any:
    """The contents of `input` after a cast to `dtype`, or None."""
    data = _contents(input)
    if data is None:
        return None
    items = data if isinstance(data, tuple) else (data,)
    is_whole = dtype in (INT32, INT64)
    found = _stored(
        lambda: [int(v) if is_whole and type(v) is not Expr else v for v in items], dtype
    )
    return found[0] if found and items is not data else found


def _as(items: Sequence[Any], dtype: AnyDType) -> list[Any]:
    return array("f", items).tolist() if dtype is FLOAT32 else list(items)


def _contents(value: Any) -> Any:
    if isinstance(value, TensorValue):
        return value.data if value.dtype in _LIMITS else None
    return value if isinstance(value, (int, float, Expr)) else None


def _stored(compute: Callable[[], list[Any]], dtype: AnyDType) -> tuple[Any, ...] | None:
    """What `compute` gives, if `dtype` holds it exactly."""
    try:
        items = compute()
        if dtype in (FLOAT32, FLOAT64):
            items = _as(list(map(float, items)), dtype)
        elif float in map(type, items):
            return None
    except _FAILURES:
        return None
    limit = _LIMITS.get(dtype)
    if limit and all(isinstance(item, Expr) or abs(item) < limit for item in items):
        return tuple(items)
    return None

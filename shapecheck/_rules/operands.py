"""Which dtypes an arithmetic operator accepts and gives, under the names that stubs use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._algebra.dtypes import (
    BOOL,
    COMPLEX,
    COMPLEX128,
    EVERY,
    FLOAT16,
    FLOAT64,
    FLOATING,
    INEXACT,
    INT8,
    INT32,
    INT64,
    INTEGER,
    NUMBER,
    OTHER,
    UINT8,
    UINT64,
    AnyDType,
    DType,
    map_dtype,
    one_of,
    real_part,
    unknown_dtype,
)
from shapecheck._algebra.shapes import Dims
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import broadcast
from shapecheck._rules.elements import (
    dtype_of,
    holds_objects,
    number_kind,
    promote,
    summed_dtype,
    to_inexact,
)
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque, Scalar, Series

# The values of a stub's `accepts=`: the dtypes, and what a message calls them.
_ACCEPTED = {
    "number": (NUMBER, "a dtype other than bool"),
    "real": (EVERY - COMPLEX, "a dtype that is not complex"),
    "real number": (INTEGER | FLOATING, "an integer or floating dtype"),
    "bits": (INTEGER | {BOOL}, "an integer or bool dtype"),
    "integer": (INTEGER, "an integer dtype"),
    "floating": (FLOATING, "a floating dtype"),
    "inexact": (INEXACT, "a floating or complex dtype"),
    "complex": (COMPLEX, "a complex dtype"),
    "mask": (BOOL.members, "a bool mask"),
    "condition": (frozenset((BOOL, UINT8)), "a bool condition"),
}

_FIXED = {"bool": BOOL, "int32": INT32, "uint8": UINT8, "uint64": UINT64}

_CHANGES: dict[str, Callable[[DType], DType]] = {
    "real": real_part,
    "double": lambda dtype: COMPLEX128 if dtype.kind == "c" else FLOAT64,
    "bool as int8": lambda dtype: INT8 if dtype is BOOL else dtype,
    "exact as float64": lambda dtype: dtype if dtype in INEXACT else FLOAT64,
    "bool as int32": lambda dtype: INT32 if dtype is BOOL else dtype,
    "bool as int64": lambda dtype: INT64 if dtype is BOOL else dtype,
    "bool as float16": lambda dtype: FLOAT16 if dtype is BOOL else dtype,
}

_PYTHON_KINDS = {"b": bool, "u": int, "i": int, "f": float, "c": complex}


def operand(op: Op, value: Any) -> Any:
    """A tensor of the library called, or a Python number, which counts for less in promotion."""
    if number_kind(value):
        return value
    if op.follows_numpy or not isinstance(value, TensorValue) or value.library == op.library:
        return as_array(op, value)
    # torch reads a NumPy scalar as a Python number, as in `scores / np.sqrt(width)`.
    kinds = {_PYTHON_KINDS.get(member.kind) for member in dtype_of(op, value).members}
    kind = kinds.pop() if len(kinds) == 1 and not value.dims else None
    return Scalar(kind) if kind else op.tensor(value.dims, unknown_dtype())


def stretched_by(op: Op, dims: Dims, *options: Any) -> Dims:
    """`dims`, broadcast with the `options` that are arrays. An unknown one is a number."""
    arrays = [each for each in options if isinstance(each, (TensorValue, tuple, list, Series))]
    return broadcast(op, dims, *[as_array(op, each) for each in arrays])


def require_accepted(op: Op, accepts: str, dtype: AnyDType, *operands: Any) -> None:
    """Reject a `dtype` that is certainly outside `accepts`. The message shows the `operands`."""
    if accepts == "any":
        return
    allowed, wanted = _ACCEPTED[accepts]
    members = dtype_of(op, dtype).members
    if OTHER not in members and members.isdisjoint(allowed):
        got = " and ".join([_describe(op, value) for value in operands or (dtype,)])
        op.fail("expects {0}, got {1}", wanted, got, code="shape-dtype")


def accepted_dtype(op: Op, accepts: str, *operands: TensorValue) -> AnyDType:
    """The common dtype of `operands`, which must be accepted."""
    dtype = promote(op, *operands)
    require_accepted(op, accepts, dtype, *operands)
    return dtype


def require_each(op: Op, accepts: str, *operands: Any) -> None:
    """Each operand that is given must be accepted by itself."""
    for value in operands:
        if value is not None:
            require_accepted(op, accepts, dtype_of(op, value), value)


def result_dtype(op: Op, gives: str, dtype: AnyDType) -> AnyDType:
    """The dtype that a stub's `gives=` makes of the operands' common `dtype`."""
    if gives == "same":
        return dtype
    if gives == "logical":
        # On objects these are Python's `and`, `or` and `not`.
        return dtype if holds_objects(dtype) else BOOL
    if gives == "index":
        return op.library.index_dtype
    if gives in _FIXED:
        return _FIXED[gives]
    dtype = dtype_of(op, dtype)
    match gives:
        case "inexact":
            return to_inexact(op, dtype)
        case "angle":
            if op.follows_numpy and dtype is BOOL:
                return FLOAT64
            return map_dtype(to_inexact(op, dtype), real_part)
        case "quotient":
            return result_dtype(op, "exact as float64" if op.is_numpy else "inexact", dtype)
        case "spread":
            return map_dtype(result_dtype(op, "quotient", dtype), real_part)
        case "total":
            return summed_dtype(op, dtype)
        case "truth":
            # torch's `all` and `any` keep uint8, its mask type of old. Unknown input is rarely so.
            return dtype if dtype is UINT8 and not op.follows_numpy else BOOL
    return map_dtype(dtype, _CHANGES[gives])


def index_dtype(out_int32: Any) -> AnyDType:
    if isinstance(out_int32, Opaque):
        return one_of((INT32, INT64))
    return INT32 if out_int32 else INT64


def _describe(op: Op, value: Any) -> str:
    kind = number_kind(value)
    return f"a Python {kind.__name__}" if kind else op.text("{0}", value)

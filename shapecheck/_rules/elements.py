"""Helpers that rules share for dtypes: promotion, conversion and requirements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from shapecheck._algebra import conditions
from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    COMPLEX128,
    FLOAT64,
    FLOATING,
    INEXACT,
    INT32,
    INT64,
    OBJECT,
    OTHER,
    UINT32,
    UINT64,
    AnyDType,
    DType,
    DTypeVar,
    complex_over,
    map_dtype,
    object_dtype,
    one_of,
    unknown_dtype,
)
from shapecheck._algebra.promotion import CATEGORY, promote_with
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque, Scalar

_PYTHON_DTYPES = {bool: BOOL, int: INT64, float: FLOAT64, complex: COMPLEX128}
_NUMPY_CODES = {f"{dtype.kind}{dtype.bits // 8}": dtype for dtype in BY_NAME.values()}
_NUMPY_LETTERS = {
    **{"b": "i1", "h": "i2", "i": "i4", "q": "i8", "B": "u1", "H": "u2", "I": "u4", "Q": "u8"},
    **{"e": "f2", "f": "f4", "d": "f8", "F": "c8", "D": "c16"},
    **{"half": "f2", "single": "f4", "double": "f8"},
}
_NUMPY_NAMES = {
    **{kind.__name__: dtype for kind, dtype in _PYTHON_DTYPES.items()},
    **{name: _NUMPY_CODES[code] for name, code in _NUMPY_LETTERS.items()},
    "?": BOOL,
}


def as_dtype(value: Any, default: AnyDType) -> AnyDType:
    """A `dtype=` argument: None, a dtype, one of Python's number types, or NumPy's name for one."""
    if value is None:
        return default
    if isinstance(value, (DType, DTypeVar)):
        return value
    if _is_compound(value):
        return object_dtype()
    if isinstance(value, type):
        return _PYTHON_DTYPES.get(value) or unknown_dtype()
    if isinstance(value, str):
        found = (
            BY_NAME.get(value) or _NUMPY_NAMES.get(value) or _NUMPY_CODES.get(value.lstrip("<="))
        )
        return found or unknown_dtype()
    return unknown_dtype()


def _is_compound(dtype: Any) -> bool:
    """Whether this spells NumPy's dtype of objects, or one of records."""
    if isinstance(dtype, str):
        return dtype.lstrip("<>=|") in ("O", "object", "object_") or "," in dtype
    return dtype is object or isinstance(dtype, (list, dict))


def holds_objects(value: Any) -> bool:
    """Whether an array or a dtype was seen to be of objects or records, on some path."""
    dtype = value.dtype if isinstance(value, TensorValue) else value
    return isinstance(dtype, DTypeVar) and OBJECT in dtype.members


def may_hold_objects(array: TensorValue) -> bool:
    """An element of an array of objects or records may be anything, another array included."""
    return array.library is NUMPY and OTHER in array.dtype.members and not array.dtype.name


def adds_axes(dtype: Any) -> bool:
    """Whether a NumPy dtype may be that of a subarray, as `(float, 3)` and "3f4" are."""
    if isinstance(dtype, str):
        # "c" splits each string into characters.
        return dtype == "c" or re.match(r"[<>=|]?[\d(]", dtype) is not None
    return isinstance(dtype, (tuple, Opaque))


def number_kind(value: Any) -> type | None:
    """`bool`, `int`, `float` or `complex`, if `value` is a Python number."""
    if isinstance(value, Scalar):
        return value.kind
    return int if type(value) is Expr else type(value) if type(value) in _PYTHON_DTYPES else None


def dtype_of(op: Op, value: Any) -> AnyDType:
    """The dtype of a tensor, or the one that a Python number gets when it becomes a tensor."""
    if isinstance(value, TensorValue):
        return op.facts.resolve_dtype(value.dtype)
    if isinstance(value, (DType, DTypeVar)):
        return op.facts.resolve_dtype(value)
    kind = number_kind(value)
    if kind is float:
        return op.default_float
    if kind is complex:
        return map_dtype(op.default_float, complex_over)
    if kind is int:
        return op.library.default_int
    return _PYTHON_DTYPES[kind] if kind else unknown_dtype()


def own_dtype(op: Op, value: Any) -> AnyDType:
    """As `dtype_of`, where NumPy finds an int too large for int64 another dtype."""
    if type(value) is int and not -(2**63) <= value < 2**63 and op.is_numpy:
        return UINT64 if 0 < value < 2**64 else object_dtype()
    return dtype_of(op, value)


def promote(op: Op, *operands: Any) -> AnyDType:
    """The common dtype of tensors, dtypes and Python numbers. None is skipped."""
    if promotes_by_value(op, operands):
        return promote_by_value(op, operands)
    if op.library.has_weak_arrays:
        return _promote_weak_arrays(op, operands)
    pair, weak = op.library.promote, op.library.promote_weak
    # Tensors with axes outrank torch's 0-d tensors, which outrank Python numbers.
    tiers: dict[int, AnyDType] = {}
    unsure = False
    for operand in operands:
        if operand is None:
            continue
        tier = 2 if number_kind(operand) else 0
        if isinstance(operand, TensorValue) and not op.follows_numpy:
            tier = 0 if operand.dims else 1
            unsure |= operand.has_run and len(operand.dims) == 1
        dtype = dtype_of(op, operand)
        tiers[tier] = promote_with(pair, tiers[tier], dtype) if tier in tiers else dtype
    result = None
    for _, dtype in sorted(tiers.items(), reverse=True):
        result = dtype if result is None else promote_with(weak, dtype, result)
    result = result or unknown_dtype()
    return _if_ranks_are_unknown(op, result, operands) if unsure else result


def dtype_or_weak(array: TensorValue) -> TensorValue | AnyDType:
    """An operand to promote, of which neither the rank nor the value counts."""
    return array.dtype if array.is_weak is False else array


def is_weak(op: Op, *operands: Any) -> bool | None:
    """Whether the common dtype is that of a weak operand, and so is weak itself."""
    common = promote(op, *operands).members
    verdicts = set()
    for strong, weak in _by_weakness(op, operands):
        ours, theirs = (
            {CATEGORY.get(member.kind, -1) for member in promote_in_full(op, dtypes).members}
            if dtypes
            else {0}
            for dtypes in (strong, weak)
        )
        # A complex number takes its precision from a floating array.
        verdicts |= {a < b and a != CATEGORY["f"] for a in ours for b in theirs}
    return common != BOOL.members and (verdicts.pop() if len(verdicts) == 1 else None)


def _promote_weak_arrays(op: Op, operands: tuple[Any, ...]) -> AnyDType:
    results = []
    for strong, weak in _by_weakness(op, operands):
        result = promote_in_full(op, strong or weak)
        if strong and weak:
            result = promote_with(op.library.promote_weak, result, promote_in_full(op, weak))
        results.append(result)
    if all(result is results[0] for result in results):
        return results[0]
    return one_of(member for result in results for member in result.members)


def _by_weakness(
    op: Op, operands: tuple[Any, ...]
) -> Iterator[tuple[list[AnyDType], list[AnyDType]]]:
    """The dtypes of the strong operands and of the weak ones, in each way that they may fall."""
    strong: list[AnyDType] = []
    weak: list[AnyDType] = []
    either: list[AnyDType] = []
    for operand in operands:
        if operand is not None:
            verdict = (
                operand.is_weak if type(operand) is TensorValue else bool(number_kind(operand))
            )
            (either if verdict is None else weak if verdict else strong).append(
                dtype_of(op, operand)
            )
    yield strong + either, weak
    if either:
        yield strong, weak + either
    for dtype in either if len(either) > 1 else ():
        yield [*strong, dtype], weak + either


def promote_in_full(op: Op, dtypes: list[AnyDType]) -> AnyDType:
    """The common dtype where none yields, as that of a Python number would."""
    return reduce(partial(promote_with, op.library.promote), dtypes or [unknown_dtype()])


def may_be_scalar(value: Any) -> bool:
    """Whether an operand may be a number or a 0-d array."""
    if isinstance(value, TensorValue):
        return len(value.dims) == value.has_run
    return number_kind(value) is not None


def promotes_by_value(op: Op, operands: tuple[Any, ...] | list[Any]) -> bool:
    """Whether the value of a scalar may decide the common dtype, as it did before NumPy 2."""
    return op.follows_numpy and any(map(may_be_scalar, operands)) and op.is_numpy_before(2)


def scalar_or_not(op: Op, value: Any) -> Any:
    """An operand to promote, where only one of a NumPy scalar and a 0-d array counted by value."""
    if isinstance(value, TensorValue) and promotes_by_value(op, (value,)):
        return value.like((Run(),)).holding(value.data)
    return value


def promote_by_value(
    op: Op, operands: tuple[Any, ...] | list[Any], inexact: bool = False
) -> AnyDType:
    # Few runs need it, and it should cost the others nothing.
    from shapecheck._rules.libraries import value_based

    described = []
    for operand in operands:
        if operand is None:
            continue
        is_array = isinstance(operand, TensorValue)
        dtype = own_dtype(op, operand)
        is_scalar = may_be_scalar(operand) and (None if is_array and operand.dims else True)
        value = operand.data if is_array else operand
        known = value if isinstance(value, (int, float, complex)) else None
        described.append(value_based.Operand(dtype, is_scalar, known))
    return value_based.promote(described, inexact)


def give_up_on_old_scalar(op: Op, input: TensorValue) -> None:
    """Before NumPy 2, a NumPy scalar made a scalar of any result with one element."""
    if not input.dims and op.is_numpy_before(2):
        raise Undecided


def either_dtype(first: AnyDType, second: AnyDType) -> AnyDType:
    return one_of(first.members | second.members)


def maybe_in(result: TensorValue, dtype: AnyDType) -> TensorValue:
    """`result`, which may have `dtype` instead of its own."""
    if dtype.members <= result.dtype.members:
        return result
    return result.like(dtype=either_dtype(result.dtype, dtype))


def to_inexact(op: Op, dtype: AnyDType) -> AnyDType:
    """The dtype in which true division or `sin` computes."""
    if dtype.members <= INEXACT:
        return dtype
    if op.library.inexact(BOOL):
        return map_dtype(dtype, lambda member: op.library.inexact(member) or member)
    kept = dtype.members & (INEXACT | OTHER.members)
    return one_of(kept | op.default_float.members) if kept else op.default_float


def summed_dtype(op: Op, dtype: AnyDType) -> AnyDType:
    """Bools and narrower integers are summed in the width of the library's default int."""
    dtype = op.facts.resolve_dtype(dtype)
    if op.library.default_int is INT32:
        wide = {"b": INT32, "i": INT32, "u": UINT32}
        return map_dtype(dtype, lambda d: wide.get(d.kind, d) if d.bits < 32 else d)
    wide = {"b": INT64, "i": INT64, "u": UINT64 if op.follows_numpy else INT64}
    return map_dtype(dtype, lambda d: wide.get(d.kind, d))


def require_dtype(
    op: Op, tensor: TensorValue, members: frozenset[DType], wanted: str, name: str = "input"
) -> None:
    """Require a dtype among `members`, which `wanted` describes, as in "a floating"."""
    if not op.admits(conditions.among(tensor.dtype, members)):
        op.refuse_dtype(tensor, "expects {1} {2}, got {0}", wanted, name)


def require_floating(op: Op, tensor: TensorValue, name: str = "input") -> AnyDType:
    """Require a floating dtype, and return it."""
    require_dtype(op, tensor, FLOATING, "a floating", name)
    return dtype_of(op, tensor)


def require_inexact(op: Op, tensor: TensorValue, name: str = "input") -> AnyDType:
    """Require a floating or complex dtype, and return it."""
    require_dtype(op, tensor, INEXACT, "a floating", name)
    return dtype_of(op, tensor)


def require_differentiable(op: Op, tensor: TensorValue) -> None:
    members = dtype_of(op, tensor).members
    if OTHER not in members and members.isdisjoint(INEXACT):
        text = "cannot require the gradient of {0}, which needs a floating or complex dtype"
        op.fail(text, tensor, code="shape-dtype")


def same_dtype(op: Op, first: TensorValue, *others: Any) -> AnyDType:
    """Require one dtype of all the tensors given, and return it. Other values are skipped."""
    for other in others:
        if isinstance(other, TensorValue) and not op.admits(
            conditions.same_dtype(first.dtype, other.dtype)
        ):
            op.fail("expects one dtype, got {0} and {1}", first, other, code="shape-dtype")
    return op.facts.resolve_dtype(first.dtype)


def require_castable(op: Op, dtype: AnyDType, target: TensorValue) -> None:
    """Require that a result of `dtype` may be written into `target`, as an in-place form does."""
    sources, targets = dtype_of(op, dtype).members, dtype_of(op, target).members
    if OTHER in sources | targets:
        return
    if min(CATEGORY[d.kind] for d in sources) > max(CATEGORY[d.kind] for d in targets):
        op.fail("cannot write a {0} result into {1}", dtype, target, code="shape-dtype")


def _if_ranks_are_unknown(op: Op, result: AnyDType, operands: tuple[Any, ...]) -> AnyDType:
    """A tensor that may be 0-d may yield to a narrower dtype of the same category."""
    members = set(result.members)
    kinds = {CATEGORY.get(member.kind) for member in members}
    tensors = [operand for operand in operands if isinstance(operand, TensorValue)]
    for tensor in tensors if len(tensors) > 1 else ():
        members |= {m for m in dtype_of(op, tensor).members if CATEGORY.get(m.kind) in kinds}
    return result if members == result.members else one_of(members)

"""Operators that broadcast their operands and work on each element."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import (
    BOOL,
    INEXACT,
    INT8,
    INT32,
    INT64,
    INTEGER,
    AnyDType,
    DType,
    DTypeVar,
    complex_over,
    map_dtype,
    one_of,
    real_part,
    unknown_dtype,
)
from shapecheck._algebra.shapes import Dims, rank_of
from shapecheck._algebra.sizes import Expr, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import folding
from shapecheck._rules.axes import broadcast, require_expands, require_fills, trailing
from shapecheck._rules.elements import (
    as_dtype,
    dtype_of,
    either_dtype,
    is_weak,
    may_be_scalar,
    maybe_in,
    number_kind,
    promote,
    promote_by_value,
    promotes_by_value,
    same_dtype,
    to_inexact,
)
from shapecheck._rules.layouts import results
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.operands import (
    operand,
    require_accepted,
    require_each,
    result_dtype,
    stretched_by,
)
from shapecheck._rules.values import OPAQUE, Opaque, Scalar, Series, as_items, may_be_anything


def apply(
    op: Op,
    values: tuple[Any, ...],
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
    dtype: Any = None,
    where: Any = None,
) -> TensorValue:
    """Broadcast and promote `values`, of which None are skipped. `operands` has the vocabulary."""
    operands = [operand(op, value) for value in values if value is not None]
    dims = _common_dims(op, *operands, where)
    if dtype is not None:
        return op.tensor(dims, as_dtype(dtype, unknown_dtype()))
    common = promote(op, *operands)
    require_accepted(op, accepts, common, *operands)
    if gives == "whole":
        # Rounding had no loops for integers before NumPy 2.1.
        is_exact = not common.members <= INEXACT
        gives = "inexact" if is_exact and op.is_numpy_before(2, 1) else "same"
    if gives == "inexact" and promotes_by_value(op, operands):
        common = promote_by_value(op, operands, inexact=True)
    elif op.is_numpy and gives == "inexact" and not any(map(number_kind, operands)):
        # NumPy takes the first loop that holds each operand, so int8 with uint8 gives float16.
        common = promote(op, *[to_inexact(op, dtype_of(op, value)) for value in operands])
    result = op.tensor(dims, result_dtype(op, gives, common))
    if op.library.has_weak_arrays:
        result.is_weak = result.dtype is not BOOL and is_weak(op, *operands)
        if fold == "**" and result.is_weak:
            _settle_weak_power(op, result, operands[0], operands[-1])
    if where is not None:
        return result
    results.elementwise(op, result, operands)
    return result.holding(folding.elementwise(fold, result.dtype, operands))


def _settle_weak_power(op: Op, result: TensorValue, base: Any, exponent: Any) -> None:
    """Powers are computed in several ways, of which only some keep a weak dtype."""
    is_bool, kind = dtype_of(op, base) is BOOL, number_kind(exponent)
    if is_bool or not kind:
        result.is_weak = None
    if is_bool and kind is int:
        # A constant power multiplies the base by itself, and takes no part in promotion.
        result.dtype = INT32


def unary(
    op: Op,
    input: Any,
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
    dtype: Any = None,
    where: Any = None,
) -> TensorValue:
    return _wrapped(
        op, apply(op, (as_array(op, input),), accepts, gives, fold, dtype, where), input
    )


def binary(
    op: Op,
    input: Any,
    other: Any,
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
    dtype: Any = None,
    where: Any = None,
    alpha: Any = 1,
) -> TensorValue:
    if fold == "-" and not op.follows_numpy:
        # torch refuses to subtract a bool even from a number.
        require_each(op, "number", input, other)
    if not (isinstance(alpha, int) and alpha == 1):
        fold = ""
    pair = (operand(op, input), operand(op, other))
    return _wrapped(op, apply(op, pair, accepts, gives, fold, dtype, where), input, other)


def power(op: Op, input: Any, other: Any, gives: str = "same", fold: str = "") -> TensorValue:
    """torch's powers. Those of a number do not lie in memory as their exponent does."""
    result = binary(op, input, other, gives=gives, fold=fold)
    return result if _is_torch(input) else results.reformatted(result, result)


def array_operator(
    op: Op,
    input: Any,
    other: Any,
    accepts: str = "any",
    gives: str = "same",
    fold: str = "",
    reflected: bool = False,
) -> TensorValue | Opaque:
    """A Python operator on a NumPy array, which gives way to a torch tensor."""
    left, right = (other, input) if reflected else (input, other)
    if _is_torch(left) or _is_torch(right):
        return _as_torch(op, left, right, gives)
    # What a NumPy scalar scales may well be a torch tensor, and then so is the result.
    if any(may_be_anything(value) for value in (left, right)) and not any(
        isinstance(value, TensorValue) and rank_of(value.dims) != 0 for value in (left, right)
    ):
        return OPAQUE
    if fold == "*" and (_may_repeat(left, right) or _may_repeat(right, left)):
        return OPAQUE
    result = binary(op, left, right, accepts, gives, fold)
    if (
        fold == "**"
        and isinstance(right, (int, Expr))
        and dtype_of(op, left) is BOOL
        and op.is_numpy
    ):
        # An array to the power 2 goes through `square`, which has a narrower loop.
        squared = op.decide(equal(right, 2))
        if squared is not False:
            return result.like(dtype=INT8 if squared and left.dims else one_of((INT8, INT64)))
    if fold == "**" and isinstance(left, TensorValue) and may_be_scalar(right):
        return _by_shortcut(op, left, right, result)
    return result


def _may_repeat(sequence: Any, count: Any) -> bool:
    """A NumPy integer repeats a list as an int does, and a 0-d array multiplies its items."""
    if not (isinstance(sequence, (tuple, list, Series)) and isinstance(count, TensorValue)):
        return False
    return may_be_scalar(count) and not count.dtype.members.isdisjoint(INTEGER)


def _by_shortcut(op: Op, base: TensorValue, exponent: Any, result: TensorValue) -> TensorValue:
    """Before NumPy 2.3, a few powers went to `square` and its kin, whatever the power's dtype."""
    value = exponent.data if isinstance(exponent, TensorValue) else exponent
    is_known, kinds = isinstance(value, (int, float)), dtype_of(op, exponent).members
    if is_known and value not in (-1, 0, 0.5, 1, 2):
        return result
    if not (op.is_numpy_before(2) if number_kind(exponent) else op.is_numpy_before(2, 3)):
        return result
    if base.dtype.members <= INEXACT:
        quick, is_taken = base.dtype, is_known
    elif is_known and value != 2 and base.dtype.members.isdisjoint(INEXACT):
        return result
    else:
        squared = result_dtype(op, "bool as int8", base.dtype)
        floats = result_dtype(op, "quotient", base.dtype)
        options = [squared, floats] if kinds & INEXACT else [squared]
        quick, is_taken = one_of(m for option in options for m in option.members), False
    # A 0-d array took the shortcut, and a NumPy scalar did not.
    if is_taken and quick is not result.dtype and not may_be_scalar(base):
        return result.like(dtype=quick)
    return maybe_in(result, quick)


def clamp(
    op: Op,
    input: Any,
    min: Any = None,
    max: Any = None,
    a_min: Any = None,
    a_max: Any = None,
    accepts: str = "any",
) -> TensorValue:
    bounds = min, max, a_min, a_max
    return _wrapped(op, apply(op, (as_array(op, input), *bounds), accepts), input, *bounds)


def divide(op: Op, input: Any, other: Any, rounding_mode: Any = None) -> TensorValue:
    if rounding_mode is None:
        return binary(op, input, other, gives="quotient", fold="/")
    if isinstance(rounding_mode, str):
        return binary(op, input, other, "real number", fold="//" * (rounding_mode == "floor"))
    result = binary(op, input, other)
    return maybe_in(result, to_inexact(op, result.dtype))


def add_product(
    op: Op, input: TensorValue, tensor1: TensorValue, tensor2: TensorValue, divides: bool = False
) -> TensorValue:
    if divides:
        require_accepted(op, "inexact", promote(op, tensor1.dtype, tensor2.dtype), tensor1, tensor2)
    return apply(op, (input, tensor1, tensor2), "number")


def scaled(op: Op, input: Any, gives: str) -> TensorValue:
    """NumPy's `sinc` and `angle`, which compute with Python floats on the way."""
    result = unary(op, input, gives=gives)
    if not (result.library == op.library and promotes_by_value(op, (result,))):
        return result
    return result.like(dtype=either_dtype(result.dtype, promote(op, result, 1.0)))


def rounded(op: Op, input: Any, decimals: Any = None) -> TensorValue:
    whole = decimals is None or (isinstance(decimals, int) and decimals == 0)
    fold = "round" if whole else ""
    if not op.follows_numpy:
        return unary(op, input, "real number", fold=fold)
    is_scaled = not whole and isinstance(decimals, int)
    return unary(op, input, "number" if is_scaled else "any", "bool as float16", fold)


def alike(
    op: Op, input: TensorValue, other: TensorValue, accepts: str = "any", gives: str = "same"
) -> TensorValue:
    """A binary operator that does not promote."""
    dims = broadcast(op, input, other)
    require_each(op, accepts, input, other)
    return op.tensor(dims, result_dtype(op, gives, same_dtype(op, input, other)))


def is_close(op: Op, input: Any, other: Any, rtol: Any, atol: Any) -> TensorValue:
    result = binary(op, input, other, gives="bool")
    dims = stretched_by(op, result.dims, rtol, atol)
    return result if dims == result.dims else result.like(dims)


def complex_part(op: Op, input: Any) -> TensorValue | Scalar:
    """`real` and `imag`, for which NumPy leaves a Python number one."""
    if op.is_numpy and (kind := number_kind(input)):
        return Scalar(int if kind in (bool, int) else float)
    return unary(op, input, gives="real")


def all_close(op: Op, input: Any, other: Any) -> Scalar:
    (binary if op.follows_numpy else alike)(op, input, other)
    return Scalar(bool)


def lerp(op: Op, input: TensorValue, end: TensorValue, weight: Any) -> TensorValue:
    weight = operand(op, weight)
    # A 0-d weight is converted, like a number.
    has_axes = (
        isinstance(weight, TensorValue) and op.decide(equal(rank_of(weight.dims), 0)) is False
    )
    dtype = same_dtype(op, input, end, weight if has_axes else None)
    require_each(op, "inexact", input)
    if isinstance(weight, TensorValue) and not input.dims and not end.dims:
        dtype = promote(op, input, weight)
    return op.tensor(_common_dims(op, input, end, weight), dtype)


def scale_by_power(op: Op, input: Any, other: Any) -> TensorValue:
    """`ldexp`: the exponent must be an integer in NumPy, where it takes no part in promotion."""
    if not op.follows_numpy:
        result = binary(op, input, other, gives="inexact")
        return results.reformatted(result, result)
    mantissa, exponent = unary(op, as_array(op, input), "real", "inexact"), as_array(op, other)
    require_each(op, "bits", exponent)
    yields = number_kind(input) or promotes_by_value(op, (mantissa,))
    dtype = unknown_dtype() if yields and not number_kind(other) else mantissa.dtype
    return _wrapped(op, op.tensor(broadcast(op, mantissa, exponent), dtype), input, other)


def split_float(op: Op, input: Any, exponent: bool = False) -> tuple[TensorValue, TensorValue]:
    """`modf`, or with `exponent` `frexp`."""
    part = unary(op, input, "real" if op.follows_numpy else "floating", "inexact")
    return part, part.like(dtype=INT32 if exponent else None)


def quotient_and_remainder(
    op: Op, input: Any, other: Any, gives: str = "bool as int8"
) -> tuple[TensorValue, TensorValue]:
    quotient, remainder = (binary(op, input, other, "real", gives, fold) for fold in ("//", "%"))
    return quotient, quotient.like().holding(remainder.data)


def choose(op: Op, condition: Any, input: Any, other: Any) -> TensorValue:
    """`where` with three arguments."""
    mask, first, second = as_array(op, condition), operand(op, input), operand(op, other)
    if not op.follows_numpy:
        require_each(op, "condition", mask)
    result = op.tensor(_common_dims(op, mask, first, second), promote(op, first, second))
    result.is_weak = op.library.has_weak_arrays and is_weak(op, first, second)
    return results.elementwise(op, result, (mask, first, second))


def select(op: Op, condlist: Any, choicelist: Any, default: Any = 0) -> TensorValue:
    if isinstance(condlist, TensorValue) or isinstance(choicelist, TensorValue):
        raise Undecided
    masks = [as_array(op, value) for value in as_items(condlist)]
    choices = [operand(op, value) for value in (*as_items(choicelist), default)]
    op.require_equal(len(masks), len(choices) - 1, "got {0} conditions but {1} choices")
    require_each(op, "mask", *masks)
    dtype = promote(op, *choices)
    if op.is_numpy_before(2):
        # The choices were promoted among themselves first.
        dtype = either_dtype(dtype, promote(op, promote(op, *choices[:-1]), choices[-1]))
    return op.tensor(_common_dims(op, *masks, *choices), dtype)


def masked_fill(op: Op, input: TensorValue, mask: TensorValue, value: Any) -> TensorValue:
    require_each(op, "mask", mask)
    return results.recomputed(fill(op, input, value).like(broadcast(op, input, mask)), input)


def fill(op: Op, input: TensorValue, value: Any = None, accepts: str = "any") -> TensorValue:
    """Overwrite every element with one value, or with random ones."""
    require_each(op, accepts, input)
    if _is_torch(value) and op.decide(equal(rank_of(value.dims), 0)) is False:
        op.fail("expects a number or a 0-d tensor as the value, got {0}", value)
    return input.like()


def copy(op: Op, input: Any, source: Any) -> TensorValue:
    """Overwrite `input` with `source`, which may be of any dtype."""
    target, given = as_array(op, input), as_array(op, source)
    (require_fills if op.follows_numpy else require_expands)(op, given, target.dims)
    return target.like()


def copy_to(op: Op, dst: Any, src: Any) -> None:
    copy(op, dst, src)


def to_complex(op: Op, input: TensorValue, other: TensorValue) -> TensorValue:
    parts = alike(op, input, other, "floating")
    return parts.like(dtype=map_dtype(parts.dtype, complex_over))


def view_as_real(op: Op, input: TensorValue) -> TensorValue:
    require_each(op, "complex", input)
    return input.like((*input.dims, 2), map_dtype(input.dtype, real_part))


def view_as_complex(op: Op, input: TensorValue) -> TensorValue:
    require_each(op, "floating", input)
    leading, (last,) = trailing(op, input, 1)
    op.require_equal(2, last, "expects a last axis of size {0}, got {1} in {2}", input)
    return input.like(leading, map_dtype(input.dtype, complex_over))


def membership(op: Op, input: Any, among: Any) -> TensorValue:
    if not op.follows_numpy:
        require_each(op, "real number", input, among)
    return as_array(op, input).like(dtype=BOOL)


def result_type(op: Op, input: Any, other: Any) -> AnyDType:
    return common_type(op, (input, other))


def common_type(op: Op, values: tuple[Any, ...]) -> AnyDType:
    """The dtype to which tensors, numbers and dtypes in any spelling promote."""
    spelled = (str, type, DType, DTypeVar)
    return promote(
        op, *[as_dtype(v, unknown_dtype()) if isinstance(v, spelled) else v for v in values]
    )


def _common_dims(op: Op, *values: Any) -> Dims:
    arrays = [as_array(op, v) for v in values if v is not None and not number_kind(v)]
    return arrays[0].dims if len(arrays) == 1 else broadcast(op, *arrays)


def _is_torch(value: Any) -> bool:
    return isinstance(value, TensorValue) and value.library == TORCH


def _wrapped(op: Op, result: TensorValue, *given: Any) -> TensorValue:
    """A ufunc hands its result back to a torch operand, which makes a tensor of it."""
    if op.follows_numpy and any(map(_is_torch, given)):
        return TensorValue(result.dims, unknown_dtype(), TORCH)
    return result


def _as_torch(op: Op, left: Any, right: Any, gives: str) -> TensorValue:
    """The reflected operator of the tensor among the operands."""
    torch_op = Op(op.facts, TORCH)
    torch_op.shown = op.shown
    result = binary(torch_op, left, right, gives=gives if gives in ("bool", "quotient") else "same")
    op.facts = torch_op.facts
    op.assumed += torch_op.assumed
    return result

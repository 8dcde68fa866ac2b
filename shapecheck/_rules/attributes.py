"""What a tensor says about itself, and conversions that keep its shape."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import Condition, among, at_least, equal
from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    COMPLEX,
    FAMILIES,
    FLOATING,
    INTEGER,
    AnyDType,
    DType,
    DTypeVar,
    unknown_dtype,
)
from shapecheck._algebra.shapes import Dims, Run, peel, rank_of
from shapecheck._algebra.sizes import Expr, Size, Undecided, unknown_int, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import folding
from shapecheck._rules.axes import expect_shape, require_an_axis, require_axis
from shapecheck._rules.elements import adds_axes, as_dtype
from shapecheck._rules.layouts import results
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import Op
from shapecheck._rules.values import OPAQUE, Opaque, Repeated, Scalar, Series, may_be_anything

_CONVERTED_TO = {bool: BOOL.members, float: FLOATING, complex: COMPLEX}
_TENSOR_TYPES = {
    "FloatTensor": "float32",
    "DoubleTensor": "float64",
    "HalfTensor": "float16",
    "BFloat16Tensor": "bfloat16",
    "LongTensor": "int64",
    "IntTensor": "int32",
    "ShortTensor": "int16",
    "CharTensor": "int8",
    "ByteTensor": "uint8",
    "BoolTensor": "bool",
}


def size(op: Op, input: TensorValue, dim: Size | None = None) -> Dims | Size:
    if dim is None:
        op.gives_shape = True
        return input.dims
    if isinstance(dim, Expr):
        return unknown_size()
    require_axis(op, input, dim)
    return peel(input.dims, dim + 1, 0)[0][-1] if dim >= 0 else peel(input.dims, 0, -dim)[2][0]


def length(op: Op, input: TensorValue) -> Dims | Size:
    require_an_axis(op, input)
    return size(op, input, 0)


def rank(op: Op, input: TensorValue) -> Size:
    return rank_of(input.dims)


def numel(op: Op, input: TensorValue) -> Size:
    return input.numel


def item_size(op: Op, input: TensorValue) -> Size:
    bits = {member.bits for member in input.dtype.members}
    return bits.pop() // 8 if len(bits) == 1 and 0 not in bits else unknown_size()


def dtype(op: Op, input: TensorValue) -> AnyDType:
    return input.dtype


def in_family(op: Op, input: TensorValue, family: str) -> Condition:
    return among(input.dtype, FAMILIES[family])


def itself(op: Op, input: TensorValue, axes: Any = None, memory_format: Any = None) -> TensorValue:
    """A copy, or the same values elsewhere. `axes` is the rank that a memory format needs."""
    _require_format(op, input, axes)
    result = input.like().holding(input.data)
    result.count = input.count
    return _formatted(result, input, memory_format)


def contiguous(op: Op, input: TensorValue, axes: Any, memory_format: Any) -> TensorValue:
    result = itself(op, input, axes, memory_format)
    return results.compacted(result, input) if memory_format is None else result


def cast(
    op: Op, input: TensorValue, dtype: Any, axes: Any = None, memory_format: Any = None
) -> TensorValue:
    """Convert to `dtype`, which is a dtype, its name, or a tensor that has it."""
    if op.is_numpy and adds_axes(dtype):
        return input.like((*input.dims, Run()), unknown_dtype())
    if isinstance(dtype, TensorValue):
        target = dtype.dtype
    else:
        # NumPy reads None as its default float.
        default = op.default_float if op.follows_numpy else input.dtype
        target = _named(dtype) or as_dtype(dtype, default)
    if target is input.dtype:
        # `weight.float()` is `weight` itself. Any other way to name a dtype may name a device too.
        if input.role and dtype == getattr(target, "name", "") and memory_format is None:
            return input
        return itself(op, input, axes, memory_format)
    _require_format(op, input, axes)
    result = input.like(dtype=target).holding(folding.converted(input, target))
    return _formatted(result, input, memory_format)


def moved_dtype(args: tuple[Any, ...], dtype: Any) -> AnyDType | None:
    """The dtype that the arguments of `to` ask for, if any."""
    if dtype is not None:
        return as_dtype(dtype, unknown_dtype())
    for argument in args[:2]:
        if isinstance(argument, TensorValue):
            return argument.dtype
        if isinstance(argument, (DType, DTypeVar, type)):
            return as_dtype(argument, unknown_dtype())
    # An unknown argument may be a device or a dtype.
    return unknown_dtype() if any(may_be_anything(argument) for argument in args[:2]) else None


def to(
    op: Op,
    input: TensorValue,
    args: tuple[Any, ...],
    dtype: Any = None,
    other: Any = None,
    axes: Any = None,
    memory_format: Any = None,
) -> TensorValue:
    return cast(
        op, input, moved_dtype(args if other is None else (other,), dtype), axes, memory_format
    )


def to_numpy(op: Op, input: TensorValue) -> TensorValue:
    return results.copied(TensorValue(input.dims, input.dtype, NUMPY).holding(input.data), input)


def item(op: Op, input: TensorValue, kind: type | None = None) -> Size | Opaque:
    """The only element as a Python number, of `kind` if that is given."""
    count = input.numel
    if op.decide(equal(count, 1)) is False:
        op.clash(1, count, "needs exactly {0} element, got {1} in {2}", input)
    members, op.reads_values = input.dtype.members, True
    if kind is int or (kind is None and members <= INTEGER):
        value = input.data[0] if isinstance(input.data, tuple) else input.data
        return value if isinstance(value, (int, Expr)) else unknown_int()
    kinds = (found for found, dtypes in _CONVERTED_TO.items() if members <= dtypes)
    kind = kind or next(kinds, None)
    return Scalar(kind) if kind else OPAQUE


def any_item(op: Op, input: TensorValue) -> Size | Opaque:
    """Some element as a Python number."""
    return item(op, input.like(()))


def truth(op: Op, input: TensorValue) -> Opaque:
    count = input.numel
    if op.knows(at_least(count, 2)):
        op.fail("is ambiguous for {0}, which has more than one element", input)
    return Scalar(bool)


def backward(op: Op, input: TensorValue, gradient: Any) -> None:
    if isinstance(gradient, TensorValue):
        expect_shape(op, gradient, input.dims, "a gradient")
    elif gradient is None and op.knows(at_least(input.numel, 2)):
        op.fail("needs a single value or a gradient, got {0}; reduce it with .sum()", input)


def to_list(op: Op, input: TensorValue) -> Any:
    if isinstance(input.data, tuple):
        # Contents are kept as they were written, and a list may have mixed kinds of numbers.
        return list(folding.converted(input, input.dtype) or input.data)
    if input.has_run:
        raise Undecided
    if not input.shape:
        return item(op, input)
    row = input.like(input.shape[1:])
    return Series([Repeated(to_list(op, row), to_list(op, row), input.shape[0])])


def _named(dtype: Any) -> DType | None:
    """The dtype of a name such as "bfloat16" or "torch.cuda.LongTensor"."""
    if not isinstance(dtype, str):
        return None
    return BY_NAME.get(_TENSOR_TYPES.get(dtype.rpartition(".")[2], dtype))


def _formatted(result: TensorValue, input: TensorValue, memory_format: Any) -> TensorValue:
    return (results.copied if memory_format is None else results.reformatted)(result, input)


def _require_format(op: Op, input: TensorValue, axes: Any) -> None:
    if isinstance(axes, int) and op.decide(equal(rank_of(input.dims), axes)) is False:
        op.fail("expects a {0}-d input for this memory format, got {1}", axes, input)

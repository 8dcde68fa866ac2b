"""Python's arithmetic operators, on numbers, sizes, sequences, tensors and objects."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from shapecheck._algebra.conditions import Claim, all_of, any_of
from shapecheck._algebra.sizes import (
    MAX_BITS,
    Expr,
    Size,
    Undecided,
    product,
    unknown_int,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.arithmetic import OPERATORS
from shapecheck._engine.objects import (
    attributes,
    candidates,
    labels,
    mappings,
    sequences,
    strings,
    tensors,
)
from shapecheck._engine.state import branches, forgetting, iterators, joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.policy import MAX_UNROLL
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Choice,
    Dict,
    External,
    Instance,
    Items,
    List,
    Notation,
    Ratio,
    Sizes,
    Store,
    Value,
    is_size,
    parts_of,
)

_NAMES: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
}
_NUMBERS = (bool, int, float, complex)
_NOT_IMPLEMENTED = External("builtins.NotImplemented")
_OPERANDS = (int, Expr, Unknown)
# A float such as 0.25 is exact, so a size times it is too. With 0.1 rounding decides the result.
_MAX_DENOMINATOR = 1024


def binary(m: Machine, op: ast.AST, left: Value, right: Value, in_place: bool = False) -> Value:
    name = _NAMES[type(op)]
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        return _fold(m, name, left, right)
    left, right = m.present(left), m.present(right)
    if type(left) is Choice:
        return branches.for_each_option(m, left, lambda v: binary(m, op, v, right, in_place))
    if type(right) is Choice:
        return branches.for_each_option(m, right, lambda v: binary(m, op, left, v, in_place))
    if in_place and type(left) is Unknown and any(isinstance(one, Store) for one in left.may_be):
        candidates.change(m, left, f"__i{name}__")
        forgetting.forget(m, (right,) if iterators.is_iterator(right) else (), left)
        return joins.covering(left.derived(), (left,))
    if in_place and type(left) is Unknown and isinstance(right, (List, Dict, tuple)):
        left.forget_items()
    if isinstance(left, (tuple, List)) and name in ("add", "mul") and _is_plain(right, in_place):
        return _sequence(m, name, left, right, in_place)
    if isinstance(right, (tuple, List)) and name == "mul" and is_size(left):
        return _sequence(m, name, right, left, False)
    if isinstance(left, str) and name in ("add", "mod", "mul"):
        return strings.combined(m, name, left, right)
    if isinstance(left, Dict) and name == "or":
        merged = left if in_place else left.copy()
        mappings.update(m, merged, right)
        return merged
    if isinstance(left, (TensorValue, Instance)) or isinstance(right, (TensorValue, Instance)):
        return _by_method(m, name, left, right, in_place)
    if Notation in (type(left), type(right)):
        return _named_size(m, op, left, right)
    if isinstance(left, List) and in_place:
        forgetting.forget(
            m, [left], m.unknown(Cause.MAY_HAVE_CHANGED, "a set was changed"), objects=False
        )
    result = _numeric(m, op, name, left, right)
    if type(result) is Unknown and (held := [*(parts_of(left) or ()), *(parts_of(right) or ())]):
        # It may be another collection of the same items.
        candidates.lend(m, result, held)
    if type(result) is Unknown and (name == "matmul" or _is_operand(left) or _is_operand(right)):
        return m.unseen(labels.label_of(f"__{'i' * in_place}{name}__", None), result)
    return result


def _is_operand(value: Value) -> bool:
    return type(value) is Unknown and value.is_operand


def unary(m: Machine, op: ast.AST, operand: Value) -> Value:
    name, operand = _NAMES[type(op)], m.present(operand)
    if type(operand) in _NUMBERS:
        return _fold(m, name, operand)
    if isinstance(operand, (TensorValue, Instance)):
        if (result := attributes.call_special(m, operand, f"__{name}__")) is not MISSING:
            return result
    elif name != "invert":
        return binary(m, ast.Mult(), operand, -1 if name == "neg" else 1)
    return (
        operand.derived()
        if isinstance(operand, Unknown)
        else m.unknown(Cause.NOT_MODELLED, "of this operator")
    )


def is_more_derived(right: Value, left: Value) -> bool:
    """Whether the right operand is of a subclass of the left's, and so is asked first."""
    return type(right) is Instance and type(left) is Instance and left.cls in right.cls.mro[1:]


def as_ratio(value: Value) -> Ratio | None:
    if isinstance(value, float) and abs(value) < 2**53:
        top, bottom = value.as_integer_ratio()
        return Ratio(top, bottom) if bottom <= _MAX_DENOMINATOR else None
    if isinstance(value, (int, Expr)):
        return Ratio(value, 1)
    return value if isinstance(value, Ratio) else None


def _fold(m: Machine, name: str, *operands: Any) -> Value:
    if all(isinstance(operand, int) for operand in operands):
        first, last = operands[0], operands[-1]
        growth = {"pow": (first.bit_length() - 1) * last, "lshift": last}
        if growth.get(name, first.bit_length() + last.bit_length()) > MAX_BITS:
            return unknown_int()
    try:
        result: Value = getattr(operator, f"__{name}__")(*operands)
    except (ArithmeticError, TypeError, ValueError):
        return m.unknown(Cause.ERROR, "this arithmetic fails")
    return result


def _is_plain(right: Value, in_place: bool) -> bool:
    """Whether a sequence handles the operator itself, and not an array on its right."""
    if not isinstance(right, TensorValue):
        return True
    return in_place and not (right.library.adds_to_lists and right.dims)


def _sequence(m: Machine, name: str, left: Items | List, right: Value, in_place: bool) -> Value:
    if in_place and name == "add" and isinstance(left, List) and iterators.plans_of(right):
        sequences.extend_from(m, left, right)
        return left
    items = sequences.items_of(m, left)
    if type(right) is Unknown and not in_place and _may_be_elementwise(name, left, items, right):
        candidates.lend(m, right, items)
        return right.derived()
    if name == "add":
        items = sequences.bounded(m, items + sequences.items_of(m, right))
    elif isinstance(right, (int, Expr)):
        items = sequences.repeated(m, items, right)
    elif isinstance(right, Unknown):
        items = sequences.repeated(m, items, right.as_size())
    else:
        items = sequences.summary(m, items, unknown_size())
    if isinstance(left, tuple):
        shapes = [side for side in (left, right) if type(side) is Sizes]
        return min(shapes, key=lambda shape: shape.is_plain).like(items) if shapes else items
    if not in_place:
        return List(items, left.kind)
    m.heap.write(left, "items", items)
    return left


def _may_be_elementwise(name: str, left: Items | List, items: Items, right: Unknown) -> bool:
    """Whether `right` may be an array that takes `left` for a vector, as in `[1, 0, 0] * image`."""
    if name == "add":
        return isinstance(left, List) or right.is_operand or float in map(type, items)
    is_count = right.configured or (right.size is not None and not right.is_only_compared)
    is_vector = len(items) > 1 and all(isinstance(item, (*_OPERANDS, float)) for item in items)
    return is_vector and not is_count


def _by_method(m: Machine, name: str, left: Value, right: Value, in_place: bool) -> Value:
    attempts = [(left, f"__{name}__", right), (right, f"__r{name}__", left)]
    if is_more_derived(right, left) and _overrides(m, right, left, f"__r{name}__"):
        attempts.reverse()
    if in_place:
        attempts.insert(0, (left, f"__i{name}__", right))
    for owner, method, other in attempts:
        result = attributes.call_special(m, owner, method, other)
        if result is MISSING or (type(result) is External and result == _NOT_IMPLEMENTED):
            continue
        if in_place and owner is left and isinstance(left, TensorValue) and name != "matmul":
            if _is_declined(left, right):
                return result
            return tensors.write_into(m, left, result, f"__i{name}__")
        return result
    return m.unknown(Cause.NOT_MODELLED, "of an operator that is not followed")


def _overrides(m: Machine, derived: Any, base: Any, name: str) -> bool:
    own, inherited = (attributes.in_classes(m, one.cls.mro, name) for one in (derived, base))
    return own is not inherited


def _is_declined(target: TensorValue, operand: Value) -> bool:
    """Whether an in-place operator leaves another library's array to the plain one.

    An array of no axes may be a scalar, which counts as a number.
    """
    if target.library.has_scalars or target.library.resizes_in_place:
        return False
    return isinstance(operand, TensorValue) and operand.library.has_scalars and bool(operand.dims)


def _named_size(m: Machine, op: ast.AST, left: Value, right: Value) -> Value:
    """Arithmetic on a `Dim`, outside an annotation."""
    sizes: list[Any] = [
        value.meaning if isinstance(value, Notation) else value for value in (left, right)
    ]
    combine = OPERATORS.get(type(op))  # type: ignore[arg-type]
    if combine and all(map(is_size, sizes)) and sizes[1] != 0:
        return Notation(combine(*sizes))
    return m.unknown(Cause.NOT_MODELLED, "of this operator")


def _numeric(m: Machine, op: ast.AST, name: str, left: Value, right: Value) -> Value:
    if (
        name in ("and", "or")
        and isinstance(left, (bool, Claim))
        and isinstance(right, (bool, Claim))
    ):
        return (all_of if name == "and" else any_of)([left, right])
    left, right = _as_number(m, left), _as_number(m, right)
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        return _fold(m, name, left, right)
    combine: Callable[[Size, Size], Size] | None = OPERATORS.get(type(op))  # type: ignore[arg-type]
    if name == "pow" and type(right) is int and 0 <= right <= 4:
        combine = lambda base, times: product([base] * int(times))  # noqa: E731
    if Unknown in (type(left), type(right)):
        return _unknown_number(combine, left, right)
    try:
        if is_size(left) and is_size(right) and name != "truediv":
            if combine:
                return m.facts.resolve(combine(left, right))
            return (
                m.unknown(Cause.NOT_MODELLED, "of this operator")
                if name == "pow"
                else unknown_int()
            )
        return _ratio(m, name, as_ratio(left), as_ratio(right), left, right)
    except (Undecided, ZeroDivisionError):
        return m.unknown(Cause.ERROR, "this arithmetic fails")


def _as_number(m: Machine, value: Value) -> Value:
    if isinstance(value, Claim):
        verdict = m.decide(value)
        return unknown_size(high=1) if verdict is None else int(verdict)
    return int(value) if type(value) is bool else value


def _unknown_number(combine: Any, left: Value, right: Value) -> Unknown:
    unknowns = [value for value in (left, right) if isinstance(value, Unknown)]
    cause = unknowns[-1] if unknowns[-1].is_measured else unknowns[0]
    kinds = {v.kind if isinstance(v, Unknown) else type(v) for v in (left, right)}
    if kinds <= {float, Ratio, int, Expr}:
        return cause.derived(float)
    if kinds == {str}:
        joined = cause.derived(str)
        joined.prefix = left.prefix if isinstance(left, Unknown) else ""
        return joined
    result = cause.derived()
    result.is_present = True
    if (
        combine
        and kinds <= {None, int, Expr}
        and isinstance(left, _OPERANDS)
        and isinstance(right, _OPERANDS)
    ):
        depth = 1 + max(getattr(value, "depth", 0) for value in (left, right))
        if depth < MAX_UNROLL:
            result.recipe, result.depth = (combine, left, right), depth
    elif float in kinds and kinds <= {None, float} and not cause.float_of:
        result.float_of = tuple([value for value in unknowns if value.kind is None])
    return result


def _ratio(m: Machine, name: str, a: Ratio | None, b: Ratio | None, *operands: Value) -> Value:
    if a and b and name in ("mul", "truediv", "add", "sub"):
        if name == "mul":
            return Ratio(a.top * b.top, a.bottom * b.bottom)
        if name != "truediv":
            other = b.top * a.bottom
            return Ratio(
                a.top * b.bottom + (other if name == "add" else -other), a.bottom * b.bottom
            )
        if b.top != 0:
            return Ratio(a.top * b.bottom, a.bottom * b.top)
    is_number = all(isinstance(value, (int, float, Expr, Ratio)) for value in operands)
    return m.unknown(Cause.NOT_MODELLED, "of this operator", float if is_number else None)

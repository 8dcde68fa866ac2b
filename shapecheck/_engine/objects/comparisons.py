"""Truth and comparisons, as conditions that facts can decide."""

from __future__ import annotations

import ast
import operator
import zlib
from collections.abc import Callable
from typing import Any, TypeGuard

from shapecheck._algebra.conditions import (
    Claim,
    Condition,
    Flag,
    all_of,
    any_of,
    at_least,
    equal,
    negate,
    same_dtype,
    unread_test,
)
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.shapes import Dims, split_at_run
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, mappings, operators, reflection, sequences
from shapecheck._engine.source import idioms
from shapecheck._engine.state import chance
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LIBRARIES, SENTINELS
from shapecheck._engine.state.stretches import as_dims, count_of, is_exact, is_stretch
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Choice,
    Class,
    ClassStyle,
    Dict,
    External,
    Function,
    Instance,
    List,
    ListKind,
    Origin,
    Range,
    Ratio,
    Value,
    builtin_type,
    is_constant,
    is_layer,
    is_open,
    is_size,
    unknown_truth,
)
from shapecheck._rules.axes import aligned

_NAMES = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
# How many tensors behind a test are looked at: for being empty, and for being a placeholder.
_MAX_NEAR, _MAX_LINEAGE = 4, 8
_TRUTH_HOOKS = ("__bool__", "__len__")
_DTYPES = (DType, DTypeVar)
# `1 == 1.0`, and yet they are two objects.
_EQUAL_ACROSS_TYPES = frozenset((bool, int, float, complex))
_NUMBERS = (Unknown, Expr, int, float)


def truth(m: Machine, value: Value) -> Condition:
    if isinstance(value, (bool, Claim)):
        return value
    value = m.settle(value)
    if isinstance(value, Unknown):
        if value.truth is not None:
            return value.truth
        if value.is_unread_answer:
            return unread_test(value)
        return all_of([negate(is_none(m, value)), Flag(("true", value, value.changes))])
    if isinstance(value, Choice):
        return by_option(value, lambda option: truth(m, option))
    if isinstance(value, (Expr, Ratio)):
        return negate(equal(value.top if isinstance(value, Ratio) else value, 0))
    if isinstance(value, (tuple, Range)) or (
        isinstance(value, List) and value.kind is not ListKind.ITERATOR
    ):
        return at_least(count_of(sequences.items_of(m, value)), 1)
    if isinstance(value, Dict):
        return at_least(count_of(sequences.entries_of(m, value)), 1)
    if isinstance(value, (TensorValue, Instance)):
        return _object_truth(m, value)
    if isinstance(value, External):
        return Flag(("true", value))
    if type(value) is Class and value.metaclass:
        hooks = [attributes.in_classes(m, value.metaclass.mro, name) for name in _TRUTH_HOOKS]
        return all(hook is MISSING for hook in hooks) or unread_test(value)
    return value is not MISSING and (not is_constant(value) or bool(value))


def compare(m: Machine, op: ast.cmpop, left: Value, right: Value) -> Value:
    left, right = m.settle(left), m.settle(right)
    if isinstance(op, (ast.Is, ast.IsNot)):
        same = identical(m, left, right)
        return same if isinstance(op, ast.Is) else negate(same)
    if isinstance(op, (ast.In, ast.NotIn)):
        inside = contains(m, right, left)
        return inside if isinstance(op, ast.In) else negate(inside)
    name = _NAMES[type(op)]
    has_tensor = TensorValue in map(type, (m.present(left), m.present(right)))
    if (has_tensor or name not in ("eq", "ne")) and left is not None and right is not None:
        left, right = m.present(left), m.present(right)
    attempts = (left, name, right), (right, _MIRRORED[name], left)
    for owner, method, other in (
        attempts[::-1] if operators.is_more_derived(right, left) else attempts
    ):
        may_be_numeric = other is not None and type(other) is not str
        if type(owner) is Instance or (type(owner) is TensorValue and may_be_numeric):
            answer = attributes.call_special(m, owner, f"__{method}__", other)
            if answer is not MISSING:
                return _with_verdict(answer, method, owner, other)
            if name == "ne" and attributes.special_method(m, owner, "__eq__") is not MISSING:
                return negate(truth(m, compare(m, ast.Eq(), left, right)))
    if name in ("eq", "ne"):
        claim = equals(m, left, right) if name == "eq" else negate(equals(m, left, right))
    else:
        claim = ordered(m, name, left, right)
    for side in (left, right):
        for _, value in side.options if isinstance(side, Choice) else [(True, side)]:
            if type(value) is TensorValue or (type(value) is Unknown and not value.kind):
                # It may be an array, and then so is the result.
                result = m.unknown(Cause.UNDECIDED, "it compares a value that is not known")
                result.truth = claim
                return result
    return claim


def _with_verdict(result: Value, method: str, owner: Value, other: Value) -> Value:
    """A scalar whose value is known compares as that number does."""
    is_scalar = isinstance(owner, TensorValue) and owner.library.has_scalars and not owner.dims
    number = getattr(owner, "data", None)
    if is_scalar and type(number) is type(other) is int and isinstance(result, TensorValue):
        result.data = getattr(number, f"__{method}__")(other)
    return result


def is_none(m: Machine, value: Value) -> Condition:
    if isinstance(value, Choice):
        return by_option(value, lambda option: is_none(m, option))
    if isinstance(value, Unknown):
        may_be = value.kind is None and value.truth is None and not value.is_present
        return may_be and Flag(("none", value))
    if isinstance(value, External) and not _is_distinct(value, by_identity=True):
        return Flag(("none", value))
    return value is None


def identical(m: Machine, left: Value, right: Value) -> Condition:
    if left is None or right is None:
        return is_none(m, right if left is None else left)
    if left is right:
        return unknown_truth() if type(left) is Instance and left in m.heap.summaries else True
    if isinstance(left, Choice):
        return by_option(left, lambda option: identical(m, option, right))
    if isinstance(right, Choice):
        return identical(m, right, left)
    if type(left) is type(right) is TensorValue:
        # An operator may hand back its input.
        return unknown_truth()
    if type(left) is type(right) and isinstance(left, (List, Dict)):
        return False
    if isinstance(right, bool) and isinstance(left, Unknown):
        return all_of([Flag(("bool", left)), truth(m, left) if right else negate(truth(m, left))])
    if isinstance(left, tuple) and isinstance(right, tuple):
        return unknown_truth()
    kinds = builtin_type(left), builtin_type(right)
    is_known = type(left) is not Unknown and type(right) is not Unknown
    if is_known and kinds[0] is not kinds[1] and _EQUAL_ACROSS_TYPES.issuperset(kinds):
        return False
    return equals(m, left, right, by_identity=True)


def equals(m: Machine, left: Value, right: Value, by_identity: bool = False) -> Condition:
    left, right = m.settle(left), m.settle(right)
    if left is right and type(left) is not float:
        return True
    if is_constant(left) and is_constant(right):
        return bool(left == right)
    if left is None or right is None:
        return identical(m, left, right)
    if not by_identity and {type(left), type(right)} == {Instance, str}:
        plain = reflection.plain_value(left), reflection.plain_value(right)
        if Instance not in map(type, plain):
            return equals(m, *plain)
    if isinstance(right, (Choice, Unknown, Claim)) and not isinstance(left, (Choice, Unknown)):
        left, right = right, left
    if isinstance(left, Choice):
        return by_option(left, lambda option: equals(m, option, right, by_identity))
    if isinstance(left, Unknown):
        return _unknown_equals(left, right)
    if isinstance(left, Claim):
        return (left if right else negate(left)) if type(right) is bool else unknown_truth()
    if isinstance(left, _DTYPES) and isinstance(right, _DTYPES):
        return same_dtype(left, right)
    for dtype, other in ((left, right), (right, left)):
        if isinstance(dtype, _DTYPES) and isinstance(other, (str, External)) and not by_identity:
            for library in LIBRARIES:
                if (claim := library.dtype_equals(m, dtype, other)) is not None:
                    return claim
    a, b = operators.as_ratio(left), operators.as_ratio(right)
    if a and b:
        return equal(a.top * b.bottom, b.top * a.bottom)
    if isinstance(left, (tuple, List)) and isinstance(right, (tuple, List)):
        return _sequences_equal(m, left, right)
    if type(left) is type(right) is Class:
        return left.node is right.node and left.name == right.name
    if type(left) is type(right) is External:
        if left == right or (_is_distinct(left, True) and _is_distinct(right, True)):
            return left == right
        return Flag(("equal", *sorted((left.name, right.name))))
    by_contents = type(left) is type(right) and isinstance(left, (Dict, slice))
    for one, other in () if by_identity else ((left, right), (right, left)):
        # A stub may leave out the `__eq__` of a class of values, such as devices or tables.
        if type(one) is Instance and one.cls.is_stub and not is_layer(one):
            by_contents |= isinstance(other, (Dict, List)) or getattr(other, "cls", 0) is one.cls
    differ = _is_distinct(left, by_identity) and _is_distinct(right, by_identity)
    return False if differ and not by_contents else unknown_truth()


def ordered(m: Machine, name: str, left: Value, right: Value) -> Condition:
    if is_constant(left) and is_constant(right):
        try:
            return bool(getattr(operator, name)(left, right))
        except TypeError:
            return unknown_truth()
    if name in ("lt", "le"):
        return ordered(m, _MIRRORED[name], right, left)
    if isinstance(left, Choice) or isinstance(right, Choice):
        return unknown_truth()
    a, b = _ratio(left), _ratio(right)
    if a and b and all(m.decide(at_least(side.bottom, 1)) for side in (a, b)):
        return at_least(a.top * b.bottom, b.top * a.bottom + (name == "gt"))
    if not (isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS)):
        return unknown_truth()
    return Flag(("gt", left, right)) if name == "gt" else negate(Flag(("gt", right, left)))


def contains(m: Machine, container: Value, item: Value) -> Condition:
    container = m.present(container)
    if isinstance(container, str) and isinstance(item, str):
        return item in container
    if isinstance(container, str) and isinstance(item, Unknown) and item.is_unread_answer:
        return unread_test((container, item))
    if _is_choice_of_text(container):
        return by_option(container, lambda option: contains(m, option, item))
    if isinstance(container, str) and _is_choice_of_text(item):
        return by_option(item, lambda option: option in container)
    if isinstance(container, Dict):
        return mappings.presence(mappings.find(m, container, item))
    if isinstance(container, (tuple, List, Range)):
        # A search uses up an iterator.
        if isinstance(container, List) and container.kind is not ListKind.ITERATOR:
            items = sequences.present_items(m, container)
        else:
            items = sequences.some_items_of(m, container)
        # A set goes by hashes first, so a class's own `==` does not settle it.
        test = equals if getattr(container, "kind", None) is ListKind.SET else matches
        return any_of([unknown_truth() if is_stretch(e) else test(m, item, e) for e in items])
    if isinstance(container, Instance):
        found = attributes.call_special(m, container, "__contains__", item)
        if found is not MISSING:
            return truth(m, found)
    if isinstance(container, Unknown) and (is_constant(item) or isinstance(item, Unknown)):
        is_unread = container.kind is str and container.is_unread_answer
        answer = container.part(("in", item))
        return unread_test(answer) if is_unread else Flag(("in", answer))
    return unknown_truth()


def matches(m: Machine, item: Value, entry: Value) -> Condition:
    """The test of a search: `is`, and then `==`, which a class may define."""
    if item is entry:
        return True
    if Instance in (type(item), type(entry)):
        return truth(m, compare(m, ast.Eq(), entry, item))
    return equals(m, item, entry)


def _is_choice_of_text(value: Value) -> TypeGuard[Choice]:
    return type(value) is Choice and all(type(option) is str for _, option in value.options)


def _ratio(value: Value) -> Ratio | None:
    """An unknown that has not been used as an int may be a float, between two ints."""
    if isinstance(value, Unknown):
        return None if value.size is None or value.is_only_compared else Ratio(value.size, 1)
    return operators.as_ratio(value)


def by_option(choice: Choice, test: Callable[[Any], Condition]) -> Condition:
    results = [(when, test(option)) for when, option in choice.options]
    if all(result is True for _, result in results):
        return True
    if len(results) == 2 and results[0][1] is True:
        return any_of([results[0][0], results[1][1]])
    return any_of([all_of([when, result]) for when, result in results])


def _object_truth(m: Machine, value: TensorValue | Instance) -> Condition:
    if isinstance(value, TensorValue) and isinstance(value.data, (int, float, Expr)):
        return truth(m, value.data)
    for name in _TRUTH_HOOKS:
        found = attributes.call_special(m, value, name)
        if found is not MISSING:
            answer = truth(m, found)
            return _tensor_truth(value, answer) if isinstance(value, TensorValue) else answer
    is_vague = isinstance(value, Instance) and (is_open(value) or value.cls.has_foreign_base)
    return Flag(("true", value)) if is_vague else True


def _tensor_truth(test: TensorValue, answer: Condition) -> Condition:
    """Chance decides a test of floating data, but not one that tells it from a placeholder."""
    tested = _lineage(test)
    # Whether any or all of no elements are set is a matter of sizes.
    if chance.tests_sizes(test) or any(0 in tensor.dims for tensor in tested[:_MAX_NEAR]):
        return unread_test(test)
    is_fixed = len(tested) <= _MAX_LINEAGE and not any(map(_may_vary, tested))
    return chance.truth() if chance.tests_values(test) and not is_fixed else answer


def _lineage(tensor: TensorValue) -> list[TensorValue]:
    """A tensor and those that it was computed from, the nearest first."""
    found = [tensor]
    for one in found:
        if type(one.source) is Origin and len(found) <= _MAX_LINEAGE:
            found += one.source.inputs
    return found


def _may_vary(tensor: TensorValue) -> bool:
    origin = tensor.source
    if tensor.is_data or tensor.layout.is_noise or type(origin) is not Origin or origin.unknown:
        return True
    return not origin.inputs and origin.label not in idioms.PLACEHOLDERS


def _unknown_equals(unknown: Unknown, other: Value) -> Condition:
    if unknown.is_unread_answer and unknown.size is None and type(other) in (int, str):
        return Flag(("equal", unknown, other))
    if isinstance(other, str):
        # One int stands for the string, so that equal to one rules out the others.
        return equal(unknown.part(str).as_size(), zlib.crc32(other.encode(errors="replace")))
    if is_size(other) and unknown.kind is None:
        _note_compared(unknown)
        return equal(unknown.as_size(), other)
    if isinstance(other, Unknown) and unknown.size is not None and other.size is not None:
        return equal(unknown.size, other.size)
    if isinstance(other, Unknown):
        return Flag(("equal", *sorted((unknown, other), key=lambda value: value.born)))
    return Flag(("equal", unknown, other)) if mappings.is_key(other) else unknown_truth()


def _note_compared(unknown: Unknown) -> None:
    """Being compared makes no int of it or of its operands, as being used for a size does."""
    if unknown.size is None and not unknown.is_only_compared:
        unknown.is_only_compared = True
        for operand in unknown.recipe[1:] if unknown.recipe else ():
            if isinstance(operand, Unknown) and not operand.is_setting:
                _note_compared(operand)


def _sequences_equal(m: Machine, left: Any, right: Any) -> Condition:
    kinds = {getattr(side, "kind", tuple) for side in (left, right)}
    if kinds == {ListKind.LIST, tuple}:
        return False
    if kinds == {ListKind.SET} and all(map(is_constant, (left.items, right.items))):
        return set(left.items) == set(right.items)
    if kinds & {ListKind.SET, ListKind.ITERATOR, ListKind.SEQUENCE}:
        return unknown_truth()
    mine, theirs = sequences.items_of(m, left), sequences.items_of(m, right)
    as_long = equal(count_of(mine), count_of(theirs))
    if as_long is False:
        return False
    if is_exact(mine + theirs):
        return all_of([equals(m, a, b) for a, b in zip(mine, theirs, strict=True)])
    shape, other = as_dims(mine), as_dims(theirs)
    if shape is None or other is None:
        return all_of([as_long, unknown_truth()])
    return all_of([as_long, *_shapes_equal(shape, other)])


def _shapes_equal(mine: Dims, theirs: Dims) -> list[Condition]:
    """What it takes, besides one rank, for two shapes to be equal, of which one has a run."""
    (head, run, tail), (_, other_run, fixed) = split_at_run(mine), split_at_run(theirs)
    if run is None:
        return _shapes_equal(theirs, mine)
    if other_run is not None:
        rest: Condition = run is other_run or Flag(("equal", mine, theirs))
        return [*[equal(a, b) for a, b in aligned(mine, theirs)], rest]
    count = len(fixed) - len(head) - len(tail)
    spelled = (*head, *[run.at(i - count) for i in range(count)], *tail)
    return [equal(a, b) for a, b in zip(spelled, fixed, strict=False)]


def _is_distinct(value: Value, by_identity: bool) -> bool:
    """Whether `value` equals nothing of another kind, and no other object of its own."""
    if isinstance(value, Instance):
        plain = by_identity or (not value.cls.style and not value.cls.has_foreign_base)
        is_member = value.cls.style is ClassStyle.ENUM and (
            by_identity or not value.cls.has_foreign_base
        )
        return not value.is_sample and not value.is_copy and (plain or is_member)
    if isinstance(value, External):
        return value.name.startswith("builtins.") or value.name in SENTINELS
    if isinstance(value, (float, TensorValue)):
        return by_identity
    return is_constant(value) or isinstance(
        value, (tuple, List, Dict, Expr, Class, Function, slice)
    )

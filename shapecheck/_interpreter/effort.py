"""Which calls are worth following.

A callee that is given nothing definite can hardly fail, since undeclared sizes are whatever makes
it work, and its own check covers it. Such calls share a small budget. A file that states no shapes
gets a quick check, in which that budget is smaller still and code without operators is cut short.
"""

from __future__ import annotations

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import Expr, Kind
from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter import changes, syntax
from shapecheck._interpreter.machine import MAX_CALL_DEPTH, Frame, Loop, Machine
from shapecheck._interpreter.values import (
    CONSTANT_TYPES,
    Arguments,
    Bound,
    Class,
    Dict,
    External,
    Function,
    Instance,
    List,
    Value,
    is_open,
)

NOT_WORTH_IT = "was given too little to be worth following"
# Smaller sizes count parts, such as query, key and value, and say little about the rest.
_LEAST_TELLING_SIZE = 5
# Code that goes on for longer without an operator or a layer is likely about something else.
_MAX_IDLE_STEPS = 150
_MAX_REPEAT_STEPS = 3000
# What a sparing check may spend if it builds no model.
_MAX_STEPS_UNBUILT = 4000
_MAX_RECURSIONS = 2000
_DEFINITE_TYPES = frozenset((*CONSTANT_TYPES, Class, Function, External, DType, Bound))


def is_vague(m: Machine, function: Function, arguments: Arguments) -> bool:
    """Whether a call counts against the small budget."""
    caller = m.frame
    if function.source.is_stub:
        return caller.is_vague
    if syntax.is_one_step(function.node) or any(map(_has_telling_shape, arguments.values())):
        return False
    # No failure could be reported from these.
    in_branch = len(m.frames) > 1 and not caller.is_likely
    if caller.is_vague or in_branch or arguments.open or m.quiet:
        return True
    if is_idle(m):
        return True
    first = arguments.first
    is_definite_layer = type(first) is Instance and first.is_definite
    return not (m.is_thorough or is_definite_layer or are_definite(arguments))


def is_idle(m: Machine, since: int = 0) -> bool:
    """Whether a quick check has gone on for long, after step `since`, without an operator."""
    return not m.is_thorough and m.steps - max(m.last_operator, since) > _MAX_IDLE_STEPS


def only_repeats(m: Machine, loop: Loop) -> bool:
    """Whether a loop has gone on for long without building a layer, as over epochs."""
    return m.observer is None and m.steps - max(m.last_built, loop.first_step) > _MAX_REPEAT_STEPS


def deadline(m: Machine, function: Function) -> int:
    """One call inside a vague call may use a part of what is left, so the rest can still run."""
    if not m.frame.is_vague:
        return m.vague_steps + m.vague_budgets[0]
    left = m.frame.deadline - m.vague_steps
    return m.vague_steps + (left if function.source.is_stub else left // 2)


def are_definite(arguments: Arguments) -> bool:
    return not arguments.open and all(map(_is_definite, arguments.values()))


def only_documents(function: Function, first: Value) -> bool:
    """Whether a call is to a decorator that only describes what it hands back."""
    # What an imported module's registry holds is not tracked.
    is_imported = function.scope.module is not None
    return hands_back(function, first) and (
        is_imported or not any(changes.variables_changed(function.node))
    )


def hands_back(function: Function, first: Value) -> bool:
    is_decorated = isinstance(first, (Function, Bound, Class)) and function.owner is None
    return is_decorated and syntax.returns_its_argument(function.node)


def reason_to_stop(m: Machine, function: Function, entered: Frame, arguments: Arguments) -> str:
    """Why a call is not followed, or "" if it is."""
    if syntax.is_placeholder(function.node) and function.name not in ("__init__", "__post_init__"):
        return "has no body"
    if m.is_exhausted or (m.is_sparing and not m.last_built and m.steps > _MAX_STEPS_UNBUILT):
        return "was reached after the step budget ran out"
    if len(m.frames) > MAX_CALL_DEPTH:
        return "is called too deeply"
    if function.source.is_stub:
        return ""
    if entered.is_vague and m.vague_steps > m.vague_budgets[1]:
        return NOT_WORTH_IT
    if entered.is_vague and not m.is_thorough:
        if not (m.frame.is_vague or m.quiet or _is_worth_a_glance(entered, arguments)):
            return NOT_WORTH_IT
        if m.abandoned.get(function.node, -1) >= entered.deadline - m.vague_steps:
            # It has overrun as many steps before. They are charged as if it had again.
            m.vague_steps = entered.deadline
            return NOT_WORTH_IT
    # Recursion is followed while known values steer it. One wrapper may serve many functions.
    is_sure = True
    for frame in reversed(m.frames):
        is_sure &= frame.is_certain and not frame.repeats
        if frame.function is function and not _are_two_objects(frame.receiver, entered.receiver):
            m.recursions += 1
            if not is_sure or m.recursions > _MAX_RECURSIONS:
                return "is recursive"
    return ""


def attributes_at_stake(function: Function, receiver: Value) -> set[str]:
    """The attributes that a skipped call may change, itself or by its object's other methods.

    "" stands for a name that is computed.
    """
    found = set(changes.attributes_set(function.node))
    # A decorator's wrapper holds the function that does the work.
    for inner in function.scope.slots.values() if function.scope.parent else ():
        if type(inner) is Function and not function.scope.is_class:
            found |= changes.attributes_set(inner.node)
    classes = receiver.cls.mro if isinstance(receiver, Instance) else []
    for name in syntax.methods_called(function.node):
        method = next((cls.slots[name] for cls in classes if name in cls.slots), None)
        method = getattr(method, "function", method)
        if isinstance(method, Function) and not method.source.is_stub:
            found |= changes.attributes_set(method.node) - {""}
    return found


def _is_worth_a_glance(entered: Frame, arguments: Arguments) -> bool:
    """Whether a vague call has a rank or a number to go wrong with, or is the caller's own."""
    receiver = entered.receiver
    if type(receiver) is Instance and (receiver.is_sample or receiver.has_numbers):
        return True
    tensors = [value for value in arguments.values() if type(value) is TensorValue]
    # A plain function keeps a tensor a tensor, even one of unknown rank.
    is_helper = entered.function is not None and entered.function.owner is None
    return any(is_helper or not tensor.has_run for tensor in tensors) or has_numbers(arguments)


def has_numbers(arguments: Arguments) -> bool:
    return any(type(v) is int and v >= _LEAST_TELLING_SIZE for v in arguments.values())


def _has_telling_shape(value: Value) -> bool:
    if type(value) is not TensorValue:
        return False
    return all(type(dim) is int for dim in value.dims) or any(
        dim >= _LEAST_TELLING_SIZE
        if type(dim) is int
        else type(dim) is Expr and any(s.kind is not Kind.UNDECLARED for s in dim.symbols)
        for dim in value.dims
    )


def _is_definite(value: Value, depth: int = 3) -> bool:
    if type(value) is Instance:
        return value.is_definite
    if not isinstance(value, (tuple, List, Dict)):
        return type(value) in _DEFINITE_TYPES or _has_telling_shape(value)
    if depth == 0 or (isinstance(value, Dict) and is_open(value)):
        return False
    parts = value if isinstance(value, tuple) else value.slots.values()
    return all(_is_definite(part, depth - isinstance(value, (tuple, Dict))) for part in parts)


def _are_two_objects(first: Value, second: Value) -> bool:
    return (
        type(first) is type(second) is Instance
        and first is not second
        and not second.is_sample
        and bool(second.slots)
    )

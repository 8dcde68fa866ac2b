"""Whether a call is followed. This is the one place that decides it.

A callee that is given nothing definite can hardly fail, since undeclared sizes are whatever makes
it work, and its own check covers it. Such a call is speculative: it gets a few steps, and is
abandoned if it needs more. The policy gives the numbers.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from enum import Enum
from itertools import islice
from typing import Any

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import FREE, Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    Arguments,
    Bound,
    Class,
    Dict,
    External,
    Function,
    Instance,
    List,
    Module,
    Sizes,
    Value,
    is_layer,
    is_open,
    is_size,
    parts_of,
)

# Smaller sizes count parts, such as query, key and value, and say little about the rest.
_LEAST_TELLING_SIZE = 5
_MAX_RECURSIONS = 2000
_MAX_CALL_DEPTH = 48
_PATIENCE_IN_LOOPS = 500
_MAX_FRUITLESS_STEPS = 200
_MAX_BORROWED_STEPS = 2000
_DEFINITE_TYPES = frozenset((*CONSTANT_TYPES, Class, Function, External, DType, Bound))


class Stop(Enum):
    """Why a call is not followed. The values continue the name of the function."""

    NO_BODY = "has no body"
    OUT_OF_STEPS = "was reached after the step budget ran out"
    TOO_DEEP = "is called too deeply"
    TOO_OFTEN = "calls itself too often"
    RECURSIVE = "is recursive"
    NOT_WORTH_IT = "was given too little to be worth following"
    CHECKED_APART = "is left to the check of its own module"
    NO_SHAPES = "gives no shape"
    USED_UP = "has had its share of this file's steps"

    @property
    def cause(self) -> Cause:
        if self in (Stop.OUT_OF_STEPS, Stop.TOO_DEEP, Stop.TOO_OFTEN):
            return Cause.BUDGET
        return Cause.NOT_MODELLED if self is Stop.NO_BODY else Cause.NOT_FOLLOWED


def is_speculative(m: Machine, function: Function, arguments: Arguments, is_used: bool) -> bool:
    caller = m.frame
    if function.source.is_stub:
        return caller.is_speculative
    if _is_one_step(function.node) or any(map(_has_telling_shape, arguments.values())):
        return False
    # No failure could be reported from these.
    in_branch = len(m.frames) > 1 and not caller.is_likely
    if caller.is_speculative or in_branch or arguments.open or m.reporter.quiet:
        return True
    if has_lost_patience(m) or (not is_used and _is_utility(function.source)):
        return True
    first = arguments.first
    is_definite_layer = type(first) is Instance and first.is_definite
    return not (m.policy.is_exhaustive or is_definite_layer or are_definite(arguments))


def has_lost_patience(m: Machine, since: int = 0) -> bool:
    """Whether code has gone on for too long, after step `since`, without an operator."""
    waited = m.budget.steps - max(m.budget.last_operator, since)
    if waited > _PATIENCE_IN_LOOPS and any(frame.repeats for frame in m.frames):
        # Each round of such a loop would do the same again.
        return True
    return waited > m.policy.patience


def deadline(m: Machine, function: Function) -> int:
    """The count of speculative steps at which a call of `function` is abandoned.

    Inside another speculative call it gets half of what is left, so that the rest can still run.
    """
    if not m.frame.is_speculative:
        return m.budget.speculated + m.policy.speculation
    left = m.frame.deadline - m.budget.speculated
    return m.budget.speculated + (left if function.source.is_stub else left // 2)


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
    """Whether `function` is a decorator that returns `first`, the very thing it decorates."""
    is_decorated = isinstance(first, (Function, Bound, Class)) and function.owner is None
    return is_decorated and _returns_its_argument(function.node)


def reason_to_stop(m: Machine, entered: Frame, arguments: Arguments, is_used: bool) -> Stop | None:
    """Why the call that would run in `entered` is not followed, if it is not."""
    function = entered.function
    assert function is not None
    if syntax.is_placeholder(function.node) and function.name not in syntax.CONSTRUCTORS:
        return Stop.NO_BODY
    if m.budget.is_exhausted or (m.budget.steps > m.policy.steps_without_layers and _no_layers(m)):
        return Stop.OUT_OF_STEPS
    if len(m.frames) > _MAX_CALL_DEPTH:
        return Stop.TOO_DEEP
    if function.source.is_stub:
        return None
    return _reason_to_skip(m, entered, function, arguments, is_used) or _recursion(m, entered)


def _reason_to_skip(
    m: Machine, entered: Frame, function: Function, arguments: Arguments, is_used: bool
) -> Stop | None:
    """Why a call that could be followed is not worth its steps."""
    if m.policy.only_builds and _runs_a_finished_model(m, entered):
        return Stop.NO_SHAPES
    if not (is_used or arguments.values()) and _is_another_modules_program(m, function):
        return Stop.CHECKED_APART
    if m.budget.fruitless.get(function.node, 0) > _MAX_FRUITLESS_STEPS:
        is_repeated = not m.policy.is_exhaustive or any(frame.repeats for frame in m.frames)
        if is_repeated and not _may_bear_fruit(arguments):
            return Stop.NO_SHAPES
    if not m.policy.is_exhaustive and m.budget.borrowed.get(function.node, 0) > _MAX_BORROWED_STEPS:
        return Stop.USED_UP
    if not is_used and _is_about_something_else(function, arguments):
        return Stop.NO_SHAPES
    if len(m.frames) == 1 and _only_fills_a_table(m, function, arguments):
        return Stop.NO_SHAPES
    if entered.is_speculative and not _is_worth_speculating(m, entered, function, arguments):
        return Stop.NOT_WORTH_IT
    return None


def _recursion(m: Machine, entered: Frame) -> Stop | None:
    """Recursion is followed while known values steer it. A call on another object is not one."""
    function, is_sure = entered.function, True
    for frame in reversed(m.frames):
        is_sure &= frame.is_certain and not frame.repeats
        if frame.function is function and not _are_two_objects(frame.receiver, entered.receiver):
            m.budget.recursions += 1
            if not is_sure or m.budget.recursions > _MAX_RECURSIONS:
                return Stop.TOO_OFTEN if is_sure else Stop.RECURSIVE
    return None


def _no_layers(m: Machine) -> bool:
    """Whether the check has built no layer and, if it has full effort, called none."""
    return not (m.budget.last_built or (m.policy.is_exhaustive and m.budget.last_layer))


def _is_worth_speculating(
    m: Machine, entered: Frame, function: Function, arguments: Arguments
) -> bool:
    if m.budget.speculated > m.policy.total_speculation:
        return False
    if m.policy.is_exhaustive:
        if not _is_utility(function.source):
            return True
    elif not (m.frame.is_speculative or m.reporter.quiet or _is_worth_a_glance(entered, arguments)):
        return False
    if m.budget.abandoned.get(function.node, -1) >= entered.deadline - m.budget.speculated:
        # It has overrun as many steps before. They are charged as if it had again.
        m.budget.speculated = entered.deadline
        return False
    return True


def note_outcome(
    m: Machine, function: Function, arguments: Arguments, began: int, recorded: int, result: Value
) -> None:
    """A call that began at step `began`, after `recorded` operators, has been followed."""
    budget = m.budget
    if max(budget.last_built, budget.last_layer) > began or not m.policy.takes_shortcuts:
        return
    if not m.policy.is_exhaustive and function.scope.top.module:
        budget.borrowed[function.node] += budget.steps - began
    results = (call.result for call in m.reporter.operators[recorded:])
    is_fruitful = _holds(result, lambda part: is_size(part) or type(part) is TensorValue)
    if not (is_fruitful or _may_bear_fruit(arguments) or any(map(_is_shaped, results))):
        budget.fruitless[function.node] += budget.steps - began


def _may_bear_fruit(arguments: Arguments) -> bool:
    """Whether a call may lead to a shape: it is given one, a number, a layer or a function."""
    return any(
        type(value) is int
        or is_layer(value)
        or isinstance(value, (Function, Bound, Class))
        or _holds(value, _is_shaped)
        for value in arguments.values()
    )


def _holds(value: Value, test: Callable[[Value], bool], depth: int = 3) -> bool:
    """Whether `value`, or one of the first few things inside it, passes `test`."""
    parts = parts_of(value) or ()
    return test(value) or (
        depth > 0 and any(_holds(part, test, depth - 1) for part in islice(parts, 8))
    )


def _is_shaped(value: Value) -> bool:
    if type(value) is TensorValue:
        return any(type(dim) is not Run for dim in value.dims)
    return type(value) is Sizes or (type(value) is Expr and any(s.name for s in value.symbols))


def _is_another_modules_program(m: Machine, function: Function) -> bool:
    """Whether an own check calls another module's function of no parameters, as a test does.

    The check of that module runs the function in just the same way.
    """
    is_closed = function.scope.module is not None and not syntax.parameters_of(function.node)
    return is_closed and m.frames[0].function is not None and not function.source.rebound_globals


def _runs_a_finished_model(m: Machine, entered: Frame) -> bool:
    """A constructor may run a layer to learn a size. Any other call of one builds nothing."""
    layer, names = entered.receiver, [f.function.name for f in (*m.frames, entered) if f.function]
    return is_layer(layer) and names[-1] == layer.cls.layer_method and "__init__" not in names


def _is_utility(source: Source) -> bool:
    """Whether a module is of an installed package, and builds no layers."""
    return source.is_installed and idioms.LAYER_PACKAGES.isdisjoint(source.imported_packages)


def _is_about_something_else(function: Function, arguments: Arguments) -> bool:
    """Whether a call whose result is dropped only draws or logs, as far as shapes go.

    It goes into an installed package that builds no layers, and is given no object or function of
    ours through which it could come back.
    """
    if not _is_utility(function.source):
        return False
    given = arguments.values()
    if type(first := arguments.first) is Instance and function.name != "__init__":
        # An object that rests on code which is not followed, as a plot does, is not ours either.
        given = given[first.cls.has_foreign_base and first.cls.scope.source.is_installed :]
    return not any(isinstance(value, (Instance, Function, Bound)) for value in given)


def _only_fills_a_table(m: Machine, function: Function, arguments: Arguments) -> bool:
    """Whether a module hands plain data to plain code, for a global that it never reads itself."""
    frame, source = m.frame, m.frame.source
    if (
        frame.function
        or m.is_importing
        or function.source is source
        or not m.policy.takes_shortcuts
    ):
        return False
    name = _globals_assigned(source.tree).get(frame.node)
    return bool(
        name
        and function.owner is None
        and all(isinstance(value, (str, Dict)) for value in arguments.values())
        and not _may_bear_fruit(arguments)
        and not syntax.reads_variable(name, source.tree, source.file.text)
        and _is_plain_python(m, function.source, set())
    )


def _is_plain_python(m: Machine, source: Source, seen: set[Source]) -> bool:
    """Whether a module rests on the standard library alone, and so can make no array."""
    if source.is_stub or source.is_package or "importlib" in source.imported_packages:
        return False
    seen.add(source)
    m.reads.add(source.file)
    for name in source.imported_modules:
        if name.partition(".")[0] not in sys.stdlib_module_names:
            module = m.recall(m.modules.find(name, source.roots))
            inner = module.source if isinstance(module, Module) else None
            if inner is None or not (inner in seen or _is_plain_python(m, inner, seen)):
                return False
    return True


def _is_worth_a_glance(entered: Frame, arguments: Arguments) -> bool:
    """Whether a call has a rank or a number to go wrong with, or is the caller's own."""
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
    """Whether `value` is a tensor with a size that an operator could find to be wrong."""
    if type(value) is not TensorValue:
        return False
    return all(type(dim) is int for dim in value.dims) or any(
        dim >= _LEAST_TELLING_SIZE
        if type(dim) is int
        else type(dim) is Expr and any(s.kind not in FREE for s in dim.symbols)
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


@syntax.remembered
def _is_one_step(function: Any) -> bool:
    """Whether a function is a statement or two that calls nothing, like `def exists(x)`."""
    is_short = len(syntax.own_statements(function)) < 4
    return is_short and not any(type(node) is ast.Call for node in syntax.nodes_of(function))


@syntax.remembered
def _returns_its_argument(function: Any) -> bool:
    """Whether a function hands back the very thing that it was given first."""
    parameters = syntax.parameter_names(function)
    results = [s.value for s in syntax.own_statements(function) if isinstance(s, ast.Return)]
    if not results or not parameters or parameters[0] in syntax.rebound_names(function):
        return False
    return all(getattr(result, "id", None) == parameters[0] for result in results)


@syntax.remembered
def _globals_assigned(module: Any) -> dict[ast.AST | None, str]:
    """The name that each value is given, for the plain assignments of the top level."""
    single = [s for s in module.body if type(s) is ast.Assign and len(s.targets) == 1]
    return {s.value: s.targets[0].id for s in single if type(s.targets[0]) is ast.Name}

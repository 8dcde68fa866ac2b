"""Answers a call from an earlier call of the same function, on arguments just like these.

Models stack identical blocks, and loops call the same helpers again and again. A call is kept only
if it was costly, found nothing and changed nothing. It is matched by a `Likeness`, in which sizes
and values that are not known have no identity:

- If those are the very same ones too, and no less is known of them, the result stands.
- If they are others, it stands with those in their place, unless facts about them steered the call.
- Failing that, it still tells that a call which gave no shape will give none again.
"""

from __future__ import annotations

import ast
from typing import NamedTuple

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.evaluation.following import Stop
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state import copying, likeness
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.likeness import Likeness
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.record import OperatorCall
from shapecheck._engine.state.registry import BY_ARRAYS
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    Dict,
    External,
    Function,
    FunctionNode,
    Imported,
    Items,
    List,
    Many,
    Module,
    Origin,
    Scope,
    Value,
    is_constant,
    is_layer,
    parts_of,
)

# A cheaper call is quicker followed than recognised.
_LEAST_STEPS = 20
_MAX_RECORD = 2000
_MAX_DEPTH = 4


class _Memo(NamedTuple):
    # The outer variables that the call read, and what they were like.
    variables: list[tuple[Scope, str]]
    outer: Likeness
    unknowns: list[object]
    facts: Facts
    # One item, of which each use takes a copy. None if the result cannot be given twice.
    result: Many | None
    # Whether the result holds no size and no tensor.
    is_blank: bool
    # Whether a branch was ruled out by what was known of something unknown.
    was_steered: bool
    operators: list[OperatorCall]


class Start(NamedTuple):
    """The moment at which a call began."""

    state: State
    steps: int
    side_effects: tuple[int, ...]
    variables: int
    operators: int
    steered: int

    @staticmethod
    def now(m: Machine) -> Start:
        counts = len(m.variables_read), len(m.reporter.operators), m.steered
        return Start(m.snapshot(), m.budget.steps, _side_effects(m), *counts)


def recall(m: Machine, frame: Frame, arguments: Arguments) -> Value | Stop:
    """The result of the call that would run in `frame`, or why to skip it, or else MISSING."""
    function = frame.function
    memos: dict[object, _Memo] | None = m.memos.get(function)
    given = memos and likeness.of(m, _flat(arguments))
    if not (memos and given and function) or (memo := memos.get(_key(m, frame, given))) is None:
        return MISSING
    outer = _likeness_of_variables(m, memo.variables)
    if outer is None or outer.form != memo.outer.form:
        return MISSING
    unknowns = given.unknowns + outer.unknowns
    is_same = not unknowns or (unknowns == memo.unknowns and m.facts.extends(memo.facts))
    if memo.result is None or (memo.was_steered and not is_same):
        return Stop.NO_SHAPES if memo.is_blank else MISSING
    m.steered += memo.was_steered
    m.variables_read += memo.variables
    m.reporter.operators += memo.operators
    inputs = [value for value in arguments.values() if type(value) is TensorValue]
    receiver = frame.receiver
    origin = Origin(receiver.cls.name if is_layer(receiver) else function.name, m.site, inputs)
    return copying.renewed(
        m, memo.result, origin, None if is_same else dict(zip(memo.unknowns, unknowns, strict=True))
    )


def keep(m: Machine, frame: Frame, arguments: Arguments, start: Start, result: Value) -> None:
    """A call has been followed to its end."""
    if frame.function and _computed_defaults(frame.function.node):
        # This comes first, since a call around this one may be kept even if this one is not.
        m.variables_read += _variables_of_defaults(frame.function)
    if m.budget.steps - start.steps < _LEAST_STEPS or not m.policy.takes_shortcuts:
        return
    if m.budget.is_exhausted or _side_effects(m) != start.side_effects:
        return
    born = start.state.version.sealed
    is_reusable, is_blank = _is_reusable(result, born), _is_blank(result)
    if not (is_reusable or is_blank) or m.heap.has_changed(start.state.version):
        return
    read = dict.fromkeys(m.variables_read[start.variables :])
    variables = [variable for variable in read if variable[0].born < born]
    given, outer = (
        likeness.of(m, _flat(arguments), start.state),
        _likeness_of_variables(m, variables, start.state),
    )
    if given and outer:
        m.memos.setdefault(frame.function, {})[_key(m, frame, given)] = _Memo(
            variables,
            outer,
            given.unknowns + outer.unknowns,
            m.facts,
            copying.template(m, result, born) if is_reusable else None,
            is_blank,
            m.steered > start.steered,
            _record_since(m, start),
        )


@syntax.remembered
def _computed_defaults(node: FunctionNode) -> dict[ast.expr, list[str]]:
    """The defaults that are not literals, with the names in each."""
    defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
    return {d: syntax.names_in(d) for d in defaults if type(d) is not ast.Constant}


def _variables_of_defaults(function: Function) -> list[tuple[Scope, str]]:
    """Where the defaults come from. One that is already evaluated gets a variable to hold it."""
    variables = []
    for default, names in _computed_defaults(function.node).items():
        if default in function.defaults:
            holder = Scope(function.source)
            holder.born, holder.slots[""] = function.scope.born, function.defaults[default]
            variables.append((holder, ""))
            continue
        scope: Scope | None = function.scope
        while scope is not None and scope.module is None:
            variables += [(scope, n) for n in names if type(scope.slots.get(n)) is not Imported]
            scope = scope.parent
    return variables


def _record_since(m: Machine, start: Start) -> list[OperatorCall]:
    """Memos inside memos can double the record at each level, so a long one drops its repeats."""
    calls = m.reporter.operators[start.operators :]
    return calls if len(calls) <= _MAX_RECORD else list({id(call): call for call in calls}.values())


def _flat(arguments: Arguments) -> Items:
    return (arguments.positional, *arguments.keywords.items(), arguments.open)


def _key(m: Machine, frame: Frame, given: Likeness) -> object:
    modes = *m.modes.items(), *map(m.default_float, BY_ARRAYS), m.heap.imports_changed()
    effort = m.policy.is_exhaustive, frame.is_speculative, not m.reporter.quiet
    return given.form, modes, effort, len(frame.scope.top.stars)


def _side_effects(m: Machine) -> tuple[int, ...]:
    """Counts of what a call may leave behind, besides facts and writes."""
    reporter = m.reporter
    return (
        len(reporter.entries),
        reporter.withheld,
        reporter.failures,
        reporter.overruns,
        m.stops,
        *map(len, m.handlers),
    )


def _likeness_of_variables(
    m: Machine, variables: list[tuple[Scope, str]], start: State | None = None
) -> Likeness | None:
    return likeness.of(
        m, tuple([scope.slots.get(name, MISSING) for scope, name in variables]), start
    )


def _is_reusable(value: Value, born: int, depth: int = _MAX_DEPTH) -> bool:
    """Whether a result is new, or cannot change, so that a copy of it is as good."""
    if isinstance(value, (TensorValue, Unknown, List, Dict)) and value.born < born:
        return False
    if type(value) is List and (value.plans or value.view_of):
        return False
    if (parts := parts_of(value)) is not None:
        return (
            depth > 0
            and type(value) is not Choice
            and all(_is_reusable(part, born, depth - 1) for part in parts)
        )
    if isinstance(value, TensorValue):
        # A copy forgets what it may be another name for: an older tensor, or another part.
        original = _original_of(value)
        is_alone = original is value or (depth == _MAX_DEPTH and original.born > born)
        return is_alone and not value.role
    return is_constant(value) or isinstance(value, (Unknown, Expr, DType, Module, External))


def _original_of(tensor: TensorValue) -> TensorValue:
    """The earliest tensor that may be this very one, as `x` may be `x.float()`."""
    while isinstance(origin := tensor.source, Origin) and origin.label in idioms.MAY_GIVE_SELF:
        if not (origin.inputs and isinstance(origin.inputs[0], TensorValue)):
            break
        tensor = origin.inputs[0]
    return tensor


def _is_blank(value: Value, depth: int = _MAX_DEPTH) -> bool:
    """Whether a result holds no size and no tensor."""
    if (parts := parts_of(value)) is not None:
        return depth > 0 and all(_is_blank(part, depth - 1) for part in parts)
    return value is None or isinstance(value, (Unknown, Claim, Module, External))

"""Calls, whatever is called: functions are followed, stubs consulted, and the rest left unknown.

A followed call runs its body in a new frame, on the caller's own values. So a function needs no
summary and no annotation, and a mistake shows with the sizes that really reach it.
"""

from __future__ import annotations

import ast
from functools import partial
from typing import Any

from shapecheck._algebra.sizes import tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.arrays import stub_calls
from shapecheck._engine.contracts import checks
from shapecheck._engine.evaluation import (
    expressions,
    following,
    import_effects,
    memoisation,
    statements,
)
from shapecheck._engine.objects import attributes, binding, candidates, externals, tensors
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state import branches, forgetting, iterators, joins, keeping
from shapecheck._engine.state.budget import Abandoned
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import YIELDED, Frame, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Bound,
    Choice,
    Class,
    External,
    Function,
    Instance,
    List,
    ListKind,
    Module,
    Scope,
    Value,
)

# The names by which a function may raise `StopIteration`.
_STOPPING = frozenset(("next", "StopIteration"))


def call(m: Machine, callee: Value, arguments: Arguments, is_used: bool = True) -> Value:
    """`is_used` is false where the result is dropped."""
    m.step()
    while type(callee := m.present(callee)) is Bound:
        callee, arguments = callee.with_more(arguments)
    if type(callee) is Function:
        if callee.source.is_stub and syntax.is_placeholder(callee.node):
            return stub_calls.call(m, callee, arguments)
        return _follow(m, callee, arguments, is_used)
    if type(callee) is External:
        if callee.name.rpartition(".")[2] in idioms.EXPECT_FAILURE:
            return _expect_failure(m, arguments)
        return externals.call(m, callee.name, arguments)
    if type(callee) is Class:
        return _instantiate(m, callee, arguments)
    if type(callee) is Choice:
        return branches.for_each_option(m, callee, partial(call, m, arguments=arguments))
    if isinstance(callee, Instance):
        found = attributes.special_method(m, callee, "__call__")
        if found is not MISSING:
            return call(m, found, arguments)
    for library in LIBRARIES:
        if (result := library.call(m, callee, arguments)) is not MISSING:
            return result
    if not isinstance(callee, Unknown):
        return forgetting.give_up(
            m, arguments, m.unknown(Cause.UNDECIDED, "what is called is not known")
        )
    return _call_unknown(m, callee, arguments)


def _call_unknown(m: Machine, callee: Unknown, arguments: Arguments) -> Value:
    if callee.promise:
        result = checks.call_promised(m, callee.promise, arguments, callee)
        forgetting.give_up(m, arguments, callee.derived())
        return result
    if callee.last_name in idioms.EXPECT_FAILURE:
        return _expect_failure(m, arguments)
    if callee.last_name in idioms.ATTRIBUTE_SETTERS and isinstance(
        arguments.first, (Class, Module)
    ):
        for name in arguments.positional[1:2]:
            attributes.store(m, arguments.first, name, callee.derived())
    owner, name = callee.owner, callee.last_name
    if isinstance(owner, Unknown) and owner.kind is None and name in idioms.LOGGING_METHODS:
        keeping.show(m, arguments.values())
        return callee.derived()
    result = _allow_for_unknown(m, callee, arguments)
    return m.unseen(name, result) if _is_operator(owner, name) else result


def _allow_for_unknown(m: Machine, callee: Unknown, arguments: Arguments) -> Unknown:
    """Forget what a call may change: its receiver, its arguments, and what they may alias."""
    owner = callee.owner
    if isinstance(owner, Unknown) and tensors.is_in_place(callee.last_name):
        tensors.change_in_place(m, owner, callee.last_name)
    callbacks = forgetting.hand_over(m, arguments.values(), callee)
    if callee.callbacks:
        keeping.call_wrapped(m, callee, arguments)
    callee.forget_state()
    forgetting.forget_receiver(m, owner)
    if type(owner) is Unknown and (owner.may_be or owner.within):
        candidates.call_method(m, owner, callee.last_name)
    if callee.may_be:
        candidates.call(m, callee, arguments)
    if callee.may_be_method_of and not arguments.values():
        candidates.call_any_method(m, callee.may_be_method_of)
    if type(owner) is Unknown and (m.lent or m.heap.rewritten):
        keeping.call_method(m, owner, callee.last_name)
    result = keeping.give(m, callee.site, arguments, callee.derived())
    if callbacks:
        result.callbacks = callbacks
    return result


def _is_operator(owner: Value, method: str) -> bool:
    """Whether a method that is not followed is one that makes an array."""
    if type(owner) is Unknown and not owner.is_operand:
        return owner.kind is None and method in idioms.ARRAY_ONLY_METHODS
    return isinstance(owner, (Unknown, TensorValue)) and method not in idioms.GIVE_NO_ARRAY


def _expect_failure(m: Machine, arguments: Arguments) -> Value:
    m.meant_to_fail.update(value.node for value in arguments.values() if type(value) is Function)
    manager = m.unknown(Cause.NOT_MODELLED, "it expects a failure")
    manager.may_suppress = True
    return forgetting.give_up(m, arguments, manager, objects=False)


def run_body(m: Machine, function: Function) -> Value:
    """Run `function` in the present frame, and continue from all its returns."""
    if m.observer is None:
        return _run_body(m, function)
    m.observer.entered(m)
    result = _run_body(m, function)
    m.observer.left(m, result)
    return result


def _run_body(m: Machine, function: Function) -> Value:
    frame, node = m.frame, function.node
    if isinstance(node, ast.Lambda):
        return expressions.evaluate(m, node.body)
    gathered = None
    if function.source.file.may_use("yield") and syntax.is_generator(node):
        gathered = frame.scope.slots[YIELDED] = List((), ListKind.ITERATOR)
    try:
        statements.run_block(m, node.body)
        if not frame.returns:
            return gathered
        frame.returns.append(m.snapshot())
    except PathEnds:
        pass
    value = joins.merge(m, frame.returns)
    return value if gathered is None else gathered


def new_frame(function: Function, values: dict[str, Value]) -> Frame:
    frame = Frame(Scope(function.source, function.scope), function)
    frame.scope.slots.update(values)
    frame.node = function.node
    by_position = syntax.layout_of(function.node).by_position
    frame.receiver = values[by_position[0]] if by_position else MISSING
    return frame


def _follow(m: Machine, function: Function, arguments: Arguments, is_used: bool) -> Value:
    if function.is_patched or function in m.world.slots:
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{function.title} was changed as an object")
        _skip(m, function, arguments, cause)
        return cause
    values = binding.bind(m, function, arguments)
    if values is None:
        return forgetting.give_up(
            m,
            arguments,
            m.unknown(Cause.BAD_ARGUMENTS, f"the arguments do not fit {function.title}"),
        )
    source = function.source
    if not source.is_stub and source.file.may_use("yield") and syntax.is_generator(function.node):
        # Its code may be run more than once, each time in a new frame.
        made = iterators.make(
            m,
            values.values(),
            lambda: _enter(m, function, new_frame(function, values), arguments, is_used),
        )
        if _cleans_up(function.node):
            # Python closes a generator whenever the last reference to it goes.
            with m.heap.at_any_time():
                iterators.pass_on(m, made)
        return made
    frame = new_frame(function, values)
    result = _enter(m, function, frame, arguments, is_used)
    frame.scope.end()
    if type(function.node) is ast.AsyncFunctionDef and not _is_awaited(m):
        # Its body has been run now, and really runs at some later time.
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{function.title} runs later")
        forgetting.hand_over(m, (Bound(function, arguments),), cause)
    return result


@syntax.remembered
def _cleans_up(generator: Any) -> bool:
    """Whether code of a generator runs if it is closed half way."""
    return any(
        (type(s) is ast.With or getattr(s, "finalbody", None) or getattr(s, "handlers", None))
        and syntax.has_yield(s)
        for s in syntax.own_statements(generator)
    )


@syntax.remembered
def _awaited(function: Any) -> set[ast.expr]:
    return {node.value for node in syntax.nodes_of(function) if type(node) is ast.Await}


def _is_awaited(m: Machine) -> bool:
    caller = m.frame.function
    return caller is not None and m.frame.node in _awaited(caller.node)


def _enter(
    m: Machine, function: Function, frame: Frame, arguments: Arguments, is_used: bool
) -> Value:
    """Check the arguments, then run the call, answer it from a memo, or give it up."""
    reported, frame.arguments = m.reporter.reported, arguments
    if m.reporter.quiet and following.only_documents(function, frame.receiver):
        return frame.receiver
    if not checks.check_arguments(m, frame):
        return m.after_error()
    frame.is_speculative = following.is_speculative(m, function, arguments, is_used)
    frame.deadline = following.deadline(m, function)
    if m.handlers and m.reporter.quiet:
        m.meant_to_fail.add(function.node)
    if reason := following.reason_to_stop(m, frame, arguments, is_used):
        return _given_up(m, function, frame, arguments, reason)
    # An iterator's plan must record all that its code reads, which a memo would skip.
    may_recall = function in m.memos and not m.planning
    known = memoisation.recall(m, frame, arguments) if may_recall else MISSING
    if isinstance(known, following.Stop):
        return _given_up(m, function, frame, arguments, known)
    return _run_call(m, function, frame, arguments, reported) if known is MISSING else known


def _run_call(
    m: Machine, function: Function, frame: Frame, arguments: Arguments, reported: int
) -> Value:
    """Run the body. `reported` is the count of errors from before the arguments were checked."""
    began, allowed = memoisation.Start.now(m), frame.deadline - m.budget.speculated
    # Born after `start`, the callee's variables need no undo log and do not count as side effects.
    start, frame.scope.born = began.state, tick()
    if m.frame.function is None and function.scope is m.frames[0].scope:
        m.first_calls.setdefault(function, start)
    try:
        result = _run_in(m, frame, function)
    except Abandoned:
        m.budget.abandoned[function.node] = max(allowed, m.budget.abandoned.get(function.node, 0))
        if m.frame.is_speculative and m.budget.speculated > m.frame.deadline:
            raise
        m.restore(start)
        del m.reporter.operators[began.operators :]
        return _given_up(m, function, frame, arguments, following.Stop.NOT_WORTH_IT)
    except PathEnds:
        if _ends_callers_path(m, function):
            raise
        m.restore(start)
        result = forgetting.give_up(
            m, arguments, m.unknown(Cause.ERROR, f"{function.title} does not return")
        )
        return checks.declared_result(m, frame, result)
    # The items of a generator that come before its failure are as good as ever.
    if m.reporter.reported > reported and YIELDED not in frame.scope.slots:
        return checks.declared_result(m, frame, m.after_error())
    if not function.source.is_stub:
        following.note_outcome(m, function, arguments, began.steps, began.operators, result)
        memoisation.keep(m, frame, arguments, began, result)
    return result


def _ends_callers_path(m: Machine, function: Function) -> bool:
    """Whether a call that always raises ends its caller's path, or only gives an unknown.

    Ending the caller's only path would leave the rest of its code unchecked. An abstract method is
    overridden in a real run, and a generator raises only once its items are asked for.
    """
    if m.raised == "NotImplementedError" or syntax.is_generator(function.node):
        return False
    has_other_way = m.handlers or any(outer.forks for outer in m.frames)
    is_refusal = m.raised == "SystemExit" and m.default_run and m.default_run.is_particular
    return bool(has_other_way or is_refusal)


def _run_in(m: Machine, frame: Frame, function: Function) -> Value:
    m.enter(frame)
    try:
        return run_body(m, function)
    finally:
        m.leave()


def _given_up(
    m: Machine, function: Function, frame: Frame, arguments: Arguments, reason: following.Stop
) -> Value:
    if following.hands_back(function, frame.receiver):
        return frame.receiver
    cause = m.unknown(reason.cause, f"{function.title} {reason.value}")
    if reason is following.Stop.NOT_WORTH_IT:
        cause.operands = arguments.values()
    if reason.cause is Cause.BUDGET and (m.budget.is_exhausted or not frame.is_speculative):
        m.budget.note_cut(m.frames[0].node, cause.detail)
    if not syntax.is_placeholder(function.node):
        _skip(m, function, arguments, cause)
    return checks.declared_result(m, frame, cause)


def _skip(m: Machine, function: Function, arguments: Arguments, cause: Unknown) -> None:
    """Allow for whatever a call that is not followed may do."""
    forgetting.forget_effects(m, function, arguments, cause)
    import_effects.allow_for(m, function)
    m.stops += bool(m.planning) and not _STOPPING.isdisjoint(syntax.names_in(function.node))


def _instantiate(m: Machine, cls: Class, arguments: Arguments) -> Value:
    for library in LIBRARIES:
        if (made := library.instantiate(m, cls, arguments)) is not MISSING:
            return made
    if cls.is_array_subclass:
        return forgetting.give_up(
            m, arguments, m.unknown(Cause.NOT_MODELLED, f"{cls.name} may redefine any operator")
        )
    if cls.metaclass and attributes.in_classes(m, cls.metaclass.mro, "__call__") is not MISSING:
        cause = m.unknown(Cause.NOT_FOLLOWED, f"the metaclass of {cls.name} makes its instances")
        return forgetting.give_up(m, arguments, cause)
    new = attributes.in_classes(m, cls.mro, "__new__")
    instance = Instance(cls, m.site)
    if new is not MISSING:
        made = call(m, getattr(new, "function", new), arguments.after(cls))
        if not (isinstance(made, Instance) and cls in made.cls.mro):
            return made
        instance = made
    if type(finaliser := attributes.in_classes(m, cls.mro, "__del__")) is Function:
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{finaliser.title} may run at any time")
        forgetting.hand_over(m, (finaliser,), cause)
    reported, instance.is_definite = m.reporter.reported, following.are_definite(arguments)
    instance.has_numbers = following.has_numbers(arguments)
    _initialise(m, instance, arguments)
    return m.after_error() if m.reporter.reported > reported else instance


def _initialise(m: Machine, instance: Instance, arguments: Arguments) -> None:
    found = attributes.special_method(m, instance, "__init__")
    if found is not MISSING:
        call(m, found, arguments)
    elif arguments.values() or arguments.open:
        cause = m.unknown(
            Cause.NOT_FOLLOWED, f"the constructor of {instance.cls.name} is not followed"
        )
        m.heap.write(instance, REST, forgetting.give_up(m, arguments, cause, objects=False))

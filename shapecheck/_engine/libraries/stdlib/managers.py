"""`contextlib`. Each manager is a plain object that holds its own `__enter__` and `__exit__`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from shapecheck._engine.evaluation import calls, contexts, expressions, names, statements
from shapecheck._engine.libraries.stdlib import PASSES_ON, functions
from shapecheck._engine.objects import binding, reflection
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state import forgetting, joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Arguments,
    Bound,
    External,
    Function,
    Instance,
    Value,
    method,
)

# With a manager, the key of what leaving it does besides after an exception.
_ON_ERROR = "on error"
_MAX_DEPTH = 32


class _NotFollowed(Exception):
    """It is not known at which `yield` a generator stops."""


def new_manager(m: Machine, enter: str, given: Arguments) -> Instance:
    """Entering it calls the native `enter` with the manager and `given`."""
    manager = reflection.namespace(m, {})
    manager.slots["__enter__"] = Bound(External(enter), given.after(manager))
    manager.slots["__exit__"] = method(External("contextlib.leave"), manager)
    return manager


def on_exit(m: Machine, manager: Value, action: Callable[[], object]) -> None:
    m.exits.setdefault(manager, []).append(action)


@native("contextlib.leave", raw=True)
def _leave(m: Machine, arguments: Arguments) -> None:
    # They are kept, since each path out of a block leaves it.
    for action in m.exits.get(arguments.first, [])[::-1]:
        action()
    if any(error is not None for error in arguments.positional[1:]):
        for action in m.exits.get((arguments.first, _ON_ERROR), []):
            action()


@native("contextlib.contextmanager", "contextlib.asynccontextmanager")
def _context_manager(m: Machine, function: Value) -> Value:
    return functions.wrapper("contextlib.manager", function)


@native("contextlib.manager", raw=True)
def _manager(m: Machine, arguments: Arguments) -> Value:
    function = arguments.first
    if not isinstance(function, Function):
        return forgetting.give_up(m, arguments, _not_followed(m))
    manager = new_manager(m, "contextlib.start", arguments)
    manager.slots[PASSES_ON] = False
    manager.slots[contexts.MAY_SUPPRESS] = _may_catch(function)
    return manager


def _may_catch(function: Function) -> bool:
    return any(map(_catches, syntax.own_statements(function.node)))


def _catches(node: ast.stmt) -> bool:
    if isinstance(node, ast.With):
        return any(syntax.last_name(i.context_expr) in idioms.EXPECT_FAILURE for i in node.items)
    return isinstance(node, ast.Try) and bool(node.handlers)


def _not_followed(m: Machine) -> Unknown:
    return m.unknown(Cause.NOT_FOLLOWED, "a context manager is not followed")


@native("contextlib.start", raw=True)
def _start(m: Machine, arguments: Arguments) -> Value:
    """Run a generator up to its `yield`, and keep the rest for the exit."""
    manager, function = arguments.positional[:2]
    assert isinstance(function, Function)
    given = arguments.without_first(2)
    start, modes, values = m.snapshot(), m.modes, binding.bind(m, function, given)
    is_recursive = any(frame.function is function for frame in m.frames)
    if values is not None and len(m.frames) < _MAX_DEPTH and not is_recursive:
        frame, later = calls.new_frame(function, values), list[Callable[[], object]]()
        frame.is_speculative, frame.deadline = m.frame.is_speculative, m.frame.deadline
        with suppress(_NotFollowed, PathEnds), m.inside(frame):
            value = _run_to_yield(m, syntax.body_of(function.node), later)
            m.exits[manager] = [partial(setattr, m, "modes", modes)]
            on_exit(m, manager, partial(_resume, m, frame, later))
            if _may_catch(function):
                on_exit(m, (manager, _ON_ERROR), partial(_forget, m, function, given))
            return value
    m.restore(start)
    m.modes, cause = modes, _not_followed(m)
    _forget(m, function, given)
    m.exits[manager] = [partial(_forget, m, function, given)]
    contexts.switch_modes(m, cause)
    return cause


def _forget(m: Machine, function: Function, given: Arguments) -> None:
    cause = _not_followed(m)
    forgetting.forget_effects(m, function, given, cause)
    forgetting.forget(m, (function,), cause)


def _run_to_yield(m: Machine, block: list[ast.stmt], later: list[Callable[[], object]]) -> Value:
    """`later` gains what is left to do, last first."""
    for index, node in enumerate(block):
        if not syntax.has_yield(node):
            statements.execute(m, node)
            continue
        m.frame.node, rest = node, block[index + 1 :]
        if isinstance(node, ast.If):
            verdict = m.decide(expressions.condition(m, node.test))
            if verdict is None:
                break
            return _run_to_yield(m, [*(node.body if verdict else node.orelse), *rest], later)
        later.append(partial(statements.run_block, m, rest))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield):
            return expressions.evaluate(m, node.value.value) if node.value.value else None
        if isinstance(node, ast.Try):
            later.append(partial(statements.run_block, m, [*node.orelse, *node.finalbody]))
            return _run_to_yield(m, node.body, later)
        if not isinstance(node, ast.With):
            break
        for item in node.items:
            inner = m.present(expressions.evaluate(m, item.context_expr))
            entered = contexts.enter(m, inner)
            later.append(partial(contexts.leave, m, inner))
            if item.optional_vars:
                names.assign(m, item.optional_vars, entered)
        return _run_to_yield(m, node.body, later)
    raise _NotFollowed


def _resume(m: Machine, frame: Frame, later: list[Callable[[], object]]) -> None:
    frame.returns, frame.deadline = [], m.frame.deadline
    with m.inside(frame):
        with suppress(PathEnds):
            for action in reversed(later):
                action()
            frame.returns.append(m.snapshot())
        joins.merge(m, frame.returns)


@native("contextlib.nullcontext")
def _null_context(m: Machine, enter_result: Value = None) -> Value:
    return new_manager(m, "contextlib.give", Arguments((enter_result,)))


@native("contextlib.give", raw=True)
def _give(m: Machine, arguments: Arguments) -> Value:
    return arguments.positional[-1]


@native("contextlib.ExitStack")
def _exit_stack(m: Machine) -> Value:
    stack = new_manager(m, "contextlib.give", Arguments())
    stack.slots[contexts.MAY_SUPPRESS] = None
    for name in ("enter_context", "callback", "close"):
        stack.slots[name] = method(External(f"contextlib.ExitStack.{name}"), stack)
    return stack


@native("contextlib.ExitStack.enter_context")
def _enter_context(m: Machine, stack: Value, cm: Value) -> Value:
    on_exit(m, stack, partial(setattr, m, "modes", m.modes))
    entered = contexts.enter(m, cm)
    if not m.frame.is_certain:
        # Modes are not joined, and some paths do not enter it.
        contexts.switch_modes(m, _not_followed(m))
    on_exit(m, stack, partial(contexts.leave, m, cm))
    return entered


@native("contextlib.ExitStack.callback")
def _callback(m: Machine, stack: Value, callback: Value, /, *given: Value, **named: Value) -> Value:
    is_certain = m.frame.is_certain

    def run() -> None:
        start = m.snapshot()
        with m.silenced(not is_certain):
            m.call(callback, Arguments(given, named))
        if not is_certain:
            joins.merge(m, [start, m.snapshot()])

    on_exit(m, stack, run)
    return callback


@native("contextlib.ExitStack.close")
def _close(m: Machine, stack: Value) -> None:
    _leave(m, Arguments((stack,)))
    m.exits.pop(stack, None)


@native("contextlib.decorated", raw=True)
def _decorated(m: Machine, arguments: Arguments) -> Value:
    manager, function, *rest = arguments.positional
    slots, modes = getattr(manager, "slots", {}), m.modes
    try:
        entered = contexts.enter(m, manager)
        rest += [entered] if slots.get(PASSES_ON) is True else []
        with m.silenced(slots.get(contexts.MAY_SUPPRESS) is True):
            result = m.call(function, Arguments(tuple(rest), arguments.keywords, arguments.open))
        contexts.leave(m, manager)
    finally:
        m.modes = modes
    return result

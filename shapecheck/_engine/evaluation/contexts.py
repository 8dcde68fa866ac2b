"""`try` and `with`: code whose failure may be expected, and code that runs in another mode."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from shapecheck._engine.evaluation import calls, expressions, imports, names, statements
from shapecheck._engine.objects import attributes
from shapecheck._engine.source import idioms, intents, syntax
from shapecheck._engine.state import forgetting, joins, raising, stages
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Catch, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.record import Outcome
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    External,
    Function,
    Instance,
    List,
    Value,
    parts_of,
)

# No wrong shape or dtype raises one of these.
_UNRELATED = {
    *("ImportError", "ModuleNotFoundError", "KeyboardInterrupt", "StopIteration", "SystemExit"),
    *("FileNotFoundError", "OSError", "IOError", "TimeoutError", "MemoryError"),
}


# The attribute in which a library's context manager says whether it may swallow an exception. None
# means that this depends on the managers that its block hands it, as for an `ExitStack`.
MAY_SUPPRESS = "<may suppress>"


def run_try(m: Machine, node: ast.Try) -> None:
    if not node.finalbody:
        _run_handled(m, node)
        return
    body = partial(_run_handled, m, node)
    if _swallows(node):
        body = partial(_suppressing, m, body, Catch([None], m.frame.scope))
    _finally(m, body, lambda: statements.run_block(m, node.finalbody))


@syntax.remembered
def _swallows(node: ast.Try) -> bool:
    """Whether its `finally` may return or jump, which drops an exception."""
    inner = [one for statement in node.finalbody for one in syntax.statements_in(statement)]
    loops = [one for one in inner if isinstance(one, (ast.For, ast.While))]
    in_loops = {one for loop in loops for top in loop.body for one in syntax.statements_in(top)}
    return any(
        isinstance(one, ast.Return)
        or (isinstance(one, (ast.Break, ast.Continue)) and one not in in_loops)
        for one in inner
    )


def _suppressing(m: Machine, body: Callable[[], None], catch: Catch) -> None:
    """Continue from the end of `body`, and from wherever it may raise."""
    ends, raised = _attempt(m, body, catch)
    joins.merge(m, raised + ends)


def _finally(
    m: Machine,
    body: Callable[[], None],
    last: Callable[[], None],
    on_error: Callable[[], None] | None = None,
    has_effects: bool = True,
) -> None:
    """Run `last` at the end of `body`, and wherever it returns, jumps or raises.

    After an exception a context manager runs `on_error` instead. If that `has_effects` which an
    outer handler may see, the exception is taken to come from any point of `body`.
    """
    frame = m.frame
    exits = [frame.returns]
    exits += [frame.loops[-1].breaks, frame.loops[-1].continues] if frame.loops else []
    counts = [len(states) for states in exits]
    raised = m.handlers[-1] if m.handlers else []
    earlier = len(raised)
    ends: list[State] = []
    if m.handlers and has_effects:
        ends, midway = stages.run(m, start := m.snapshot(), body)
        raised += [start, *midway, *ends]
    else:
        with suppress(PathEnds):
            body()
            ends.append(m.snapshot())
    if len(raised) > earlier:
        _before_raising(m, raised, earlier, on_error or last, may_fail=bool(on_error))
    for states, count in zip(exits, counts, strict=True):
        _before_leaving(m, states, count, last)
    joins.merge(m, ends)
    last()


def _before_raising(
    m: Machine, raised: list[State], first: int, action: Callable[[], None], may_fail: bool
) -> None:
    """Run `action` once on the paths in `raised[first:]`, which then go on to their handler.

    If it `may_fail` itself, the handler may also meet the state from before it.
    """
    leaving, raised[first:] = raised[first:], []
    exception = m.raised
    joins.merge(m, leaving)
    if may_fail:
        raised.append(m.snapshot())
    with suppress(PathEnds), m.forked(), m.silenced():
        action()
        raised.append(m.snapshot())
    m.raised = exception


def _before_leaving(m: Machine, exits: list[State], first: int, action: Callable[[], None]) -> None:
    """Run `action` on each return or jump in `exits[first:]`, which then goes on its way."""
    leaving, exits[first:] = exits[first:], []
    for state in leaving:
        m.restore(state)
        with suppress(PathEnds):
            action()
            exits.append(m.same_exit(state))


def run_with(m: Machine, node: ast.With, index: int = 0) -> None:
    if index == len(node.items):
        statements.run_block(m, node.body)
        return
    item = node.items[index]
    manager = m.present(expressions.evaluate(m, item.context_expr))
    m.frame.node = item.context_expr
    outer = m.modes

    def body() -> None:
        run_with(m, node, index + 1)

    def guarded() -> None:
        is_listed = syntax.last_name(item.context_expr) in idioms.CATCH_ARGUMENTS
        catch = Catch(getattr(item.context_expr, "args", [None]), m.frame.scope)
        # A test that expects a failure wants no finding at all.
        with m.silenced(not is_listed):
            _suppressing(m, body, catch)

    try:
        entered = _call_special(m, manager, "__enter__")
        switch_modes(m, None if syntax.last_name(item.context_expr) == "open" else manager)
        if item.optional_vars:
            names.assign(m, item.optional_vars, entered)
        may_fail = expects_failure(m, item.context_expr) or _may_suppress(m, manager, node, item)
        _finally(
            m,
            guarded if may_fail else body,
            lambda: leave(m, manager, may_fail),
            lambda: leave(m, manager, True),
            has_effects=bool(m.handlers) and _runs_code_on_exit(m, manager),
        )
    finally:
        m.modes = outer


def _runs_code_on_exit(m: Machine, manager: Value) -> bool:
    return isinstance(manager, Instance) and (not manager.cls.is_stub or manager in m.exits)


def enter(m: Machine, manager: Value) -> Value:
    """Enter `manager` outside a `with` statement. The caller must restore `m.modes`."""
    entered = _call_special(m, manager, "__enter__")
    switch_modes(m, manager)
    return entered


def leave(m: Machine, manager: Value, may_have_raised: bool = False) -> None:
    error = m.unknown(Cause.ERROR, "it is an exception") if may_have_raised else None
    _call_special(m, manager, "__exit__", *[error and error.derived() for _ in range(3)])


def switch_modes(m: Machine, manager: Value) -> None:
    for library in LIBRARIES:
        m.modes = {**m.modes, **library.modes_under(m, manager)}


def under(m: Machine, manager: Value, action: Callable[[], Value]) -> Value:
    """Run `action` in the modes that `manager` sets."""
    outer = m.modes
    switch_modes(m, manager)
    try:
        return action()
    finally:
        m.modes = outer


def expects_failure(m: Machine, node: ast.expr) -> bool:
    """Whether a context manager or a decorator is a test's way to say that code must fail."""
    while isinstance(node, ast.Call):
        node = node.func
    value = m.look_up(node.id, m.frame.scope) if isinstance(node, ast.Name) else MISSING
    name = value.name.rpartition(".")[2] if isinstance(value, External) else syntax.last_name(node)
    return name in idioms.EXPECT_FAILURE


def _run_handled(m: Machine, node: ast.Try) -> None:
    if not node.handlers or _imports_succeed(m, node.body):
        statements.run_block(m, [*node.body, *node.orelse])
        return
    handlers = [h for h in node.handlers if not _reports_a_crash(m, node, h)]
    classes = [handler.type for handler in handlers if _may_catch_shape_errors(handler)]
    catch, failures = Catch(classes, m.frame.scope) if classes else None, m.reporter.failures
    recorded, unfollowed = len(m.reporter.operators), m.unfollowed
    ends, raised = _attempt(m, lambda: statements.run_block(m, node.body), catch)
    exits = []
    if ends:
        m.restore(ends[0])
        # The `else` may never run if something in the body is not known to succeed.
        is_in_doubt = catch is not None and (
            bool(catch.raised)
            or m.reporter.failures > failures
            or m.unfollowed > unfollowed
            or any(call.outcome is not Outcome.PROVED for call in m.reporter.operators[recorded:])
        )
        with suppress(PathEnds), m.forked(bool(catch)), m.silenced(is_in_doubt):
            statements.run_block(m, node.orelse)
            exits.append(m.snapshot())
    joins.merge(m, raised + ends)
    entry = m.snapshot()
    for handler in node.handlers:
        m.restore(entry)
        with suppress(PathEnds), m.forked(), m.silenced():
            if handler.name:
                names.bind(m, handler.name, m.unknown(Cause.ERROR, "it is an exception"))
            statements.run_block(m, handler.body)
            exits.append(m.snapshot())
    joins.merge(m, exits)


def _attempt(
    m: Machine, body: Callable[[], None], catch: Catch | None
) -> tuple[list[State], list[State]]:
    """The state at the end of `body` if it gets there, and those from which it may raise."""
    raised = [m.snapshot()]
    m.handlers.append(raised)
    outer, m.catches = m.catches, [*m.catches, catch] if catch else m.catches
    try:
        with m.silenced(bool(catch)):
            ends, midway = stages.run(m, raised[0], body)
        raised += midway
        return ends, raised
    finally:
        m.handlers.pop()
        # The handlers here may not be for what was raised.
        for outer_raised in m.handlers[-1:]:
            outer_raised += raised[1:]
        m.catches = outer


def _imports_succeed(m: Machine, body: list[ast.stmt]) -> bool:
    """Whether `body` only imports what is known to be there, and sets flags that say so."""
    source = m.frame.source
    wanted: list[tuple[str, str]] = []
    for node in body:
        if isinstance(node, ast.Import):
            wanted += [(alias.name, "*") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            wanted += [(source.absolute_name(node), alias.name) for alias in node.names]
        elif not (isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)):
            return False
    return bool(wanted) and all(imports.exists(m, *pair, source.roots) for pair in wanted)


def _may_catch_shape_errors(handler: ast.ExceptHandler) -> bool:
    kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    passes_on = intents.only_raises(handler.body)
    return not passes_on and bool(
        {*map(syntax.last_name, kinds)} - _UNRELATED - idioms.UNRELATED_EXCEPTIONS
    )


def _reports_a_crash(m: Machine, node: ast.Try, handler: ast.ExceptHandler) -> bool:
    """Whether a handler around the whole of a program only shows the traceback before it ends."""
    function = m.frame.function
    if not (m.default_run and function and len(m.frames) == 2):
        return False
    body = [s for s in syntax.body_of(function.node) if not isinstance(s, ast.Return)]
    names = {syntax.last_name(call) for call in syntax.calls_and_stores(handler)}
    return (
        body[-1:] == [node]
        and not names.isdisjoint(idioms.SHOW_TRACEBACK)
        and not m.frames[0].loops
    )


def _may_suppress(m: Machine, manager: Value, node: ast.With, item: ast.withitem) -> bool:
    if isinstance(manager, Choice):
        return any(_may_suppress(m, option, node, item) for _, option in manager.options)
    if isinstance(manager, Unknown):
        # A test may be given the failure that it is to expect.
        parameters = syntax.parameter_names(m.frame.function.node) if m.frame.function else []
        name = getattr(item.context_expr, "id", "")
        return manager.may_suppress or name in parameters
    if not isinstance(manager, Instance):
        return False
    if manager.slots.get(MAY_SUPPRESS, False) is None:
        calls_made = [call for call in syntax.calls_and_stores(node) if type(call) is ast.Call]
        return any(expects_failure(m, given) for call in calls_made for given in call.args)
    if manager.slots.get(MAY_SUPPRESS):
        return True
    leave = attributes.in_classes(m, manager.cls.mro, "__exit__")
    return isinstance(leave, Function) and any(
        isinstance(statement, ast.Return)
        and getattr(statement.value, "value", statement.value) not in (None, False)
        for statement in syntax.own_statements(leave.node)
    )


def _call_special(m: Machine, manager: Value, name: str, *arguments: Value) -> Value:
    """Call `__enter__` or `__exit__`, or else forget what it may change."""
    found = attributes.special_method(m, manager, name)
    if found is MISSING and isinstance(manager, Instance) and manager.cls.is_stub:
        found = manager.slots.get(name, MISSING)
    if found is not MISSING:
        return calls.call(m, found, Arguments(arguments))
    cause = m.unknown(Cause.NOT_MODELLED, "a context manager gave it")
    if isinstance(manager, List):
        raising.note_risk(m, "TypeError")
    elif isinstance(manager, Unknown):
        manager.forget_state()
    for option in _candidates(manager):
        # A join cannot merge modes, so a manager that is one of several is not followed.
        if option.cls.is_stub:
            code = option.slots.get("__enter__")
        else:
            code = attributes.special_method(m, option, name)
        forgetting.forget(m, (code,), cause, objects=False)
    return cause


def _candidates(manager: Value) -> list[Instance]:
    """The objects that a manager may be, where a join has left that open."""
    options = manager.may_be if isinstance(manager, Unknown) else parts_of(manager) or ()
    return [option for option in options if isinstance(option, Instance)]

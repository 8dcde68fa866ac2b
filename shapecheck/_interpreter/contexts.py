"""`try` and `with`: code whose failure may be expected, and code that runs under autocast."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress

from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._interpreter import (
    attributes,
    calls,
    comparisons,
    expressions,
    imports,
    joins,
    names,
    statements,
    syntax,
)
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine, PathEnds, State
from shapecheck._interpreter.values import Arguments, Function, Instance, Unknown, Value

# No wrong shape or dtype raises one of these.
_UNRELATED = frozenset(
    [
        "ImportError",
        "ModuleNotFoundError",
        "KeyboardInterrupt",
        "StopIteration",
        "FileNotFoundError",
        "OSError",
        "IOError",
        "TimeoutError",
        "OutOfMemoryError",
        "MemoryError",
        "SystemExit",
    ]
)


def run_try(m: Machine, node: ast.Try) -> None:
    frame = m.frame
    pending = [frame.returns]
    pending += [frame.loops[-1].breaks, frame.loops[-1].continues] if frame.loops else []
    counts = [len(states) for states in pending]
    try:
        _run_handled(m, node)
        end: State | None = m.snapshot()
    except PathEnds:
        end = None
    for states, count in zip(pending, counts, strict=True) if node.finalbody else ():
        leaving, states[count:] = states[count:], []
        for state in leaving:
            m.restore(state)
            with suppress(PathEnds):
                statements.run_block(m, node.finalbody)
                states.append(m.snapshot(state.value))
    if end is None:
        raise PathEnds
    m.restore(end)
    statements.run_block(m, node.finalbody)


def run_with(m: Machine, node: ast.With, index: int = 0) -> None:
    if index == len(node.items):
        statements.run_block(m, node.body)
        return
    item = node.items[index]
    manager = m.present(expressions.evaluate(m, item.context_expr))
    m.frame.node = item.context_expr
    entered = _special(m, manager, "__enter__")
    if item.optional_vars:
        names.assign(m, item.optional_vars, entered)

    def body() -> None:
        is_file = syntax.last_name(item.context_expr) == "open"
        under(m, None if is_file else manager, lambda: run_with(m, node, index + 1))

    if syntax.expects_failure(item.context_expr) or _may_suppress(m, manager):
        ends, raised = _attempt(m, body, expected=True)
        joins.merge(m, raised + ends)
    else:
        body()
    _special(m, manager, "__exit__", None, None, None)


def under(m: Machine, manager: Value, action: Callable[[], Value]) -> Value:
    """Run `action` with autocast and gradients as `manager` leaves them."""
    outer, outer_no_grad = m.autocast, m.no_grad
    # Any other manager may switch them on again.
    m.no_grad = isinstance(manager, Instance) and manager.cls.extends("no_grad")
    if isinstance(manager, Instance) and manager.cls.extends("autocast"):
        enabled = m.facts.decide(comparisons.truth(m, manager.slots.get("enabled", True)))
        dtype = m.settle(manager.slots.get("dtype"))
        is_known = enabled and isinstance(dtype, (DType, DTypeVar))
        m.autocast = dtype if is_known else None if enabled is False and not outer else True
    elif manager is not None and not (isinstance(manager, Instance) and manager.cls.is_stub):
        m.autocast = True
    try:
        return action()
    finally:
        m.autocast, m.no_grad = outer, outer_no_grad


def _run_handled(m: Machine, node: ast.Try) -> None:
    if not node.handlers or _imports_succeed(m, node.body):
        statements.run_block(m, [*node.body, *node.orelse])
        return
    expected = any(map(_catches_shape_errors, node.handlers))
    ends, raised = _attempt(m, lambda: statements.run_block(m, node.body), expected)
    exits = []
    if ends:
        m.restore(ends[0])
        with suppress(PathEnds), m.forked(expected), m.silenced(expected):
            statements.run_block(m, node.orelse)
            exits.append(m.snapshot())
    joins.merge(m, raised + ends)
    entry = m.snapshot()
    for handler in node.handlers:
        m.restore(entry)
        with suppress(PathEnds), m.forked(), m.silenced():
            if handler.name:
                names.bind(m, handler.name, m.unknown("it is an exception"))
            statements.run_block(m, handler.body)
            exits.append(m.snapshot())
    joins.merge(m, exits)


def _attempt(
    m: Machine, body: Callable[[], None], expected: bool
) -> tuple[list[State], list[State]]:
    """The state at the end of `body` if it gets there, and those from which it may raise."""
    raised = [m.snapshot()]
    m.handlers.append(raised)
    try:
        with m.silenced(expected):
            body()
        return [m.snapshot()], raised
    except PathEnds:
        return [], raised
    finally:
        m.handlers.pop()


def _imports_succeed(m: Machine, body: list[ast.stmt]) -> bool:
    modules = []
    for node in body:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(imports.absolute_name(m.frame.source, node))
        elif not (isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)):
            return False
    return bool(modules) and all(map(m.project.has, modules))


def _catches_shape_errors(handler: ast.ExceptHandler) -> bool:
    kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    passes_on = syntax.only_raises(handler.body)
    return not passes_on and any(syntax.last_name(kind) not in _UNRELATED for kind in kinds)


def _may_suppress(m: Machine, manager: Value) -> bool:
    if isinstance(manager, Unknown):
        return bool(manager.parts.get(BaseException))
    if not isinstance(manager, Instance):
        return False
    leave = attributes.in_classes(m, manager.cls.mro, "__exit__")
    return isinstance(leave, Function) and any(
        isinstance(statement, ast.Return)
        and getattr(statement.value, "value", statement.value) not in (None, False)
        for statement in syntax.own_statements(leave.node)
    )


def _special(m: Machine, manager: Value, name: str, *arguments: Value) -> Value:
    found = (
        attributes.special_method(m, manager, name) if isinstance(manager, Instance) else MISSING
    )
    if found is MISSING:
        return m.unknown("a context manager gave it")
    return calls.call(m, found, Arguments(arguments))

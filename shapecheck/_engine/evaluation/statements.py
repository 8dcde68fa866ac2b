"""Runs statements. One that does not reach the next raises `PathEnds`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.contracts import checks
from shapecheck._engine.evaluation import (
    calls,
    conditionals,
    contexts,
    definitions,
    expressions,
    guards,
    import_effects,
    loops,
    names,
)
from shapecheck._engine.objects import attributes, operators, subscripts
from shapecheck._engine.source import syntax
from shapecheck._engine.state import iterators, raising
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import MISSING, Alias, External, Imported, List, Store, Value


def execute(m: Machine, node: ast.stmt) -> None:
    m.step()
    m.frame.node = node
    if m.default_run and m.frame.function is None:
        m.default_run.reached.add(node)
    run = _RUNNERS.get(type(node).__name__)
    if run:
        run(m, node)


def run_block(m: Machine, block: Sequence[ast.stmt]) -> None:
    for node in block:
        execute(m, node)


def _expression(m: Machine, node: ast.Expr) -> None:
    if not isinstance(node.value, ast.Call):
        expressions.evaluate(m, node.value)
        return
    callee, arguments = expressions.parts_of_call(m, node.value)
    result = calls.call(m, callee, arguments, is_used=False)
    if m.observer is not None:
        m.observer.evaluated(m, node.value, result)
    if type(result) is Unknown and (
        result.cause is Cause.NOT_FOLLOWED or isinstance(callee, (External, Unknown))
    ):
        guards.note_call(m, callee, arguments)


def _assign(m: Machine, node: ast.Assign) -> None:
    value = expressions.evaluate(m, node.value)
    if m.handlers and isinstance(value, Store):
        # A handler may meet it at any later stage.
        m.heap.log_all_writes()
    for target in node.targets:
        if type(value) is TensorValue and (note := checks.declared_for(m, target)):
            value = checks.check_assignment(m, node, target, note, value)
        is_in_stub = m.frame.source.is_stub
        names.assign(m, target, definitions.as_named(m, target, value) if is_in_stub else value)


def _annotated(m: Machine, node: ast.AnnAssign) -> None:
    if node.value is None:
        if isinstance(node.target, ast.Name):
            m.frame.declared[node.target.id] = node.annotation
        return
    if "TypeAlias" in (getattr(node.annotation, field, "") for field in ("id", "attr")):
        value: Value = Alias(node.value, m.frame.scope)
    else:
        note = checks.read_reporting(m, node.annotation, m.frame.scope)
        value = expressions.evaluate(m, node.value)
        value = checks.check_assignment(m, node, node.target, note, value)
    names.assign(m, node.target, value)


def _augmented(m: Machine, node: ast.AugAssign) -> None:
    target = node.target
    owner = None if isinstance(target, ast.Name) else expressions.evaluate(m, target.value)
    index = expressions.evaluate(m, target.slice) if isinstance(target, ast.Subscript) else None
    m.frame.node = target
    if isinstance(target, ast.Name):
        old = expressions.evaluate(m, target)
    elif isinstance(target, ast.Attribute):
        old = attributes.get(m, owner, target.attr)
    else:
        old = subscripts.get(m, owner, index)
    operand = expressions.evaluate(m, node.value)
    m.frame.node = node
    new = operators.binary(m, node.op, old, operand, in_place=True)
    if m.observer:
        m.observer.assigned(m, target, new)
    if isinstance(target, ast.Name):
        names.bind(m, target.id, new)
    elif isinstance(target, ast.Attribute):
        attributes.store(m, owner, target.attr, new)
    else:
        subscripts.store(m, owner, index, new)


def _return(m: Machine, node: ast.Return) -> None:
    value = expressions.evaluate(m, node.value) if node.value else None
    m.frame.node = node.value or node
    if type(value) is List and value.plans and len(m.frames) == 1:
        iterators.hand_over(m, value)
    m.frame.returns.append(m.exit_state(checks.check_return(m, value)))
    raise PathEnds


def _jump(m: Machine, node: ast.Break | ast.Continue) -> None:
    if m.frame.loops:
        loop = m.frame.loops[-1]
        (loop.breaks if isinstance(node, ast.Break) else loop.continues).append(m.exit_state())
    raise PathEnds


def _delete(m: Machine, node: ast.Delete) -> None:
    for target in syntax.targets_of(node):
        if isinstance(target, ast.Name):
            names.bind(m, target.id, MISSING)
        elif isinstance(target, ast.Subscript):
            subscripts.delete(
                m, expressions.evaluate(m, target.value), expressions.evaluate(m, target.slice)
            )
        elif isinstance(target, ast.Attribute):
            attributes.delete(m, expressions.evaluate(m, target.value), target.attr)


def _import(m: Machine, node: ast.Import) -> None:
    import_effects.run(m, node, m.frame.source)
    for alias in node.names:
        top = alias.name.partition(".")[0]
        module = Imported(alias.name if alias.asname else top, import_effects.roots_now(m))
        names.bind(m, alias.asname or top, module)


def _import_from(m: Machine, node: ast.ImportFrom) -> None:
    module = m.frame.source.absolute_name(node)
    import_effects.run(m, node, m.frame.source)
    for alias in node.names:
        if alias.name == "*":
            m.frame.scope.stars.append(module)
        else:
            member = Imported(module, import_effects.roots_now(m), alias.name)
            names.bind(m, alias.asname or alias.name, member)


def _match(m: Machine, node: ast.Match) -> None:
    # Most files have none.
    from shapecheck._engine.evaluation import patterns

    patterns.run_match(m, node)


def _redirect(m: Machine, node: ast.Global | ast.Nonlocal) -> None:
    for name in node.names:
        names.redirect(m, name, to_module=isinstance(node, ast.Global))


# By name, since not every supported Python has every kind of statement. The lambdas put off
# looking into modules that import this one.
_RUNNERS: dict[str, Callable[[Machine, Any], object]] = {
    "Expr": _expression,
    "Assign": _assign,
    "AnnAssign": _annotated,
    "AugAssign": _augmented,
    "If": lambda m, node: conditionals.run_if(m, node),
    "Return": _return,
    "Break": _jump,
    "Continue": _jump,
    "Delete": _delete,
    "Import": _import,
    "ImportFrom": _import_from,
    "Global": _redirect,
    "Nonlocal": _redirect,
    "TypeAlias": lambda m, node: definitions.define_alias(m, node),
    "For": lambda m, node: loops.run_for(m, node),
    "AsyncFor": lambda m, node: loops.run_for(m, node),
    "While": lambda m, node: loops.run_while(m, node),
    "Assert": lambda m, node: guards.run_assert(m, node),
    "Raise": lambda m, node: raising.raises(m, syntax.last_name(node.exc)),
    "Try": lambda m, node: contexts.run_try(m, node),
    "TryStar": lambda m, node: contexts.run_try(m, node),
    "With": lambda m, node: contexts.run_with(m, node),
    "AsyncWith": lambda m, node: contexts.run_with(m, node),
    "Match": _match,
    "FunctionDef": lambda m, node: definitions.define_function(m, node),
    "UnparsedMethod": lambda m, node: definitions.define_function(m, node),
    "AsyncFunctionDef": lambda m, node: definitions.define_function(m, node),
    "ClassDef": lambda m, node: definitions.define_class(m, node),
}

"""Asserts, and conditions that guard a `raise`. Each adds a fact, or ends the path."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shapecheck._algebra.conditions import Claim, Condition, Zero, flags_in, symbols_in
from shapecheck._algebra.independence import needs_empty_data
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Symbol, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.contracts import trust
from shapecheck._engine.evaluation import expressions
from shapecheck._engine.source import idioms, intents, syntax
from shapecheck._engine.state import catching, origins, raising, reporting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import ASSERTIONS, leaves_arguments
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Arguments,
    External,
    Instance,
    List,
    Value,
    is_layer,
    is_size,
)
from shapecheck._findings import Note

_MAX_QUOTED = 80
_PRINTABLE = (int, float, tuple, Expr, Run, TensorValue)


def run_assert(m: Machine, node: ast.Assert) -> None:
    m.compared = ()
    holds = expressions.condition(m, node.test)
    if m.frame.source.is_stub and not _may_be_met(m, holds):
        text = expressions.evaluate(m, node.msg) if node.msg else None
        label = m.frame.function.title.removesuffix(".__init__") if m.frame.function else "The call"
        words = text if isinstance(text, str) else f"needs {ast.unparse(node.test)}"
        reporting.report(m, "shape-mismatch", f"{label} {words}")
    require(m, holds, node.test)


def _may_be_met(m: Machine, requirement: Condition) -> bool:
    if isinstance(requirement, Zero) and needs_empty_data(m.facts, requirement.size):
        return False
    return m.facts.assume(requirement) is not None


def require(m: Machine, holds: Condition, test: ast.expr) -> None:
    """Go on only where `holds`, which is what `test` says."""
    facts = m.facts.assume(holds)
    if facts is None:
        _report(m, test, "This assertion cannot hold", "AssertionError")
        raising.raises(m, "AssertionError")
    if m.handlers and not m.decide(holds):
        raising.may_raise(m)
    m.facts = facts
    if flags_in(holds):
        m.facts = facts if m.handlers else facts.having_passed(holds)
        note_check(m, test)
    note_measure(m, test)


def note_measure(m: Machine, test: ast.expr) -> None:
    """A guard may compare sizes through a measure, in `test` or in a variable that it reads."""
    if m.frame.function and _has_declared_sizes(m):
        assigned = intents.last_assignments(m.frame.function.node)
        for part in (test, *[assigned[n] for n in syntax.names_in(test) if n in assigned]):
            if intents.measures_difference(part):
                note_check(m, part)


def note_check(m: Machine, test: ast.expr) -> None:
    """`test` is not fully understood. If it reads sizes, it may be what makes them equal."""
    frame = m.frame
    if (
        frame.function
        and _has_declared_sizes(m)
        and intents.may_read_sizes(test, frame.function.node)
    ):
        _guard(m, [frame.scope.slots.get(name) for name in syntax.names_in(test)])


def note_call(m: Machine, callee: Value, arguments: Arguments) -> None:
    """A call that was not followed is there only for its effect, which may be to check sizes."""
    if not _has_declared_sizes(m):
        return
    if isinstance(callee, External):
        is_inert = leaves_arguments(callee.name) and not callee.name.startswith(tuple(ASSERTIONS))
    else:
        is_inert = isinstance(callee, Unknown) and callee.last_name in idioms.LOGGING_METHODS
    if not is_inert:
        _guard(m, arguments.values())


def _has_declared_sizes(m: Machine) -> bool:
    frame = m.frame
    return frame is m.frames[0] and bool(
        frame.matcher and (frame.matcher.sizes or frame.matcher.runs)
    )


def _guard(m: Machine, values: Sequence[Value]) -> None:
    symbols: set[Symbol] = set()
    pending = list(values)
    while pending:
        value = m.present(pending.pop())
        if isinstance(value, (TensorValue, tuple, List)):
            parts = value.items if isinstance(value, List) else value
            pending += (
                parts.dims
                if isinstance(parts, TensorValue)
                else [p for p in parts if type(p) is not List]
            )
        elif isinstance(value, Run):
            symbols |= symbols_of(value.length)
        elif isinstance(value, (Expr, Claim)):
            symbols |= value.symbols if isinstance(value, Expr) else symbols_in(value)
    m.facts = m.facts.guarded(sorted(symbols, key=lambda symbol: symbol.key))


def trips(m: Machine, test: ast.expr, verdict: bool, block: list[ast.stmt]) -> None:
    """`test` certainly has `verdict`, and that leads to `block`, which ends in a `raise`."""
    exception = syntax.last_name(getattr(block[-1], "exc", None))
    # In a branch, a guard that must trip is the usual way to reject that branch.
    with m.careful():
        _report(m, test, f"This check always raises, since it is {str(verdict).lower()}", exception)


def _report(m: Machine, test: ast.expr, headline: str, exception: str) -> None:
    frame = m.frame
    if m.cases and m.cases.is_rerun:
        # The code is saying that this case does not arise.
        return
    if frame.source.is_stub or isinstance(test, ast.Constant) or not _is_about_sizes(m, test):
        return
    if m.is_stated and frame.receiver is m.frames[0].receiver:
        # A class may refuse a configuration, or one of its methods may.
        return
    frame.node = test
    source = ast.unparse(test)
    source = source if len(source) <= _MAX_QUOTED else source[: _MAX_QUOTED - 3] + "..."
    shown = [value for value in m.compared if _is_numeric(value)]
    sides = " with ".join([_format_side(m, value) for value in shown])
    sides = f" (it compares {sides})" if len(shown) == 2 else ""
    is_remainder = isinstance(getattr(getattr(test, "left", None), "op", None), ast.Mod)
    if sides and is_remainder:
        sides = m.op().text(" (the remainder is {0})", shown[0])
    values = {name: m.settle(frame.scope.slots.get(name)) for name in syntax.names_in(test)}
    tensors = {name: value for name, value in values.items() if isinstance(value, TensorValue)}
    notes: list[Note | str]
    notes = [m.op().text("{0} is {1}", name, m.current(value)) for name, value in tensors.items()]
    traced = origins.explain(m, list(filter(is_size, shown)), list(tensors.values()), None)
    notes += [*traced, *trust.notes_on(m, _tensors_read(test, list(values.values())))]
    message = f"{headline}: {source}{sides}"
    reporting.report(m, "shape-mismatch", message, notes, catching.named(exception))


def _tensors_read(test: ast.expr, values: list[Value]) -> list[TensorValue]:
    """Those in the `values` of the variables of `test`, and in the attributes that it reads."""
    keys = [node.attr for node in syntax.walk(test) if type(node) is ast.Attribute]
    values += [owner.slots.get(key) for owner in values if type(owner) is Instance for key in keys]
    return list(trust.tensors_in(tuple(values)))


def _format_side(m: Machine, value: Value) -> str:
    items = value.items if isinstance(value, List) else value
    if isinstance(items, tuple):
        items = tuple([item if isinstance(item, _PRINTABLE) else "Any" for item in items])
    return m.op().text("{0}", items)


def _is_about_sizes(m: Machine, test: ast.expr) -> bool:
    frame = m.frame
    body = frame.function.node if frame.function else frame.source.tree
    numeric = bool(m.compared) and all(map(_is_numeric, m.compared))
    if numeric and intents.concerns_sizes(test, body):
        return True
    builds_module = any(
        outer.function is not None
        and outer.function.name == "__init__"
        and is_layer(outer.receiver)
        for outer in m.frames[1:]
    )
    return builds_module and numeric and not m.frames[0].forks


def _is_numeric(value: Value) -> bool:
    if isinstance(value, tuple):
        return not any(isinstance(item, (str, Unknown, type(None))) for item in value)
    items = getattr(value, "items", None)
    return type(value) in (int, Expr) or (isinstance(items, tuple) and _is_numeric(items))

"""Runs one piece of a module so that, whatever goes wrong in it, the rest is still checked."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shapecheck._engine.source import syntax
from shapecheck._engine.source.spans import span_of
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.budget import OutOfSteps
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.record import Entry
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._findings import Finding, Note, Span

_LEAST_BUDGET = 1000


@contextmanager
def contained(m: Machine, frame: Frame, node: ast.AST | None) -> Iterator[None]:
    """The piece gets a budget of its own, and a bug of ours in it becomes a finding."""
    m.start(frame)
    for library in LIBRARIES if m.world.slots else ():
        m.modes = {**m.modes, **library.modes_left_on(m)}
    frame.node = node
    try:
        yield
    except PathEnds:
        pass
    except (OutOfSteps, RecursionError) as error:
        is_deep = isinstance(error, RecursionError)
        reason = "the code is nested too deeply" if is_deep else "the step budget ran out"
        m.budget.note_cut(frame.node, reason)
        forgetting.forget_data(m, frame.scope, Unknown(Cause.BUDGET, reason))
    except Exception as error:
        report_failure(m, frame.node, error, "here, and skipped the rest of this function")
    if m.budget.is_exhausted:
        # The next pieces likely call the same code, and should not each spend as much.
        m.budget.limit = max(m.budget.limit // 8, _LEAST_BUDGET)


def report_cut(m: Machine, definition: ast.AST | None, title: str) -> None:
    """Say so if a limit cut short the piece that has just run, which is called `title`."""
    if definition and (cut := m.budget.first_cut):
        # On the first line alone, so that only a comment there silences it.
        line, column, _, _ = span_of(definition)
        place = f" at line {span_of(cut.node).line}" if cut.node in syntax.walk(definition) else ""
        message = f'"{title}" was not fully checked{place}: {cut.reason}'
        finding = Finding(Span(line, column, line, column + 1), "shape-limit", message)
        m.reporter.entries.append(Entry(finding, ()))


def report_failure(m: Machine, node: ast.AST | None, error: Exception, effect: str) -> None:
    import traceback

    span = span_of(node) if hasattr(node, "lineno") else Span(1, 0, 1, 1)
    where = traceback.extract_tb(error.__traceback__)[-1]
    note = f"{type(error).__name__} in {where.name}, line {where.lineno}: {error}"
    finding = Finding(span, "shape-internal", f"shapecheck failed {effect}", (Note(note),))
    m.reporter.entries.append(Entry(finding, ()))


def with_room(action: Callable[[], None]) -> None:
    """Run `action` on a large block of Python's own stack.

    CPython maps that stack in blocks of 16 kB and unmaps each as soon as it is left, so a deep
    recursion that goes up and down spends a fifth of its time in the kernel. A frame that is just
    too large for one size of block gets the next, and leaves half of it to the calls inside.
    """
    action()


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**17)

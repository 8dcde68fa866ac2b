"""Exceptions in the checked code. Each ends its path, which a handler around may take up."""

from __future__ import annotations

from typing import NoReturn

from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown


def raises(m: Machine, exception: str) -> NoReturn:
    m.raised = exception
    m.stops += exception == "StopIteration"
    note_risk(m, exception)
    may_raise(m)
    raise PathEnds


def note_risk(m: Machine, exception: str) -> None:
    """Code may raise here, and a `try` that catches it may never get any further."""
    for catch in m.catches:
        catch.raised.add(exception)
    if m.planning:
        m.planning.risks.add(exception)


def may_raise(m: Machine) -> None:
    """A handler around may take up the present state."""
    if m.handlers:
        m.handlers[-1].append(m.snapshot())


def fails(m: Machine, exception: str, reason: str = "") -> Unknown:
    """Python itself raises. Unless the code expects it, the checker has likely lost track."""
    if m.handlers and m.reporter.quiet:
        raises(m, exception)
    note_risk(m, exception)
    may_raise(m)
    return m.unknown(Cause.NOT_FOUND, reason or f"it raises {exception}")

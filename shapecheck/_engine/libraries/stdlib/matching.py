"""Matching names against patterns, as code does that picks parameters by name."""

from __future__ import annotations

from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import MISSING, Value


@native(
    "re.search", "re.match", "re.fullmatch", "re.findall", "fnmatch.fnmatch", "fnmatch.fnmatchcase"
)
def _match(m: Machine, first: Value, second: Value, flags: Value = 0) -> Value:
    """Known strings match or not in every run. The pattern is not run, since it may never end."""
    if not (isinstance(first, str) and isinstance(second, str)):
        return MISSING
    answer = m.unknown(Cause.NOT_MODELLED, "patterns are not matched")
    answer.is_unread_answer = True
    return answer

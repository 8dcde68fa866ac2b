"""Strings, which matter as names of attributes and keys, and as the patterns of operators."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from shapecheck._engine.state import keeping
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Instance, Value, is_constant

# The attribute in which an instance of a stub keeps the string that it prints as.
TEXT = "_text"
_MAX_LENGTH = 10_000
_LONG_NUMBER = re.compile(r"\d{4}|\*")


def formatted(value: Value, spec: Value) -> str | None:
    if type(value) is Instance and value.cls.is_stub:
        value = value.slots.get(TEXT, value)
    if not (is_constant(value) and isinstance(spec, str)) or _LONG_NUMBER.search(spec):
        return None
    try:
        return format(value, spec)
    except (TypeError, ValueError, OverflowError):
        return None


def joined(m: Machine, pieces: Sequence[Value]) -> Value:
    """The pieces as one string. If some are not known, its start still may be."""
    known = list(takewhile(lambda piece: isinstance(piece, str), pieces))
    start = "".join(map(str, known))
    if len(known) == len(pieces) and len(start) <= _MAX_LENGTH:
        return start
    result = m.unknown(Cause.UNDECIDED, "it is a string that is not known", str)
    result.prefix = start[:_MAX_LENGTH]
    return result


def combined(m: Machine, name: str, left: str, right: Value) -> Value:
    if name == "add":
        return joined(m, [left, right])
    if name == "mul":
        if isinstance(right, int) and right * len(left) <= _MAX_LENGTH:
            return left * right
        return joined(m, [None])
    keeping.show(m, (right,))
    try:
        if is_constant(right) and not _LONG_NUMBER.search(left):
            return joined(m, [left % right])
    except (TypeError, ValueError, OverflowError):
        pass
    return joined(m, [left.partition("%")[0], None])

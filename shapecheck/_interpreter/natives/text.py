"""Strings, which matter as names of attributes and keys, and as einsum and einops patterns."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shapecheck._interpreter import sequences
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives.registry import native
from shapecheck._interpreter.values import (
    Arguments,
    List,
    Unknown,
    Value,
    is_constant,
    unknown_truth,
)

_MAX_LENGTH = 10_000
_LONG_NUMBER = re.compile(r"\d{4}|\*")
_TESTS = ("is", "startswith", "endswith")
_NOT_TEXT = ("split", "partition", "find", "index", "count", "encode", "maketrans")
_PADDING = ("center", "ljust", "rjust", "zfill", "expandtabs")


def formatted(value: Value, spec: Value) -> str | None:
    if not (is_constant(value) and isinstance(spec, str)) or _LONG_NUMBER.search(spec):
        return None
    try:
        return format(value, spec)
    except (TypeError, ValueError, OverflowError):
        return None


def joined(m: Machine, pieces: Sequence[Value]) -> Value:
    """The pieces as one string. If some are not known, its start still may be."""
    known = next((i for i, piece in enumerate(pieces) if not isinstance(piece, str)), len(pieces))
    start = "".join(pieces[:known])
    if known == len(pieces) and len(start) <= _MAX_LENGTH:
        return start
    result = m.unknown("it is a string that is not known", str)
    result.parts[str] = start[:_MAX_LENGTH]
    return result


def combined(m: Machine, name: str, left: str, right: Value) -> Value:
    if name == "add":
        return joined(m, [left, right])
    if name == "mul":
        fits = isinstance(right, int) and right * len(left) <= _MAX_LENGTH
        return joined(m, [left * right if fits else None])
    try:
        if is_constant(right) and not _LONG_NUMBER.search(left):
            return joined(m, [left % right])
    except (TypeError, ValueError, OverflowError):
        pass
    return joined(m, [left.partition("%")[0], None])


def call_method(m: Machine, name: str, arguments: Arguments) -> Value:
    values = [m.settle(value) for value in arguments.positional]
    if name == "join" and len(values) == 2:
        values[1] = sequences.items_of(m, values[1])
    text = values[0] if values else None
    is_safe = isinstance(text, str) and name not in _PADDING
    if is_safe and name == "format":
        is_safe = not re.search(r"\d{4}|\{[^}]*[{.\[]", str(text).replace(":.", ":"))
    if is_safe and is_constant((*values, *arguments.keywords.values())):
        try:
            result = getattr(text, name)(*values[1:], **arguments.keywords)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            return m.unknown("a string method fails")
        if isinstance(result, list):
            return List(sequences.bounded(m, tuple(result)))
        if is_constant(result):
            return joined(m, [result]) if isinstance(result, str) else result
    if name.startswith(_TESTS):
        return unknown_truth()
    if any(word in name for word in _NOT_TEXT):
        return m.unknown("it comes from a string that is not known")
    return joined(
        m, [text.partition("{")[0] if name == "format" and isinstance(text, str) else "", None]
    )


@native("builtins.str")
def _str(m: Machine, value: Value = "") -> Value:
    return (
        value
        if isinstance(value, Unknown) and value.kind is str
        else joined(m, [formatted(value, "")])
    )


@native("builtins.chr")
def _chr(m: Machine, code: Value) -> Value:
    return joined(m, [chr(code) if type(code) is int and 0 <= code < 0xD800 else None])


@native("builtins.ord")
def _ord(m: Machine, letter: Value) -> Value:
    return ord(letter) if isinstance(letter, str) and len(letter) == 1 else NotImplemented

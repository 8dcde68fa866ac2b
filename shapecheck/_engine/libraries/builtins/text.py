"""The methods of strings, and the builtins that make and read them."""

from __future__ import annotations

import os
import re
from functools import partial

from shapecheck._algebra.conditions import unread_test
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import tick
from shapecheck._engine.objects import sequences, strings
from shapecheck._engine.state import keeping
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import DTYPE_PREFIXES, native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    Instance,
    List,
    Value,
    is_constant,
    one_of_unread,
    unknown_truth,
)

_TESTS = ("is", "startswith", "endswith")
_NOT_TEXT = ("split", "partition", "find", "index", "count", "encode", "maketrans")
_PADDING = ("center", "ljust", "rjust", "zfill", "expandtabs")


def _call_method(name: str, m: Machine, arguments: Arguments) -> Value:
    values = [m.settle(value) for value in arguments.positional]
    if name == "join" and len(values) == 2:
        values[1] = sequences.items_of(m, values[1])
    if name == "format":
        keeping.show(m, arguments.values())
    text = values[0] if values else None
    is_safe = isinstance(text, str) and name not in _PADDING
    if is_safe and name == "format":
        is_safe = not re.search(r"\d{4}|\{[^}]*[{.\[]", str(text).replace(":.", ":"))
    if is_safe and is_constant((*values, *arguments.keywords.values())):
        try:
            result = getattr(text, name)(*values[1:], **arguments.keywords)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            return m.unknown(Cause.ERROR, "a string method fails")
        if isinstance(result, list):
            return List(sequences.bounded(m, tuple(result)))
        if is_constant(result):
            return strings.joined(m, [result]) if isinstance(result, str) else result
    is_unread = any(type(v) is Unknown and v.is_unread_answer for v in arguments.positional)
    if name.startswith(_TESTS):
        return unread_test(tick()) if is_unread else unknown_truth()
    if any(word in name for word in _NOT_TEXT):
        part: Value = m.unknown(Cause.UNDECIDED, "it comes from a string that is not known")
    else:
        start = text.partition("{")[0] if name == "format" and isinstance(text, str) else ""
        part = strings.joined(m, [start, None])
    if isinstance(part, Unknown):
        part.is_unread_answer = is_unread
    return part


@native("builtins.str")
def _str(m: Machine, value: Value = "") -> Value:
    if isinstance(value, DType):
        # Dtypes are shared between libraries, each of which has a spelling of its own.
        return one_of_unread([prefix + value.name for prefix in DTYPE_PREFIXES])
    if isinstance(value, Unknown) and value.kind is str:
        return value
    keeping.show(m, (value,))
    text = strings.joined(m, [strings.formatted(value, "")])
    if isinstance(text, Unknown):
        # As in `"Conv" in str(layer)`, which no run answers differently.
        text.is_unread_answer = isinstance(value, (Class, Instance)) or (
            isinstance(value, Unknown) and value.is_unread_answer
        )
    return text


@native("builtins.print", raw=True)
def _print(m: Machine, arguments: Arguments) -> None:
    keeping.show(m, arguments.positional)


@native("builtins.chr")
def _chr(m: Machine, code: Value) -> Value:
    return strings.joined(m, [chr(code) if type(code) is int and 0 <= code < 0xD800 else None])


@native("builtins.ord")
def _ord(m: Machine, letter: Value) -> Value:
    return ord(letter) if isinstance(letter, str) and len(letter) == 1 else MISSING


@native("builtins.open", "io.open", "codecs.open", raw=True)
def _open(m: Machine, arguments: Arguments) -> Value:
    """Only a default run, which may go on to parse the file, keeps track of it."""
    given = dict(zip(("file", "mode"), arguments.positional, strict=False)) | arguments.keywords
    path, mode = strings.formatted(m.settle(given.get("file")), ""), given.get("mode", "r")
    if m.default_run and path and isinstance(mode, str):
        if not set(mode) & set("wax+"):
            return m.call(m.stub_member("_python", "OpenFile"), Arguments((path,)))
        m.default_run.written.add(os.path.basename(path))
    return m.unknown(Cause.DATA, "it is a file")


for _name in dir(str):
    native(f"builtins.str.{_name}", raw=True)(partial(_call_method, _name))

"""Configuration files whose path is known. They are parsed as plain data, and never run.

Only the default run reads them. A file that is missing, malformed or too large is unknown.
"""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, count

from shapecheck._engine.libraries.settings import paths
from shapecheck._engine.source.files import File
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import DefaultRun, Setting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import CONSTANT_TYPES, Arguments, Dict, Instance, List, Value

_MAX_BYTES = 256 * 1024
# YAML's aliases can make a small file stand for a huge value.
_MAX_VALUES = 20_000
_CUSTOMISING = ("cls", "_dict", "parse_int", "parse_float")


def _parse_yaml(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError from error


def _with_exponents(data: object, seen: Iterator[int]) -> object:
    """PyYAML takes `1e-3` for a string, and the libraries that build on it for a number."""
    if next(seen) > _MAX_VALUES:
        raise ValueError
    if isinstance(data, dict):
        return {key: _with_exponents(item, seen) for key, item in data.items()}
    if isinstance(data, list):
        return [_with_exponents(item, seen) for item in data]
    is_number = isinstance(data, str) and re.fullmatch(r"[-+]?\d+\.?\d*[eE][-+]?\d+", data)
    return float(str(data)) if is_number else data


PARSERS: dict[str, Callable[[str], object]] = {
    "json": json.loads,
    "toml": tomllib.loads,
    "yaml": _parse_yaml,
    "yaml with exponents": lambda text: _with_exponents(_parse_yaml(text), count()),
}


def find(m: Machine, path: Value) -> File | None:
    """The file at `path`. A relative one may start at the script or at the top of its project."""
    text, run, script = paths.text_of(m, path), m.default_run, m.frames[0].source
    if not text or run is None or not paths.is_as_on_disk(run, text):
        return None
    found: dict[str, File] = {}
    for folder in (os.path.dirname(script.path), *script.roots):
        whole = os.path.normpath(os.path.join(folder, text))
        if os.path.exists(whole) and not (
            os.path.isfile(whole) and os.path.getsize(whole) <= _MAX_BYTES
        ):
            return None
        m.reads.add(file := m.modules.files.get(whole))
        if file.digest:
            found[file.digest] = file
    return found.popitem()[1] if len(found) == 1 else None


def read(m: Machine, file: File | None, parse: Callable[[str], object]) -> Value:
    """What a file holds, as values of the default run."""
    if file and m.default_run:
        with suppress(ValueError, RecursionError):
            text = file.data.decode("utf-8-sig")
            m.default_run.has_read_files = True
            return _Reader(m.default_run, file, text).value_of(parse(text), "")
    return m.unknown(Cause.SETTING, "it comes from a file")


def read_word(m: Machine, word: str, text: str) -> Value:
    """The value that `text`, which is part of an argument `word`, spells in YAML."""
    with suppress(ValueError, RecursionError):
        data = PARSERS["yaml with exponents"](text)
        if m.default_run and (type(data) in CONSTANT_TYPES or isinstance(data, list)):
            value = _Reader(DefaultRun(), File(""), "").value_of(data, "")
            return m.default_run.give(Setting(word, "", 0), value)
    return m.unknown(Cause.SETTING, "it comes from the command line")


class _Reader:
    """Turns parsed data into values. Parsers keep no places, so a key is sought after the last."""

    def __init__(self, run: DefaultRun, file: File, text: str) -> None:
        self._run, self._path, self._lines = run, file.path, text.splitlines()
        self._line = self._count = 0
        self._containers: dict[int, Value] = {}

    def value_of(self, data: object, name: str) -> Value:
        """A YAML alias is the very object of its anchor."""
        value = self._new_value(data, name)
        is_container = isinstance(data, (dict, list))
        return self._containers.setdefault(id(data), value) if is_container else value

    def _new_value(self, data: object, name: str) -> Value:
        self._count += 1
        if self._count > _MAX_VALUES:
            raise ValueError
        if isinstance(data, dict):
            made = Dict()
            for key, item in data.items():
                if type(key) not in CONSTANT_TYPES:
                    raise ValueError
                self._seek(str(key))
                made.slots[key] = self.value_of(item, f"{name}.{key}" if name else str(key))
            return made
        if isinstance(data, list):
            return List(tuple([self.value_of(v, f"{name}[{i}]") for i, v in enumerate(data)]))
        if data is not None and not isinstance(data, (int, float, str)):
            return Unknown(Cause.SETTING, "it is a date, or the like")
        return self._run.give(Setting(f"{name} = {data!r}", self._path, self._line + 1), data)

    def _seek(self, key: str) -> None:
        for index in chain(range(self._line, len(self._lines)), range(self._line)):
            line = self._lines[index]
            if key in line and re.search(rf"^[^#]*(?<![\w-]){re.escape(key)}[\"']?\s*[]:=.]", line):
                self._line = index
                return


def _file_behind(m: Machine, stream: Value) -> File | None:
    """The file that an open stream, or all the text that was read from one, comes from."""
    if isinstance(stream, Instance) and stream.cls.extends("OpenFile"):
        return None if "_has_moved" in stream.slots else find(m, stream.slots.get("name"))
    return find(m, stream.path) if isinstance(stream, Unknown) and stream.path else None


def _load(kind: str, m: Machine, arguments: Arguments) -> Value:
    stream = m.settle(next(iter(arguments.values()), None))
    changes = {name for name in arguments.keywords if "hook" in name or name in _CUSTOMISING}
    data = read(m, None if changes - {"object_hook"} else _file_behind(m, stream), PARSERS[kind])
    hook = arguments.keywords.get("object_hook")
    return data if hook is None else _with_hook(m, data, hook)


def _with_hook(m: Machine, data: Value, hook: Value) -> Value:
    if isinstance(data, List):
        return List(tuple([_with_hook(m, item, hook) for item in data.items]))
    if not isinstance(data, Dict):
        return data
    inner = Dict({key: _with_hook(m, item, hook) for key, item in data.slots.items()})
    return m.call(hook, Arguments((inner,)))


native("json.load", "json.loads", raw=True)(partial(_load, "json"))
native("settings_files.yaml", raw=True)(partial(_load, "yaml"))
native("tomllib.load", "tomllib.loads", "settings_files.toml", raw=True)(partial(_load, "toml"))


@native("settings_files.load")
def _load_path(m: Machine, path: Value, kind: Value) -> Value:
    return read(m, _file_behind(m, path) or find(m, path), PARSERS[str(kind)])


@native("settings_files.text")
def _text(m: Machine, path: Value) -> Value:
    text = m.unknown(Cause.DATA, "it was read from a file")
    text.path = paths.text_of(m, path) or ""
    return text

"""Typer's applications. Only a default run calls their commands."""

from typing import Any

from _command_line import (
    any_setting,
    has_own_defaults,
    is_followed,
    options_of,
    parse,
    refuses_extras,
    typed_option,
    words,
)
from _command_line import command as _pick
from _helpers import certainly, surely

class Option:
    def __init__(self, *args: Any, **settings: Any) -> None: ...

class Argument(Option): ...

def _declared(name: Any, kind: Any, default: Any, extras: Any) -> Any:
    infos = [extra for extra in extras if certainly(extra, Option)]
    names = list(infos[0].args) if infos else []
    if default and certainly(default[0], Option):
        infos = default
        names, default = list(infos[0].args[1:]), list(infos[0].args[:1])
        if "default" in infos[0].settings:
            default = [infos[0].settings["default"]]
        if default and default[0] is ...:
            default = []
    is_positional = certainly(infos[0], Argument) if infos else not default
    is_plain = surely(kind in (int, float, str, bool))
    for word in ("callback", "default_factory", "parser", "envvar", "count"):
        if infos and word in infos[0].settings:
            default, kind, is_plain = [], None, False
    if default and not is_plain and certainly(default[0], str):
        # It is converted, as to a path or a member of an enum.
        default = []
    flags = [flag.split("/")[0].strip() for flag in names] or ["--" + name.replace("_", "-")]
    option = typed_option([name] if is_positional else flags, name, kind, default)
    if names:
        option.settings["denials"] = [flag.split("/")[1].strip() for flag in names if "/" in flag]
    if not is_plain:
        option.settings["is_vague"] = True
    return option

def _call(function: Any, given: Any, is_strict: Any) -> Any:
    declared = [_declared(*row) for row in options_of(function)]
    values, rest = parse(declared, given, is_strict)
    function(**values)
    return rest

def run(function: Any) -> None:
    if is_followed():
        _call(function, words(None), True)

class _Adder:
    def __init__(self, table: Any, name: Any) -> None: ...
    def __call__(self, function: Any) -> Any:
        self.table[self.name or function.__name__.replace("_", "-")] = function
        return function

class Typer:
    def __init__(self, **options: Any) -> None:
        self._commands, self._callbacks, self._is_strict = {}, {}, refuses_extras(options)
        self._has_own_defaults = has_own_defaults(options.get("context_settings") or ())
    def command(self, name: Any = None, **options: Any) -> Any:
        self._is_strict = self._is_strict and refuses_extras(options)
        return _Adder(self._commands, name)
    def callback(self, **options: Any) -> Any:
        return _Adder(self._callbacks, "callback")
    def add_typer(self, other: Any, *, name: Any = None, **options: Any) -> None:
        self._commands[name or "group"] = other
    def __call__(self, args: Any = None, **options: Any) -> Any:
        if not (is_followed() and self._has_own_defaults and has_own_defaults(options)):
            return any_setting()
        given = words(args)
        chosen = self._commands[_pick(list(self._commands), given)] if self._commands else None
        for callback in self._callbacks.values():
            given = _call(callback, given, chosen is None and self._is_strict)
        if certainly(chosen, Typer):
            chosen(given)
        elif chosen is not None:
            _call(chosen, given, self._is_strict)

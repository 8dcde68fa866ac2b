"""click's commands and groups. Only a default run calls them."""

from typing import Any

from _command_line import (
    Option,
    any_setting,
    converter,
    has_own_defaults,
    is_followed,
    kept,
    parse,
    refuses_extras,
    words,
)
from _command_line import command as _pick
from _helpers import certainly, surely, unknown

INT, FLOAT, STRING, BOOL = int, float, str, bool

def IntRange(*args: Any, **options: Any) -> Any:
    return int if "clamp" not in options else unknown()

def FloatRange(*args: Any, **options: Any) -> Any:
    return float if "clamp" not in options else unknown()

def Path(*args: Any, **options: Any) -> Any:
    return str if "path_type" not in options else unknown()

def Choice(choices: Any, **options: Any) -> Any:
    return str if all(certainly(choice, str) for choice in choices) else unknown()

class _Callback:
    """A function with the options that decorators have given it so far."""

    def __init__(self, function: Any) -> None:
        self.function, self.options, self.first = function, [], []
        self.__name__ = function.__name__
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*self.first, *args, **kwargs)

def _callback(function: Any) -> Any:
    return function if certainly(function, _Callback) else _Callback(function)

def _note_defaults(settings: Any) -> None:
    if is_followed() and not has_own_defaults(settings):
        kept("click")["has_other_defaults"] = True

class _Context:
    def __getattr__(self, name: Any) -> Any:
        _note_defaults((name,))
        return unknown()
    def __setattr__(self, name: Any, value: Any) -> None:
        _note_defaults((name,))

def _passing(first: Any, function: Any) -> Any:
    callback = _callback(function)
    callback.first.append(first)
    return callback

def pass_context(function: Any) -> Any:
    return _passing(_Context(), function)

def pass_obj(function: Any) -> Any:
    return _passing(unknown(), function)

class option:
    def __init__(self, *names: Any, **settings: Any) -> None:
        self.option = self._declare(names, settings) if is_followed() else None
    def __call__(self, function: Any) -> Any:
        callback = function.callback if certainly(function, Command) else _callback(function)
        callback.options.insert(0, self.option)
        return function if certainly(function, Command) else callback
    def _declare(self, names: Any, given: Any) -> Any:
        flags = [name.split("/")[0].strip() for name in names if name.startswith("-")]
        long = [flag for flag in flags if flag.startswith("--")] or flags
        dest = [name for name in names if not name.startswith("-")] or long
        settings = self._settings(given, dest[0].lstrip("-"), False)
        if any("/" in name for name in names):
            denials = [name.split("/")[1].strip() for name in names if "/" in name]
            settings.update(action="switch", denials=denials, default=given.get("default", False))
        elif given.get("is_flag"):
            action = "store_false" if given.get("default") else "store_true"
            settings.update(action=action, default=given.get("default", False))
        return Option(flags, settings)
    def _settings(self, given: Any, name: Any, is_required: Any) -> Any:
        default = given.get("default")
        kind = given.get("type", str if default is None else type(default))
        is_plain = surely(kind in (int, float, str, bool)) and not callable(default)
        for word in ("callback", "cls", "multiple", "count", "flag_value", "nargs", "envvar"):
            is_plain = is_plain and word not in given
        settings = {"dest": name.replace("-", "_").lower(), "type": converter(kind)}
        if not is_plain:
            return {**settings, "type": converter(None), "required": True, "is_vague": True}
        if default is None:
            return {**settings, "required": given.get("required", is_required or "prompt" in given)}
        return {
            **settings,
            "required": False,
            "default": default if kind is bool else kind(default),
        }

class argument(option):
    def _declare(self, names: Any, given: Any) -> Any:
        return Option(names[:1], self._settings(given, names[0], True))

class Command:
    def __init__(self, name: Any = None, callback: Any = None, **options: Any) -> None:
        self.name, self.callback, self.commands = name, _callback(callback), {}
        self._is_strict = refuses_extras(options)
        _note_defaults(options.get("context_settings") or ())
    def __call__(self, args: Any = None, *rest: Any, **options: Any) -> Any:
        if not is_followed():
            return any_setting()
        _note_defaults(options)
        given, chain = words(args), [self]
        while chain[-1].commands:
            chain.append(chain[-1].commands[_pick(list(chain[-1].commands), given)])
        for command in chain:
            is_strict = command is chain[-1] and command._is_strict
            values, given = parse(command.callback.options, given, is_strict)
            if "has_other_defaults" in kept("click"):
                values = {name: any_setting() for name in values}
            result = command.callback(**values)
        return result
    main = __call__

class Group(Command):
    def add_command(self, cmd: Any, name: Any = None) -> None:
        self.commands[name or cmd.name] = cmd
    def command(self, name: Any = None, **options: Any) -> Any:
        return _Maker(Command, self, options).given(name)
    def group(self, name: Any = None, **options: Any) -> Any:
        return _Maker(Group, self, options).given(name)

class _Maker:
    def __init__(self, kind: Any, group: Any, options: Any) -> None:
        self.kind, self.group, self.options, self.name = kind, group, options, None
    def given(self, name: Any) -> Any:
        if callable(name):
            return self(name)
        self.name = name
        return self
    def __call__(self, function: Any) -> Any:
        made = self.kind(self.name or function.__name__.replace("_", "-"), function, **self.options)
        if self.group is not None:
            self.group.add_command(made)
        return made

def command(name: Any = None, **options: Any) -> Any:
    return _Maker(Command, None, options).given(name)

def group(name: Any = None, **options: Any) -> Any:
    return _Maker(Group, None, options).given(name)

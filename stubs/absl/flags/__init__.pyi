"""Abseil's flags, which have their values once a default run has parsed them."""

from typing import Any

from _command_line import any_setting, is_followed, kept, parse, typed_option, words

class FlagValues:
    def __init__(self) -> None:
        object.__setattr__(self, "_any", any_setting())
    def __call__(self, argv: Any, known_only: object = False) -> Any:
        if not is_followed():
            return any_setting()
        values, rest = parse(list(kept("absl options").values()), words(argv)[1:], False)
        kept("absl values").update(values)
        return [argv[0], *rest]
    def __getattr__(self, name: Any) -> Any:
        if is_followed() and name in kept("absl values"):
            return kept("absl values")[name]
        return getattr(self._any, name)
    def __setattr__(self, name: Any, value: Any) -> None:
        if is_followed():
            kept("absl values")[name] = value
        setattr(self._any, name, value)
    def set_default(self, name: Any, value: Any) -> None:
        mark_flag_as_required(name)
        setattr(self, name, any_setting())
    def __getitem__(self, name: Any) -> Any:
        self.set_default(name, None)
        return any_setting()
    def _changes(self, *args: Any, **options: Any) -> None:
        if is_followed():
            kept("absl values").clear()
    unparse_flags = append_flag_values = remove_flag_values = _set_attributes = _changes

FLAGS = FlagValues()

class FlagHolder:
    def __init__(self, name: Any) -> None: ...
    @property
    def value(self) -> Any:
        return getattr(FLAGS, self.name)

def _define(name: Any, kind: Any, default: Any, options: Any) -> Any:
    if not is_followed():
        return any_setting()
    is_given = kind is not None and not options.get("required") and "flag_values" not in options
    default = [default if default is None or kind is bool else kind(default)] if is_given else []
    option = typed_option([f"--{name}", f"-{name}"], name, kind, default)
    option.settings.update(denials=[f"--no{name}", f"-no{name}"], is_vague=True)
    kept("absl options")[name] = option
    return FlagHolder(name)

def DEFINE_integer(name: Any, default: Any, *args: Any, **options: Any) -> Any:
    return _define(name, int, default, options)

def DEFINE_float(name: Any, default: Any, *args: Any, **options: Any) -> Any:
    return _define(name, float, default, options)

def DEFINE_string(name: Any, default: Any, *args: Any, **options: Any) -> Any:
    return _define(name, str, default, options)

def DEFINE_bool(name: Any, default: Any, *args: Any, **options: Any) -> Any:
    return _define(name, bool, default, options)

def DEFINE_list(name: Any, default: Any, *args: Any, **options: Any) -> Any:
    return _define(name, None, default, options)

def mark_flag_as_required(flag_name: Any, **options: Any) -> None:
    _define(flag_name, None, None, {})

def mark_flags_as_required(flag_names: Any, **options: Any) -> None:
    for name in flag_names:
        mark_flag_as_required(name)

DEFINE_enum = DEFINE_string
DEFINE_boolean = DEFINE_bool
DEFINE_multi_integer = DEFINE_multi_string = DEFINE_multi_float = DEFINE_list

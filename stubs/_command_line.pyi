"""What the libraries that read a command line share."""

from typing import Any

from _helpers import certainly, surely
from _markers import native

class Option:
    """An option or a positional argument. `settings` are those of argparse's `add_argument`.

    There are three more. With `is_converted`, a default that is a string stays one. `denials` lists
    the flags that turn off the action "switch". With `is_vague`, the library may give the option
    other words than argparse would, so a line that does not fit is unknown and is not reported.
    """

    def __init__(self, flags: Any, settings: Any) -> None: ...

@native("command_line.is_followed")
def is_followed() -> bool:
    """Whether this is a default run. In any other, an option may be anything."""

@native("command_line.any_setting")
def any_setting() -> Any: ...
@native("command_line.words")
def words(given: Any) -> Any:
    """The arguments to parse, as a new list: those that are given, or for None the run's."""

@native("command_line.command")
def command(names: Any, words: Any) -> Any:
    """The one of `names` that is run. It is taken out of `words`."""

@native("command_line.parse")
def parse(options: Any, words: Any, is_strict: Any, abbreviates: Any = True) -> Any:
    """A dict of the options' values, and a list of the words that were left over."""

@native("command_line.inherit")
def inherit(options: Any, inherited: Any) -> None:
    """The options of the second list are now the very same objects in the first."""

@native("command_line.share_defaults")
def share_defaults(options: Any, defaults: Any) -> None:
    """Set the defaults of those of `options` that other lists have too, in those lists."""

@native("command_line.kept")
def kept(name: str) -> Any:
    """A dict that lasts for the whole of a default run."""

@native("signatures.options")
def options_of(target: Any) -> Any:
    """For each parameter of a function or field of a dataclass: its name, type, default and extras.

    The default is in a list of at most one. The extras are those of `Annotated`.
    """

def converter(kind: Any) -> Any:
    """What makes a value of this type from a string."""
    return kind if surely(kind in (int, float, str)) else _anything_from

def _anything_from(text: Any) -> Any:
    return any_setting()

def typed_option(flags: Any, dest: Any, kind: Any, default: Any) -> Any:
    """An option of a library that goes by types. `default` is a list of at most one."""
    settings = {"dest": dest, "required": not default, "is_converted": True}
    if default:
        settings["default"] = default[0]
    if surely(kind is bool):
        settings["action"] = "switch"
    else:
        settings["type"] = converter(kind)
    return Option(flags, settings)

def has_own_defaults(settings: Any) -> Any:
    """False if the settings of a click context bring defaults from a map or the environment."""
    return surely("default_map" not in settings and "auto_envvar_prefix" not in settings)

def refuses_extras(options: Any) -> Any:
    """Whether a click command that is made with these options fails on words that are left over."""
    return surely("allow_extra_args" not in (options.get("context_settings") or ()))

def _spellings(name: Any) -> Any:
    return ["--" + name.replace("_", "-"), "--" + name]

def call_with_options(target: Any, args: Any = None) -> Any:
    """Call a function or a dataclass on the command line. One among its types is built first."""
    if not is_followed() or not certainly(options_of(target), list):
        return any_setting()
    return _built(target, "", parse(_declared(target, ""), words(args), True)[0])

@native("signatures.is_dataclass")
def _is_dataclass(value: Any) -> bool: ...
def _declared(target: Any, prefix: Any) -> Any:
    found = []
    for name, kind, default, _ in options_of(target):
        if _is_dataclass(kind):
            found += _declared(default[0] if default else kind, f"{prefix}{name}.")
        else:
            option = typed_option(_spellings(prefix + name), prefix + name, kind, default)
            denials = [*_spellings(f"{prefix}no_{name}"), *_spellings(f"no{prefix}{name}")]
            option.settings.update(denials=denials, is_vague=True)
            found.append(option)
    return found

def _built(target: Any, prefix: Any, values: Any) -> Any:
    given = {}
    for name, kind, default, _ in options_of(target):
        if _is_dataclass(kind):
            given[name] = _built(default[0] if default else kind, f"{prefix}{name}.", values)
        else:
            given[name] = values[prefix + name]
    return target(**given) if callable(target) else type(target)(**given)

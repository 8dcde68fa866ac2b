"""What the libraries that read a command line share."""

from typing import Any

from _markers import native

class Option:
    """An option or a positional argument. `settings` are those of argparse's `add_argument`."""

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
def parse(options: Any, words: Any, is_strict: Any) -> Any:
    """A dict of the options' values, and a list of the words that were left over."""

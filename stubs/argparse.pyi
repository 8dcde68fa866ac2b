"""argparse. Only a default run keeps track of the options."""

import sys
from typing import Any

from _command_line import (
    Option,
    any_setting,
    command,
    inherit,
    is_followed,
    parse,
    share_defaults,
    words,
)
from _helpers import certainly, overrides, surely, unknown
from _python import SimpleNamespace

OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, REMAINDER = "?", "*", "+", "..."

class _Action:
    """What `add_argument` returns, through which the option can still be changed."""

    def __init__(self, option: Any) -> None:
        object.__setattr__(self, "_option", option)
    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: Any, value: Any) -> None:
        self._option.settings[name] = value

class _Container:
    def add_argument(self, *flags: Any, **settings: Any) -> Any:
        if not is_followed():
            return unknown()
        option = Option(flags, {**self._general, **settings})
        self._options.append(option)
        return _Action(option)
    def add_argument_group(self, *args: Any, **options: Any) -> Any:
        if "argument_default" not in options:
            return self
        return self._group(default=options["argument_default"])
    def _group(self, **general: Any) -> Any:
        group = _Container()
        group._options, group._general = self._options, {**self._general, **general}
        return group
    def set_defaults(self, **values: Any) -> None:
        share_defaults(self._options, values)
        self._options.append(values)
    def add_mutually_exclusive_group(self, required: Any = False) -> Any:
        if surely(not required):
            return self
        # Any one of its options may be the one that is given.
        return self._group(required=True)
    @property
    def _actions(self) -> Any:
        """Whoever has them may change any option."""
        self._options.append(unknown())
        return unknown()
    _option_string_actions = _defaults = _actions

class _Commands:
    def __init__(self, dest: Any) -> None:
        self.dest, self.parsers, self.aliases = dest, {}, {}
    def add_parser(self, name: Any, **options: Any) -> Any:
        self.parsers[name] = ArgumentParser(**options)
        for alias in options.get("aliases", ()):
            self.aliases[alias] = self.parsers[name]
        return self.parsers[name]

def _unread(namespace: Any) -> Any:
    """The outcome of parsing a command line that is not known, which may set any attribute."""
    if namespace is not None:
        unknown()(namespace)
    return any_setting(), any_setting()

class ArgumentParser(_Container):
    def __init__(self, *args: Any, parents: Any = (), **options: Any) -> None:
        self._options, self._commands, self._general = [], None, {}
        self._reads_files = "fromfile_prefix_chars" in options
        self._abbreviates = options.get("allow_abbrev", True)
        if "argument_default" in options:
            self._general["default"] = options["argument_default"]
        for parent in parents:
            self._options.extend(parent._options)
            inherit(self._options, parent._options)
    def add_subparsers(self, *, dest: Any = None, **options: Any) -> Any:
        self._commands = _Commands(dest)
        return self._commands
    def _parse(self, args: Any, namespace: Any, is_strict: Any) -> Any:
        if not is_followed():
            return _unread(namespace)
        given, parser, options = words(args), self, list(self._options)
        if self._reads_files and given:
            return _unread(namespace)
        abbreviates = self._abbreviates
        while certainly(parser._commands, _Commands):
            named = {**parser._commands.parsers}
            for alias, other in parser._commands.aliases.items():
                if alias in given:
                    named[alias] = other
            name = command(list(named), given)
            if parser._commands.dest is not None:
                options.append({parser._commands.dest: name})
            parser = named[name]
            if given and parser._abbreviates is not self._abbreviates:
                abbreviates = unknown()
            options.extend([name, *parser._options])
        if namespace is None:
            namespace = SimpleNamespace()
        elif certainly(namespace, SimpleNamespace):
            options.append(vars(namespace))
        else:
            # Its class may hold values too.
            options.append(unknown())
        values, rest = parse(options, given, is_strict, abbreviates)
        vars(namespace).update(values)
        return namespace, rest
    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        if overrides(self, "parse_known_args"):
            return self.parse_known_args(args, namespace)[0]
        return self._parse(args, namespace, True)[0]
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, False)
    def error(self, *args: Any, **options: Any) -> Any:
        sys.exit(2)
    def print_help(self, file: Any = None) -> None:
        return None
    exit = error
    print_usage = print_help
    parse_intermixed_args = parse_args

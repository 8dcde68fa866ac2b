"""argparse. Only a default run keeps track of the options."""

from typing import Any

from _command_line import Option, any_setting, command, is_followed, parse, words
from _helpers import certainly, unknown
from _python import SimpleNamespace

class _Container:
    def add_argument(self, *flags: Any, **settings: Any) -> Any:
        if is_followed():
            self._options.append(Option(flags, {**self._general, **settings}))
        return unknown()
    def add_argument_group(self, *args: Any, **options: Any) -> Any:
        return self
    def set_defaults(self, **values: Any) -> None:
        self._options.append(values)
    add_mutually_exclusive_group = add_argument_group

class _Commands:
    def __init__(self, dest: Any) -> None:
        self.dest, self.parsers = dest, {}
    def add_parser(self, name: Any, **options: Any) -> Any:
        self.parsers[name] = ArgumentParser(**options)
        return self.parsers[name]

class ArgumentParser(_Container):
    def __init__(self, *args: Any, parents: Any = (), **options: Any) -> None:
        self._options, self._commands, self._general = [], None, {}
        if "argument_default" in options:
            self._general["default"] = options["argument_default"]
        for parent in parents:
            self._options.extend(parent._options)
    def add_subparsers(self, *, dest: Any = None, **options: Any) -> Any:
        self._commands = _Commands(dest)
        return self._commands
    def _parse(self, args: Any, namespace: Any, is_strict: Any) -> Any:
        if not is_followed():
            return any_setting(), any_setting()
        given, parser, options = words(args), self, list(self._options)
        while certainly(parser._commands, _Commands):
            name = command(list(parser._commands.parsers), given)
            if parser._commands.dest is not None:
                options.append({parser._commands.dest: name})
            parser = parser._commands.parsers[name]
            options.extend(parser._options)
        if namespace is None:
            namespace = SimpleNamespace()
        else:
            options.append(vars(namespace))
        values, rest = parse(options, given, is_strict)
        vars(namespace).update(values)
        return namespace, rest
    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, True)[0]
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, False)
    def error(self, *args: Any, **options: Any) -> Any:
        raise SystemExit
    def print_help(self, file: Any = None) -> None:
        return None
    exit = error
    print_usage = print_help
    parse_intermixed_args = parse_args

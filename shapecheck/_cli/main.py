"""The `shapecheck` command: picks a subcommand, and imports only that one."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

import shapecheck
from shapecheck._settings import SettingsError
from shapecheck._tools.errors import ToolError

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "check": "report shape and dtype errors in files, folders and notebooks",
    "coverage": "show how many operators were checked, and where shapes were lost",
    "init": "turn the plugin on in the project's mypy configuration",
    "annotate": "write the inferred shapes into annotations or comments",
    "server": "show shapes and errors in an editor, as a language server",
    "summary": "show a model's layers, shapes, parameters and memory",
    "verify": "run a model, which runs your code, and compare its real shapes with the static ones",
    "export": "write a model's inputs and outputs as a schema, as JSON or as a C header",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    # Importing a command makes many objects and no garbage.
    gc.disable()
    parser = _parser(argv[0] if argv else None)
    gc.enable()
    own, rest = _split(list(argv))
    arguments = parser.parse_args(own)
    arguments.command_line = tuple(rest)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except (SettingsError, ToolError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as with `| head`; keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except OSError as error:
        # Most likely the disk that takes the output is full.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"shapecheck: error: {error}", file=sys.stderr)
        return 2
    return status


def _parser(first: str | None) -> argparse.ArgumentParser:
    """The parser for a command line whose first word is `first`."""
    # argparse makes a formatter to validate each option, and one that has no width imports `shutil`
    # and its compression libraries to ask for the terminal's.
    fixed_width = partial(argparse.HelpFormatter, width=80)
    parser = argparse.ArgumentParser(
        prog="shapecheck",
        description="Find tensor shape and dtype mistakes before the code runs.",
        formatter_class=fixed_width,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {shapecheck.__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    if first in COMMANDS:
        subparser = subparsers.add_parser(
            first, description=COMMANDS[first], formatter_class=fixed_width
        )
        command = import_module(f"shapecheck._cli.{first}")
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
        subparser.formatter_class = argparse.HelpFormatter
    else:
        for name, summary in COMMANDS.items():
            subparsers.add_parser(name, help=summary, description=summary)
    parser.formatter_class = argparse.HelpFormatter
    return parser


def _split(argv: list[str]) -> tuple[list[str], list[str]]:
    """Our own arguments, and those of the script in `check SCRIPT -- ARGUMENT...`."""
    at = argv.index("--") if "--" in argv and argv[0] in ("check", "coverage") else 0
    # Before any path, `--` only says that what follows is not an option.
    has_script = any(word.endswith(".py") for word in argv[:at])
    return (argv[:at], argv[at + 1 :]) if has_script else (argv, [])

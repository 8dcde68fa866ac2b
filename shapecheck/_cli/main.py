"""The `shapecheck` command: picks a subcommand, and imports only that one."""

from __future__ import annotations

import argparse
import atexit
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
    """Run `argv`, or else the process's own command line, and return the exit status."""
    if argv is None and sys.argv[1:2] == ["check"]:
        return _run_with_fast_exit(sys.argv[1:])
    return _run(sys.argv[1:] if argv is None else argv)


def _run_with_fast_exit(argv: Sequence[str]) -> int:
    """At exit, skip Python's teardown, which frees every module an object at a time.

    That is safe only for a command that runs none of the user's code.
    """
    status: int | None = None

    # The first to be registered is the last to run, so `multiprocessing` still cleans up.
    @atexit.register
    def leave() -> None:
        if status is not None:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(status)

    status = _run(argv)
    return status


def _run(argv: Sequence[str]) -> int:
    own, rest = _split(list(argv))
    if own and own[0] in COMMANDS:
        # Importing a command makes many objects and no garbage.
        gc.disable()
        parser = _command_parser(own.pop(0))
        gc.enable()
    else:
        parser = _main_parser()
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


def _main_parser() -> argparse.ArgumentParser:
    """Answers a command line that names no command, with help, the version or an error."""
    parser = argparse.ArgumentParser(
        prog="shapecheck", description="Find tensor shape and dtype mistakes before the code runs."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {shapecheck.__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary, description=summary)
    return parser


def _command_parser(name: str) -> argparse.ArgumentParser:
    # argparse makes a formatter to validate each option, and one that has no width imports `shutil`
    # and its compression libraries to ask for the terminal's.
    parser = argparse.ArgumentParser(
        prog=f"shapecheck {name}",
        description=COMMANDS[name],
        formatter_class=partial(argparse.HelpFormatter, width=80),
    )
    command = import_module(f"shapecheck._cli.{name}")
    command.add_arguments(parser)
    parser.set_defaults(run=command.run)
    parser.formatter_class = argparse.HelpFormatter
    return parser


def _split(argv: list[str]) -> tuple[list[str], list[str]]:
    """Our own arguments, and those of the script in `check SCRIPT -- ARGUMENT...`."""
    at = argv.index("--") if "--" in argv and argv[0] in ("check", "coverage") else 0
    # Before any path, `--` only says that what follows is not an option.
    has_script = any(word.endswith(".py") for word in argv[:at])
    return (argv[:at], argv[at + 1 :]) if has_script else (argv, [])

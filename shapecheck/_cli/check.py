"""`shapecheck check`: the plugin's findings, without mypy."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from shapecheck._cli.environment import add_environment_argument, package_folders
from shapecheck._cli.files import find_files
from shapecheck._cli.formats import TextFormat, as_github, as_json
from shapecheck._cli.messages import FileChecker, Message
from shapecheck._cli.progress import Progress
from shapecheck._cli.workers import check_files
from shapecheck._engine.source.project import SourceFile
from shapecheck._findings import CODES, Span
from shapecheck._settings import load_settings
from shapecheck._tools.errors import ToolError

_MACHINE_FORMATS: dict[str, Callable[[Message], str]] = {"json": as_json, "github": as_github}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a Python file, a notebook or a folder")
    parser.epilog = "After one script, `-- ARGUMENT...` gives the command line to follow it with."
    for verb in ("enable", "disable"):
        add(
            f"--{verb}-error-code",
            action="append",
            default=[],
            choices=CODES,
            metavar="CODE",
            help=f"{verb} an error code; may be repeated",
        )
    add("--config-file", metavar="FILE", help="read the settings from this file")
    add_environment_argument(parser)
    add(
        "--output",
        "-O",
        choices=["text", *_MACHINE_FORMATS],
        default="text",
        help="mypy's lines (the default), a JSON object a line, or GitHub annotations",
    )
    add("--show-column-numbers", action="store_true", help="print the column after the line")
    add(
        "--num-workers",
        "-n",
        type=_positive,
        metavar="N",
        help="check in N processes (default: up to one a core, by the amount of source)",
    )
    add(
        "--cache-dir",
        default=".shapecheck_cache",
        metavar="DIR",
        help="keep results between runs in this folder (default: %(default)s)",
    )
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, got {text!r}")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    """Print the findings. The status is 1 if there are errors, 2 if something went unchecked."""
    settings = load_settings(arguments.config_file)._replace(command_line=arguments.command_line)
    defaults = frozenset(name for name, code in CODES.items() if code.on_by_default)
    # As in mypy, enabling a code overrides disabling it.
    enabled = defaults.difference(arguments.disable_error_code).union(arguments.enable_error_code)
    files, problems = find_files(arguments.paths, settings)
    if settings.command_line and len(files) > 1:
        raise ToolError(
            "shapecheck: error: arguments after `--` are for one script, so list only that"
        )
    cache_folder = None if arguments.no_cache else arguments.cache_dir
    environment = package_folders(arguments.python_executable, arguments.paths)
    checker = FileChecker(settings, enabled, cache_folder, environment)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    on_terminal = sys.stdout.isatty()
    colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    text = TextFormat(columns=arguments.show_column_numbers, excerpts=on_terminal, colour=colour)
    render = _MACHINE_FORMATS.get(arguments.output, text)
    progress = Progress(len(files), sys.stderr)
    errors: list[Message] = []

    def show(messages: Iterable[Message]) -> None:
        for message in messages:
            progress.clear()
            print(render(message))
            if message.severity == "error":
                errors.append(message)

    show(checker.stub_messages())
    if errors:
        return 2
    show(Message(path, reason) for path, reason in problems)
    checked = 0
    try:
        for messages in _once_each(files, check_files(checker, files, arguments.num_workers)):
            show(messages)
            checked += not any(message.is_fatal for message in messages)
            progress.advance()
    finally:
        progress.clear()
    if arguments.output != "json":
        print(text.summary(errors, checked))
    return 2 if any(error.is_fatal for error in errors) else int(bool(errors))


def _once_each(
    files: Sequence[SourceFile], results: Iterable[list[Message]]
) -> Iterator[list[Message]]:
    """A check may run into an error of another file. That is shown once, by that file if listed."""
    listed: set[str] = set()
    seen: set[tuple[str, Span | None, str | None]] = set()
    for file, messages in zip(files, results, strict=False):
        shown = []
        for message in messages:
            if message.path != file.path:
                listed = listed or {os.path.realpath(other.path) for other in files}
                key = os.path.realpath(message.path), message.span, message.code
                if key in seen or (key[0] in listed and not message.is_from_call):
                    continue
                seen.add(key)
            shown.append(message)
        yield shown

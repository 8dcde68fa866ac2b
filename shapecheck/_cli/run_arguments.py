"""What `check` and `coverage` share, so that both make the very same run."""

from __future__ import annotations

import argparse
import io
import sys
from typing import NamedTuple

from shapecheck._cli.environment import package_folders
from shapecheck._cli.file_checker import FileChecker
from shapecheck._cli.files import find_files
from shapecheck._cli.messages import Message
from shapecheck._cli.shared_arguments import add_project_arguments
from shapecheck._engine.source.project import SourceFile
from shapecheck._settings import load_settings
from shapecheck._tools.errors import ToolError


class Job(NamedTuple):
    checker: FileChecker
    files: list[SourceFile]
    # One for each path that yielded no file but should have.
    problems: list[Message]


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a Python file, a notebook or a folder")
    parser.epilog = "After one script, `-- ARGUMENT...` gives the command line to follow it with."
    add_project_arguments(parser)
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


def prepare_run(arguments: argparse.Namespace, enabled: frozenset[str]) -> Job:
    """`enabled` are the error codes to report."""
    settings = load_settings(arguments.config_file)._replace(command_line=arguments.command_line)
    files, problems = find_files(arguments.paths, settings)
    if settings.command_line and len(files) > 1:
        raise ToolError(
            "shapecheck: error: arguments after `--` are for one script, so list only that"
        )
    cache_folder = None if arguments.no_cache else arguments.cache_dir
    environment = package_folders(arguments.python_executable, arguments.paths)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    checker = FileChecker(settings, enabled, cache_folder, environment)
    return Job(checker, files, [Message(path, reason) for path, reason in problems])

"""`shapecheck check`: the plugin's findings, without mypy."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from shapecheck._cli.formats import TextFormat, as_github, as_json
from shapecheck._cli.messages import Message, Result
from shapecheck._cli.progress import Progress
from shapecheck._cli.run_arguments import add_run_arguments, prepare_run
from shapecheck._cli.shared_arguments import add_code_arguments, enabled_codes
from shapecheck._cli.workers import check_files, collect_rarely
from shapecheck._engine.source.project import SourceFile
from shapecheck._findings import Span

if TYPE_CHECKING:
    from shapecheck._tools.coverage.counting import Coverage

_MACHINE_FORMATS: dict[str, Callable[[Message], str]] = {"json": as_json, "github": as_github}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add_run_arguments(parser)
    add_code_arguments(parser)
    add(
        "--output",
        "-O",
        choices=["text", *_MACHINE_FORMATS],
        default="text",
        help="mypy's lines (the default), a JSON object a line, or GitHub annotations",
    )
    add("--show-column-numbers", action="store_true", help="print the column after the line")


def run(arguments: argparse.Namespace) -> int:
    """Print the findings. The status is 1 if there are errors, 2 if something went unchecked."""
    collect_rarely()
    checker, files, problems = prepare_run(arguments, enabled_codes(arguments))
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
    show(problems)
    checked, broken = 0, set[str]()
    coverage = _coverage(files) if on_terminal and arguments.output == "text" else None
    try:
        results = check_files(checker, files, arguments.num_workers)
        for messages, operators, losses, unparsed in _once_each(files, results):
            show(messages)
            broken.update(unparsed)
            if coverage is not None:
                coverage.add(operators, losses)
            checked += not any(message.is_fatal for message in messages)
            progress.advance()
    finally:
        progress.clear()
    if broken:
        listed = {os.path.realpath(file.path) for file in files}
        show(checker.import_notes(p for p in sorted(broken) if os.path.realpath(p) not in listed))
    if arguments.output != "json":
        print(text.summary(errors, checked))
    if coverage is not None:
        print(text.knowledge(coverage.counts()))
    return 2 if any(error.is_fatal for error in errors) else int(bool(errors))


def _coverage(files: Sequence[SourceFile]) -> Coverage:
    from shapecheck._tools.coverage.counting import Coverage

    return Coverage(file.path for file in files)


def _once_each(files: Sequence[SourceFile], results: Iterable[Result]) -> Iterator[Result]:
    """A check may run into an error of another file. That is shown once, by that file if listed."""
    listed: set[str] = set()
    seen: set[tuple[str, Span | None, str | None]] = set()
    for file, result in zip(files, results, strict=False):
        shown = []
        for message in result.messages:
            if message.path != file.path:
                listed = listed or {os.path.realpath(other.path) for other in files}
                key = os.path.realpath(message.path), message.span, message.code
                if key in seen or (key[0] in listed and not message.is_from_call):
                    continue
                seen.add(key)
            shown.append(message)
        yield result._replace(messages=shown)

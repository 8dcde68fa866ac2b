"""`shapecheck coverage`: how much of the code `check` knew, and where it lost shapes."""

from __future__ import annotations

import argparse
import sys
from functools import cache, partial
from typing import TYPE_CHECKING

from shapecheck._cli.formats import TextFormat
from shapecheck._cli.notebooks import Notebook
from shapecheck._cli.progress import Progress
from shapecheck._cli.run_arguments import add_run_arguments, prepare_run
from shapecheck._cli.workers import check_files, collect_rarely
from shapecheck._engine.source.files import UNREADABLE, File
from shapecheck._tools.coverage.counting import Coverage
from shapecheck._tools.coverage.formats import as_json, as_text
from shapecheck._tools.coverage.summary import Listing, Summary, summarise
from shapecheck._tools.errors import ToolError

if TYPE_CHECKING:
    from shapecheck._tools.sightings import Sightings

_FORMATS = {"text": as_text, "json": as_json}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    add = parser.add_argument
    add("--output", "-O", choices=_FORMATS, default="text", help="a table (the default), or JSON")
    add("--html", metavar="DIR", help="also write the source, with each line's shapes, to DIR")
    add(
        "--fail-under",
        type=_percentage,
        default=0,
        metavar="N",
        help="exit with 1 if shapes are known for less than N percent of the operators",
    )


def _percentage(text: str) -> float:
    try:
        if 0 <= (number := float(text)) <= 100:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 100, got {text!r}")


def run(arguments: argparse.Namespace) -> int:
    """The status is 1 below `--fail-under`, and 2 if something went unchecked."""
    checker, files, problems = prepare_run(arguments, frozenset())
    render = TextFormat(columns=False, excerpts=False, colour=False)
    if bad_stubs := checker.stub_messages():
        print(*map(render, bad_stubs), sep="\n", file=sys.stderr)
        return 2
    coverage, progress = Coverage(file.path for file in files), Progress(len(files), sys.stderr)
    results, sightings = check_files(checker, files, arguments.num_workers), None
    if arguments.html is not None:
        from shapecheck._tools.sightings import Sightings

        # The shapes of expressions are not in the cache, and watching changes no outcome.
        collect_rarely()
        sightings = Sightings(file.path for file in files)
        results = map(partial(checker.watch, check=sightings.watch), files)
    try:
        for messages, operators, losses, _ in results:
            problems += [message for message in messages if message.is_fatal]
            coverage.add(operators, losses)
            progress.advance()
    finally:
        progress.clear()
    summary = summarise(coverage, _read)
    print(_FORMATS[arguments.output](summary))
    if sightings:
        _write_pages(arguments.html, summary, sightings)
    for problem in problems:
        print(render(problem), file=sys.stderr)
    if is_low := summary.counts.share < arguments.fail_under:
        known = f"{int(summary.counts.share * 10) / 10:g}%"
        print(f"Coverage is {known}, which is under {arguments.fail_under:g}%", file=sys.stderr)
    return 2 if problems else int(is_low)


def _write_pages(folder: str, summary: Summary, sightings: Sightings) -> None:
    from shapecheck._tools.coverage import pages

    try:
        index = pages.write(folder, summary, _read, sightings.shapes)
    except OSError as error:
        raise ToolError(f"{folder}: error: Cannot write the pages: {error.strerror}") from None
    print(f"Wrote {index}", file=sys.stderr)


@cache
def _read(path: str) -> Listing:
    try:
        if not path.lower().endswith(".ipynb"):
            return Listing(File(path).text)
        notebook = Notebook(File(path).data)
    except UNREADABLE:
        return Listing("")
    return Listing(notebook.source, lambda line: "cell {}:{}".format(*notebook.place(line)))

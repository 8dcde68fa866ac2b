"""`shapecheck annotate`: writes the inferred shapes into the source."""

from __future__ import annotations

import argparse
import ast
import os
import sys
from collections.abc import Iterator, Mapping, Sequence

from shapecheck._cli.environment import package_folders
from shapecheck._cli.files import find_files, roots_of
from shapecheck._cli.progress import Progress
from shapecheck._cli.shared_arguments import add_project_arguments
from shapecheck._cli.workers import collect_rarely
from shapecheck._engine.driver.session import Session
from shapecheck._engine.source.project import SourceFile
from shapecheck._findings import Finding
from shapecheck._settings import load_settings
from shapecheck._tools import saving
from shapecheck._tools.annotate.comments import shapes_by_line
from shapecheck._tools.annotate.evidence import AssignmentCollector, Collector
from shapecheck._tools.annotate.outline import Function, Outline
from shapecheck._tools.annotate.spelling import Style
from shapecheck._tools.annotate.workspace import File, Workspace, require_compiles
from shapecheck._tools.errors import ToolError
from shapecheck._tools.extras import load_extra
from shapecheck._tools.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a Python file or a folder; include the callers")
    add("--comments", action="store_true", help="write each assignment's shape beside it instead")
    add(
        "--style",
        choices=[style.value for style in Style],
        help="the notation to write (default: that of each file, or else tensor)",
    )
    add("--write", action="store_true", help="change the files instead of printing a diff")
    add_project_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    """Print the diff or write the files. The status is 2 if some file had to be left out."""
    load_extra("libcst", "annotate")
    from shapecheck._tools.annotate import editing, linting, signatures

    collect_rarely()
    settings = load_settings(arguments.config_file)
    session = Session(package_folders(arguments.python_executable, arguments.paths), settings)
    for path, found in session.checker.stub_problems():
        raise ToolError(f"{os.path.relpath(path)}:{found.span.line}: error: {found.message}")
    sources, unfound = find_files(arguments.paths, settings)
    problems = [f"{path}: error: {reason}" for path, reason in unfound]
    files, contents = _read(sources, arguments.paths, problems)
    workspace = Workspace(
        files, session, _with_progress, AssignmentCollector if arguments.comments else Collector
    )
    start = workspace.inspect(contents)
    editable = {}
    for file in files:
        _note_errors(file.given, start.reported(file.path))
        if not editing.can_edit(contents[file.path]):
            problems.append(f"{file.given}: error: libcst cannot reproduce this file exactly")
        else:
            editable[file.path] = file.given

    wanted = signatures.sound_functions(start, editable)
    style = Style.TENSOR if arguments.comments else arguments.style and Style(arguments.style)
    annotated, refused, scripted = signatures.annotate(workspace, start, wanted, style)
    for (path, number), error in sorted(refused.items()) if not arguments.comments else ():
        _note_refused(editable[path], start.outlines[path].functions[number], error)
    changed = 0
    for path, name in editable.items():
        old, new = contents[path], annotated.contents[path]
        if arguments.comments:
            new = editing.write_comments(old, shapes_by_line(path, start.outlines[path], annotated))
        else:
            new = linting.with_noqa(old, new)
            _note_scripted(name, start.outlines[path], scripted)
        if new != old and arguments.write:
            try:
                saving.replace(path, old, new)
            except OSError as error:
                problems.append(f"{name}: error: Cannot write file: {error.strerror}")
                continue
        elif new != old:
            sys.stdout.buffer.write(saving.diff(name, old, new))
        changed += new != old

    sys.stdout.flush()
    summary = _summary(changed, arguments.write)
    if problems:
        lines = [f"{problem}; left unchanged" for problem in problems]
        raise ToolError("\n".join([*lines, summary] if changed else lines))
    print(summary, file=sys.stderr)
    return 0


def _read(
    sources: list[SourceFile], named: list[str], problems: list[str]
) -> tuple[list[File], dict[str, bytes]]:
    """The files that compile, and their contents. The others are added to `problems`."""
    files, contents = [], {}
    for source in sources:
        name = source.path
        if name.lower().endswith(".ipynb"):
            if name in map(os.path.normpath, named):
                problems.append(f"{name}: error: Notebooks cannot be annotated")
            continue
        try:
            with open(name, "rb") as stream:
                data = stream.read()
            require_compiles(data, name)
        except OSError as error:
            problems.append(f"{name}: error: Cannot read file: {error.strerror}")
        except SyntaxError as error:
            where = f"{name}:{error.lineno}" if error.lineno else name
            problems.append(f"{where}: error: Not valid Python: {error.msg}")
        except (ValueError, LookupError, RecursionError, MemoryError) as error:
            problems.append(f"{name}: error: Cannot read file: {error}")
        else:
            files.append(File(os.path.realpath(name), source.module, roots_of(source), name))
            contents[files[-1].path] = data
    return files, contents


def _note(name: str, line: int, text: str, error: Finding | None = None) -> None:
    cause = f": {error.message}  [{error.code}]" if error else ""
    print(f"{name}:{line}: note: {text}{cause}", file=sys.stderr)


def _note_errors(name: str, errors: Sequence[Finding]) -> None:
    for error in errors:
        _note(name, error.span.line, "Not annotating the functions involved in this error", error)


def _note_refused(name: str, function: Function, error: Finding) -> None:
    text = f'Leaving shapes out of "{function.title}", as they would bring this error'
    _note(name, function.node.lineno, text, error)


def _note_scripted(name: str, outline: Outline, places: Mapping[ast.AST, str]) -> None:
    """One note for the file, since one call may compile every model in it."""
    found = [function.node for function in outline.functions if function.node in places]
    if found:
        text = f"Not annotating {counted(len(found), 'function')} that TorchScript may compile"
        _note(name, found[0].lineno, f"{text} at {places[found[0]]}")


def _with_progress(files: Sequence[File]) -> Iterator[File]:
    progress = Progress(len(files), sys.stderr)
    try:
        for file in files:
            yield file
            progress.advance()
    finally:
        progress.clear()


def _summary(changed: int, is_written: bool) -> str:
    files = counted(changed, "file")
    if not changed:
        return "Nothing to add"
    return f"Annotated {files}" if is_written else f"Would annotate {files}; --write does it"

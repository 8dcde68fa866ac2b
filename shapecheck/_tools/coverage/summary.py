"""Coverage by file and by function, and the losses with what would mend each."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from shapecheck._engine.driver.report import Loss
from shapecheck._engine.source.files import UNREADABLE, File
from shapecheck._engine.source.syntax import DEFINITIONS, FUNCTIONS, nested_statements
from shapecheck._engine.state.causes import Cause
from shapecheck._tools.coverage.counting import Counts, Coverage, SeenOperator

TOP_LEVEL = "<module>"

_STATE_IT = "state the shape there, as in `x: Tensor[float32, B, 8] = ...`"
_ADVICE = {
    Cause.SETTING: "give the setting a default, or pass it after `--`",
    Cause.NOT_FOUND: f"make the import resolve (see --python-executable), or {_STATE_IT}",
    Cause.NOT_MODELLED: f"write a stub for it, or {_STATE_IT}",
    Cause.NOT_FOLLOWED: f"annotate the result of what is called, or {_STATE_IT}",
    Cause.BUDGET: f"annotate the result of what is called, or {_STATE_IT}",
    Cause.BAD_ARGUMENTS: "check the arguments of that call",
    Cause.ERROR: "mend the error that `shapecheck check` reports",
}


class Listing(NamedTuple):
    """A file as it was checked."""

    source: str
    # Spells a line of `source` for the user, as a notebook's cell and line.
    place: Callable[[int], str] = str


class FunctionRow(NamedTuple):
    name: str
    line: int
    counts: Counts


class FileRow(NamedTuple):
    path: str
    counts: Counts
    functions: list[FunctionRow]
    operators: list[SeenOperator]


class LossRow(NamedTuple):
    path: str
    line: int
    place: str
    cause: str
    reason: str
    advice: str
    operators: int


class Summary(NamedTuple):
    counts: Counts
    files: list[FileRow]
    losses: list[LossRow]


class _Function(NamedTuple):
    name: str
    lines: range


def summarise(coverage: Coverage, read: Callable[[str], Listing]) -> Summary:
    @cache
    def functions_in(path: str) -> list[_Function]:
        try:
            return list(_functions(File(path, read(path).source).tree, ""))
        except UNREADABLE:
            return []

    def function_at(path: str, line: int) -> _Function:
        around = (function for function in reversed(functions_in(path)) if line in function.lines)
        return next(around, _Function(TOP_LEVEL, range(1, 1)))

    def file_row(path: str, operators: list[SeenOperator]) -> FileRow:
        parts: dict[_Function, list[SeenOperator]] = {}
        for operator in operators:
            parts.setdefault(function_at(path, operator.span.line), []).append(operator)
        rows = [FunctionRow(f.name, f.lines.start, Counts.of(part)) for f, part in parts.items()]
        return FileRow(path, Counts.of(operators), sorted(rows, key=lambda r: r.line), operators)

    def loss_row(loss: Loss, count: int) -> LossRow:
        path, cause = coverage.listed(loss.path), Cause[loss.cause]
        if os.path.isabs(path) and not (near := os.path.relpath(path)).startswith(os.pardir):
            path = near
        function = function_at(path, loss.line)
        advice = _ADVICE.get(cause, _STATE_IT)
        if cause is Cause.INPUT and function.name != TOP_LEVEL:
            advice = f"annotate {function.name}, by hand or with `shapecheck annotate`"
        place = f"{path}:{read(path).place(loss.line)}"
        return LossRow(path, loss.line, place, cause.name.lower(), loss.detail, advice, count)

    files = [file_row(path, operators) for path, operators in coverage.files().items()]
    return Summary(coverage.counts(), files, [loss_row(*row) for row in coverage.ranked_losses()])


def _functions(node: ast.AST, prefix: str) -> Iterator[_Function]:
    """The functions inside `node`, each before those that it holds."""
    for inner in nested_statements(node):
        name = f"{prefix}{inner.name}" if isinstance(inner, DEFINITIONS) else ""
        if isinstance(inner, FUNCTIONS):
            yield _Function(name, range(inner.lineno, (inner.end_lineno or 0) + 1))
        yield from _functions(inner, f"{name}." if name else prefix)

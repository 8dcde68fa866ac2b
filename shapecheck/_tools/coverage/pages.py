"""Coverage as static web pages: an index, and each file's source beside its shapes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from html import escape
from importlib.resources import files
from pathlib import Path

from shapecheck._findings import Span
from shapecheck._tools.coverage.counting import Counts, SeenOperator
from shapecheck._tools.coverage.summary import FileRow, Listing, LossRow, Summary
from shapecheck._tools.sightings import Seen
from shapecheck._tools.wording import counted

# A line takes the colour of the first of these among its operators.
_WORST_FIRST = ("failed", "unknown", "assumed", "proved")


def write(
    folder: str,
    summary: Summary,
    read: Callable[[str], Listing],
    shapes_in: Callable[[str], Mapping[Span, Seen]],
) -> Path:
    """Gives the path of the index."""
    names = {file.path: _page_name(file.path, n) for n, file in enumerate(summary.files, 1)}
    pages = {"index.html": _page("Shape coverage", _index(summary, names))}
    for file in summary.files:
        losses = [loss for loss in summary.losses if loss.path == file.path]
        body = _source(file, read(file.path), shapes_in(file.path), losses)
        pages[names[file.path]] = _page(file.path, body)
    os.makedirs(folder, exist_ok=True)
    for name, text in pages.items():
        Path(folder, name).write_text(text, encoding="utf-8", errors="backslashreplace")
    return Path(folder, "index.html")


def _page_name(path: str, number: int) -> str:
    plain = "".join(c if c.isascii() and c.isalnum() else "_" for c in os.path.basename(path))
    return f"{number}_{plain[:60]}.html"


def _page(title: str, body: str) -> str:
    style = files(__package__).joinpath("pages.css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n{body}\n</html>\n"
    )


def _heading(title: str, counts: Counts) -> str:
    parts = [(outcome, getattr(counts, outcome)) for outcome in _WORST_FIRST[::-1]]
    legend = " ".join(f'<span class="key {name}">{n} {name}</span>' for name, n in parts if n)
    known = f"Shapes are known for <b>{counts.percent}</b> of {counts.total} operators"
    return f"<header><h1>{title}</h1><p>{known}: {legend}</p></header>"


def _index(summary: Summary, names: Mapping[str, str]) -> str:
    def link(path: str, line: int, text: str) -> str:
        target = names.get(path)
        return f'<a href="{target}#L{line}">{escape(text)}</a>' if target else escape(text)

    losses = [
        f'<tr><td class="count">{loss.operators}<td>{link(loss.path, loss.line, loss.place)}'
        f'<td>{escape(loss.reason)}<div class="advice">{escape(loss.advice)}</div>'
        for loss in summary.losses
    ]
    rows = []
    for file in summary.files:
        rows.append(f'<tr class="file"><td>{link(file.path, 1, file.path)}{_cells(file.counts)}')
        for name, line, counts in file.functions:
            rows.append(f'<tr class="function"><td>{link(file.path, line, name)}{_cells(counts)}')
    parts = [_heading("Shape coverage", summary.counts), "<main>"]
    parts.append(
        _table("Files and functions", "<th><th>Proved<th>Assumed<th>Unknown<th>Known<th>", rows)
    )
    parts.append(_table("Where shapes were lost", "<th>Operators<th><th>", losses))
    return "\n".join([*parts, "</main>"])


def _table(title: str, head: str, rows: list[str]) -> str:
    inside = "\n".join(rows)
    return f"<section><h2>{title}</h2><table><tr>{head}\n{inside}</table></section>" if rows else ""


def _cells(counts: Counts) -> str:
    numbers = (counts.proved, counts.assumed, counts.unknown, counts.percent)
    bar = "".join(
        f'<i class="{outcome}" style="flex: {getattr(counts, outcome)}"></i>'
        for outcome in _WORST_FIRST[::-1]
    )
    return "".join(f'<td class="count">{n}' for n in numbers) + f'<td><div class="bar">{bar}</div>'


def _source(
    file: FileRow, text: Listing, shapes: Mapping[Span, Seen], losses: list[LossRow]
) -> str:
    lines = text.source.removesuffix("\n").split("\n")
    operators: dict[int, list[SeenOperator]] = {}
    for operator in file.operators:
        operators.setdefault(operator.span.line, []).append(operator)
    notes: dict[int, list[str]] = {}
    for span, shape in shapes.items():
        notes.setdefault(span.line, []).append(_shape(span, shape, lines))
    for loss in losses:
        count = counted(loss.operators, "operator")
        words = escape(f"{loss.reason} ({count} unchecked)")
        notes.setdefault(loss.line, []).append(
            f'<span class="loss" title="{escape(loss.advice)}">{words}</span>'
        )
    rows = [
        _line(number, text.place(number), line, operators.get(number, []), notes.get(number, []))
        for number, line in enumerate(lines, 1)
    ]
    title = f'<a href="index.html">Shape coverage</a> / {escape(file.path)}'
    return "\n".join([_heading(title, file.counts), '<table class="source">', *rows, "</table>"])


def _shape(span: Span, shape: Seen, lines: list[str]) -> str:
    written = "".join(lines[span.line - 1 : span.line]).encode(errors="replace")
    name = written[span.column : span.end_column].decode(errors="replace")
    label = name if shape.is_target and span.line == span.end_line else "→"
    basis = escape("; ".join(run.words for run in shape.runs if run.words))
    return f'<span class="shape" title="{basis}">{escape(label)} <b>{escape(shape.text)}</b></span>'


def _line(
    number: int, place: str, line: str, operators: list[SeenOperator], notes: Iterable[str]
) -> str:
    outcome = min((seen.outcome for seen in operators), key=_WORST_FIRST.index, default="")
    details = escape("\n".join(f"{seen.label}: {seen.outcome}" for seen in operators))
    return (
        f'<tr id="L{number}" class="{outcome}"><td class="place">{escape(place)}'
        f'<td class="code" title="{details}">{escape(line)}</td>'
        f'<td class="notes">{" ".join(notes)}</tr>'
    )

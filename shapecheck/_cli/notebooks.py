"""Reads a Jupyter notebook as one Python module."""

from __future__ import annotations

import ast
import json
import keyword
import re
from bisect import bisect_right

# Cell magics whose body is Python that runs in the notebook's own namespace; `%%timeit`'s does not.
_PYTHON_CELL_MAGIC = re.compile(r"%%(time|capture|prun)\b")
_PYTHON_LINE_MAGIC = re.compile(r"(\s*)%(?:time|prun) (.*)")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:|\s*\.\.\.+:)(?: |$)")
_ESCAPE_OR_HELP = re.compile(r"\s*(?:[%!?]|[^#'\"]*[\w*\]]\?\??\s*$)")
_ASSIGNED_ESCAPE = re.compile(r"=\s*[%!]")
# Automagics, which IPython runs without their percent sign, and its escapes for calls.
_BARE_MAGIC = re.compile(r"\s*(?:(?:pip|conda|cd|ls)\s+[^\s=(]|[/,;]\w)")
# In a cell of one line, any name may be an automagic, since extensions and aliases add their own.
_LONE_MAGIC = re.compile(rf"\s*(?!(?:{'|'.join(keyword.kwlist)})\b)[A-Za-z_]\w*\s+[^\s=(]")
# A value of which nothing is known.
_UNKNOWN = "eval('')"


class Notebook:
    """The code cells in order, with IPython's own syntax blanked out line for line."""

    def __init__(self, data: bytes) -> None:
        """Raises ValueError if `data` is not a notebook."""
        self._first_lines: list[int] = []
        self._numbers: list[int] = []
        lines: list[str] = []
        for number, text in _code_cells(data):
            self._first_lines.append(len(lines) + 1)
            self._numbers.append(number)
            lines += _as_python(re.split(r"\r\n?|\n", text))
        self.source = "\n".join(lines) + "\n"

    def place(self, line: int) -> tuple[int, int]:
        """The cell, counting cells of all kinds from 1, and the line in it."""
        index = max(bisect_right(self._first_lines, line) - 1, 0)
        return self._numbers[index], line - self._first_lines[index] + 1

    def line_of(self, cell: int, line: int) -> int:
        """The reverse of `place`, for a code cell."""
        return self._first_lines[self._numbers.index(cell)] + line - 1

    def with_cell_lines(self, message: str) -> str:
        """Reword a message's references to lines of the joined source."""
        return re.sub(
            r"\bline (\d+)\b(?! of )",
            lambda match: "cell {}, line {}".format(*self.place(int(match[1]))),
            message,
        )


def _code_cells(data: bytes) -> list[tuple[int, str]]:
    try:
        notebook = json.loads(data)
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        return [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code" and language.lower().startswith("python")
        ]
    except json.JSONDecodeError as error:
        raise ValueError(f"not a Jupyter notebook: {error}") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("not a Jupyter notebook of format 4") from error


def _as_python(lines: list[str]) -> list[str]:
    # IPython takes pasted code with its indent or its prompts.
    first = next((line for line in lines if line.strip()[:1] not in ("", "#")), "")
    indent, first = first.removesuffix(first.lstrip()), first.lstrip()
    lines = [line.removeprefix(indent) for line in lines]
    if first.startswith((">>>", "In [")):
        lines = [_PROMPT.sub("", line) for line in lines]
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if filled and lines[filled[0]].startswith("%%"):
        if not _PYTHON_CELL_MAGIC.match(lines[filled[0]]):
            return [""] * len(lines)
        # The body is run as a cell of its own, so it may start with another magic.
        return [*lines[: filled[0]], "pass", *_as_python(lines[filled[0] + 1 :])]
    # Only a line that Python rejects is a magic: one inside a string or brackets may look alike.
    while (index := _rejected_line(lines)) is not None:
        line = lines[index]
        if (timed := _PYTHON_LINE_MAGIC.match(line)) and (statement := _timed(timed[2])):
            lines[index] = timed[1] + statement
            continue
        if _PROMPT.match(line):
            lines[index] = _PROMPT.sub("", line)
            continue
        is_automagic = _BARE_MAGIC.match(line) or (len(filled) == 1 and _LONE_MAGIC.match(line))
        if not (statement := _stand_in(line) or ("pass" if is_automagic else None)):
            break
        if index and lines[index - 1].rstrip("\\ ").endswith("="):
            statement = _UNKNOWN
        end = index + 1
        while end < len(lines) and lines[end - 1].endswith("\\"):
            end += 1
        lines[index:end] = [line.removesuffix(line.lstrip()) + statement, *[""] * (end - index - 1)]
    return lines


def _stand_in(line: str) -> str | None:
    """The statement to put for a shell line, a magic or a call for help. None for other lines."""
    if _ESCAPE_OR_HELP.match(line):
        return "pass"
    targets = [line[: found.start()].lstrip() for found in _ASSIGNED_ESCAPE.finditer(line)]
    statements = [f"{target}= {_UNKNOWN}" for target in targets if "#" not in target]
    # The `if` is for an assignment that follows `else:` on its line.
    return next((one for one in statements if _parses(["if 0: pass", one])), None)


def _timed(code: str) -> str | None:
    """What stands for `%time code`. `pass; ` is as long as `%time `, so it keeps the columns."""
    return next((line for line in (f"pass; {code}", code.strip()) if _parses([line])), None)


def _rejected_line(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError as error:
        line = min(error.lineno or 1, len(lines))
        # An unclosed quote in a later magic can be reported before the first magic is.
        for index in range(line - 1):
            if _stand_in(lines[index]) and _parses(lines[:index]):
                return index
        return line - 1
    return None


def _parses(lines: list[str]) -> bool:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError:
        return False
    return True

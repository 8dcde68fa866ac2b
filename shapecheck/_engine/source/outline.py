"""Parses one of our own stubs a definition at a time.

A check uses a few dozen of the functions, classes and methods in the stubs that it opens, and
parsing them all would take a fifth of a small check. Our stubs are formatted, so a statement begins
wherever a line at its indentation does not begin with a closing bracket.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import pairwise

_INDENT = " " * 4


class UnparsedMethod(ast.FunctionDef):
    """Stands for a method in the body of its class. It has only a name and a line."""

    def __init__(self, name: str, line: int, parse: Callable[[], ast.FunctionDef]) -> None:
        self.name, self.lineno, self.body, self.decorator_list = name, line, [], []
        self._parse = parse

    @cached_property
    def parsed(self) -> ast.FunctionDef:
        return self._parse()


class Outline:
    def __init__(self, text: str, path: str) -> None:
        self._path, self._lines = path, text.split("\n")
        # The lines of each definition, with its decorators.
        self._definitions: dict[str, list[range]] = {}
        rest = self._lines.copy()
        for name, lines in self._find(range(len(rest)), "", ("def ", "class ")):
            self._definitions.setdefault(name, []).append(lines)
            rest[lines.start : lines.stop] = [""] * len(lines)
        # The statements other than definitions.
        self.rest = self._parse(rest)

    def definitions(self, name: str) -> list[ast.stmt]:
        """The `def` and `class` statements that bind `name`."""
        return [self._definition(lines) for lines in self._definitions.get(name, ())]

    def _definition(self, lines: range) -> ast.stmt:
        text = [""] * lines.start + self._lines[lines.start : lines.stop]
        is_class = any(line.startswith("class ") for line in text[lines.start :])
        methods: dict[int, ast.stmt] = {}
        for name, inner in self._find(lines, _INDENT, ("def ",)) if is_class else ():
            # A bare decorator, such as `@property`, decides what the class binds.
            if not any(map(_is_bare_decorator, text[inner.start : inner.stop])):
                text[inner.start : inner.stop] = [f"{_INDENT}pass"] + [""] * (len(inner) - 1)
                line = inner.start + 1
                methods[line] = UnparsedMethod(name, line, partial(self._method, inner))
        (node,) = self._parse(text)
        if isinstance(node, ast.ClassDef):
            node.body = [methods.get(statement.lineno, statement) for statement in node.body]
        return node

    def _method(self, lines: range) -> ast.FunctionDef:
        header = "\n" * (lines.start - 1) + "class _:"
        (holder,) = self._parse([header, *self._lines[lines.start : lines.stop]])
        assert isinstance(holder, ast.ClassDef) and isinstance(holder.body[0], ast.FunctionDef)
        return holder.body[0]

    def _find(
        self, lines: range, indent: str, keywords: tuple[str, ...]
    ) -> Iterator[tuple[str, range]]:
        """The name and the lines of each definition at this indentation."""
        column, text = len(indent), self._lines
        starts = [index for index in lines if text[index][column : column + 1] not in " )]"]
        first = None
        for start, end in pairwise([*starts, lines.stop]):
            first = start if first is None else first
            if text[start].startswith(keywords, column) and text[start].startswith(indent):
                name = text[start].split(None, 1)[1].partition("(")[0].partition(":")[0]
                yield name, range(first, end)
            first = first if text[start].startswith("@", column) else None

    def _parse(self, lines: list[str]) -> list[ast.stmt]:
        return ast.parse("\n".join(lines), self._path).body


def _is_bare_decorator(line: str) -> bool:
    return line.startswith(f"{_INDENT}@") and "(" not in line

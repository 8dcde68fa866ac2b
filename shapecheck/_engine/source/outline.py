"""Parses one of our own stubs a definition at a time.

A check uses a few dozen of the functions and classes in the stubs that it opens, and parsing them
all would take a fifth of a small check. Our stubs are formatted, so a statement of the top level
begins wherever a line does not begin with a space or a closing bracket.
"""

from __future__ import annotations

import ast
from itertools import pairwise


class Outline:
    def __init__(self, text: str, path: str) -> None:
        self._path, self._lines = path, text.split("\n")
        # The lines of each definition, with its decorators.
        self._definitions: dict[str, list[range]] = {}
        rest = self._lines.copy()
        starts = [index for index, line in enumerate(rest) if line[:1] not in " )]"]
        first = None
        for start, end in pairwise([*starts, len(rest)]):
            line = self._lines[start]
            first = start if first is None else first
            if line.startswith(("def ", "class ")):
                name = line.partition(" ")[2].partition("(")[0].partition(":")[0]
                self._definitions.setdefault(name, []).append(range(first, end))
                rest[first:end] = [""] * (end - first)
            first = first if line.startswith("@") else None
        # The statements other than definitions.
        self.rest = ast.parse("\n".join(rest), path).body

    def functions(self, name: str) -> list[ast.stmt]:
        """The `def` and `class` statements that bind `name`."""
        texts = [
            "\n" * lines.start + "\n".join(self._lines[lines.start : lines.stop])
            for lines in self._definitions.get(name, ())
        ]
        return [ast.parse(text, self._path).body[0] for text in texts]

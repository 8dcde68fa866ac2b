"""The functions and assignments of a file, numbered so that added annotations do not move them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from shapecheck._engine.source import syntax
from shapecheck._engine.source.sources import Source

Def: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
Assignment: TypeAlias = ast.Assign | ast.AnnAssign | ast.AugAssign

# Any other decorator may read the annotations, or call the function with other arguments.
PLAIN_DECORATORS = re.compile(
    r"(static|class|abstract)method|(cached_)?property|(lru_)?cache|(no|enable)_grad|inference_mode"
    r"|autocast|compile|override|final|checked|contextmanager|(filter_)?jit|compact"
)


class Function(NamedTuple):
    node: Def
    # The class or function that it is written in.
    parent: ast.AST
    # The numbers of the functions around it.
    around: tuple[int, ...]

    @property
    def title(self) -> str:
        owner = f"{self.parent.name}." if isinstance(self.parent, ast.ClassDef) else ""
        return owner + self.node.name

    @property
    def parameters(self) -> list[ast.arg]:
        given = self.node.args
        return [*given.posonlyargs, *given.args, *given.kwonlyargs]


class Outline:
    def __init__(self, source: Source) -> None:
        self.source, self.tree = source, source.tree
        self.functions: list[Function] = []
        self.assignments: list[Assignment] = []
        # The dotted name that each imported name stands for.
        self.imports: dict[str, str] = {}
        self._lines = source.file.text.split("\n")
        self._read(self.tree, self.tree, ())
        self.numbers = {place(found.node): n for n, found in enumerate(self.functions)}

    def _read(self, node: ast.AST, parent: ast.AST, around: tuple[int, ...]) -> None:
        if isinstance(node, Def):
            self.functions.append(Function(node, parent, around))
            parent, around = node, (*around, len(self.functions) - 1)
        elif isinstance(node, ast.ClassDef):
            parent = node
        elif isinstance(node, Assignment):
            if not (isinstance(node.value, ast.Call) and syntax.last_name(node.value) == "Dim"):
                self.assignments.append(node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self.imports.update(imported(node))
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                self._read(child, parent, around)

    def dotted(self, node: ast.AST) -> str:
        """What an expression such as `np.ndarray` refers to, or ""."""
        if isinstance(node, ast.Attribute):
            return (owner := self.dotted(node.value)) and f"{owner}.{node.attr}"
        return self.imports.get(node.id, "") if isinstance(node, ast.Name) else ""

    def around_line(self, line: int) -> list[int]:
        """The functions that hold a line, innermost first."""
        spans = [(found.node.lineno, found.node.end_lineno or 0) for found in self.functions]
        return [n for n, (first, last) in enumerate(spans) if first <= line <= last][::-1]

    def has_inner_functions(self, number: int | None) -> bool:
        return any(number in function.around for function in self.functions)

    def takes_annotations(self, function: Function) -> bool:
        node = function.node
        header = self._lines[node.lineno - 1 : node.body[0].lineno]
        if any(re.search(r"#\s*type:(?!\s*ignore)", line) for line in header):
            return False
        return all(PLAIN_DECORATORS.fullmatch(syntax.last_name(d)) for d in node.decorator_list)

    def sharing_names_with(self, number: int) -> list[int]:
        """The functions in which a size's name means the same: nested ones, and `__init__`."""
        own = self.functions[number]
        top = self.functions[(*own.around, number)[0]]
        found = []
        for n, other in enumerate(self.functions):
            other_top = self.functions[(*other.around, n)[0]]
            is_nested = n in (number, *own.around) or number in other.around
            has_constructor = "__init__" in (top.node.name, other_top.node.name)
            if is_nested or (has_constructor and other_top.parent is top.parent):
                found.append(n)
        return found


def place(node: ast.stmt | ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with what it stands for."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{'.' * node.level}{node.module}.{alias.name}"
        else:
            top = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (top, top)


def star_imports(source: Source) -> list[ast.ImportFrom]:
    nested = [inner for top in source.binders("*") for inner in syntax.statements_in(top)]
    return [s for s in nested if isinstance(s, ast.ImportFrom) and s.names[0].name == "*"]


@syntax.remembered
def words_in_annotations(node: ast.AST) -> set[str]:
    notes = [
        getattr(n, field, None) for n in syntax.walk(node) for field in ("annotation", "returns")
    ]
    return {word for note in notes if note for word in re.findall(r"\w+", ast.unparse(note))}

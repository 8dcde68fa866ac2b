"""Spells shapes in the names that one file has, or is free to take."""

from __future__ import annotations

import ast
import re
import symtable
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, takewhile

from shapecheck._engine.source import syntax
from shapecheck._rules.libraries import TORCH
from shapecheck._tools.annotate.outline import Def, Outline, imported
from shapecheck._tools.annotate.templates import Shape


@dataclass
class Needs:
    """What a file must import and define for its new annotations."""

    # A module, with a name from it or "" for the module itself, and the alias if any.
    imports: set[tuple[str, str, str]] = field(default_factory=set)
    dims: set[str] = field(default_factory=set)


class Namespace:
    """`reserved` are the names that a star import of this file could overwrite elsewhere."""

    def __init__(self, outline: Outline, reserved: Iterable[str] = ()) -> None:
        self._taken = visible_names(outline) | set(reserved)
        body = outline.tree.body
        # The statements that run before any annotation is evaluated.
        self.prelude = list(takewhile(lambda s: not any(map(_is_def, ast.walk(s))), body))
        bound = Counter(name for s in body for name in syntax.bound_names(s))
        stable = {n for n in bound if bound[n] == 1} - _inner_names(outline)
        self._imported: dict[str, str] = {}
        imports = [s for s in self.prelude if isinstance(s, ast.Import | ast.ImportFrom)]
        origins = {full for statement in imports for _, full in imported(statement)}
        self._loaded = {full.partition(".")[0] for full in origins}
        self._is_postponed = "__future__.annotations" in origins
        self._dims: set[str] = set()
        self.constants: dict[str, int] = {}
        for statement in self.prelude:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._imported |= {full: n for n, full in imported(statement) if n in stable}
            for name, value in _definitions(statement):
                if name not in stable:
                    continue
                if isinstance(value, ast.Constant) and type(value.value) is int and name.isupper():
                    self.constants[name] = value.value
                elif isinstance(value, ast.Call) and outline.dotted(value.func) == "shapecheck.Dim":
                    given = [getattr(part, "value", None) for part in value.args]
                    self._dims |= {name} if given == [name] and not value.keywords else set()

    def may_evaluate(self, shape: Shape) -> bool:
        """False if evaluating the shape would import a library that the file loads only later."""
        return self._is_postponed or (shape.library or TORCH).name in self._loaded

    def can_name_size(self, name: str) -> bool:
        return name in self._dims or name not in self._taken

    def spell(self, shape: Shape, needs: Needs) -> str:
        dims = [self._size(dim, needs) for dim in shape.dims]
        if shape.dtype == "bool":
            dtype = "bool"
        else:
            dtype = self.name(
                "typing" if shape.dtype == "Any" else "shapecheck", shape.dtype, needs
            )
        kind = self.name("shapecheck", "Tensor" if shape.library == TORCH else "Array", needs)
        return f"{kind}[{', '.join([dtype, *dims])}]"

    def name(self, module: str, name: str, needs: Needs) -> str:
        """How to refer to `module.name`."""
        if known := self._imported.get(f"{module}.{name}"):
            return known
        if name not in self._taken:
            needs.imports.add((module, name, ""))
            return name
        if module not in self._imported:
            aliases = (module + "_" * n for n in count())
            alias = next(alias for alias in aliases if alias not in self._taken)
            needs.imports.add((module, "", "" if alias == module else alias))
            return f"{alias}.{name}"
        return f"{self._imported[module]}.{name}"

    def _size(self, text: str, needs: Needs) -> str:
        if text == "Any":
            return self.name("typing", "Any", needs)
        names = set(re.findall(r"[^\W\d]\w*", text)) - set(self.constants)
        if "{" in text or text[0] == "*" or not all(map(self.can_name_size, names)):
            return f'"{text}"'
        needs.dims |= names - self._dims
        return text


def visible_names(outline: Outline) -> set[str]:
    """The names that a new global would clash with. A local that hides it does no harm."""
    tables = list(_tables(outline))
    found = {s.get_name() for table in tables for s in table.get_symbols() if s.is_global()}
    return found | set(tables[0].get_identifiers()) | _inner_names(outline)


def _inner_names(outline: Outline) -> set[str]:
    """The names that hide a global from some annotation, or that a function may set."""
    parents = {f.parent for f in outline.functions}
    parents |= {outline.functions[n].node for f in outline.functions for n in f.around}
    names = set(outline.source.rebound_globals)
    for parent in parents:
        if isinstance(parent, Def | ast.ClassDef):
            names.update(name for s in parent.body for name in syntax.bound_names(s))
        if isinstance(parent, Def):
            names.update(parameter.arg for parameter in syntax.parameters_of(parent))
    return names


def _tables(outline: Outline) -> Iterator[symtable.SymbolTable]:
    with warnings.catch_warnings(action="ignore"):
        pending = [symtable.symtable(outline.source.file.text, outline.source.path, "exec")]
    while pending:
        yield (table := pending.pop())
        pending += table.get_children()


def _is_def(node: ast.AST) -> bool:
    return isinstance(node, Def)


def _definitions(statement: ast.stmt) -> list[tuple[str, ast.expr]]:
    """The names and values of `a = 1` or of `a, b = 1, 2`."""
    if not isinstance(statement, ast.Assign):
        return []
    target, value = statement.targets[0], statement.value
    pairs = [(target, value)]
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        pairs = list(zip(target.elts, value.elts, strict=False))
    return [(name.id, item) for name, item in pairs if isinstance(name, ast.Name)]

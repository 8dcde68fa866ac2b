"""Spells shapes in the names that one file has, or is free to take."""

from __future__ import annotations

import ast
import re
import symtable
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import count, takewhile

from shapecheck._engine.source import syntax
from shapecheck._rules.libraries import NUMPY, TORCH, library_of_module
from shapecheck._tools.annotate.outline import (
    Assignment,
    Def,
    Function,
    Outline,
    imported,
    star_imports,
)
from shapecheck._tools.annotate.templates import Shape

# A smaller number equals a constant of the file by chance too often.
_LEAST_CONSTANT = 4
_OWN_NOTATION = (None, TORCH, NUMPY)
_USUAL_ALIASES = {"mlx.core": "mx"}
_JAXTYPING_DTYPES = {
    "Any": "Shaped",
    "Floating": "Float",
    "SignedInteger": "Int",
    "UnsignedInteger": "UInt",
    "Number": "Num",
    "bfloat16": "BFloat16",
}


class Style(Enum):
    TENSOR = "tensor"
    ANNOTATED = "annotated"
    JAXTYPING = "jaxtyping"


@dataclass
class Needs:
    """What a file must import and define for its new annotations."""

    # A module, with a name from it or "" for the module itself, and the alias if any.
    imports: set[tuple[str, str, str]] = field(default_factory=set)
    dims: set[str] = field(default_factory=set)


class Namespace:
    """`reserved` are the names that star imports share between this file and others."""

    def __init__(self, outline: Outline, style: Style, reserved: Iterable[str]) -> None:
        self._outline, self._style = outline, style
        self._globals = _global_names(outline) | set(reserved)
        self._taken = self._globals | _inner_names(outline)
        body = outline.tree.body
        # The statements that run before any annotation is evaluated.
        prelude = list(takewhile(lambda s: not _holds_function(s), body))
        bound = Counter(name for s in body for name in syntax.bound_names(s))
        # `import torch` and `import torch.nn` bind one name to one thing.
        plain = [a for s in body if isinstance(s, ast.Import) for a in s.names if not a.asname]
        for name, times in Counter(alias.name.partition(".")[0] for alias in plain).items():
            bound[name] -= times - 1
        stable = {n for n in bound if bound[n] == 1} - _inner_names(outline)
        # It would run after our imports, and `from torch import *` brings a `Tensor` of its own.
        self._has_late_star = any(star not in prelude for star in star_imports(outline.source))
        self._imported: dict[str, str] = {}
        imports = [s for s in prelude if isinstance(s, ast.Import | ast.ImportFrom)]
        origins = {full for statement in imports for _, full in imported(statement)}
        self._loaded = set(map(library_of_module, origins))
        self._is_postponed = "__future__.annotations" in origins
        self._dims: set[str] = set()
        self._constants: dict[str, int] = {}
        for statement in prelude:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._imported |= {full: n for n, full in imported(statement) if n in stable}
            for name, value in _definitions(statement):
                if bound[name] != 1 or name in outline.source.rebound_globals:
                    continue
                if isinstance(value, ast.Constant) and type(value.value) is int:
                    self._constants[name] = value.value
                elif isinstance(value, ast.Call) and outline.dotted(value.func) == "shapecheck.Dim":
                    given = [getattr(part, "value", None) for part in value.args]
                    self._dims |= {name} if given == [name] and not value.keywords else set()

    def _is_loaded(self, shape: Shape) -> bool:
        return (shape.library or TORCH) in self._loaded

    def may_evaluate(self, shape: Shape) -> bool:
        """False if evaluating the shape would import a library that the file loads only later."""
        return self._is_postponed or self._is_loaded(shape)

    def can_spell(self, shape: Shape) -> bool:
        """Only the notation's own two names can be written without loading a library."""
        return self._is_loaded(shape) or shape.library in _OWN_NOTATION

    def note_layers(self) -> None:
        """The file defines a layer, so it has loaded their library, be it through a star import."""
        self._loaded.add(TORCH)

    def can_name_size(self, name: str, function: Function) -> bool:
        return self._style is Style.JAXTYPING or self._can_be_dim(name, function)

    def _can_be_dim(self, name: str, function: Function) -> bool:
        around = [self._outline.functions[number] for number in function.around]
        scopes = [function.parent, *[f.node for f in around], *[f.parent for f in around]]
        is_hidden = any(name in _names_in(scope) for scope in scopes)
        return not is_hidden and (name in self._dims or name not in self._globals)

    def number(self, size: int, function: Function) -> str:
        """A constant's name where one is meant, and `Any` for what a setting may decide."""
        nodes = syntax.walk(
            function.parent if isinstance(function.parent, ast.ClassDef) else function.node
        )
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        names = [name for name, value in self._constants.items() if name in used and value == size]
        is_stated = any(isinstance(n, ast.Constant) and n.value == size for n in nodes)
        if not names:
            return str(size) if is_stated or size <= 1 or not self._reads_settings else "Any"
        # jaxtyping takes the constant for a name, which is as true.
        can_name = len(names) == 1 and names[0] not in _inner_names(self._outline)
        return names[0] if can_name and size >= _LEAST_CONSTANT else "Any"

    @cached_property
    def _reads_settings(self) -> bool:
        """Whether a function reads a global that may hold a size."""
        outline = self._outline
        assigned = [s for s in syntax.statements_in(outline.tree) if isinstance(s, Assignment)]
        variables = {
            n
            for s in assigned
            if s in outline.assignments and _may_hold_size(s.value)
            for n in syntax.bound_names(s)
        }
        return any(
            symbol.is_global()
            and (
                symbol.get_name() in variables or _is_imported_constant(symbol.get_name(), outline)
            )
            for table in list(_tables(outline))[1:]
            for symbol in table.get_symbols()
        )

    def spell(self, shape: Shape, function: Function, needs: Needs) -> str:
        # The other styles name the library's class, which would have to be imported.
        style = self._style if self._is_loaded(shape) else Style.TENSOR
        if style is Style.TENSOR and shape.library not in _OWN_NOTATION:
            style = Style.ANNOTATED
        if style is Style.JAXTYPING:
            kind = self.name("jaxtyping", _jaxtyping_dtype(shape.dtype), needs)
            axes = " ".join("_" if dim == "Any" else dim.replace(" ", "") for dim in shape.dims)
            return f'{kind}[{self._array_class(shape, needs)}, "{axes}"]'
        dims = [self._size(dim, function, needs) for dim in shape.dims]
        if style is Style.ANNOTATED:
            dims += [] if shape.dtype == "Any" else [f"dtype={self._dtype(shape, needs)}"]
            parts = self.name("typing", "Annotated", needs), self.name("shapecheck", "Shape", needs)
            return f"{parts[0]}[{self._array_class(shape, needs)}, {parts[1]}({', '.join(dims)})]"
        kind = self.name("shapecheck", "Tensor" if shape.library == TORCH else "Array", needs)
        return f"{kind}[{', '.join([self._dtype(shape, needs), *dims])}]"

    def _dtype(self, shape: Shape, needs: Needs) -> str:
        module = "typing" if shape.dtype == "Any" else "shapecheck"
        is_builtin = shape.dtype == "bool"
        return self.builtin("bool", needs) if is_builtin else self.name(module, shape.dtype, needs)

    def _array_class(self, shape: Shape, needs: Needs) -> str:
        library = shape.library or NUMPY
        module, name = library.module, library.array_class
        if f"{module}.{name}" in self._imported:
            return self._imported[f"{module}.{name}"]
        return f"{self._module(module, needs)}.{name}"

    def name(self, module: str, name: str, needs: Needs) -> str:
        """How to refer to `module.name`."""
        if known := self._imported.get(f"{module}.{name}"):
            return known
        if name not in self._taken and not self._has_late_star:
            needs.imports.add((module, name, ""))
            return name
        return f"{self._module(module, needs)}.{name}"

    def builtin(self, name: str, needs: Needs) -> str:
        """How to refer to a builtin, which a global or a method such as `bool` may hide."""
        is_hidden = self._outline.source.binders(name) or name in _inner_names(self._outline)
        return f"{self._module('builtins', needs)}.{name}" if is_hidden else name

    def _module(self, module: str, needs: Needs) -> str:
        if module in self._imported:
            return self._imported[module]
        usual = _USUAL_ALIASES.get(module, module.replace(".", "_"))
        aliases = (usual + "_" * n for n in count())
        alias = next(alias for alias in aliases if alias not in self._taken)
        needs.imports.add((module, "", "" if alias == module else alias))
        return alias

    def _size(self, text: str, function: Function, needs: Needs) -> str:
        if text == "Any":
            return self.name("typing", "Any", needs)
        names = set(re.findall(r"[^\W\d]\w*", text)) - set(self._constants)
        if "{" in text or text[0] == "*" or not all(self._can_be_dim(n, function) for n in names):
            return f'"{text}"'
        needs.dims |= names - self._dims
        return text


def style_of(outline: Outline) -> Style:
    """The style that most of the file's shapes are in, or else the one that it imports."""
    found: Counter[Style] = Counter()
    for node in syntax.walk(outline.tree):
        if isinstance(node, ast.Subscript | ast.Call):
            name = outline.dotted(node.value if isinstance(node, ast.Subscript) else node.func)
            if name.startswith("jaxtyping.") and isinstance(node, ast.Subscript):
                found[Style.JAXTYPING] += 1
            elif name in ("shapecheck.Tensor", "shapecheck.Array", "shapecheck.Shape"):
                found[Style.ANNOTATED if name.endswith("Shape") else Style.TENSOR] += 1
    imports_jaxtyping = any(n.partition(".")[0] == "jaxtyping" for n in outline.imports.values())
    return max(
        found, key=found.__getitem__, default=Style.JAXTYPING if imports_jaxtyping else Style.TENSOR
    )


def _jaxtyping_dtype(dtype: str) -> str:
    return _JAXTYPING_DTYPES.get(dtype, dtype.capitalize().replace("Uint", "UInt"))


def _may_hold_size(value: ast.expr | None) -> bool:
    return (
        not isinstance(value, ast.Constant | ast.Lambda)
        or type(getattr(value, "value", None)) is int
    )


def _is_imported_constant(name: str, outline: Outline) -> bool:
    return name in outline.imports and name.isupper() and len(name) > 1


def visible_names(outline: Outline) -> set[str]:
    """The names that a new global would clash with. A local that hides it does no harm."""
    return _global_names(outline) | _inner_names(outline)


def _global_names(outline: Outline) -> set[str]:
    tables = list(_tables(outline))
    found = {s.get_name() for table in tables for s in table.get_symbols() if s.is_global()}
    return found | set(tables[0].get_identifiers())


def _inner_names(outline: Outline) -> set[str]:
    """The names that hide a global from some annotation, or that a function may set."""
    parents = {f.parent for f in outline.functions}
    parents |= {outline.functions[n].node for f in outline.functions for n in f.around}
    return set(outline.source.rebound_globals).union(*map(_names_in, parents))


@syntax.remembered
def _names_in(scope: ast.AST) -> set[str]:
    """The variables of a class or a function."""
    if not isinstance(scope, Def | ast.ClassDef):
        return set()
    parameters = syntax.parameters_of(scope) if isinstance(scope, Def) else []
    return {p.arg for p in parameters} | {n for s in scope.body for n in syntax.bound_names(s)}


def _tables(outline: Outline) -> Iterator[symtable.SymbolTable]:
    with warnings.catch_warnings(action="ignore"):
        pending = [symtable.symtable(outline.source.file.text, outline.source.path, "exec")]
    while pending:
        yield (table := pending.pop())
        pending += table.get_children()


def _holds_function(statement: ast.stmt) -> bool:
    return any(isinstance(node, Def) for node in ast.walk(statement))


def _definitions(statement: ast.stmt) -> list[tuple[str, ast.expr]]:
    """The names and values of `a = 1` or of `a, b = 1, 2`."""
    if not isinstance(statement, ast.Assign):
        return []
    target, value = statement.targets[0], statement.value
    pairs = [(target, value)]
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        pairs = list(zip(target.elts, value.elts, strict=False))
    return [(name.id, item) for name, item in pairs if isinstance(name, ast.Name)]

"""Adds imports and `Dim`s to the top of a module, before any annotation is evaluated."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence

import libcst as cst
from libcst import matchers
from libcst.helpers import get_full_name_for_node

from shapecheck._rules.libraries import ARRAY_LIBRARIES

_DIM = matchers.Call(matchers.Name("Dim") | matchers.Attribute(attr=matchers.Name("Dim")))
_Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement


def with_prelude(
    module: cst.Module, imports: Collection[tuple[str, str, str]], dims: Sequence[str]
) -> cst.Module:
    """`imports` are as in `Needs`, and `dims` are whole statements."""
    body = list(module.body)
    for name in (
        "builtins",
        "typing",
        *sorted(lib.module for lib in ARRAY_LIBRARIES.values()),
        "jaxtyping",
        "shapecheck",
    ):
        wanted = sorted(found[1:] for found in imports if found[0] == name)
        for alias in [alias for member, alias in wanted if not member]:
            _add_import(body, name, f"import {name}" + f" as {alias}" * bool(alias))
        if members := [member for member, _ in wanted if member]:
            _import_members(body, name, members)
    if dims:
        prelude = _prelude(body)
        defined = [i for i, line in enumerate(prelude) if _defines_dim(line)]
        after = max([*defined, *_imports(prelude), -1])
        _insert(body, after + 1, dims, apart=after not in defined)
    return module.with_changes(body=body)


def _prelude(body: Sequence[_Statement]) -> Sequence[_Statement]:
    """The statements before the first that defines a function."""
    for index, statement in enumerate(body):
        if _has_function(statement):
            return body[:index]
    return body


def _has_function(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.SimpleStatementLine | cst.BaseExpression):
        return False
    return isinstance(node, cst.FunctionDef) or any(map(_has_function, node.children))


def _defines_dim(line: _Statement) -> bool:
    value = _DIM | matchers.Tuple([matchers.Element(_DIM), matchers.ZeroOrMore()])
    return matchers.matches(line, matchers.SimpleStatementLine([matchers.Assign(value=value)]))


def _imports(prelude: Sequence[_Statement]) -> dict[int, str]:
    """The module of each import statement, by position."""
    found = {}
    for index, line in enumerate(prelude):
        for part in line.body if isinstance(line, cst.SimpleStatementLine) else ():
            if isinstance(part, cst.Import):
                found[index] = get_full_name_for_node(part.names[0].name) or ""
            elif isinstance(part, cst.ImportFrom):
                name = part.module and get_full_name_for_node(part.module)
                found[index] = "." * len(part.relative) + (name or "")
    return found


def _import_members(body: list[_Statement], module: str, members: list[str]) -> None:
    for index, name in _imports(_prelude(body)).items():
        line = cst.ensure_type(body[index], cst.SimpleStatementLine)
        old = line.body[0]
        if name != module or len(line.body) > 1 or not isinstance(old, cst.ImportFrom):
            continue
        if not isinstance(old.names, cst.ImportStar) and not old.lpar:
            names = [alias.with_changes(comma=cst.MaybeSentinel.DEFAULT) for alias in old.names]
            names += [cst.ImportAlias(cst.Name(member)) for member in members]
            names.sort(key=lambda alias: alias.evaluated_name)
            body[index] = line.with_changes(body=[old.with_changes(names=names)])
            return
    _add_import(body, module, f"from {module} import {', '.join(members)}")


def _add_import(body: list[_Statement], module: str, text: str) -> None:
    """The standard library goes with the standard library, and the rest last."""
    imports = _imports(_prelude(body))
    standard = [i for i, n in imports.items() if n.partition(".")[0] in sys.stdlib_module_names]
    is_standard = module in sys.stdlib_module_names
    before = standard if is_standard else list(imports)
    if before:
        neighbour = imports[before[-1]]
        is_near = neighbour != "__future__" if is_standard else neighbour == module
        _insert(body, before[-1] + 1, [text], apart=not is_near)
        return
    text_line = matchers.Expr(matchers.SimpleString() | matchers.ConcatenatedString())
    docstring = matchers.SimpleStatementLine([text_line, matchers.ZeroOrMore()])
    has_docstring = matchers.matches(body[0], docstring)
    _insert(body, int(has_docstring), [text], apart=has_docstring)


def _insert(body: list[_Statement], index: int, texts: Sequence[str], apart: bool) -> None:
    lines = [cst.parse_statement(text) for text in texts]
    if apart:
        lines[0] = lines[0].with_changes(leading_lines=[cst.EmptyLine()])
    following = body[index]
    if not following.leading_lines:
        gap = 1 if isinstance(following, cst.SimpleStatementLine) else 2
        body[index] = following.with_changes(leading_lines=[cst.EmptyLine()] * gap)
    body[index:index] = lines

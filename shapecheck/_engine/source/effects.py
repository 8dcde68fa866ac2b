"""The statements by which importing a module may change other modules."""

from __future__ import annotations

import ast
import warnings
from typing import Any

from shapecheck._engine.source import changes, uses
from shapecheck._engine.source.files import UNREADABLE, File
from shapecheck._engine.source.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    as_function,
    bound_names,
    names_in,
    own_statements,
    statements_in,
    targets_of,
)

_OPENS_DEFINITION = ("def ", "async def ", "class ", "@")
# Under these tests nothing runs on import.
_NOT_ON_IMPORT = frozenset(("__name__", "TYPE_CHECKING"))


def of_module(file: File) -> list[tuple[ast.stmt, bool]]:
    """A module's imports and the statements that act on them, each with whether it must run.

    A `def` among them wraps statements that are only to be traced. Most modules do no more than
    import and define, which their outline shows without a full parse.
    """
    try:
        outline = _outline(file.text)
        statements = _run_on_import(outline or file.tree)
        is_indirect = _may_hand_over_imports([statement for statement, _ in statements])
        if outline and (is_indirect or any(_acted_on(statement) for statement, _ in statements)):
            statements = _run_on_import(file.tree)
    except UNREADABLE:
        return []
    found, acting = [], set[str]()
    called = {changes.root_name(node) for one, _ in statements for node in _acted_on(one)}
    for statement, is_sure in statements:
        roots = [changes.root_name(node) for node in _acted_on(statement)]
        if isinstance(statement, IMPORTS) or (roots and acting.issuperset(roots)):
            found.append((statement, is_sure))
        elif roots:
            is_indirect = True
        if isinstance(statement, IMPORTS) or (
            getattr(statement, "name", None) in called and _has_effects(statement, acting)
        ):
            acting.update(bound_names(statement))
    if is_indirect and (rest := _indirect_changes(statements, found, acting)):
        found.append((rest, False))
    return found


def _indirect_changes(
    statements: list[tuple[ast.stmt, bool]], run: list[tuple[ast.stmt, bool]], imported: set[str]
) -> ast.FunctionDef | None:
    """The rest of the top level, as a function of the imported names whose objects it changes."""
    done = {statement for statement, _ in run}
    top = [s for s, is_top in statements if is_top and s not in done and type(s) not in DEFINITIONS]
    used = uses.uses_of(as_function(top)).by_variable
    helpers = {s.name: s for s, _ in statements if type(s) is ast.FunctionDef}

    def may_change(name: str, use: uses.Change | uses.Call) -> bool:
        if isinstance(use, uses.Change):
            return True
        called = [helpers[path[0]] for path in use.callees if path[0] in helpers]
        return any(path[0] == name for _, path in use.arguments) and any(
            map(uses.may_change, called)
        )

    names = [n for n in sorted(imported) if any(may_change(n, use) for use in used.get(n, ()))]
    return as_function(top, names) if names else None


def _may_hand_over_imports(statements: list[ast.stmt]) -> bool:
    """Whether one is a comprehension or a call that may give something imported to a helper."""
    imported = {name for s in statements if isinstance(s, IMPORTS) for name in bound_names(s)}
    for value in [getattr(statement, "value", None) for statement in statements]:
        if isinstance(value, (ast.ListComp, ast.DictComp)):
            given = names_in(value)
        elif type(value) is ast.Call and changes.root_name(value.func) not in imported:
            arguments = [*value.args, *[keyword.value for keyword in value.keywords]]
            given = [] if changes.builds_an_object(value) else [*map(changes.root_name, arguments)]
        else:
            continue
        if not imported.isdisjoint(given):
            return True
    return False


def _outline(text: str) -> ast.Module | None:
    """The top level without its functions and classes, if it can be read so."""
    kept, is_inside = [], False
    for line in text.split("\n"):
        if line[:1] not in " \t#)]":
            is_inside = line.startswith(_OPENS_DEFINITION)
        kept.append("" if is_inside else line)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n".join(kept))
    except (SyntaxError, RecursionError, MemoryError):
        return None


def _run_on_import(module: ast.Module) -> list[tuple[ast.stmt, bool]]:
    return [
        (statement, statement is top)
        for top in module.body
        if not isinstance(top, ast.If) or _NOT_ON_IMPORT.isdisjoint(names_in(top.test))
        for statement in statements_in(top)
    ]


def _has_effects(node: Any, imported: set[str]) -> bool:
    """Whether `node` is a function whose own statements import, or act on what is imported."""
    return isinstance(node, FUNCTIONS) and any(
        isinstance(inner, IMPORTS)
        or not imported.isdisjoint(map(changes.root_name, _acted_on(inner)))
        for inner in own_statements(node)
    )


def _acted_on(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        return call.args[:1] if getattr(call.func, "id", "") == "setattr" else [_first_callee(call)]
    is_simple = isinstance(statement, (ast.Assign, ast.AnnAssign, ast.AugAssign))
    targets = targets_of(statement) if is_simple else []
    return [] if any(type(target) is ast.Name for target in targets) else targets


def _first_callee(call: ast.Call) -> ast.expr:
    """`model.cpu` for `model.cpu().double()`."""
    inner = getattr(call.func, "value", None)
    return _first_callee(inner) if isinstance(inner, ast.Call) else call.func

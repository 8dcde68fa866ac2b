"""Generic aliases of shaped types, whose arguments may be sizes that mypy would reject as types.

Each has a mark: a hidden global, cached with its module, with a letter for each parameter that mypy
knows of. The letter is `s` for one used only inside shapes and `t` for any other, in upper case for
`*Rest`. `Vector = Tensor[float32, N]` has no letters, since the cut takes its parameters away.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

from mypy import nodes, types

from ._imports import NOTATION, Modules, origins
from ._internals import ModuleStart, expressions_in
from ._written import dotted_name

_Argument = TypeVar("_Argument")
_MARK = "__shapecheck_alias_{}__"


def mark_aliases(module: ModuleStart) -> None:
    """Mark the module's aliases, and drop the bounds that `None` in a size's place would break."""
    tree, modules = module.tree, module.modules
    for statement in tree.defs:
        match statement:
            case nodes.AssignmentStmt(
                lvalues=[nodes.NameExpr(name=name)], rvalue=nodes.IndexExpr(base=base)
            ) if _is_notation(tree, base, modules) or (
                alias_mark(tree, dotted_name(base), modules) == ""
            ):
                module.define_hidden(_MARK.format(name), "")
            case nodes.TypeAliasStmt(type_args=[_, *_]):
                if shapes := list(_shapes_in(statement.value, tree, modules)):
                    module.define_hidden(
                        _MARK.format(statement.name.name), _mark(statement, shapes)
                    )


def _mark(statement: nodes.TypeAliasStmt, shapes: list[nodes.Expression]) -> str:
    inside = {part for shape in shapes for part in expressions_in(shape)}
    outside = {dotted_name(part) for part in expressions_in(statement.value) if part not in inside}
    mark = ""
    for parameter in statement.type_args:
        letter = "t" if parameter.name in outside else "s"
        if letter == "s":
            parameter.upper_bound, parameter.values = None, []
        mark += letter.upper() if parameter.kind == nodes.TYPE_VAR_TUPLE_KIND else letter
    return mark


def _shapes_in(
    value: nodes.Expression, tree: nodes.MypyFile, modules: Modules
) -> Iterator[nodes.Expression]:
    """The arguments in an alias's value that the cut will remove."""
    for part in expressions_in(value):
        if isinstance(part, nodes.IndexExpr):
            mark = alias_mark(tree, dotted_name(part.base), modules)
            if mark == "" or _is_notation(tree, part.base, modules):
                yield part.index
            elif mark:
                items = (
                    part.index.items if isinstance(part.index, nodes.TupleExpr) else [part.index]
                )
                kept = without_shapes(items, mark, part)
                yield from (item for item in items if item not in kept)


def _is_notation(tree: nodes.MypyFile, base: nodes.Expression, modules: Modules) -> bool:
    return not NOTATION.isdisjoint(origins(tree, dotted_name(base), modules))


def alias_mark(tree: nodes.MypyFile, name: str, modules: Modules) -> str | None:
    """The mark of the alias that a dotted name stands for in `tree`, if it is one."""
    for origin in (f"{tree.fullname}.{name}", *origins(tree, name, modules)):
        module, _, member = origin.rpartition(".")
        if module in modules and (symbol := modules[module].names.get(_MARK.format(member))):
            mark = types.get_proper_type(symbol.type)
            return str(mark.value) if isinstance(mark, types.LiteralType) else None
    return None


def without_shapes(arguments: Sequence[_Argument], mark: str, none: _Argument) -> list[_Argument]:
    """An alias's arguments as mypy should see them, with `none` for each size or dtype."""
    if not mark:
        return []
    spare = len(arguments) - len(mark)
    letters = "".join(letter.lower() * (1 + spare * letter.isupper()) for letter in mark)
    # Surplus arguments stay, for mypy to report.
    return [
        none if letters[index : index + 1] == "s" else argument
        for index, argument in enumerate(arguments)
    ]

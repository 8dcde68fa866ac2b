"""Finds the functions whose annotations a program reads as it runs, where a shape would break it.

Functions are matched by name and not by following values, so this errs towards finding too many.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
from collections.abc import Iterator, Sequence

from shapecheck._engine.source import syntax
from shapecheck._tools.annotate.outline import PLAIN_DECORATORS, Def, Outline

# These only call the function that they are given.
_PLAIN_CALLERS = re.compile(
    r"partial|reduce|checkpoint|vmap|grad|jac(rev|fwd|obian)|hessian|apply|symbolic_trace|trace"
    r"|DataLoader|append|value_and_grad|scan|cond"
)
_FX_TRACERS = ("symbolic_trace", "Tracer", "create_feature_extractor", "prepare_fx")
_SCRIPTING = ("torch.jit.script", "torch.jit.script_method", "torch.jit.script_if_tracing")
_SIGNATURE_READERS = ("custom_op", "triton_op", "infer_schema", "get_type_hints")

_Definition = tuple[Outline, Def | ast.ClassDef]


def uses_fx(outlines: Sequence[Outline]) -> bool:
    """Whether some file traces models with `torch.fx`, which writes their annotations out again."""
    return _mentions(outlines, _FX_TRACERS)


def _mentions(outlines: Sequence[Outline], names: Sequence[str]) -> bool:
    return any(
        _name(outline, node) in names
        for outline in outlines
        if any(map(outline.source.file.may_use, names))
        for node in _references(outline.tree)
    )


def _references(root: ast.AST) -> list[ast.Name | ast.Attribute]:
    nodes = [node for node in syntax.walk(root) if isinstance(node, ast.Name | ast.Attribute)]
    return [node for node in nodes if isinstance(node.ctx, ast.Load)]


def _name(outline: Outline, node: ast.expr) -> str:
    """The last name of what `node` refers to, whatever it was imported as."""
    return outline.dotted(node).rpartition(".")[2] or syntax.last_name(node)


def scripted(outlines: Sequence[Outline]) -> dict[ast.AST, str]:
    """The functions that TorchScript may compile, each with the place that asks for it."""
    by_name = _by_name(outlines)
    entries = [found for same in by_name.values() for found in same if _is_entry(found[1])]
    places: dict[ast.AST, str] = {}
    for place, roots in _scripting(outlines):
        # A `forward` is compiled with the layers that it calls.
        is_module = not roots or any(_is_entry(node) for _, node in roots)
        pending = roots + entries * is_module
        while pending:
            outline, compiled = pending.pop()
            if compiled not in places:
                places[compiled] = place
                pending += [(outline, n) for n in syntax.walk(compiled) if isinstance(n, Def)]
                for node in _references(compiled):
                    pending += by_name.get(_name(outline, node), [])
    return places


def _by_name(outlines: Sequence[Outline], methods: bool = True) -> dict[str, list[_Definition]]:
    found: dict[str, list[_Definition]] = {}
    for outline in outlines:
        for node, parent, _ in outline.functions:
            if methods or not isinstance(parent, ast.ClassDef):
                found.setdefault(node.name, []).append((outline, node))
    return found


def _is_entry(node: Def | ast.ClassDef) -> bool:
    """Whether TorchScript compiles this method of a module even if nothing calls it."""
    marks = {syntax.last_name(mark) for mark in node.decorator_list}
    return node.name == "forward" or not marks.isdisjoint(("export", "property"))


def _scripting(outlines: Sequence[Outline]) -> Iterator[tuple[str, list[_Definition]]]:
    """Each use of the compiler, with what it is given. What is not known is taken for a module."""
    functions = _by_name(outlines, methods=False)
    for outline in outlines:
        if not any(map(outline.source.file.may_use, ("jit", "to_torchscript"))):
            continue
        given: dict[ast.AST, list[_Definition]] = {}
        for node in syntax.walk(outline.tree):
            if isinstance(node, Def | ast.ClassDef):
                given |= {mark: [(outline, node)] for mark in node.decorator_list}
            elif isinstance(node, ast.Call) and node.args:
                is_named = isinstance(what := node.args[0], ast.Name) or outline.dotted(what)
                given[node.func] = functions.get(_name(outline, what), []) if is_named else []
        for use in _references(outline.tree):
            if outline.dotted(use) in _SCRIPTING or syntax.last_name(use) == "to_torchscript":
                yield f"{os.path.relpath(outline.source.path)}:{use.lineno}", given.get(use, [])


def handed_over(outlines: Sequence[Outline]) -> set[ast.AST]:
    """The functions given to outside code, which may read their annotations as a decorator may."""
    functions = [(outline, function) for outline in outlines for function in outline.functions]
    ours = {function.title.partition(".")[0] for _, function in functions} | set(dir(builtins))
    # Then a function that is only stored, or passed to one of our own, may end up there too.
    has_reader = _mentions(outlines, _SIGNATURE_READERS) or not all(
        roots for _, roots in _scripting(outlines)
    )
    # Each as its name, with the file if it is local there, and whether it is a method.
    given: set[tuple[str, Outline | None, bool]] = set()
    for outline in outlines:
        for value in _uncalled(outline) if has_reader else _given_to_outsiders(outline, ours):
            if outline.dotted(value):
                given.add((_name(outline, value), None, False))
            elif isinstance(value, ast.Name):
                given.add((value.id, outline, False))
            elif isinstance(value, ast.Attribute):
                given.add((value.attr, outline, True))
    return {
        node
        for outline, (node, parent, _) in functions
        for file in (outline, None)
        if (node.name, file, isinstance(parent, ast.ClassDef)) in given
    }


def _given_to_outsiders(outline: Outline, ours: set[str]) -> Iterator[ast.expr]:
    for call in syntax.walk(outline.tree):
        if isinstance(call, ast.Call):
            callee = syntax.last_name(call.func)
            is_plain = PLAIN_DECORATORS.fullmatch(callee) or _PLAIN_CALLERS.fullmatch(callee)
            if not (is_plain or (isinstance(call.func, ast.Name) and callee in ours)):
                yield from [*call.args, *[keyword.value for keyword in call.keywords]]


def _uncalled(outline: Outline) -> Iterator[ast.expr]:
    called = {node.func for node in syntax.walk(outline.tree) if isinstance(node, ast.Call)}
    return (node for node in _references(outline.tree) if node not in called)

"""Gives the private members of classes the names that Python does: `__x` in `C` is `_C__x`."""

from __future__ import annotations

import ast

from shapecheck._engine.source import syntax

# The attribute of a tree that holds the spelling of each name that was changed.
_WRITTEN = "private_names"


def mangle(tree: ast.Module, text: str) -> ast.Module:
    """`text` only tells whether the tree is worth a visit."""
    if _may_have_private_names(text):
        # Inner classes come first, since a name takes after the nearest.
        for node in reversed(syntax.statements_in(tree, into_definitions=True)):
            if type(node) is ast.ClassDef and (owner := node.name.lstrip("_")):
                _mangle_class(node, f"_{owner}", vars(tree).setdefault(_WRITTEN, {}))
    return tree


def as_written(message: str, tree: ast.Module) -> str:
    """`message`, with the private names of `tree` as its source spells them."""
    written: dict[str, str] = getattr(tree, _WRITTEN, {})
    for name in sorted(written, key=len, reverse=True):
        message = message.replace(name, written[name])
    return message


def _mangle_class(cls: ast.ClassDef, prefix: str, written: dict[str, str]) -> None:
    members = set(syntax.local_names(cls))
    for node in (inner for statement in cls.body for inner in syntax.walk(statement)):
        for field in ("attr", "id", "name", "arg"):
            name = getattr(node, field, None)
            if type(name) is not str or not _is_private(name):
                continue
            # Other variables mean the same under either name, and messages quote them.
            if field == "attr" or (name in members and type(node) is not ast.keyword):
                setattr(node, field, prefix + name)
                written[prefix + name] = name


def _is_private(name: str) -> bool:
    return name.startswith("__") and not name.endswith("__")


def _may_have_private_names(text: str) -> bool:
    start = text.find("__")
    while start >= 0:
        end = start + 2
        while f"_{text[end : end + 1] or ' '}".isidentifier():
            end += 1
        if _is_private(text[start:end]) and not text[start - 1 : start].isalnum():
            return True
        start = text.find("__", end)
    return False

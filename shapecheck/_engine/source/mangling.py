"""Gives the private members of classes the names that Python does: `__x` in `C` is `_C__x`."""

from __future__ import annotations

import ast
import re

from shapecheck._engine.source import syntax

_PRIVATE = re.compile(r"__(?<!\w__)\w*[^\W_]_?\b")
# The attribute of a tree that holds the spelling of each name that was changed.
_WRITTEN = "private_names"


def mangle(tree: ast.Module, text: str) -> ast.Module:
    """`text` only tells whether the tree is worth a visit."""
    if _PRIVATE.search(text):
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
            if type(name) is not str or not _PRIVATE.fullmatch(name):
                continue
            # Other variables mean the same under either name, and messages quote them.
            if field == "attr" or (name in members and type(node) is not ast.keyword):
                setattr(node, field, prefix + name)
                written[prefix + name] = name

"""Pytrees. An instance of a class that flattens itself is opaque."""

import functools
from typing import Any

from _helpers import unknown
from _markers import native

Partial = functools.partial

@native("_jax_trees.map")
def tree_map(f: object, tree: object, *rest: object, is_leaf: object = None) -> Any: ...
@native("_jax_trees.leaves")
def tree_leaves(tree: object, is_leaf: object = None) -> Any: ...
@native("_jax_trees.register_dataclass")
def register_dataclass(
    nodetype: object, data_fields: object = None, meta_fields: object = None
) -> Any: ...
@native("_jax_trees.outline")
def _outline(tree: object, is_leaf: object = None) -> Any: ...
@native("_jax_trees.fill")
def _fill(outline: object, leaves: object) -> Any: ...

class PyTreeDef:
    def __init__(self, outline: object) -> None:
        self._outline = outline

    def __eq__(self, other: object) -> bool: ...
    def __ne__(self, other: object) -> bool: ...
    def unflatten(self, leaves: object) -> Any:
        return _fill(self._outline, leaves)

def tree_structure(tree: object, is_leaf: object = None) -> Any:
    return PyTreeDef(_outline(tree, is_leaf))

def tree_flatten(tree: object, is_leaf: object = None) -> Any:
    return tree_leaves(tree, is_leaf), tree_structure(tree, is_leaf)

def tree_unflatten(treedef: Any, leaves: object) -> Any:
    return treedef.unflatten(leaves)

def tree_reduce(function: object, tree: object, *initializer: object) -> Any:
    return functools.reduce(function, tree_leaves(tree), *initializer)

def tree_map_with_path(f: Any, tree: object, *rest: object, is_leaf: object = None) -> Any:
    return tree_map(lambda *leaves: f(unknown(), *leaves), tree, *rest, is_leaf=is_leaf)

"""Trees of arrays. The other functions give unknown results."""

from typing import Any

from _markers import native

@native("_mlx_transforms.tree_map")
def tree_map(fn: object, tree: object, *rest: object, is_leaf: object = None) -> Any: ...
@native("_mlx_transforms.tree_flatten")
def tree_flatten(tree: object, *args: object, **options: object) -> Any: ...

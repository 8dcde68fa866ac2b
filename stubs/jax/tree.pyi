"""Pytrees."""

from jax.tree_util import tree_flatten as flatten
from jax.tree_util import tree_leaves as leaves
from jax.tree_util import tree_map as map
from jax.tree_util import tree_map_with_path as map_with_path
from jax.tree_util import tree_reduce as reduce
from jax.tree_util import tree_structure as structure
from jax.tree_util import tree_unflatten as unflatten

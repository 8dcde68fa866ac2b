"""The form of an annotation: where in it a tensor's shape can go."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from shapecheck._algebra.dtypes import BOOL, EVERY, FLOATING, INTEGER, DType
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.libraries import ARRAY_LIBRARIES, JAX, NUMPY, TORCH
from shapecheck._tools.annotate.evidence import Opaque, Options, Path
from shapecheck._tools.annotate.outline import Outline

_PLAIN = {
    "torch.FloatTensor": (TORCH, FLOATING),
    "torch.LongTensor": (TORCH, INTEGER),
    "torch.IntTensor": (TORCH, INTEGER),
    "torch.BoolTensor": (TORCH, BOOL.members),
    "jax.numpy.ndarray": (JAX, EVERY),
    **{f"{lib.module}.{lib.array_class}": (lib, EVERY) for lib in ARRAY_LIBRARIES.values()},
}
_TUPLES = ("tuple", "typing.Tuple")


class Shape(NamedTuple):
    """A tensor's annotation, in parts."""

    library: ArrayLibrary | None
    dtype: str
    dims: tuple[str, ...]

    @property
    def is_worth_writing(self) -> bool:
        # What the checker takes for a 0-d array is mostly a NumPy scalar.
        is_scalar = self.library is NUMPY and not self.dims
        has_size = any(dim not in ("Any", "...") for dim in self.dims)
        return not is_scalar and (has_size or not self.dims)


class Hole(NamedTuple):
    path: Path
    library: ArrayLibrary | None
    # What stays there if no shape is found. Empty in a new annotation.
    plain: str
    dtypes: frozenset[DType] = EVERY


class Template(NamedTuple):
    """`text` has `_hole0_` for the first hole, and so on, and `_tuple_` for a new tuple."""

    text: str
    holes: list[Hole]
    is_optional: bool

    def filled(self, texts: Mapping[int, str], name_tuple: Callable[[], str]) -> str:
        text = re.sub(r"\b_tuple_\b", lambda _: name_tuple(), self.text)
        return re.sub(r"\b_hole(\d+)_\b", lambda found: texts[int(found[1])], text)


def from_annotation(outline: Outline, note: ast.expr, name: str) -> Template:
    """An annotation with a hole for each plain tensor: alone, optional or in a tuple."""
    holes: list[Hole] = []

    def opened(node: ast.expr, path: Path) -> ast.expr:
        if plain := _PLAIN.get(outline.dotted(_unquoted(node))):
            holes.append(Hole(path, plain[0], ast.unparse(node), plain[1]))
            return ast.Name(f"_hole{len(holes) - 1}_")
        if isinstance(node, ast.BinOp) and None in map(_constant, (node.left, node.right)):
            node.left, node.right = opened(node.left, path), opened(node.right, path)
        elif isinstance(node, ast.Subscript):
            kind = outline.dotted(node.value) or ast.unparse(node.value)
            items = getattr(node.slice, "elts", [])
            if kind == "typing.Optional":
                node.slice = opened(node.slice, path)
            elif kind in _TUPLES and not any(getattr(i, "value", 0) is ... for i in items):
                items[:] = [opened(item, (*path, i)) for i, item in enumerate(items)]
        return node

    is_optional = isinstance(note, ast.BinOp) or (
        isinstance(note, ast.Subscript) and outline.dotted(note.value) == "typing.Optional"
    )
    return Template(ast.unparse(opened(copy.deepcopy(note), (name,))), holes, is_optional)


def from_values(options: Options, name: str) -> Template:
    """A new annotation that admits all of `options`."""
    holes: list[Hole] = []

    def written(options: Options, path: Path) -> str:
        found = [one for one in options if one is not None and one is not Opaque.UNKNOWN]
        kinds = {len(o) if type(o) is tuple else getattr(o, "library", o) for o in found}
        first, tail = found[0] if len(kinds) == 1 else None, " | None" * (None in options)
        if isinstance(first, tuple):
            columns = [[one for row in found for one in row[i]] for i in range(len(first))]
            items = [written(column, (*path, i)) for i, column in enumerate(columns)]
            return f"_tuple_[{', '.join(items)}]{tail}"
        library = first.library if isinstance(first, TensorValue) else None
        holes.append(Hole(path, library, ""))
        return f"_hole{len(holes) - 1}_{tail if library else ''}"

    return Template(written(options, (name,)), holes, None in options)


def _constant(node: ast.expr) -> object:
    return node.value if isinstance(node, ast.Constant) else node


def _unquoted(node: ast.expr) -> ast.expr:
    text = _constant(node)
    if not isinstance(text, str):
        return node
    first, *rest = text.split(".")
    node = ast.Name(first)
    for name in rest:
        node = ast.Attribute(node, name)
    return node

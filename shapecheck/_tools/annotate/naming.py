"""The names that axes may go by."""

from __future__ import annotations

import ast
import keyword
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count

from shapecheck._algebra.dtypes import INTEGER
from shapecheck._algebra.sizes import Expr, Size, Symbol
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import syntax
from shapecheck._engine.state.values import Origin
from shapecheck._rules.libraries import TORCH

_USUAL = {1: "N", 2: "BD", 3: "BTD", 4: "BCHW", 5: "BCTHW"}
_SPARE = "NMKLPQRS"
_OF_ATTENTION = ("matmul", "bmm", "masked_fill", "scaled_dot_product_attention")
PATTERN_FUNCTIONS = ("rearrange", "reduce", "repeat")


def in_pattern(origin: Origin) -> Iterator[tuple[Size, str]]:
    """The sizes of an operator's input that an einops pattern names."""
    node, pattern = origin.site.node, origin.layer and origin.layer.slots.get("pattern")
    if isinstance(node, ast.Call) and syntax.last_name(node) in PATTERN_FUNCTIONS:
        pattern = getattr(node.args[1], "value", None) if len(node.args) > 1 else None
    if not (isinstance(pattern, str) and origin.inputs) or origin.inputs[0].has_run:
        return
    sizes, axes = origin.inputs[0].shape, _axes(pattern.partition("->")[0])
    if "..." in axes:
        run = axes.index("...")
        axes[run : run + 1] = [""] * (len(sizes) - len(axes) + 1)
    if len(axes) == len(sizes):
        yield from ((s, name) for s, name in zip(sizes, axes, strict=True) if name.isidentifier())


def _axes(side: str) -> list[str]:
    """One word for each axis. A group in parentheses has none."""
    first, *groups = side.split("(")
    return first.split() + [w for group in groups for w in ["", *group.partition(")")[2].split()]]


def own_name(size: Size | None) -> str:
    """What a size is called where it comes from: `width` for `config.width`."""
    symbol = size.atom if isinstance(size, Expr) else None
    name = symbol.name.rpartition(".")[2] if isinstance(symbol, Symbol) else ""
    return name if name.isidentifier() and name[0] != "_" else ""


def usual(tensor: TensorValue, axis: int, function: ast.AST) -> str:
    """A guess from the rank."""
    if tensor.has_run:
        return "D"
    if tensor.ndim == 2 and tensor.library != TORCH:
        return "ND"[axis]
    if tensor.ndim == 2 and tensor.dtype.members <= INTEGER:
        return "BT"[axis]
    if tensor.ndim == 4 and _is_attention(function):
        return "BHTD"[axis]
    if tensor.ndim == 4 and tensor.library != TORCH:
        return "BHWC"[axis]
    return _USUAL.get(tensor.ndim, "B")[axis : axis + 1]


def _is_attention(function: ast.AST) -> bool:
    words = {syntax.last_name(n) for n in syntax.walk(function) if isinstance(n, ast.Call)}
    return not words.isdisjoint(_OF_ATTENTION)


def pick(wanted: Iterable[str], used: Collection[str], is_free: Callable[[str], bool]) -> str:
    """The first of `wanted` that can be had in some form. Other axes have those in `used`."""

    def forms() -> Iterator[str]:
        for name in filter(None, wanted):
            # A global may have taken a variable's name.
            is_barred = keyword.iskeyword(name) or not (name in used or is_free(name))
            name = name.upper() if is_barred else name
            yield name
            if name in used and name != "N":
                yield from (f"{name}{number}" for number in range(2, 5))
        yield from _SPARE
        yield from (f"N{number}" for number in count(2))

    return next(name for name in forms() if name not in used and is_free(name))

"""Values as `reveal_type` shows them."""

from __future__ import annotations

import re

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.printing import format_size, format_tensor
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import sequences
from shapecheck._engine.state import copying
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import (
    MISSING,
    Choice,
    Dict,
    Instance,
    List,
    ListKind,
    Many,
    Value,
    builtin_type,
)
from shapecheck._rules.libraries import ARRAY_LIBRARIES

_MAX_DEPTH = 4
_NOTATIONS = frozenset(library.notation for library in ARRAY_LIBRARIES.values())


def describe(m: Machine, value: Value, depth: int = 0) -> str:
    value = m.settle(value)
    if isinstance(value, TensorValue):
        return format_tensor(m.current(value), m.facts)
    if value is None:
        return "None"
    if isinstance(value, int):
        return f"Literal[{value}]" if value.bit_length() < 256 else "int"
    if isinstance(value, Expr) and (named := format_size(value)) != "Any":
        return named
    if isinstance(value, (Expr, Run, Claim)):
        return "bool" if isinstance(value, Claim) else "int"
    if isinstance(value, Instance):
        return value.cls.name
    if depth > _MAX_DEPTH:
        return "Any"
    if isinstance(value, Many):
        return describe(m, copying.one_of_many(m, value), depth)
    if isinstance(value, Choice):
        return _union(m, [option for _, option in value.options if option is not MISSING], depth)
    if isinstance(value, tuple):
        items = sequences.items_of(m, value)
        if not is_exact(items):
            return f"tuple[{_union(m, items, depth)}, ...]"
        return f"tuple[{', '.join(describe(m, item, depth + 1) for item in items) or '()'}]"
    if isinstance(value, List):
        return f"{'set' if value.kind is ListKind.SET else 'list'}[{_union(m, value.items, depth)}]"
    if isinstance(value, Dict):
        keys = "str" if all(isinstance(key, str) for key in value.slots) else "Any"
        return f"dict[{keys}, {_union(m, list(value.slots.values()), depth)}]"
    kind = builtin_type(value)
    return kind.__name__ if kind else "Any"


def has_tensor(text: str) -> bool:
    return any(f"{notation}[" in text for notation in _NOTATIONS)


def covering(first: str, second: str) -> str:
    """One description for a place that is reached twice, as in an unrolled loop."""
    left, right = (re.split(r"([\[\]]|, (?![^(]*\)))", text) for text in (first, second))
    if len(left) == len(right) and left[1::2] == right[1::2] and left[0] == right[0]:
        return "".join(
            a if a == b else "..." if "..." in (a, b) else "Any"
            for a, b in zip(left, right, strict=True)
        )
    if left[0] == right[0] and left[0] in _NOTATIONS:
        return f"{left[0]}[{left[2] if left[2] == right[2] else 'Any'}, ...]"
    return "Any"


def _union(m: Machine, values: tuple[Value, ...] | list[Value], depth: int) -> str:
    return " | ".join(dict.fromkeys(describe(m, value, depth + 1) for value in values)) or "Any"

"""Shapes in few characters, as in `f32[B, T, 768]`, and one shape that covers several.

They are plain text and tuples, so they outlive the run that saw them and compare across runs.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple, TypeAlias

from shapecheck._algebra import dtypes
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.printing import Namer, format_dims
from shapecheck._algebra.tensors import TensorValue

UNKNOWN, RUN = "?", "..."
# An axis that was seen with two sizes. It reads as unknown, but no better sighting can replace it.
VARIES = "<varies>"
_FAMILIES = {"float": dtypes.FLOATING, "int": dtypes.INTEGER, "complex": dtypes.COMPLEX}
_DTYPES = {dtype: f"{dtype.kind}{dtype.bits}" for dtype in dtypes.NUMBER}
_DTYPES |= {dtypes.BFLOAT16: "bf16", dtypes.BOOL: "bool"}
_MAX_AXIS_LENGTH = 32


class Array(NamedTuple):
    """`members` are the dtypes that it may have."""

    members: frozenset[dtypes.DType]
    axes: tuple[str, ...]

    @property
    def has_rank(self) -> bool:
        return not any(map(_is_run, self.axes))


class Compound(NamedTuple):
    """Its text is `template` with that of each part filled in."""

    template: str
    parts: tuple[Short, ...]


# A string is the text of something that is not an array, and `UNKNOWN` may be anything.
Short: TypeAlias = Array | Compound | str


def of_tensor(tensor: TensorValue, facts: Facts, name: Namer) -> Array:
    axes = format_dims(facts.resolve_dims(tensor.dims), name)
    shown = [UNKNOWN if axis == "Any" or len(axis) > _MAX_AXIS_LENGTH else axis for axis in axes]
    return Array(facts.resolve_dtype(tensor.dtype).members, tuple(shown))


def tuple_of(parts: Iterable[Short]) -> Short:
    parts = tuple(parts)
    return Compound(f"({', '.join(['{}'] * len(parts))}{',' * (len(parts) == 1)})", parts)


def optional(short: Short) -> Short:
    is_already = short in (UNKNOWN, "None") or _required(short) is not short
    return short if is_already else Compound("{} | None", (short,))


def text_of(short: Short) -> str:
    if isinstance(short, str):
        return short
    if isinstance(short, Compound):
        return short.template.format(*map(text_of, short.parts))
    if len(short.members) == 1:
        dtype = _DTYPES.get(next(iter(short.members)), "")
    else:
        dtype = next((name for name, family in _FAMILIES.items() if short.members <= family), "")
    return f"{dtype}[{', '.join(short.axes).replace(VARIES, UNKNOWN)}]"


def knowledge(short: Short) -> int:
    """How many ranks and axes are known. At 0, it says nothing about any shape."""
    if isinstance(short, Array):
        return short.has_rank + sum(axis not in (UNKNOWN, VARIES, RUN) for axis in short.axes)
    return 0 if isinstance(short, str) else sum(map(knowledge, short.parts))


def covering(shorts: Iterable[Short]) -> Short:
    """What is true of each of `shorts`."""
    return reduce(_cover, shorts)


def explains(first: Short, second: Short) -> bool:
    """Whether `second` may be `first` again, seen less well or with numbers for its names."""
    if second == "None":
        return first == second or _required(first) is not first
    if first == second or not knowledge(second):
        return True
    if isinstance(first, Array) and isinstance(second, Array):
        return not first.members.isdisjoint(second.members) and _explains_axes(first, second)
    if isinstance(first, Compound) and isinstance(second, Compound):
        return first.template == second.template and all(map(explains, first.parts, second.parts))
    return _required(first) is not first and explains(_required(first), second)


def _explains_axes(first: Array, second: Array) -> bool:
    axes = second.axes
    if RUN in axes and first.has_rank:
        at = axes.index(RUN)
        axes = (*axes[:at], *[UNKNOWN] * (len(first.axes) - len(axes) + 1), *axes[at + 1 :])
    return len(axes) == len(first.axes) and all(
        theirs in (ours, UNKNOWN) or ((theirs.isdecimal() or theirs == VARIES) and _is_named(ours))
        for ours, theirs in zip(first.axes, axes, strict=True)
    )


def _cover(first: Short, second: Short) -> Short:
    if first == second:
        return first
    if isinstance(first, Array) and isinstance(second, Array):
        return Array(first.members | second.members, _cover_axes(first.axes, second.axes))
    if "None" in (first, second):
        return optional(second if first == "None" else first)
    if _required(first) is not first or _required(second) is not second:
        return optional(_cover(_required(first), _required(second)))
    if not (isinstance(first, Compound) and isinstance(second, Compound)):
        return UNKNOWN
    if first.template != second.template:
        return UNKNOWN
    return Compound(first.template, tuple(map(_cover, first.parts, second.parts)))


def _cover_axes(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    if list(map(_is_run, first)) == list(map(_is_run, second)):
        return tuple(map(_cover_axis, first, second))
    # Of shapes with different ranks, only the last axes are likely to mean the same.
    end: list[str] = []
    for a, b in zip(reversed(first), reversed(second), strict=False):
        if a != b or a in (UNKNOWN, VARIES) or _is_run(a):
            break
        end.insert(0, a)
    return (RUN, *end)


def _cover_axis(first: str, second: str) -> str:
    if first == second or _is_run(first):
        return first if first == second else RUN
    return UNKNOWN if UNKNOWN in (first, second) and VARIES not in (first, second) else VARIES


def _required(short: Short) -> Short:
    """`short` without its `| None`."""
    return (
        short.parts[0] if isinstance(short, Compound) and short.template == "{} | None" else short
    )


def _is_run(axis: str) -> bool:
    return axis == RUN or axis.startswith("*")


def _is_named(axis: str) -> bool:
    return not (axis.isdecimal() or axis in (UNKNOWN, VARIES) or _is_run(axis))

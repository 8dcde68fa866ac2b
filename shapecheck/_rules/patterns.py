"""Reads the patterns of einops, such as "b (h w) ... -> b h w (...)"."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from shapecheck._algebra.sizes import Undecided
from shapecheck._rules.einsum import ELLIPSIS
from shapecheck._rules.op import Op

# The factors of one axis: names, `ELLIPSIS`, and numbers above 1.
Group: TypeAlias = tuple[str | int, ...]

_TOKEN = re.compile(r"[()]|[^() ]+")
_MAX_DIGITS = 18


class Side(NamedTuple):
    """One side of a pattern. `ellipsis` is the index of a group that is a bare `...`."""

    groups: tuple[Group, ...]
    ellipsis: int | None

    @property
    def names(self) -> list[str]:
        return [factor for group in self.groups for factor in group if isinstance(factor, str)]

    @property
    def numbers(self) -> list[int]:
        return [factor for group in self.groups for factor in group if isinstance(factor, int)]


class _Malformed(Exception):
    """Its text says what a pattern has wrong."""


def split_pattern(op: Op, pattern: str) -> tuple[str, str]:
    """The text on either side of the arrow."""
    left, arrow, right = pattern.partition("->")
    if not arrow:
        op.fail("expects '->' in {0}", repr(pattern))
    return left, right


def read_side(op: Op, text: str, pattern: str, blanks: bool = False, repeats: bool = False) -> Side:
    """`text` is part of `pattern`. With `blanks` it may hold `_`, with `repeats` a name twice."""
    try:
        side = _side(text, blanks)
    except _Malformed as error:
        op.fail("found {0} in {1}", error, repr(pattern))
    names = side.names
    for index, name in enumerate(names):
        if name in names[:index] and (name == ELLIPSIS or not (repeats or name == "_")):
            op.fail("found {0} twice on one side of {1}", repr(name), repr(pattern))
    return side


def is_axis_name(name: str) -> bool:
    return name.isidentifier() and name == name.strip("_")


@lru_cache(maxsize=1024)
def _side(text: str, blanks: bool) -> Side:
    groups: list[Group] = []
    opened: Group | None = None
    ellipsis = None
    for token in _TOKEN.findall(text):
        if token == "(":
            if opened is not None:
                raise _Malformed("nested parentheses")
            opened = ()
        elif token == ")":
            if opened is None:
                raise _Malformed("unbalanced parentheses")
            groups.append(opened)
            opened = None
        elif opened is not None:
            opened += _factor(token, blanks)
        else:
            ellipsis = len(groups) if token == ELLIPSIS else ellipsis
            groups.append(_factor(token, blanks))
    if opened is not None:
        raise _Malformed("unbalanced parentheses")
    return Side(tuple(groups), ellipsis)


def _factor(token: str, blanks: bool) -> Group:
    # einops uses this character for an ellipsis, and half accepts it from users.
    if "\N{HORIZONTAL ELLIPSIS}" in token or (token.isdecimal() and len(token) > _MAX_DIGITS):
        raise Undecided
    if token.isdecimal() and int(token):
        return () if int(token) == 1 else (int(token),)
    if token == ELLIPSIS or is_axis_name(token) or (blanks and token == "_"):
        return (token,)
    raise _Malformed(f"the invalid axis {token!r}")

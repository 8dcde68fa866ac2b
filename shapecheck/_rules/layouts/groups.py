"""Matches the axes before a reshape to those after it."""

from __future__ import annotations

from itertools import accumulate
from operator import mul
from typing import NamedTuple

from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size, exact_quotient


class Group(NamedTuple):
    """Neighbouring axes of the `old` shape and of the `new` one that hold the same elements."""

    old: list[int]
    new: list[int]

    @property
    def is_tangled(self) -> bool:
        """Whether it is neither a split of one axis nor a merge into one."""
        return len(self.old) > 1 < len(self.new)


def groups_of(source: Shape, target: Shape) -> list[Group]:
    """The smallest groups that the sizes show. Axes of size 1 are in none."""
    old, new = long_axes(source), long_axes(target)
    last: list[Group] = []
    while old and new and source[old[-1]] == target[new[-1]]:
        last.insert(0, Group([old.pop()], [new.pop()]))
    found = []
    while old or new:
        taken, made = len(old), len(new)
        if taken > 1 < made and source[old[0]] == target[new[0]]:
            taken = made = 1
        elif taken > 1 < made:
            ends = running_products(target, new)
            for index, end in enumerate(running_products(source, old)):
                if end in ends:
                    taken, made = index + 1, ends.index(end) + 1
                    break
        found.append(Group(old[:taken], new[:made]))
        old, new = old[taken:], new[made:]
    return found + last


def long_axes(shape: Shape) -> list[int]:
    return [axis for axis, size in enumerate(shape) if size != 1]


def running_products(shape: Shape, axes: list[int]) -> list[Size]:
    return list(accumulate([shape[axis] for axis in axes], mul))


def ratio(left: Size, right: Size) -> Size | None:
    """How many times one size holds the other, if that is a whole number."""
    found = exact_quotient(left, right)
    return exact_quotient(right, left) if found is None else found

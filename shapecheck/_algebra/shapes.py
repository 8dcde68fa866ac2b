"""Shapes: tuples of sizes, with at most one run that stands for any number of axes."""

from __future__ import annotations

from typing import TypeAlias, cast, final

from shapecheck._algebra.sizes import Expr, Size, Symbol, Undecided, product, tick, unknown_size

# The limit of torch and NumPy, which is taken to hold for every library.
MAX_RANK = 64


class RankUnknown(Undecided):
    """The number of axes was needed from a shape with a run."""


@final
class Run:
    """Any number of axes: `...`, `*Batch`, or what is left of one without some end axes."""

    def __init__(self, name: str = "") -> None:
        self.name, self.born = name, tick()
        self.root, self.front, self.back = self, 0, 0
        length = Symbol(high=MAX_RANK)
        length.owner = self
        self.length: Size = length.size
        self._axes: dict[int | None, Expr] = {}
        self._parts: dict[tuple[int, int], Run] = {}

    def at(self, index: int) -> Expr:
        """The size of one axis, counted from the end if `index` is negative."""
        return self.root._measure(index + self.front if index >= 0 else index - self.back)

    @property
    def numel(self) -> Expr:
        return self._measure(None)

    def part(self, front: int, back: int) -> Run:
        """This run without its first `front` and last `back` axes."""
        root, front, back = self.root, self.front + front, self.back + back
        if front == back == 0:
            return root
        if (front, back) not in root._parts:
            part = root._parts[front, back] = Run()
            part.root, part.front, part.back, part.born = root, front, back, root.born
            part.length = root.length - front - back
        return root._parts[front, back]

    def spelled_out(self, root_length: int) -> tuple[Size, ...]:
        """The axes, given how many the whole run has."""
        return tuple([self.root.at(i) for i in range(self.front - root_length, -self.back)])

    def _measure(self, index: int | None) -> Expr:
        if index not in self._axes:
            size = self._axes[index] = unknown_size()
            # An axis is as old as its run, however late it is first asked for.
            next(iter(size.symbols)).born = self.born
        return self._axes[index]


Dims: TypeAlias = tuple[Size | Run, ...]
Shape: TypeAlias = tuple[Size, ...]


def split_at_run(dims: Dims) -> tuple[Shape, Run | None, Shape]:
    """The sizes before the run, the run, and the sizes after it; without a run all are after."""
    for index, dim in enumerate(dims):
        if isinstance(dim, Run):
            after = [size for size in dims[index + 1 :] if not isinstance(size, Run)]
            return cast("Shape", dims[:index]), dim, tuple(after)
    return (), None, cast("Shape", tuple(dims))


def with_one_run(dims: Dims) -> Dims:
    """Merge all from the first run to the last into a fresh run."""
    runs = [index for index, dim in enumerate(dims) if isinstance(dim, Run)]
    return dims if len(runs) < 2 else (*dims[: runs[0]], Run(), *dims[runs[-1] + 1 :])


def rank_of(dims: Dims) -> Size:
    before, run, after = split_at_run(dims)
    return len(before) + len(after) + (run.length if run else 0)


def numel_of(dims: Dims) -> Size:
    return product([dim.numel if isinstance(dim, Run) else dim for dim in dims])


def peel(dims: Dims, front: int, back: int) -> tuple[Shape, Dims, Shape]:
    """The first `front` sizes, the middle, and the last `back`, given that there are that many.

    Where a run may or may not reach an end axis, that axis is a fresh size.
    """
    before, run, after = split_at_run(dims)
    if run is None:
        return after[:front], after[front : len(after) - back], after[len(after) - back :]
    extra_front, extra_back = max(front - len(before), 0), max(back - len(after), 0)
    spare_before, spare_after = before[front:], after[: max(len(after) - back, 0)]
    if (extra_front and spare_after) or (extra_back and spare_before):
        head = before[:front] + tuple([unknown_size() for _ in range(extra_front)])
        tail = tuple([unknown_size() for _ in range(extra_back)]) + after[len(spare_after) :]
        return head, (Run(),), tail
    head = before[:front] + tuple([run.at(i) for i in range(extra_front)])
    tail = tuple([run.at(i) for i in range(-extra_back, 0)]) + after[len(spare_after) :]
    return head, (*spare_before, run.part(extra_front, extra_back), *spare_after), tail

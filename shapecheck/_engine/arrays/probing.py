"""Applies a rule that needs a rank to a shape with a run, by trying the run at several lengths.

What comes out the same way at every length is taken to hold at any.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import one_of
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    Symbol,
    Undecided,
    substitute,
    symbols_of,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import OPAQUE

_LENGTHS = 6
# Longer runs are tried only while none has worked, as for a permutation of many axes.
_MAX_LENGTH = 10


class _Trial(NamedTuple):
    length: int
    op: Op
    result: Any


def probe(facts: Facts, run: Run, attempt: Callable[[Facts], tuple[Op, Any]]) -> tuple[Op, Any]:
    """`attempt` applies the rule under the facts given. Raises what it raises."""
    trials: list[_Trial] = []
    errors: list[ShapeError] = []
    last = 0
    for length in range(_MAX_LENGTH):
        if trials and length > max(_LENGTHS - 1, trials[0].length + 2):
            break
        narrowed = facts.assume(equal(run.length, length))
        if narrowed is None:
            continue
        last = length
        try:
            trials.append(_Trial(length, *attempt(narrowed)))
        except ShapeError as error:
            errors.append(error)
    if not trials:
        raise _certain_error(errors, run)
    op = trials[-1].op
    if len(trials) == 1 and (trials[0].length < last or facts.interval(run.length)[1] == last):
        return op, trials[0].result
    result = _Generaliser(run, trials).common([trial.result for trial in trials])
    op.facts = facts.assume(at_least(run.length, trials[0].length)) or facts
    op.assumed, op.updates = [], {}
    op.warning = op.warning if all(trial.op.warning for trial in trials) else None
    return op, result


def _certain_error(errors: list[ShapeError], run: Run) -> Exception:
    """Every length failed. That shows a mistake if it is not about the run's own axes."""
    for error in reversed(errors):
        owned = any(symbol.born == run.born for size in error.sizes for symbol in symbols_of(size))
        if (error.sizes and not owned) or error.code == "shape-dtype":
            return error
    return Undecided()


class _Generaliser:
    def __init__(self, run: Run, trials: list[_Trial]) -> None:
        self.run, self.trials, self.longest = run, trials, trials[-1]
        length, facts = self.longest.length, self.longest.op.facts
        self.axes = [facts.resolve(run.at(index)) for index in range(length)]

    def common(self, results: list[Any]) -> Any:
        first = results[-1]
        if not all(type(result) is type(first) for result in results):
            return (
                self._size(results) if all(isinstance(r, (int, Expr)) for r in results) else OPAQUE
            )
        if isinstance(first, TensorValue):
            dtypes = [
                trial.op.facts.resolve_dtype(r.dtype)
                for trial, r in zip(self.trials, results, strict=True)
            ]
            same = all(dtype is dtypes[0] for dtype in dtypes)
            dtype = dtypes[0] if same else one_of(m for dtype in dtypes for m in dtype.members)
            return first.like(self._dims([result.dims for result in results]), dtype)
        if isinstance(first, (tuple, list)):
            if all(len(result) == len(first) for result in results):
                return type(first)(
                    self.common(list(column)) for column in zip(*results, strict=True)
                )
            is_shape = all(isinstance(size, (int, Expr)) for result in results for size in result)
            return self._dims(results) if is_shape else OPAQUE
        if type(first) in (int, Expr):
            return self._size(results)
        return first if all(result is first for result in results) else OPAQUE

    def _dims(self, shapes: Sequence[Dims]) -> Dims:
        shapes = [
            t.op.facts.resolve_dims(tuple(s)) for t, s in zip(self.trials, shapes, strict=True)
        ]
        if any(isinstance(dim, Run) for shape in shapes for dim in shape):
            return (Run(),)
        if all(len(shape) == len(shapes[0]) for shape in shapes):
            return tuple([self._size(list(column)) for column in zip(*shapes, strict=True)])
        if (kept := self._around_the_run(shapes)) is not None:
            return kept
        shortest = min(map(len, shapes))
        head = self._agreed(shapes, range(shortest))
        tail = self._agreed(shapes, range(-1, len(head) - shortest - 1, -1))
        return (*head, Run(), *reversed(tail))

    def _agreed(self, shapes: Sequence[Dims], places: range) -> list[Size]:
        found = []
        for place in places:
            size = self._shared([shape[place] for shape in shapes])
            if size is None:
                break
            found.append(size)
        return found

    def _around_the_run(self, shapes: Sequence[Dims]) -> Dims | None:
        """The longest result as a part of the run, with the same sizes around it at any length."""
        shape, axes = shapes[-1], self.axes
        for front in range(min(3, len(axes))):
            if axes[front] not in shape:
                continue
            start = stop = shape.index(axes[front])
            while stop < len(shape) and axes[front + stop - start :][:1] == [shape[stop]]:
                stop += 1
            part = self.run.part(front, len(axes) - front - (stop - start))
            around = len(shape) - (stop - start)
            lengths = [trial.length - part.front - part.back for trial in self.trials]
            fits = all(
                length >= 0
                and len(other) == around + length
                and other[start : start + length] == trial.op.facts.resolve_dims((part,))
                for trial, other, length in zip(self.trials, shapes, lengths, strict=True)
            )
            if fits:
                places = [*range(start), *range(stop - len(shape), 0)]
                sizes = [self._size([other[place] for other in shapes]) for place in places]
                return (*sizes[:start], part, *sizes[start:])
        return None

    def _size(self, sizes: list[Any]) -> Size:
        shared = self._shared(sizes)
        return unknown_size() if shared is None else shared

    def _shared(self, sizes: list[Any]) -> Size | None:
        """One size that is each of `sizes`, naming the run's axes from the front or the back."""
        last = self.longest.op.facts.resolve(sizes[-1])
        # With no offset it is a size of another operand, which the run's axes only had to equal.
        for offset in (None, 0, -len(self.axes)):
            names: dict[Any, Size] = {
                axis.atom: self.run.at(index + offset)
                for index, axis in enumerate(self.axes)
                if offset is not None and isinstance(axis, Expr) and isinstance(axis.atom, Symbol)
            }
            candidate = substitute(last, names.get)
            pairs = zip(self.trials, sizes, strict=True)
            if all(t.op.facts.resolve(candidate) == t.op.facts.resolve(size) for t, size in pairs):
                return candidate
        return None

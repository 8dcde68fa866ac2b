"""Operators whose size depends on values, unless `size=` fixes it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._algebra.sizes import Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import counting, filtering, repeating
from shapecheck._rules.creation import new_size
from shapecheck._rules.elements import promote, to_inexact
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op
from shapecheck._rules.positions import around
from shapecheck._rules.values import Series


def nonzero(op: Op, input: Any, size: Any, as_tuple: bool = False) -> Any:
    found = filtering.nonzero(op, input, as_tuple)
    if size is not None and isinstance(found, Series):
        _fixed(op, found.parts[0].item, size)
        raise Undecided
    return _each(found, lambda part: _fixed(op, part, size))


def flat_nonzero(op: Op, input: Any, size: Any) -> TensorValue:
    return _fixed(op, filtering.flat_nonzero(op, input), size)


def compress(
    op: Op, input: Any, condition: Any, size: Any, dim: Any = None, flat: bool = False
) -> TensorValue:
    return _fixed(op, filtering.compress(op, input, condition, dim, flat), size, dim)


def unique(
    op: Op,
    input: Any,
    size: Any,
    dim: Any = None,
    return_index: Any = False,
    return_inverse: Any = False,
    return_counts: Any = False,
) -> TensorValue | tuple[TensorValue, ...]:
    found = counting.unique(op, input, dim, return_index, return_inverse, return_counts)
    if isinstance(found, TensorValue):
        return _fixed(op, found, size, dim)
    inverse = 1 + bool(return_index) if return_inverse else None
    return tuple(
        [
            part if place == inverse else _fixed(op, part, size, None if place else dim)
            for place, part in enumerate(found)
        ]
    )


def set_operation(
    op: Op, input: Any, other: Any, size: Any, promotes: bool = True, return_indices: Any = False
) -> Any:
    found = counting.set_operation(op, input, other, promotes, return_indices)
    return _each(found, lambda part: _fixed(op, part, size))


def bincount(op: Op, input: Any, weights: Any, minlength: Any, length: Any) -> TensorValue:
    counts = counting.bincount(op, input, weights, minlength)
    if weights is not None:
        counts = counts.like(dtype=as_array(op, weights).dtype)
    return _fixed(op, counts, length)


def histogram(op: Op, input: Any, bins: Any, range: Any, weights: Any) -> tuple[TensorValue, ...]:
    """Counts and edges are of one floating dtype."""
    array = as_array(op, input)
    common = promote(op, array, None if weights is None else as_array(op, weights))
    found = counting.histogram(op, array, bins, weights, range=range)
    return tuple([part.like(dtype=to_inexact(op, common)) for part in found])


def repeat(op: Op, input: Any, repeats: Any, dim: Any, total_repeat_length: Any) -> TensorValue:
    if isinstance(repeats, TensorValue) and len(repeats.dims) > 1:
        # Unlike NumPy, it flattens the counts.
        repeats = repeats.like((repeats.numel,))
    result = repeating.repeat_elements(op, input, repeats, dim)
    return _fixed(op, result, total_repeat_length, dim)


def _fixed(op: Op, result: TensorValue, size: Any, dim: Any = None) -> TensorValue:
    if size is None:
        return result
    # A size that is not known may be None, but is not blamed for that.
    op.data_dependent = False
    before, _, after = around(op, result, 0 if dim is None else dim)
    return result.like((*before, new_size(op, size), *after))


def _each(found: Any, change: Callable[[TensorValue], TensorValue]) -> Any:
    if isinstance(found, tuple):
        return tuple(map(change, found))
    return change(found) if isinstance(found, TensorValue) else found

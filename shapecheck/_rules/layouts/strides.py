"""Where the axes of a view lie in memory, and whether torch's `view` can regroup them.

A size that may be 1 has no say in an error, since torch ignores the stride of such an axis.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from shapecheck._algebra.conditions import at_least, divisible, equal
from shapecheck._algebra.layouts import GAP, Order
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Expr, Size, Symbol
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import may_be_one
from shapecheck._rules.layouts.groups import Group, long_axes, ratio, running_products
from shapecheck._rules.op import Op

_APART = (
    "cannot merge axes {0} and {1} of {2} for shape {3}: {4}; use reshape, or call contiguous first"
)


def is_dense(order: Order, shape: Shape) -> bool:
    """Whether the elements fill one block of memory, each once."""
    return GAP not in order and (
        len(order) == len(shape) or all(axis in order for axis in long_axes(shape))
    )


def is_contiguous(order: Order, shape: Shape) -> bool:
    return [axis for axis in order if axis == GAP or shape[axis] != 1] == long_axes(shape)


def picked(
    op: Op,
    order: Order,
    source: Shape,
    target: Shape,
    axes: Sequence[int | None],
    steps: Mapping[int, Size],
) -> Order | None:
    """The order of a view that is cut or stretched from `axes`. Any other axis is indexed away."""
    if 0 in target or (steps and GAP in order):
        # A step may close a gap.
        return None
    found: list[int] = []
    for axis in order:
        if axis == GAP:
            found.append(GAP)
        elif (size := source[axis]) == 1:
            if axis in axes and target[place := axes.index(axis)] == 1:
                found.append(place)
        elif axis not in axes:
            if may_be_one(op, size):
                return None
            found.append(GAP)
        elif axis in steps:
            place, step = axes.index(axis), steps[axis]
            fills = op.decide(equal(target[place] * step, size))
            if type(step) is not int or may_be_one(op, size):
                return None
            if fills is None and not op.knows(divisible(size, step)):
                return None
            found += (GAP, place, GAP) if fills is False else (place, GAP)
        elif target[place := axes.index(axis)] == size:
            found.append(place)
        elif op.knows(at_least(size, target[place] + 1)):
            found += GAP, place
        else:
            return None
    while found[:1] == [GAP]:
        del found[0]
    return tuple(found)


def regrouped(
    op: Op, order: Order, source: Shape, target: Shape, groups: list[Group]
) -> Order | None:
    """The order after `reshape`, which gives a view where it can and a copy otherwise."""
    if is_contiguous(order, source) or _torn(op, order, source, target, groups):
        return tuple(range(len(target)))
    lying = [axis for axis in order if axis == GAP or source[axis] != 1]
    becomes = {GAP: [GAP]}
    for old, new in groups:
        if not old or not new:
            return None
        if not any(axis in lying for axis in old):
            continue
        start = lying.index(old[0]) if old[0] in lying else len(lying)
        if lying[start : start + len(old)] != old:
            return None
        becomes[old[0]] = new
    return tuple([axis for old_axis in lying for axis in becomes.get(old_axis, ())])


def require_viewable(
    op: Op, input: TensorValue, source: Shape, target: Shape, groups: list[Group]
) -> None:
    order = input.layout.order
    if order is None or is_contiguous(order, source):
        return
    if torn := _torn(op, order, source, target, groups):
        outer, inner, reason = torn
        op.fail(_APART, outer, inner, input, target, reason)


def _torn(
    op: Op, order: Order, source: Shape, target: Shape, groups: list[Group]
) -> tuple[int, int, str] | None:
    """Two axes that one new axis certainly spans, though no one stride can, and why not."""
    for old, new in groups:
        for index, (outer, inner) in enumerate(pairwise(old)):
            if may_be_one(op, source[outer]) or may_be_one(op, source[inner]):
                continue
            if new and (reason := _why_apart(op, order, source, outer, inner)):
                seam = running_products(source, old)[index]
                if all(_differ(op, seam, end) for end in running_products(target, new)[:-1]):
                    return outer, inner, reason
    return None


def _why_apart(op: Op, order: Order, shape: Shape, outer: int, inner: int) -> str:
    if outer not in order or inner not in order:
        return "one is expanded" if outer in order or inner in order else ""
    start, stop = order.index(outer), order.index(inner)
    between = order[start + 1 : stop]
    if start > stop or any(axis != GAP and not may_be_one(op, shape[axis]) for axis in between):
        return "a transpose has left them out of order in memory"
    return "a slice has left gaps between them in memory" if GAP in between else ""


def _differ(op: Op, left: Size, right: Size) -> bool:
    """Whether two counts differ, unless named sizes happen to coincide."""
    if (verdict := op.decide(equal(left, right))) is not None:
        return not verdict
    if (times := ratio(left, right)) is not None:
        return not may_be_one(op, times)
    return all(_is_product_of_names(op, count) for count in (left, right))


def _is_product_of_names(op: Op, size: Size) -> bool:
    if not isinstance(size, Expr):
        return True
    (atoms, _), *others = size.terms
    return not others and all(type(a) is Symbol and not may_be_one(op, a.size) for a in atoms)

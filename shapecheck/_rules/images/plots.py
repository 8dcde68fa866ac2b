"""What matplotlib asks of the shapes that it draws. None stands for a shape that is not known.

A plot teaches nothing: only what is proved wrong fails, and nothing is assumed.
"""

from __future__ import annotations

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size, product
from shapecheck._rules.op import Op


def line(op: Op, x: Shape | None, y: Shape | None) -> None:
    for shape in (x, y):
        if shape and len(shape) > 2:
            op.fail("expects x and y with at most 2 axes, got shape {0}", shape)
    if x is None or y is None:
        return
    first, second = (*x, 1, 1), (*y, 1, 1)
    if _differ(op, first[0], second[0]):
        op.clash(first[0], second[0], "expects x and y of one length, got shapes {2} and {3}", x, y)
    if _differ(op, first[1], second[1], 0, 1) and _differ(op, second[1], first[1], 0, 1):
        text = "expects x and y with as many columns, got shapes {2} and {3}"
        op.clash(first[1], second[1], text, x, y)


def scatter(op: Op, x: Shape | None, y: Shape | None, s: Shape | None, c: Shape | None) -> None:
    if x is None:
        return
    count = product(x)
    if y is not None and _differ(op, count, product(y)):
        op.clash(count, product(y), "expects x and y of one size, got shapes {2} and {3}", x, y)
    if s and _differ(op, product(s), count, 1):
        op.clash(count, product(s), "expects a size for each of {0} points, got {1} in s")
    # A last axis of 3 or 4 may hold colours.
    if c and _differ(op, c[-1], 0, 3, 4) and _differ(op, product(c), count):
        op.clash(count, product(c), "expects a colour for each of {0} points, got shape {2}", c)


def bars(op: Op, x: Shape | None, height: Shape | None) -> None:
    if x and height and _cannot_stretch(op, x[-1], height[-1]):
        text = "expects a value for each bar, got shapes {2} and {3}"
        op.clash(x[-1], height[-1], text, x, height)


def band(op: Op, x: Shape | None, *curves: Shape | None) -> None:
    for shape in (x, *curves):
        if shape and len(shape) > 1:
            op.fail("expects x, y1 and y2 with one axis, got shape {0}", shape)
        if x and shape and _cannot_stretch(op, x[0], shape[0]):
            op.clash(x[0], shape[0], "expects x, y1 and y2 of one length, got {0} and {1}")


def image(op: Op, shape: Shape | None) -> None:
    if shape is None or len(shape) == 2:
        return
    if len(shape) != 3 or _differ(op, shape[2], 1, 3, 4):
        _reject_image(op, shape)


def saved_image(op: Op, shape: Shape | None) -> None:
    if shape and len(shape) == 3 and _differ(op, shape[2], 3, 4):
        _reject_image(op, shape)


def may_broadcast(op: Op, shapes: list[Shape]) -> bool:
    """Axes in three dimensions broadcast what they are given."""
    return not any(
        _cannot_stretch(op, left, right)
        for shape in shapes[1:]
        for left, right in zip(shapes[0][::-1], shape[::-1], strict=False)
    )


def _reject_image(op: Op, shape: Shape) -> None:
    is_first = len(shape) == 3 and shape[0] in (1, 3, 4)
    hint = ", whose channels come first" if is_first else ""
    op.fail("expects an image of shape (H, W), (H, W, 3) or (H, W, 4), got {0}{1}", shape, hint)


def _cannot_stretch(op: Op, left: Size, right: Size) -> bool:
    return _differ(op, left, right, 1) and _differ(op, right, 1)


def _differ(op: Op, size: Size, *others: Size) -> bool:
    return all(op.decide(equal(size, other)) is False for other in others)

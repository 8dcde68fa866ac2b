"""Finds a reshape that moves an axis, where only a transpose can.

Splitting and merging axes is sound. So is a regrouping that does both, as of (B * H, T) into
(B, H * T). The slip is a regrouping in which one axis turns up whole at another place. Between
plain numbers that may be chance, so there it also counts how the new sizes were written.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from shapecheck._algebra.layouts import Parts
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.sizes import Size, product, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import may_be_one
from shapecheck._rules.layouts.groups import Group, groups_of, ratio, running_products
from shapecheck._rules.op import Op
from shapecheck._rules.values import Written

_MOVED = (
    "cannot move axis {0} of {1} to axis {4} of shape {2}, and scrambles the elements instead;"
    " use {3}"
)
_PASSED = (
    "cannot move other axes past axis {0} of {1} to make shape {2}, and scrambles the elements"
    " instead; use {3}"
)
_MERGED = (
    "splits {1} into shape {2}, but its axes were merged in the order {0}, so this scrambles the"
    " elements; split them in that order, and reorder them with {3}"
)


def merged(op: Op, parts: Parts, source: Shape, target: Shape, groups: list[Group]) -> Parts:
    """What each axis of `target` is merged from."""
    found: list[Shape] = [()] * len(target)
    for old, new in groups:
        if len(new) == 1 and (parts or len(old) > 1):
            sizes = [size for axis in old for size in _parts_of(op, parts, source, axis)]
            found[new[0]] = tuple(sizes) if len(sizes) > 1 else ()
    return tuple(found) if any(found) else ()


def check(op: Op, input: TensorValue, source: Shape, target: Shape, groups: list[Group]) -> None:
    parts = input.layout.parts
    tangled = [group for group in groups if group.is_tangled]
    if not (tangled or parts):
        return
    fine = tuple([s for axis in range(len(source)) for s in _parts_of(op, parts, source, axis)])
    finely = [group for group in groups_of(fine, target) if group.is_tangled] if parts else tangled
    if not finely:
        return
    written = op.written(len(target)) if op.written else [Written.DERIVED] * len(target)
    cure = "transpose" if op.follows_numpy else "transpose or permute"
    for group in tangled:
        for start, axis, is_certain in _moved(op, source, target, group, written):
            if _is_slip(op, source, target, group, axis, is_certain, written):
                template = _PASSED if start == axis else _MOVED
                op.warn("shape-scramble", template, start, input, target, cure, axis)
                return
    # Blocks and grids are cut from one axis in either order, but not by sizes read off a shape.
    for group in finely if parts else ():
        is_measured = all(written[axis] is Written.MEASURED for axis in group.new)
        if is_measured and any(_moved(op, fine, target, group, written)):
            op.warn("shape-scramble", _MERGED, fine, input, target, cure)


def _parts_of(op: Op, parts: Parts, shape: Shape, axis: int) -> Shape:
    """Parts that no longer make up the axis, as after a copy on other unknowns, are dropped."""
    sizes = tuple(map(op.resolve, parts[axis])) if len(parts) == len(shape) else ()
    return sizes if sizes and op.resolve(product(sizes)) == shape[axis] else (shape[axis],)


def _moved(
    op: Op, source: Shape, target: Shape, group: Group, written: list[Written]
) -> Iterator[tuple[int, int, bool]]:
    """Each old axis whose size turns up at another place, that place, and whether this is certain.

    It is not if it passes only axes that may have size 1.
    """
    old, new = [source[axis] for axis in group.old], [target[axis] for axis in group.new]
    # An axis may pass another old one, or a setting. Any other unknown may be a batch of 1.
    stated = [target[axis] for axis in group.new if axis and written[axis] is Written.STATED]
    own = frozenset().union(*map(symbols_of, old + stated))
    for place, size in enumerate(new):
        passed = [
            _passed(old, index, new, place) for index, other in enumerate(old) if other == size
        ]
        counts = [count for count in passed if count is not None and count != 1]
        if passed and len(counts) == len(passed):
            doubts = [count for count in counts if may_be_one(op, count)]
            if all(symbols_of(count) <= own for count in doubts):
                yield group.old[old.index(size)], group.new[place], not doubts


def _passed(old: list[Size], index: int, new: list[Size], place: int) -> Size | None:
    """By what factor the count of elements on one side of an axis changes, if that is known."""
    sides = (old[:index], new[:place]), (old[index + 1 :], new[place + 1 :])
    for before, after in sides:
        left, right = product(before), product(after)
        if (times := ratio(left, right)) is not None:
            return times
        if isinstance(left, int) and isinstance(right, int):
            return max(left, right)
    return None


def _is_slip(
    op: Op,
    source: Shape,
    target: Shape,
    group: Group,
    axis: int,
    is_certain: bool,
    written: list[Written],
) -> bool:
    size, old = target[axis], [source[each] for each in group.old]
    is_spelled_out = all(written[new] is not Written.DERIVED for new in group.new)
    if not is_certain and axis > 0 and product(target[:axis]) == 1:
        # The code expects a batch of one, and then the axis stays where it is.
        return False
    is_swap = Counter(old) == Counter([target[new] for new in group.new])
    if not is_swap and _splits_off_batch(source, target, group, size):
        return False
    # `x.view(batch, -1)` only says that the first axis is to be the batch.
    if written[axis] is Written.MEASURED and (axis > 0 or is_spelled_out):
        return True
    if not is_certain:
        return False
    if _may_regroup(source, target, group, type(size) is int):
        # Unless the first axis is regrouped, or the sizes repeat, chance is a poor explanation.
        is_telling = group.old[0] > 0 and old.count(size) == 1
        return is_spelled_out and (is_swap or is_telling)
    if may_be_one(op, size):
        # Code may rely on an undeclared size being 1, but not beside a name that is never so.
        is_named = any(not may_be_one(op, s.size) for other in old for s in symbols_of(other))
        return is_named and written[axis] is not Written.DERIVED
    return True


def _splits_off_batch(source: Shape, target: Shape, group: Group, size: Size) -> bool:
    """As (N * G, -1) into (N, C, H, W) does, where N * G may be H by chance."""
    first, batch = source[0], target[0]
    if not (type(first) is int and type(batch) is int and group.old[0] == 0 and size == first):
        return False
    return 1 < batch < first and first % batch == 0 and _may_regroup(source, target, group, False)


def _may_regroup(source: Shape, target: Shape, group: Group, by_chance: bool) -> bool:
    """Whether some split of the old axes merges into the new ones.

    With `by_chance`, names are taken to have whatever factors that needs.
    """
    return all(
        ratio(left, right) is not None or (by_chance and not type(left) is type(right) is int)
        for left in running_products(source, group.old)[:-1]
        for right in running_products(target, group.new)[:-1]
    )

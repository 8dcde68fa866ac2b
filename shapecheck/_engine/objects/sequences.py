"""The items of tuples, lists and other iterables, where some stretches have a symbolic length."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.shapes import Run, peel
from shapecheck._algebra.sizes import (
    Size,
    Undecided,
    any_within,
    ceil_divide,
    maximum,
    tick,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, candidates, mappings, reflection, tensors
from shapecheck._engine.state import (
    branches,
    chance,
    copying,
    forgetting,
    iterators,
    joins,
    reporting,
)
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.policy import MAX_UNROLL
from shapecheck._engine.state.stretches import (
    ENDLESS,
    as_dims,
    column,
    count_of,
    is_exact,
    is_stretch,
    leftovers,
    may_be_absent,
    unknown_items,
)
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Choice,
    Class,
    ClassStyle,
    Dict,
    Instance,
    Items,
    LibraryTuple,
    List,
    ListKind,
    Many,
    Range,
    Sizes,
    Value,
)

_MAX_ITEMS = 4096
_MAX_STRETCHES = 8


def bounded(m: Machine, items: Items) -> Items:
    """`items`, or one stretch for them all if they are too many to track one by one."""
    if len(items) > _MAX_ITEMS:
        return unknown_items(
            m.unknown(Cause.BUDGET, "it is an item of a very long sequence"), count_of(items)
        )
    if (
        len(items) > _MAX_STRETCHES
        and is_stretch(items[-1])
        and sum(map(is_stretch, items)) > _MAX_STRETCHES
    ):
        return summary(m, items, count_of(items))
    return items


def extend(m: Machine, target: List, items: Items) -> None:
    last_read = target.last_read
    m.heap.write(target, "items", bounded(m, target.items + items))
    target.last_read = last_read


def extend_from(m: Machine, target: List, iterable: Value) -> None:
    """`target.extend(iterable)`, which adds each item before it asks for the next."""
    extend(m, target, items_of(m, iterable))
    if iterators.reads(iterable, target):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator reads the list that it fills")
        m.heap.write(target, "items", unknown_items(cause))


def new_set(m: Machine, items: Items) -> List:
    if all(map(mappings.is_key, items)):
        return List(tuple(dict.fromkeys(items)), ListKind.SET)
    if is_exact(items) and len({id(item) for item in items}) == 1:
        return List(items[:1], ListKind.SET)
    return List(summary(m, items, unknown_size()), ListKind.SET)


def repeated(m: Machine, items: Items, times: Size) -> Items:
    """`items * times`."""
    if isinstance(times, int) and times * len(items) <= _MAX_ITEMS:
        return items * max(times, 0)
    count = count_of(items) * m.facts.resolve(maximum(times, 0))
    return summary(m, items, count)


def summary(m: Machine, items: Items, count: Size) -> Items:
    """`count` items, each of which may be any of `items`."""
    if not items:
        return ()
    if len(items) == 1 and isinstance(items[0], Many):
        return (items[0].with_count(count),)
    since = tick()
    return (Many(any_item(m, items), count, since),)


def any_item(m: Machine, items: Items) -> Value:
    if not items or len(items) > 4 * MAX_UNROLL:
        return m.unknown(Cause.UNDECIDED, "it is an item at an unknown position")
    found = [copying.one_of_many(m, entry) if is_stretch(entry) else entry for entry in items]
    return joins.join_values(m, found, are_like=not is_exact(items))


def items_of(m: Machine, value: Value) -> Items:
    """What iterating over `value` gives."""
    value = m.present(value)
    if isinstance(value, tuple):
        return _settled(m, value)
    if isinstance(value, List):
        if value.plans:
            iterators.exhaust(m, value)
        return take_items(m, value)
    if isinstance(value, Range):
        return _range_items(m, value)
    if isinstance(value, str):
        if len(value) <= MAX_UNROLL:
            return tuple(value)
        return unknown_items(
            m.unknown(Cause.UNDECIDED, "it is a letter of a long text", str), len(value)
        )
    if isinstance(value, Dict):
        return column(entries_of(m, value), 0)
    if isinstance(value, TensorValue):
        return _rows(m, value)
    if isinstance(value, Instance):
        return _object_items(m, value, items_of)
    if isinstance(value, Class) and value.style is ClassStyle.ENUM:
        return tuple(reflection.members_of(value))
    if isinstance(value, Unknown):
        candidates.take_items(m, value)
        return unknown_items(value, value.length())
    if isinstance(value, Choice):
        found = branches.for_each_option(m, value, lambda option: tuple(items_of(m, option)))
        return items_of(m, found)
    return unknown_items(
        m.unknown(Cause.NOT_FOLLOWED, "it is an item of something that is not followed")
    )


def view(m: Machine, mapping: Dict, place: int | None) -> List:
    """The keys, the values or the entries of `mapping`, which go on changing with it."""
    made = List((), ListKind.SEQUENCE)
    made.view_of = mapping, place
    made.slots["items"] = present_items(m, made)
    return made


def present_items(m: Machine, source: List) -> Items:
    if source.view_of is None:
        return source.items
    mapping, place = source.view_of
    if m.planning and not m.planning.is_in_step:
        m.planning.given.append(mapping)
    return entries_of(m, mapping) if place is None else column(entries_of(m, mapping), place)


def take_items(m: Machine, source: List) -> Items:
    """The items of `source`, which an iterator then no longer has."""
    items = _settled(m, present_items(m, source))
    if source.kind is ListKind.ITERATOR:
        # The consumer may stop early, or share the iterator with another.
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator was partly used")
        m.heap.write(source, "items", leftovers(cause))
        if m.planning:
            m.planning.given.append(source)
    return _in_any_order(m, items) if source.kind is ListKind.SET and items[1:] else items


def _in_any_order(m: Machine, items: Items) -> Items:
    mixed = summary(m, items, count_of(items))
    word = getattr(mixed[0], "item", None)
    if type(word) is Unknown and all(type(item) is str for item in items):
        # The words are constants, so a test of one has a fixed outcome that is not known here. As
        # after a guard that was not followed, its branches are then not reported.
        word.is_unread_answer = True
    return mixed


def some_items_of(m: Machine, value: Value) -> Items:
    """As `items_of`, for a consumer that may stop before the last."""
    value = m.present(value)
    if isinstance(value, Choice):
        return items_of(m, branches.for_each_option(m, value, partial(some_items_of, m)))
    if isinstance(value, Instance):
        return _object_items(m, value, some_items_of)
    iterators.advance(m, value)
    return take_items(m, value) if isinstance(value, List) else items_of(m, value)


def entries_of(m: Machine, mapping: Dict) -> Items:
    """The pairs of key and value. A stretch stands for those that may be absent."""
    pairs = [(key, m.settle(value)) for key, value in mapping.slots.items() if key is not REST]
    pairs = [pair for pair in pairs if pair[1] is not MISSING]
    if REST not in mapping.slots and not any(may_be_absent(value) for _, value in pairs):
        return summary(m, tuple(pairs), len(pairs)) if mapping.has_lost_order else tuple(pairs)
    since = tick()
    cause = m.unknown(Cause.UNDECIDED, "it is an entry of a dict whose keys are not all known")
    held = list(mapping.slots.values())
    others = joins.covering(cause.derived(), [mapping.slots.get(REST)]), joins.covering(cause, held)
    if mapping.has_lost_order:
        return (Many(others, unknown_size(), since),)
    found: list[Value] = []
    for pair in [*pairs, None] if REST in mapping.slots else pairs:
        if pair and not may_be_absent(pair[1]):
            found.append(pair)
        elif not (found and is_stretch(found[-1])):
            found.append(Many(others, unknown_size(), since))
    return tuple(found)


def _range_items(m: Machine, span: Range) -> Items:
    start, stop, step = map(m.facts.resolve, (span.start, span.stop, span.step))
    since = tick()
    forward = m.decide(at_least(step, 0)) is not False
    try:
        count = ceil_divide(stop - start, step) if forward else ceil_divide(start - stop, -step)
    except Undecided:
        count = unknown_size()
    count = m.facts.resolve(maximum(count, 0))
    if isinstance(count, int) and count <= m.policy.unroll:
        return tuple([start + step * index for index in range(count)])
    index = chance.count(max(m.facts.interval(count)[1] - 1, 0))
    return (Many(start + step * index, count, since),)


def index_into(m: Machine, items: Items, index: Value) -> Value:
    """The item at `index`, or MISSING if there certainly is none."""
    if not isinstance(index, int):
        return any_item(m, items)
    ordered, place = (items, index) if index >= 0 else (items[::-1], -index - 1)
    for position, entry in enumerate(ordered):
        if type(entry) is Run and (dims := as_dims(items)):
            if index >= 0:
                return peel(dims, index + 1, 0)[0][-1]
            return peel(dims, 0, -index)[2][0]
        if type(entry) is Many and isinstance(entry.count, int):
            if place < entry.count:
                return copying.one_of_many(m, entry, is_singled_out=True)
            place -= entry.count
        elif is_stretch(entry):
            within = m.decide(at_least(count_of((entry,)), place + 1))
            if within or position == len(ordered) - 1:
                return copying.one_of_many(m, entry, is_singled_out=True)
            return any_item(m, ordered[position:])
        elif place == 0:
            return entry
        else:
            place -= 1
    return MISSING


def slice_of(m: Machine, items: Items, part: slice) -> Items:
    given = map(m.settle, (part.start, part.stop, part.step))
    bounds = [bound for bound in given if bound is None or isinstance(bound, int)]
    if len(bounds) < 3 or bounds[2] == 0:
        return summary(m, items, unknown_size())
    start, stop, step = bounds
    if is_exact(items):
        return items[start:stop:step]
    if step == -1 and start is None and stop is None:
        return tuple([Run() if type(e) is Run else e for e in reversed(items)])
    count = m.facts.resolve(count_of(items))
    is_uniform = type(items[0]) is Many and (len(items) == 1 or step not in (None, 1))
    if is_uniform and isinstance(count, int) and 0 <= count < ENDLESS:
        return summary(m, items, len(range(count)[start:stop:step]))
    start = start or 0
    if step not in (None, 1) or max(abs(start), abs(stop or 0)) > MAX_UNROLL:
        return summary(m, items, unknown_size())
    # How many items the slice leaves out at the end, if it counts from there.
    back = 0 if stop is None else -stop if stop < 0 else None
    if dims := as_dims(items):
        # Code that slices a shape takes it to have the axes that it names.
        if start >= 0:
            return (
                peel(dims, stop or 0, 0)[0][start:] if back is None else peel(dims, start, back)[1]
            )
        if back is not None:
            return peel(dims, 0, -start)[2][:stop]
    if start >= 0 and back is None and is_exact(items[:stop]):
        return items[start:stop]
    if start >= 0 and back is not None:
        if is_exact(items[:start]) and is_exact(items[len(items) - back :]):
            return items[start:stop]
        return summary(m, items, m.facts.resolve(maximum(count_of(items) - start - back, 0)))
    return summary(m, items, unknown_size())


def unpack(m: Machine, value: Value, count: int, star: int | None) -> list[Value]:
    """Values for `count` targets, of which the one at `star` takes a list."""
    value = m.present(value)
    if isinstance(value, Unknown):
        return [
            value.part(("item", i if star is None or i < star else i - count))
            if i != star
            else List(unknown_items(value))
            for i in range(count)
        ]
    items = items_of(m, value)
    have = count_of(items)
    op = m.op()
    fits = equal(have, count) if star is None else at_least(have, count - 1)
    if not op.admits(fits):
        cause = m.unknown(Cause.ERROR, "an unpacking failed")
        is_tensors = isinstance(value, List) and set(map(type, items)) == {TensorValue}
        # As in `x, y = points.unbind(-1)`, code may know a size that its annotation only names.
        is_wrong = type(value) is LibraryTuple and m.decide(fits) is False
        if is_tensors or is_wrong or type(value) in (TensorValue, Sizes):
            whole = getattr(value, "tensor", None) or value
            what = "the {1} sizes of {2}" if type(value) is Sizes else "{1} values"
            what += " of {2}" if isinstance(value, TensorValue) else ""
            text = op.text(f"Cannot unpack {what} into {{0}} variables", count, have, whole)
            reporting.report(m, "shape-mismatch", text, raises=(ValueError, TypeError))
        return [cause.derived() for _ in range(count)]
    m.facts = op.facts
    items = _settled(m, items)
    if star is None:
        return [index_into(m, items, index) for index in range(count)]
    middle = List(slice_of(m, items, slice(star, star + 1 - count or None)))
    return [
        middle if i == star else index_into(m, items, i if i < star else i - count)
        for i in range(count)
    ]


def _settled(m: Machine, items: Items) -> Items:
    """Spell out the stretches whose length has become a small number."""
    if is_exact(items):
        return items
    found: list[Value] = []
    for entry in items:
        if type(entry) is Run:
            found += m.facts.resolve_dims((entry,))
        elif type(entry) is Many and (count := _small_count(m, entry)) is not None:
            found += [copying.one_of_many(m, entry, is_singled_out=True) for _ in range(count)]
        else:
            found.append(entry)
    return tuple(found)


def _small_count(m: Machine, many: Many) -> int | None:
    count = m.facts.resolve(many.count)
    # A schedule of rates, one for each layer, decides how many layers there are.
    is_rate = getattr(many.item, "kind", None) is float
    return (
        count if type(count) is int and 0 <= count <= (m.policy.unroll if is_rate else 3) else None
    )


def _rows(m: Machine, tensor: TensorValue) -> Items:
    now = m.current(tensor)
    dims = m.facts.resolve_dims(now.dims)
    if not dims:
        reporting.report(
            m, "shape-mismatch", m.op().text("Cannot iterate over {0}, which has no axes", now)
        )
        return unknown_items(m.unknown(Cause.ERROR, "an iteration failed"))
    (count,), rest, _ = peel(dims, 1, 0)
    since = tick()
    values = now.data if isinstance(now.data, tuple) else (None,) * MAX_UNROLL
    shown = count if isinstance(count, int) and count <= 8 else None
    if tensor.within and not rest:
        values = tuple([any_within(*tensor.within) for _ in range(shown or 1)])
    elif shown is None:
        values = (None,)
    rows = [now.like(rest).holding(value) for value in values[: 1 if shown is None else shown]]
    for row in rows:
        row.source = now.source
        if rest and tensor.views:
            row.views = tensor.views
            row.views.append(row)
    items = tuple([tensors.as_element(m, row) for row in rows])
    return items if shown is not None else (Many(items[0], count, since),)


def _object_items(m: Machine, instance: Instance, take: Callable[[Machine, Value], Items]) -> Items:
    iterator = attributes.call_special(m, instance, "__iter__")
    if iterator is not MISSING:
        iterator = m.present(iterator)
        if not isinstance(iterator, Instance):
            return take(m, iterator)
        step = attributes.special_method(m, iterator, "__next__")
    else:
        step = attributes.special_method(m, instance, "__getitem__")
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator sets it as it goes")
    forgetting.forget(m, (step,), cause, objects=False)
    return unknown_items(m.unknown(Cause.UNDECIDED, f"it is an item of a {instance.cls.name}"))

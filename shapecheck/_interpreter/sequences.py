"""The items of tuples, lists and other iterables, where some stretches have a symbolic length."""

from __future__ import annotations

from collections.abc import Iterable

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.shapes import Run, peel
from shapecheck._algebra.sizes import (
    Size,
    Undecided,
    any_within,
    ceil_divide,
    maximum,
    tick,
    total,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter import (
    attributes,
    branches,
    calls,
    chance,
    copying,
    joins,
    records,
    reporting,
)
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import MAX_UNROLL, Machine
from shapecheck._interpreter.natives import tensors
from shapecheck._interpreter.values import (
    Arguments,
    Choice,
    Class,
    Dict,
    Instance,
    LibraryTuple,
    List,
    Many,
    Range,
    Record,
    Sizes,
    Unknown,
    Value,
    is_constant,
    is_size,
)

Items = tuple[Value, ...]
MAX_ITEMS = 4096
_STRETCHES = frozenset((Many, Run))


def is_stretch(entry: Value) -> bool:
    return type(entry) is Many or type(entry) is Run


def is_exact(items: Items) -> bool:
    """Whether each entry is one item."""
    return _STRETCHES.isdisjoint(map(type, items))


def count_of(items: Items) -> Size:
    if is_exact(items):
        return len(items)
    return total(e.count if type(e) is Many else e.length if type(e) is Run else 1 for e in items)


def record(cls: Class, items: Iterable[Value]) -> Record:
    made = Record(items)
    made.cls = cls
    return made


def unknown_items(cause: Unknown, count: Size | None = None) -> Items:
    since = tick()
    item = cause.derived(str if cause.kind is str else None)
    return (Many(item, unknown_size() if count is None else count, since),)


def bounded(m: Machine, items: Items) -> Items:
    """`items`, or only how many they are if they are too many to hold."""
    if len(items) <= MAX_ITEMS:
        return items
    return unknown_items(m.unknown("it is an item of a very long sequence"), count_of(items))


def extend(m: Machine, target: List, items: Items) -> None:
    m.heap.write(target, "items", bounded(m, target.items + items))


def new_set(m: Machine, items: Items) -> List:
    if all(map(is_constant, items)):
        return List(tuple(dict.fromkeys(items)), "set")
    if is_exact(items) and len({id(item) for item in items}) == 1:
        return List(items[:1], "set")
    return List(summary(m, items, unknown_size()), "set")


def repeated(m: Machine, items: Items, times: Size) -> Items:
    """`items * times`."""
    if isinstance(times, int) and times * len(items) <= MAX_ITEMS:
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
        return m.unknown("it is an item at an unknown position")
    found = [copying.one_of_many(m, entry) if is_stretch(entry) else entry for entry in items]
    return joins.join_values(m, found)


def items_of(m: Machine, value: Value) -> Items:
    """What iterating over `value` gives."""
    value = m.present(value)
    if isinstance(value, tuple):
        return _settled(m, value)
    if isinstance(value, List):
        items = _settled(m, value.items)
        if value.kind == "iterator":
            # The consumer may stop early, or share the iterator with another.
            m.heap.write(value, "items", unknown_items(m.unknown("an iterator was partly used")))
        # A set's order is not known.
        return summary(m, items, count_of(items)) if value.kind == "set" and items[1:] else items
    if isinstance(value, Range):
        return range_items(m, value)
    if isinstance(value, str):
        if len(value) <= MAX_UNROLL:
            return tuple(value)
        return unknown_items(m.unknown("it is a letter of a long text", str), len(value))
    if isinstance(value, Dict):
        return tuple([e if is_stretch(e) else e[0] for e in _with_keys_only(entries_of(m, value))])
    if isinstance(value, TensorValue):
        return _rows(m, value)
    if isinstance(value, Instance):
        return _object_items(m, value)
    if isinstance(value, Class) and value.style == "enum":
        return tuple(records.members_of(value))
    if isinstance(value, Unknown):
        return unknown_items(value, value.length())
    if isinstance(value, Choice):
        found = branches.for_each_option(m, value, lambda option: tuple(items_of(m, option)))
        return items_of(m, found)
    return unknown_items(m.unknown("it is an item of something that is not followed"))


def entries_of(m: Machine, mapping: Dict) -> Items:
    """The pairs of key and value. If some may be absent, so may any."""
    pairs = [(key, m.settle(value)) for key, value in mapping.slots.items() if key is not REST]
    pairs = [pair for pair in pairs if pair[1] is not MISSING]
    if REST not in mapping.slots and not any(may_be_absent(value) for _, value in pairs):
        return tuple(pairs)
    since = tick()
    cause = m.unknown("it is an entry of a dict whose keys are not all known")
    sure = [pair for pair in pairs if not may_be_absent(pair[1])]
    return (*sure, Many((cause, cause.derived()), unknown_size(), since))


def may_be_absent(value: Value) -> bool:
    return type(value) is Choice and any(option is MISSING for _, option in value.options)


def range_items(m: Machine, span: Range) -> Items:
    start, stop, step = map(m.facts.resolve, (span.start, span.stop, span.step))
    since = tick()
    forward = m.facts.decide(at_least(step, 0)) is not False
    try:
        count = ceil_divide(stop - start, step) if forward else ceil_divide(start - stop, -step)
    except Undecided:
        count = unknown_size()
    count = m.facts.resolve(maximum(count, 0))
    if isinstance(count, int) and count <= m.max_unroll:
        return tuple([start + step * index for index in range(count)])
    index = chance.count(max(m.facts.interval(count)[1] - 1, 0))
    return (Many(start + step * index, count, since),)


def index_into(m: Machine, items: Items, index: Value) -> Value:
    """The item at `index`, or MISSING if there certainly is none."""
    if type(index) not in (int, bool):
        return any_item(m, items)
    ordered, place = (items, index) if index >= 0 else (items[::-1], -index - 1)
    for position, entry in enumerate(ordered):
        if type(entry) is Run and all(is_size(e) or e is entry for e in items):
            if index >= 0:
                return peel(items, index + 1, 0)[0][-1]
            return peel(items, 0, -index)[2][0]
        if type(entry) is Many and isinstance(entry.count, int):
            if place < entry.count:
                return copying.one_of_many(m, entry)
            place -= entry.count
        elif is_stretch(entry):
            within = m.facts.decide(at_least(count_of((entry,)), place + 1))
            return any_item(m, ordered[position : position + 1 if within else None])
        elif place == 0:
            return entry
        else:
            place -= 1
    return MISSING


def slice_of(m: Machine, items: Items, part: slice) -> Items:
    start, stop, step = (m.settle(bound) for bound in (part.start, part.stop, part.step))
    if (
        not all(bound is None or isinstance(bound, int) for bound in (start, stop, step))
        or step == 0
    ):
        return summary(m, items, unknown_size())
    if is_exact(items):
        return items[start:stop:step]
    if step == -1 and start is None and stop is None:
        return tuple([Run() if type(e) is Run else e for e in reversed(items)])
    count = m.facts.resolve(count_of(items))
    is_uniform = type(items[0]) is Many and (len(items) == 1 or step not in (None, 1))
    if is_uniform and isinstance(count, int) and 0 <= count < 2**62:
        return summary(m, items, len(range(count)[start:stop:step]))
    start = start or 0
    if step not in (None, 1) or max(abs(start), abs(stop or 0)) > MAX_UNROLL:
        return summary(m, items, unknown_size())
    # How many items the slice leaves out at the end, if it counts from there.
    back = 0 if stop is None else -stop if stop < 0 else None
    runs = [entry for entry in items if not is_size(entry)]
    if len(runs) == 1 and type(runs[0]) is Run:
        # Code that slices a shape takes it to have the axes that it names.
        if start >= 0:
            return peel(items, stop, 0)[0][start:] if back is None else peel(items, start, back)[1]
        if back is not None:
            return peel(items, 0, -start)[2][:stop]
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
    if not op.admits(equal(have, count) if star is None else at_least(have, count - 1)):
        cause = m.unknown("an unpacking failed")
        is_tensors = isinstance(value, List) and set(map(type, items)) == {TensorValue}
        if is_tensors or type(value) in (TensorValue, LibraryTuple, Sizes):
            whole = getattr(value, "tensor", None) or value
            what = "the {1} sizes of {2}" if type(value) is Sizes else "{1} values"
            what += " of {2}" if isinstance(value, TensorValue) else ""
            text = op.text(f"Cannot unpack {what} into {{0}} variables", count, have, whole)
            reporting.report(m, "shape-mismatch", text)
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
            found += [copying.one_of_many(m, entry) for _ in range(count)]
        else:
            found.append(entry)
    return tuple(found)


def _small_count(m: Machine, many: Many) -> int | None:
    count = m.facts.resolve(many.count)
    # A schedule of rates, one for each layer, decides how many layers there are.
    is_rate = getattr(many.item, "kind", None) is float
    return count if type(count) is int and 0 <= count <= (m.max_unroll if is_rate else 3) else None


def _with_keys_only(entries: Items) -> Items:
    return tuple([Many(e.item[0], e.count, e.since) if type(e) is Many else e for e in entries])


def _rows(m: Machine, tensor: TensorValue) -> Items:
    now = m.current(tensor)
    dims = m.facts.resolve_dims(now.dims)
    if not dims:
        reporting.report(
            m, "shape-mismatch", m.op().text("Cannot iterate over {0}, which has no axes", now)
        )
        return unknown_items(m.unknown("an iteration failed"))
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
    rows = [tensors.as_element(m, row) for row in rows]
    return tuple(rows) if shown is not None else (Many(rows[0], count, since),)


def _object_items(m: Machine, instance: Instance) -> Items:
    iterate = attributes.special_method(m, instance, "__iter__")
    if iterate is not MISSING:
        iterator = m.present(calls.call(m, iterate, Arguments()))
        if not isinstance(iterator, Instance):
            return items_of(m, iterator)
    return unknown_items(m.unknown(f"it is an item of a {instance.cls.name}"))

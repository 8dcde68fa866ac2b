"""Lists, tuples, sets and dicts: their constructors and methods."""

from __future__ import annotations

from shapecheck._algebra.sizes import unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.builtins import iteration
from shapecheck._engine.objects import candidates, comparisons, mappings, sequences, subscripts
from shapecheck._engine.state import copying, forgetting, raising
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import (
    count_of,
    is_exact,
    is_stretch,
    new_record,
    unknown_items,
)
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Dict,
    List,
    ListKind,
    Record,
    Value,
)


@native("builtins.list")
def _list(m: Machine, iterable: Value = ()) -> Value:
    return List(tuple(sequences.items_of(m, iterable)))


@native("builtins.tuple")
def _tuple(m: Machine, iterable: Value = ()) -> Value:
    return tuple(sequences.items_of(m, iterable))


@native("builtins.set", "builtins.frozenset")
def _set(m: Machine, iterable: Value = ()) -> Value:
    if isinstance(iterable, str):
        return sequences.new_set(m, tuple(iterable))
    if isinstance(iterable, List) and iterable.kind is ListKind.SET:
        return sequences.new_set(m, iterable.items)
    return sequences.new_set(m, sequences.items_of(m, iterable))


@native("builtins.list.append")
def _append(m: Machine, target: Value, item: Value) -> Value:
    return _extend(m, target, (item,))


@native("builtins.list.extend")
def _extend(m: Machine, target: Value, iterable: Value) -> Value:
    if not isinstance(target, List):
        return MISSING
    sequences.extend_from(m, target, iterable)
    return None


@native("builtins.list.insert")
def _insert(m: Machine, target: Value, index: Value, item: Value) -> Value:
    if not isinstance(target, List):
        return MISSING
    items = sequences.items_of(m, target)
    if type(index) is int and (index == 0 or is_exact(items)):
        m.heap.write(target, "items", (*items[:index], item, *items[index:]))
    else:
        m.heap.write(target, "items", sequences.summary(m, (*items, item), count_of(items) + 1))
    return None


@native("builtins.list.pop")
def _pop(m: Machine, target: List, index: Value = -1) -> Value:
    item = subscripts.get(m, target, index)
    subscripts.delete(m, target, index)
    return item


@native("builtins.list.reverse")
def _reverse(m: Machine, target: Value) -> Value:
    if not isinstance(target, List):
        return MISSING
    m.heap.write(target, "items", iteration.reversed_items(m, target).items)
    return None


@native("builtins.list.sort")
def reorder(m: Machine, target: Value, **options: Value) -> None:
    if isinstance(target, List):
        iteration.apply_key(m, options.get("key"), target.items)
        count = count_of(target.items)
        m.heap.write(target, "items", sequences.summary(m, target.items, count))
    elif isinstance(target, TensorValue):
        forgetting.forget_values(target)


@native("builtins.list.clear", "builtins.set.clear")
def _clear(m: Machine, target: Value) -> Value:
    if not isinstance(target, List):
        return MISSING
    refilled = (
        unknown_items(m.unknown(Cause.MAY_HAVE_CHANGED, "a callback fills it"))
        if target.is_shared
        else ()
    )
    m.heap.write(target, "items", refilled)
    return None


@native("builtins.set.add")
def _add(m: Machine, target: Value, item: Value) -> Value:
    return _add_all(m, target, (item,))


@native("builtins.set.update")
def _add_all(m: Machine, target: Value, iterable: Value) -> Value:
    if not isinstance(target, List):
        return MISSING
    added = iterable.items if isinstance(iterable, List) else sequences.items_of(m, iterable)
    m.heap.write(target, "items", sequences.new_set(m, target.items + added).items)
    return None


@native("builtins.dict.fromkeys")
def _from_keys(m: Machine, keys: Value, value: Value = None) -> Value:
    result = Dict()
    for key in sequences.items_of(m, keys):
        if is_stretch(key):
            any_key = m.unknown(Cause.UNDECIDED, "its keys are not known")
            key = candidates.among(m, any_key, (key,))
        mappings.store(m, result, key, value)
    return result


@native("builtins.list.index", "builtins.tuple.index")
def _index(m: Machine, source: Value, item: Value) -> Value:
    for position, entry in enumerate(sequences.items_of(m, source)):
        is_it = None if is_stretch(entry) else m.decide(comparisons.matches(m, item, entry))
        if is_it is not False:
            return position if is_it else unknown_size()
    return raising.fails(m, "ValueError")


@native("builtins.list.count", "builtins.tuple.count")
def _count(m: Machine, source: Value, item: Value) -> Value:
    return unknown_size()


@native("builtins.dict", raw=True)
def new_dict(m: Machine, arguments: Arguments) -> Value:
    result = Dict()
    _update(m, arguments.after(result))
    return result


@native("builtins.dict.update", raw=True)
def _update(m: Machine, arguments: Arguments) -> Value:
    target, others = arguments.first, arguments.positional[1:]
    if not isinstance(target, Dict):
        return MISSING
    rest = m.unknown(Cause.UNDECIDED, "its keys are not known") if arguments.open else MISSING
    for other in (*others, Dict.of(arguments.keywords, rest)):
        mappings.update(m, target, other)
    return None


@native("builtins.dict.get")
def _get(m: Machine, mapping: Dict, key: Value, default: Value = None) -> Value:
    return mappings.or_else(m, mappings.find(m, mappings.as_dict(m, mapping), key), default)


@native("builtins.dict.pop")
def _pop_key(m: Machine, mapping: Dict, key: Value, default: Value = MISSING) -> Value:
    value = (
        subscripts.get(m, mapping, key) if default is MISSING else _get(m, mapping, key, default)
    )
    if isinstance(mapping, Dict):
        mappings.remove(m, mapping, key)
    else:
        subscripts.delete(m, mapping, key)
    return value


@native("builtins.dict.setdefault")
def _set_default(m: Machine, mapping: Dict, key: Value, default: Value = None) -> Value:
    value = _get(m, mapping, key, default)
    if not (
        isinstance(mapping, Dict) and mappings.presence(mappings.find(m, mapping, key)) is True
    ):
        subscripts.store(m, mapping, key, value)
    return value


@native("builtins.dict.items")
def _items(m: Machine, mapping: Dict) -> Value:
    return sequences.view(m, mappings.as_dict(m, mapping), None)


@native("builtins.dict.keys")
def _keys(m: Machine, mapping: Value) -> Value:
    if not isinstance(mapping, Dict):
        return List(sequences.items_of(m, mapping), ListKind.SEQUENCE)
    return sequences.view(m, mapping, 0)


@native("builtins.dict.values")
def _values(m: Machine, mapping: Dict) -> Value:
    return sequences.view(m, mappings.as_dict(m, mapping), 1)


@native("builtins.tuple._replace")
def _replace(m: Machine, record: Value, **changes: Value) -> Value:
    if not isinstance(record, Record):
        return MISSING
    return new_record(record.cls, map(changes.get, record.cls.fields, record))


@native("builtins.tuple._asdict")
def _as_dict(m: Machine, record: Value) -> Value:
    return (
        Dict(dict(zip(record.cls.fields, record, strict=True)))
        if isinstance(record, Record)
        else MISSING
    )


@native("builtins.list.copy", "builtins.set.copy", "builtins.dict.copy")
def _copy(m: Machine, value: Value) -> Value:
    return copying.shallow_copy(value)

"""Dicts. A key that is not known leaves the dict open: its `REST` slot stands for the others."""

from __future__ import annotations

from typing import Any, TypeAlias, TypeGuard

from shapecheck._algebra.conditions import Condition, Flag, all_of, any_of, negate
from shapecheck._algebra.dtypes import DType
from shapecheck._engine.objects import attributes, candidates, reflection, sequences
from shapecheck._engine.state import branches, copying, forgetting, holdings, joins, keeping
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.stretches import is_stretch, may_be_absent
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Choice,
    Class,
    ClassStyle,
    Constant,
    Dict,
    External,
    Function,
    Instance,
    Items,
    List,
    Value,
    is_constant,
    is_open,
    unknown_truth,
)

_MAX_JOINED = 16
Key: TypeAlias = Constant | Items | Instance | DType | Class | Function | External


def is_key(value: Value) -> TypeGuard[Key]:
    """Whether it is known which other keys `value` equals."""
    if type(value) is Instance:
        return value.cls.style is ClassStyle.ENUM and not value.is_sample
    return is_constant(value) or isinstance(value, (DType, Class, Function, External))


def may_name(pattern: Value, key: Any) -> bool:
    """Whether a key that is not known may be `key`. Of a built string the start may be known."""
    prefix = pattern.prefix if isinstance(pattern, Unknown) else ""
    return key is not REST and (not prefix or (isinstance(key, str) and key.startswith(prefix)))


def find(m: Machine, mapping: Dict, key: Value) -> Value:
    """The value under `key`: MISSING if there is none, and a choice if there may be none."""
    key = m.settle(key)
    if is_key(key) and key not in mapping.slots:
        key = _equal_key(mapping, key)
    if is_key(key) and (key in mapping.slots or not is_open(mapping)):
        found = m.settle(mapping.slots.get(key, MISSING))
        if not (is_open(mapping) and (found is MISSING or may_be_absent(found))):
            return found
        # Where it was not stored by name, it may be among the rest.
        among_rest = _among_rest(m, mapping, key)
        if found is MISSING:
            return among_rest
        absent = negate(presence(found))
        rows = [row for row in found.options if row[1] is not MISSING]
        rows += [(all_of([absent, when]), value) for when, value in among_rest.options]
        return m.settle(Choice(tuple(rows)))
    if not mapping.slots:
        return MISSING
    values = [m.present(value) for name, value in mapping.slots.items() if may_name(key, name)]
    numbers = [value for value in values if type(value) is int]
    if len(numbers) == len(values) > _MAX_JOINED:
        # A vocabulary.
        values = [min(numbers), max(numbers)]
    if is_open(mapping) or not 0 < len(values) <= _MAX_JOINED:
        if is_key(key):
            return _among_rest(m, mapping, key)
        item = m.unknown(Cause.UNDECIDED, "it is under a key that is not known")
        return maybe(candidates.among(m, item, [*values, mapping.slots.get(REST)]), unknown_truth())
    return maybe(joins.join_values(m, values), unknown_truth())


def _equal_key(mapping: Dict, key: Value) -> Value:
    """A member of an enum of strings or ints finds its value, and the value finds the member."""
    if type(key) is not Instance and Instance not in map(type, mapping.slots):
        return key
    plain = reflection.plain_value(key)
    others = (other for other in mapping.slots if other is not REST)
    return next((other for other in others if reflection.plain_value(other) == plain), key)


def _among_rest(m: Machine, mapping: Dict, key: Key) -> Choice:
    rest = mapping.slots.get(REST)
    if isinstance(rest, Unknown):
        item = rest.part(("key", key), str(key))
        return maybe(joins.covering(item, (item, rest)), Flag(("has", rest, key)))
    return maybe(m.unknown(Cause.UNDECIDED, "it is under a key that is not known"), unknown_truth())


def maybe(value: Value, when: Any) -> Choice:
    return Choice(((when, value), (negate(when), MISSING)))


def presence(found: Value) -> Condition:
    """When what `find` gave is really there."""
    if may_be_absent(found):
        return any_of([when for when, option in found.options if option is not MISSING])
    return found is not MISSING


def or_else(m: Machine, found: Value, default: Value) -> Value:
    if not may_be_absent(found):
        return default if found is MISSING else found
    return branches.branch(m, presence(found), lambda: if_there(m, found), lambda: default)


def if_there(m: Machine, found: Value) -> Value:
    """What `find` gave, on a path where it is not absent."""
    if not may_be_absent(found):
        return found
    left = tuple([row for row in found.options if row[1] is not MISSING])
    return m.settle(left[0][1] if len(left) == 1 else Choice(left))


def store(m: Machine, mapping: Dict, key: Value, value: Value) -> None:
    key = m.settle(key)
    if is_key(key):
        if mapping.attributes_of:
            note_bypass(m, mapping.attributes_of, key, value)
        _put(m, mapping, key, value)
        return
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it was stored under a key that is not known")
    # A list or a dict may be taken out again, and changed, as an unknown.
    instances = holdings.instances_in((key, value))
    if tables := [one for one in holdings.objects_in(value) if isinstance(one, (List, Dict))]:
        forgetting.forget(m, tables, cause, objects=False)
    # Instances stay known, since whatever is taken out again says that it may be one of them.
    for name in [*[name for name in mapping.slots if may_name(key, name)], REST]:
        held = [mapping.slots.get(name), *instances]
        _put(m, mapping, name, joins.covering(cause.derived(), held))


def remove(m: Machine, mapping: Dict, key: Value) -> None:
    if not is_key(m.settle(key)):
        store(m, mapping, key, None)
    else:
        _put(m, mapping, m.settle(key), MISSING)


def update(m: Machine, mapping: Dict, other: Value) -> None:
    source = as_dict(m, other)
    entries = source.slots
    if source.has_lost_order:
        mapping.has_lost_order = True
    if REST in entries:
        store(m, mapping, m.unknown(Cause.UNDECIDED, "its keys are not known"), entries[REST])
    for key, value in list(entries.items()):
        if may_be_absent(value) and key in mapping.slots:
            value = or_else(m, value, mapping.slots[key])
        if mapping.attributes_of and not source.attributes_of:
            note_bypass(m, mapping.attributes_of, key, value)
        _put(m, mapping, key, value)


def _put(m: Machine, mapping: Dict, key: Any, value: Value) -> None:
    if mapping.attributes_of:
        # Joins and iterators watch the object, and not this view of it.
        m.heap.write(mapping.attributes_of, key, value)
        return
    # A key keeps its place if it is there, and otherwise goes last.
    if value is not MISSING and may_be_absent(mapping.slots.get(key)):
        mapping.has_lost_order |= key != next(reversed(mapping.slots))
    m.heap.write(mapping, key, value)


def note_bypass(m: Machine, owner: Value, name: object, value: Value) -> None:
    """An attribute is about to be set without the `__setattr__` of its owner."""
    if isinstance(owner, Instance) and isinstance(name, str) and not m.frame.source.is_stub:
        for library in LIBRARIES:
            library.bypassed_setattr(m, owner, name, value)


def as_dict(m: Machine, value: Value) -> Dict:
    """`value` itself if it is a dict, or else the dict that `dict(value)` makes."""
    value = m.present(value)
    if isinstance(value, Dict):
        return value
    if isinstance(value, Instance) and (value.cls.is_stub or value.cls.extends("Dict")):
        items = attributes.call_special(m, value, "items")
        value = value if items is MISSING else items
    result = Dict()
    if not isinstance(value, (tuple, List)):
        rest = m.unknown(Cause.UNDECIDED, "it comes from a mapping that is not known")
        keeping.lend(m, Arguments((value, *holdings.objects_in(value))), rest)
        result.slots[REST] = rest
        return result
    for pair in sequences.items_of(m, value):
        if is_stretch(pair):
            (row,) = copying.hand_out(m, (pair,))
            store(m, result, m.unknown(Cause.UNDECIDED, "its keys are not known"), row)
        else:
            store(m, result, *sequences.unpack(m, pair, 2, None))
    return result

"""Reading, storing and deleting through `value[index]`."""

from __future__ import annotations

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import DTypeVar
from shapecheck._algebra.sizes import Expr, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, candidates, labels, mappings, sequences, tensors
from shapecheck._engine.state import branches, forgetting, raising, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import GENERIC_TYPES, NATIVES
from shapecheck._engine.state.stretches import count_of, is_exact, may_be_absent
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Alias,
    Arguments,
    Choice,
    Class,
    ClassStyle,
    Dict,
    External,
    Instance,
    List,
    ListKind,
    Range,
    Sizes,
    Value,
    is_constant,
)


def is_generic_type(value: Value) -> bool:
    """Whether subscripting `value` makes a type."""
    if isinstance(value, External):
        return value.name.startswith(tuple(GENERIC_TYPES))
    return isinstance(value, Alias)


def is_type(value: Value) -> bool:
    return isinstance(value, Class) or is_generic_type(value)


def get(m: Machine, owner: Value, index: Value) -> Value:
    owner, index = m.present(owner), m.settle(index)
    if isinstance(owner, (TensorValue, Instance)):
        found = attributes.call_special(m, owner, "__getitem__", index)
        if found is not MISSING:
            return tensors.as_element(m, found)
    elif isinstance(owner, (tuple, List, Range)):
        return _item(m, owner, index)
    elif isinstance(owner, Dict):
        found = mappings.find(m, owner, index)
        if found is MISSING:
            return raising.fails(m, "KeyError")
        if may_be_absent(found):
            raising.note_risk(m, "KeyError")
        return mappings.if_there(m, found)
    elif isinstance(owner, Choice):
        return branches.for_each_option(m, owner, lambda option: get(m, option, index))
    elif isinstance(owner, Unknown):
        if owner.may_be:
            candidates.lend(m, owner, owner.may_be)
        if is_constant(index) or isinstance(index, Expr):
            is_named = owner.configured and owner.name and type(index) in (int, str)
            item = owner.part(("item", index), f"{owner.name}[{index!r}]" if is_named else "")
            if isinstance(index, Expr):
                # It differs from one pass of a loop to the next if its index does.
                item.born = max(item.born, *[symbol.born for symbol in index.symbols])
            return item
        item = owner.derived(str if owner.kind is str else None)
        item.may_be = owner.holds
        # Only an array takes several indices of which one is a slice.
        is_array = owner.is_operand or (type(index) is tuple and slice in map(type, index))
        return m.unseen(labels.label_of("__getitem__", None), item) if is_array else item
    elif isinstance(owner, DTypeVar):
        field = m.unknown(Cause.NOT_MODELLED, "it is the dtype of a field, which may hold an array")
        field.is_inert = True
        return field
    elif isinstance(owner, External) and (getter := f"{owner.name}.__getitem__") in NATIVES:
        return m.call(External(getter), Arguments((index,)))
    elif isinstance(owner, str):
        return _character(m, owner, index)
    elif isinstance(owner, Class) and owner.style is not ClassStyle.ENUM:
        return _of_class(m, owner, index)
    elif isinstance(owner, Class) and isinstance(index, str):
        return attributes.get(m, owner, index)
    return m.unknown(Cause.NOT_FOLLOWED, "it is an item of something that is not followed")


def store(m: Machine, owner: Value, index: Value, value: Value) -> None:
    owner, index = m.present(owner), m.settle(index)
    if isinstance(owner, Dict):
        if owner.declared and isinstance(index, str):
            value = m.checked_member(owner, index, value)
        mappings.store(m, owner, index, value)
    elif isinstance(owner, List) and _may_be_slice(index) and isinstance(value, (tuple, List)):
        inner = value.items if isinstance(value, List) else value
        items = (*sequences.items_of(m, owner), value, *inner)
        raising.note_risk(m, "IndexError")
        m.heap.write(owner, "items", sequences.summary(m, items, unknown_size()))
    elif isinstance(owner, List):
        _replace(
            m, owner, index, sequences.items_of(m, value) if type(index) is slice else (value,)
        )
    elif isinstance(owner, Choice):
        branches.for_each_option(m, owner, lambda option: store(m, option, index, value))
    else:
        _by_method(m, owner, "__setitem__", index, value)


def delete(m: Machine, owner: Value, index: Value) -> None:
    owner, index = m.present(owner), m.settle(index)
    if isinstance(owner, Dict):
        if (
            not mappings.is_key(index)
            or mappings.presence(owner.slots.get(index, MISSING)) is not True
        ):
            raising.note_risk(m, "KeyError")
        mappings.remove(m, owner, index)
    elif isinstance(owner, List):
        _replace(m, owner, index, ())
    elif isinstance(owner, Choice):
        branches.for_each_option(m, owner, lambda option: delete(m, option, index))
    else:
        _by_method(m, owner, "__delitem__", index)


def _by_method(m: Machine, owner: Value, name: str, *arguments: Value) -> None:
    if attributes.call_special(m, owner, name, *arguments) is not MISSING:
        return
    if isinstance(owner, Unknown):
        owner.parts.clear()
        candidates.put_into(owner, arguments[-1])
        candidates.change(m, owner, name)
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it was stored in something that is not followed")
    forgetting.forget(m, (owner,), cause)
    forgetting.forget(m, arguments, cause, objects=False)


def _of_class(m: Machine, cls: Class, index: Value) -> Value:
    """A generic class stands for each of its specialisations."""
    found = attributes.in_classes(m, cls.mro, "__class_getitem__")
    hook = getattr(found, "function", found)
    if hook is MISSING or hook == External("types.GenericAlias"):
        return cls
    return m.call(hook, Arguments((cls, index)))


def _plain_index(m: Machine, index: Value) -> Value:
    if isinstance(index, slice):
        return slice(*[_plain_index(m, part) for part in (index.start, index.stop, index.step)])
    if isinstance(index, TensorValue) and type(index.data) is int:
        return index.data
    return m.settle(index)


def _may_be_slice(index: Value) -> bool:
    return isinstance(index, (Unknown, Choice, Instance)) and getattr(index, "size", None) is None


def _item(m: Machine, owner: Value, index: Value) -> Value:
    items, index = sequences.items_of(m, owner), _plain_index(m, index)
    if isinstance(index, slice):
        part = sequences.slice_of(m, items, index)
        if isinstance(owner, Sizes):
            return owner.like(part)
        return (
            part
            if isinstance(owner, tuple)
            else List(part, getattr(owner, "kind", ListKind.SEQUENCE))
        )
    if isinstance(index, tuple) and reporting.report_tuple(m, owner, "Indexing with several axes"):
        return m.after_error()
    if _may_be_slice(index):
        item = m.unknown(Cause.UNDECIDED, "it is an item at an unknown position")
        return candidates.among(m, item, items)
    shape_of = owner.tensor if isinstance(owner, Sizes) else None
    if shape_of is not None and type(index) is int:
        op = m.op()
        if not op.admits(at_least(count_of(items), max(index + 1, -index))):
            text = op.text("Axis {0} is out of range for the shape of {1}", index, shape_of)
            reporting.report(m, "shape-mismatch", text, raises=(IndexError,))
            return m.after_error()
        m.facts = op.facts
    is_watched = (m.catches or m.planning) and shape_of is None
    if is_watched and not (is_exact(items) and type(index) is int):
        raising.note_risk(m, "IndexError")
    found = sequences.index_into(m, items, index)
    return raising.fails(m, "IndexError") if found is MISSING else m.settle(found)


def _character(m: Machine, text: str, index: Value) -> Value:
    parts = (index.start, index.stop, index.step) if isinstance(index, slice) else (index,)
    try:
        if isinstance(index, (int, slice)) and all(p is None or type(p) is int for p in parts):
            return text[index]
    except (IndexError, TypeError, ValueError):
        pass
    return m.unknown(Cause.UNDECIDED, "it is part of a string", str)


def _replace(m: Machine, target: List, index: Value, new: tuple[Value, ...]) -> None:
    """Put `new` in place of one item or of a slice."""
    items, index = sequences.items_of(m, target), _plain_index(m, index)
    if type(index) is int:
        place = index if index >= 0 else len(items) + index
        reached = items[: place + 1] if index >= 0 else items[place:]
        if 0 <= place < len(items) and is_exact(reached):
            m.heap.write(target, "items", (*items[:place], *new, *items[place + 1 :]))
            return
    elif isinstance(index, slice) and is_exact(items) and index.step is None:
        bounds = index.start, index.stop
        if all(part is None or type(part) is int for part in bounds):
            changed = list(items)
            changed[index] = new
            m.heap.write(target, "items", sequences.bounded(m, tuple(changed)))
            return
    if type(index) is not slice:
        raising.note_risk(m, "IndexError")
    if isinstance(index, Expr) and index.atom is not None:
        target.is_set_by_counter = True
    count = unknown_size() if type(index) is slice else count_of(items + new) - 1
    m.heap.write(target, "items", sequences.summary(m, items + new, count))

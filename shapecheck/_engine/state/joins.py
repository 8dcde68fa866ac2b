"""Brings paths together again: the least state that covers two.

Only the slots that either path wrote are looked at, so a join costs what the branches did, however
large the heap is. `differences` finds them, and the algebra's `joining` covers sizes and dtypes.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Mapping, Sequence
from math import inf
from operator import is_
from typing import Any

from shapecheck._algebra.conditions import Claim, Condition, Flag, negate
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.joining import ShapeJoiner
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.differences import Difference
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.heap import Write
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.stretches import (
    count_of,
    is_exact,
    is_left_over,
    leftovers,
    may_be_absent,
    new_record,
)
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    MISSING,
    REST,
    Bound,
    Choice,
    Dict,
    External,
    Function,
    Instance,
    Items,
    List,
    ListKind,
    Many,
    Ratio,
    Record,
    Scope,
    Sizes,
    Store,
    Value,
    is_constant,
    is_size,
    unknown_truth,
)

MAX_OPTIONS = 4
_MAX_NESTING = 40
_CHANGEABLE = (Store, TensorValue, Function, Bound)
_DIFFERS = "its value differs from one path to another"
# Two values of one family join into one value. Those of different families make a `Choice`.
_FAMILIES: dict[type, type] = {
    **dict.fromkeys((int, Expr), int),
    **dict.fromkeys((float, Ratio), float),
    **dict.fromkeys((DType, DTypeVar), DType),
    **{kind: kind for kind in (bool, str, complex, type(None))},
}


def merge(m: Machine, ends: Sequence[State], first_if: Condition | None = None) -> Value:
    """Continue from all of `ends` at once. `first_if` tells the first from the second."""
    if not ends:
        raise PathEnds
    m.restore(ends[-1])
    value = ends[-1].value
    for end in ends[-2::-1]:
        joiner = Joiner(m, end, first_if if len(ends) == 2 else None)
        value = joiner.join(end.value, value)
        joiner.join_heaps()
        m.facts = joiner.my_facts.join(joiner.their_facts)
    return value


def join_values(m: Machine, values: Sequence[Value], are_like: bool = False) -> Value:
    """One value that covers several on the same path.

    With `are_like` they are items of one kind, as batches are, so lists and dicts become one too.
    """
    result = values[0]
    for value in values[1:]:
        if value is not result:
            joiner = Joiner(m, m.snapshot())
            joiner.merges_containers = are_like
            result = joiner.join(result, value)
    return result


class Joiner:
    """Moves the machine to `mine`, and joins into it the state that the machine was in.

    `mine_if` is the condition that tells `mine` from the other. With `loop_start` this widens: a
    value born since that tick stands for any of its kind, and `grown` lists the slots of `mine`
    that had to change.
    """

    def __init__(
        self, m: Machine, mine: State, mine_if: Condition | None = None, loop_start: float = inf
    ) -> None:
        self.m, self.mine_if, self.loop_start = m, mine_if, loop_start
        self.my_facts, self.their_facts = mine.facts, m.facts
        self.difference = Difference(m.heap, mine.version)
        self.grown: list[Write] = []
        self.merges_containers = False
        # The lists that the other state only added to, and what it added.
        self.appended: dict[List, tuple[Value, ...]] = {}
        self._since = int(min(loop_start, self.difference.parted))
        self._memo: dict[Hashable, Value] = {}
        self._shapes = ShapeJoiner(self.my_facts, self.their_facts, loop_start)
        # Each result is kept with its operands, whose ids must not be given to others.
        self._tuples: dict[tuple[int, int], tuple[Items, Items, Items]] = {}
        self._nesting = 0

    def join_heaps(self, garbage: Container[Store[Any]] = ()) -> None:
        """Join each slot that differs, except in `garbage`, which the other state cannot reach."""
        writes = []
        for store, slots in self.difference.theirs.items():
            if store in garbage:
                continue
            is_new = store.born > self.difference.parted
            there, here = self.difference.filled() if is_new else ((), ())
            if type(store) is Dict and len(slots) > 1:
                added = self.difference.added_there(store)
                slots = added | slots
                if not _keeps_order(store.slots, added):
                    store.has_lost_order = True
            for key, other in slots.items():
                mine = store.slots.get(key, MISSING)
                if mine is other:
                    continue
                if is_new and (store, key) not in here:
                    value = other
                elif is_new and (store, key) not in there:
                    continue
                else:
                    value = self._join_slot(store, key, mine, other)
                    if value is not mine and not (mine is MISSING and self._is_new(store, key)):
                        self.grown.append((store, key, mine, value))
                if value is not mine:
                    writes.append((store, key, value))
        for store, key, value in writes:
            self.m.heap.write(store, key, value, is_join=True)
            if type(key) is TensorValue and key.born > self.loop_start:
                # It may be part of a list's item, and have changed in only some passes.
                self.m.heap.note_uneven(key)

    def _is_new(self, store: Store[Any], key: Hashable) -> bool:
        """Whether filling this empty slot changes nothing that the next pass can rely on."""
        if store is self.m.world and type(key) is TensorValue:
            # The next pass makes a tensor of its own.
            return key.born > self.difference.parted
        return type(store) is Scope or key is REST

    def join(self, mine: Value, other: Value) -> Value:
        """Gives `mine` itself if that covers both."""
        if mine is other:
            return mine
        kind = type(mine)
        if kind is type(other) and (kind in CONSTANT_TYPES or kind is External) and mine == other:
            return mine
        if kind is Unknown or type(other) is Unknown:
            return self._join_unknown(mine, other)
        if self._nesting > _MAX_NESTING:
            return self.m.unknown(Cause.JOIN, _DIFFERS)
        self._nesting += 1
        try:
            if kind is not Choice and self._alike(mine, other):
                return self._join_alike(mine, other)
            return self._join_unlike(mine, other)
        finally:
            self._nesting -= 1

    def _join_slot(self, store: Store[Any], key: Hashable, mine: Value, other: Value) -> Value:
        if mine is other:
            return mine
        if type(store) is List and isinstance(mine, tuple) and isinstance(other, tuple):
            if len(other) > len(mine) and all(a is b for a, b in zip(mine, other, strict=False)):
                self.appended[store] = other[len(mine) :]
            if store.kind is ListKind.ITERATOR and self.loop_start < inf:
                return self._widen_remaining(mine, other)
            return self._join_items(mine, other)
        if mine is MISSING or other is MISSING:
            present = other if mine is MISSING else mine
            if store is self.m.world and isinstance(key, (ArrayLibrary, TensorValue)):
                initial = key.default_float if isinstance(key, ArrayLibrary) else key
                return self.join(
                    initial if mine is MISSING else mine, initial if other is MISSING else other
                )
            if type(store) is Instance and is_constant(usual := _of_class(store, key)):
                joined = self.join(
                    usual if mine is MISSING else mine, usual if other is MISSING else other
                )
                return mine if joined is usual else joined
            if type(store) is Scope and mine is MISSING and self.loop_start < inf:
                return self.m.unknown(Cause.JOIN, "an earlier pass of a loop set it")
            if type(store) is Scope or key is REST:
                return present
        return self.join(mine, other)

    def _widen_remaining(self, mine: Items, other: Items) -> Items:
        """Widen the items that an iterator has left.

        Their sizes are joined apart from all others. A relation between them would break each time
        that the iterator is made anew, and the loop would never reach a fixed point.
        """
        outer = self._shapes
        self._shapes = ShapeJoiner(self.my_facts, self.their_facts, self.loop_start)
        items = self._join_items(mine, other)
        self._shapes = outer
        if items is mine or not any(is_left_over(count_of(side)) for side in (mine, other)):
            return items
        # It may have been used up, however many passes there were.
        cause = self.m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator was partly used")
        is_general = len(mine) == 1 and type(mine[0]) is Many and mine[0].born > self.loop_start
        is_covered = is_general and is_left_over(count_of(mine))
        return mine if is_covered else leftovers(cause)

    def _join_unknown(self, mine: Value, other: Value) -> Value:
        nones = _is_none(mine, self.my_facts), _is_none(other, self.their_facts)
        if self.loop_start == inf and nones[0] is not nones[1]:
            # What a path has found to be None is no longer unknown there.
            if nones[0] and _is_telling(other):
                return self._join_unlike(None, other)
            if nones[1] and _is_telling(mine):
                return self._join_unlike(mine, None)
        kind = _kind_of(mine)
        kind = kind if kind is _kind_of(other) else None
        cause = mine if type(mine) is Unknown else other
        assert type(cause) is Unknown
        is_optional = may_be_absent(mine) or may_be_absent(other)
        is_general = cause is mine and cause.born > self.loop_start and cause.kind in (None, kind)
        if is_general and not is_optional and other is not MISSING:
            return covering(cause, (mine, other))
        if mine is MISSING or other is MISSING:
            return self._choice([mine, other], self.mine_if)
        if is_optional:
            if may_be_absent(mine) and mine.born > self.loop_start and _holds_unknown(mine):
                return mine
            return Choice.among([covering(cause.derived(), (mine, other)), MISSING])
        joined = covering(cause.derived(kind), (mine, other))
        for value in (mine, other):
            if type(value) is Unknown:
                if value.may_suppress:
                    joined.may_suppress = True
                if value.is_unread_answer:
                    joined.is_unread_answer = True
                if value.may_be_int and kind is float:
                    joined.may_be_int = True
        if self.loop_start == inf and nones == (False, False):
            joined.is_present = True
        return joined

    def _alike(self, mine: Value, other: Value) -> bool:
        family = _family(mine)
        if family is not _family(other):
            return mine is other
        if isinstance(mine, TensorValue) and isinstance(other, TensorValue):
            return mine.library is other.library
        if isinstance(mine, Store) and isinstance(other, Store) and family:
            # Objects from before the branch may have aliases, so they stay distinct options.
            new = [value.born > self._since for value in (mine, other)]
            same_class = getattr(mine, "cls", None) is getattr(other, "cls", None)
            is_merged = all(new) if family is Instance else any(new) or self.merges_containers
            return mine is other or (same_class and is_merged)
        return family is not None or mine is other or (type(mine) is External and mine == other)

    def _join_alike(self, mine: Value, other: Value) -> Value:
        family = _family(mine)
        if mine is other or family is None:
            return mine
        if is_size(mine) and is_size(other):
            return self._shapes.sizes(mine, other)
        if family is bool:
            if isinstance(mine, bool) and isinstance(other, bool) and self.mine_if is not None:
                return self.mine_if if mine else negate(self.mine_if)
            key = getattr(mine, "key", None)
            is_general = isinstance(key, int) and key > self.loop_start
            return mine if is_general or mine == other else unknown_truth()
        if isinstance(mine, (DType, DTypeVar)) and isinstance(other, (DType, DTypeVar)):
            return self._shapes.dtypes(mine, other)
        if isinstance(mine, TensorValue) and isinstance(other, TensorValue):
            return self._join_tensors(mine, other)
        if isinstance(mine, tuple) and isinstance(other, tuple):
            # Tuples share their parts, so without a memo a few of them could take exponential time.
            if (pair := (id(mine), id(other))) not in self._tuples:
                self._tuples[pair] = self._join_tuples(mine, other), mine, other
            return self._tuples[pair][0]
        if family in (Instance, List, Dict):
            return self._join_objects(mine, other)
        return self.m.unknown(Cause.JOIN, _DIFFERS, family)

    def _join_tuples(self, mine: Items, other: Items) -> Items:
        items = self._join_items(mine, other)
        if items is not mine and isinstance(mine, Record) and len(items) == len(mine):
            return new_record(mine.cls, items)
        for side in (mine, other):
            if type(side) is Sizes and type(items) is not Sizes:
                return side.like(items)
        return items

    def _join_unlike(self, mine: Value, other: Value) -> Value:
        if {_family(mine), _family(other)} == {int, float}:
            number = self.m.unknown(Cause.JOIN, _DIFFERS, float)
            number.may_be_int = True
            return number
        kept = _possible(mine, self.my_facts)
        options, added = list(kept), _possible(other, self.their_facts)
        for value in added:
            index = next((i for i, known in enumerate(options) if self._alike(known, value)), None)
            if index is None and self.loop_start < inf:
                index = _unknown_for(value, options)
            if index is None:
                options.append(value)
                continue
            known = options[index]
            if known is not value and any(known is one for one in added):
                known = self._on_both_sides(known, is_merged=True)
            options[index] = self.join(known, value)
        unchanged = len(options) == len(kept) and all(
            a is b for a, b in zip(options, kept, strict=True)
        )
        if unchanged and isinstance(mine, Choice) and mine.born > self.loop_start:
            return mine
        return self._choice(options, self.mine_if if len(kept) == len(added) == 1 else None)

    def _choice(self, options: list[Value], first_if: Condition | None) -> Value:
        if len(options) == 1:
            return options[0]
        if not 0 < len(options) <= MAX_OPTIONS:
            any_one = covering(self.m.unknown(Cause.JOIN, _DIFFERS), options)
            is_optional = any(option is MISSING for option in options)
            return Choice.among([any_one, MISSING]) if is_optional else any_one
        if first_if is None:
            return Choice.among(options)
        return Choice(((first_if, options[0]), (negate(first_if), options[1])))

    def _join_tensors(self, mine: TensorValue, other: TensorValue) -> TensorValue:
        left = self.m.current(mine)
        right = self.difference.theirs.get(self.m.world, {}).get(other, self.m.current(other))
        if not isinstance(right, TensorValue):
            right = right.as_tensor(other.library) if type(right) is Unknown else other
        dims = self._shapes.dims(left.dims, self.their_facts.resolve_dims(right.dims))
        dtype = self._shapes.dtypes(left.dtype, right.dtype)
        same = dims == left.dims and dtype is left.dtype
        layout, is_data = left.layout.join(right.layout), left.is_data and right.is_data
        is_weak = left.is_weak if left.is_weak is right.is_weak else None
        covers = (
            same and is_weak is left.is_weak and layout == left.layout and is_data == left.is_data
        )
        if covers and self.loop_start < inf and left.data is None and left.count is None:
            return mine
        joined = left.like(dims, dtype)
        joined.layout, joined.is_data = joined.layout if joined.has_run else layout, is_data
        joined.source, joined.is_weak = left.source, is_weak
        if not same:
            joined.source = self.m.unknown(Cause.JOIN, "its shape differs from one path to another")
            joined.source.operands = left, right
        joined.role = left.role if left.role == right.role else None
        self.m.tensor_aliases.add(joined, (mine, other))
        for side in (mine, other):
            if side.data is not None or side.views:
                joined.may_share(side)
        return joined

    def _join_items(self, mine: tuple[Value, ...], other: tuple[Value, ...]) -> tuple[Value, ...]:
        """Join item by item if the lengths agree. Otherwise all after a shared start becomes a
        `Many`.
        """
        are_exact = is_exact(mine) and is_exact(other)
        if len(mine) == len(other) and are_exact:
            items = tuple(map(self.join, mine, other))
            return mine if all(map(is_, items, mine)) else items
        shared = 0
        while shared < min(len(mine), len(other)) and mine[shared] is other[shared]:
            shared += 1
        if shared == len(mine) == len(other):
            return mine
        last = mine[-1] if mine else None
        is_general = isinstance(last, Many) and last.born > self.loop_start
        shared = min(shared, len(mine) - 1) if is_general else shared
        item, *others = (_item_of(entry) for entry in (*mine[shared:], *other[shared:]))
        outer = self.merges_containers
        self.merges_containers = outer or not are_exact
        # `join` reads its first operand as it is here, and its second as it is there.
        count = len(mine) - shared
        item = self._on_both_sides(item) if others and not count else item
        for index, value in enumerate(others, 1):
            item = self.join(item, self._on_both_sides(value) if index < count else value)
        self.merges_containers = outer
        left, right = count_of(mine[shared:]), count_of(other[shared:])
        covers = isinstance(last, Many) and shared == len(mine) - 1 and item is last.item
        if covers and is_general and self._shapes.sizes(left, right) is left:
            return mine
        since = min([self._since, *[e.since for e in (*mine, *other) if isinstance(e, Many)]])
        return (*mine[:shared], Many(item, self._shapes.sizes(left, right), since))

    def _on_both_sides(self, value: Value, is_merged: bool = False) -> Value:
        """What covers `value` in either state, if one of them has changed it in place."""
        theirs = self.difference.theirs
        if type(value) is TensorValue and value in theirs.get(self.m.world, ()):
            return self._join_tensors(value, value)
        if not ((is_merged or self.merges_containers) and isinstance(value, (List, Dict))):
            return value
        if value in theirs and value.born <= self.difference.parted:
            return self._join_objects(value, value)
        return value

    def _join_objects(self, mine: Any, other: Any) -> Value:
        if (mine, other) in self._memo:
            return self._memo[mine, other]
        joined = self._memo[mine, other] = object.__new__(type(mine))
        vars(joined).update(vars(mine), slots={}, born=tick())
        self.m.heap.aliases.add(joined, (mine, other))
        if type(mine) is List and mine.view_of != other.view_of:
            joined.view_of = None
        if type(mine) is List and (mine.plans or other.plans):
            joined.plans = tuple(dict.fromkeys(mine.plans + other.plans))
        for side in (mine, other) if type(mine) is List else ():
            side.last_read = max(side.last_read, self._since)
        ours, theirs = self.difference.slots_of(mine, True), self.difference.slots_of(other, False)
        for key in {**ours, **theirs}:
            value = self._join_slot(joined, key, ours.get(key, MISSING), theirs.get(key, MISSING))
            if value is not MISSING:
                joined.slots[key] = value
        if type(mine) is Dict and (other.has_lost_order or not _keeps_order(ours, theirs)):
            joined.has_lost_order = True
        unchanged = all(mine.slots.get(key) is value for key, value in joined.slots.items())
        if unchanged and mine.born > self.loop_start:
            self._memo[mine, other] = mine
        return self._memo[mine, other]


def _keeps_order(ours: Mapping[Any, object], theirs: Mapping[Any, object]) -> bool:
    """Whether the keys of `theirs` stay in order when the new ones are put after `ours`."""
    return [key for key in {**ours, **theirs} if key in theirs] == list(theirs)


def _item_of(entry: Value) -> Value:
    if isinstance(entry, Many):
        return entry.item
    return unknown_size() if isinstance(entry, Run) else entry


def _kind_of(value: Value) -> type | None:
    kind = value.kind if type(value) is Unknown else type(value)
    return float if kind is Ratio else kind


def _family(value: Value) -> type | None:
    if isinstance(value, tuple):
        return tuple
    if isinstance(value, Claim):
        return bool
    kind = type(value)
    return kind if kind in (TensorValue, Instance, List, Dict) else _FAMILIES.get(kind)


def covering(unknown: Unknown, values: Sequence[Value]) -> Unknown:
    """`unknown`, marked as a possible alias of each object or function among `values`."""
    objects: list[Value] = []
    for value in values:
        if type(value) is Unknown:
            objects += value.may_be
            if value.within:
                unknown.may_lie_within(value.within)
        elif type(value) is Choice:
            objects += [option for _, option in value.options if isinstance(option, _CHANGEABLE)]
        elif isinstance(value, _CHANGEABLE):
            objects.append(value)
    if objects:
        unknown.may_be = tuple(dict.fromkeys(objects))
    return unknown


def _holds_unknown(choice: Choice) -> bool:
    return any(type(option) is Unknown and option.kind is None for _, option in choice.options)


def _unknown_for(value: Value, options: list[Value]) -> int | None:
    """Which unknown among `options` takes in `value`. Each pass of a loop would add another."""
    if value is None or value is MISSING:
        return None
    return next((i for i, option in enumerate(options) if type(option) is Unknown), None)


def _is_telling(value: Value) -> bool:
    """Whether a choice between `value` and None says more than a plain unknown would."""
    return type(value) is not Unknown or value.array_dims is not None or value.promise is not None


def _is_none(value: Value, facts: Facts) -> bool | None:
    if type(value) is Unknown:
        return False if value.is_present else facts.decide(Flag(("none", value)))
    return None if type(value) in (Choice, External) else value is None


def _possible(value: Value, facts: Facts) -> list[Value]:
    if not isinstance(value, Choice):
        return [value]
    return [option for when, option in value.options if facts.decide(when) is not False]


def _of_class(instance: Instance, key: Hashable) -> Value:
    """What a stub's class gives for an attribute that `instance` has not set."""
    owner = next((cls for cls in instance.cls.mro if key in cls.slots), None)
    return owner.slots[str(key)] if owner and owner.is_stub else MISSING

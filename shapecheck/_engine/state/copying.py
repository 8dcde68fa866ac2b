"""Copies of values: one item out of a `Many`, and `copy.deepcopy`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shapecheck._algebra.conditions import Claim, Flag, flags_in, is_unread, symbols_in, unread_test
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Size, Symbol, Undecided, substitute, tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state import holdings
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import new_record
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Choice,
    Dict,
    Instance,
    List,
    Many,
    Origin,
    Ratio,
    Record,
    Sizes,
    Value,
    is_layer,
    unknown_truth,
)

_NO_FACTS = Facts()


def one_of_many(m: Machine, many: Many | Run, is_singled_out: bool = False) -> Value:
    """One item, with fresh unknowns for what differs from item to item."""
    if isinstance(many, Run):
        return unknown_size()
    copier = _Copier(m, many.since, many.born, shared_before=many.since)
    item = copier.copy(many.item)
    if m.heap.uneven and any(original in m.heap.uneven for _, original in copier.pairs):
        # What was written to some of the items differs from one to the next too.
        copier = _Copier(m, many.since, tick(), shared_before=many.since)
        item = copier.copy(many.item)
    if copier.refreshed or (copier.pairs and (is_singled_out or not copier.made_layer)):
        for twin, original in copier.pairs:
            if type(twin) is TensorValue:
                m.tensor_aliases.add(twin, (original,))
                if original.data is not None or original.views:
                    twin.may_share(original)
            else:
                m.heap.aliases.add(twin, (original,))
        return item
    # The item is not copied, so it now stands for all of them. That keeps a stack of like layers
    # one object, whose calls memoisation recognises.
    m.heap.summaries.update([original for _, original in copier.pairs])
    return many.item


def note_summary(m: Machine, item: Value, since: int) -> None:
    """`item` is used without a copy, so its parts born after `since` are summary objects."""
    parts = holdings.inside(holdings.objects_in(item))
    m.heap.summaries.update([part for part in parts if getattr(part, "born", 0) > since])


def hand_out(m: Machine, entries: Iterable[Value]) -> list[Value]:
    """The item of each entry, for code that may change it without taking a copy."""
    items: list[Value] = []
    for entry in entries:
        if type(entry) is Many:
            note_summary(m, entry.item, entry.since)
        items.append(entry.item if type(entry) is Many else entry)
    return items


def objects_among(m: Machine, entries: Iterable[Value]) -> list[Value]:
    """What an unknown item of `entries` may be."""
    return holdings.objects_in(tuple(hand_out(m, entries)))


def template(m: Machine, value: Value, since: int) -> Many:
    """A copy of what was made after `since`, to be kept for `renewed`. It needs no facts."""
    return Many(_Copier(m, since, tick(), since, resolves=True).copy(value), 1, since)


def renewed(m: Machine, kept: Many, origin: Origin, swaps: dict[object, object] | None) -> Value:
    """A new copy of a `template`, whose tensors come from `origin`.

    With `swaps` it is for other unknowns: each becomes what it is swapped for, or a fresh one.
    """
    copier = _Copier(m, kept.since if swaps is None else -1, kept.born, kept.since, origin=origin)
    copier.swaps = swaps or {}
    return copier.copy(kept.item)


def deep_copy(m: Machine, value: Value) -> Value:
    return _Copier(m, 0, 0, shared_before=0).copy(value)


def copies_itself(value: Value, hook: str) -> bool:
    """Whether the class of `value` has `hook`, or another method that a copy goes through."""
    hooks = hook, "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"
    classes = value.cls.mro if isinstance(value, Instance) else []
    return any(name in cls.slots for cls in classes if not cls.is_stub for name in hooks)


def shallow_copy(value: Value) -> Value:
    if isinstance(value, List):
        return List(value.items, value.kind)
    if isinstance(value, Dict):
        return value.copy()
    if isinstance(value, Instance):
        twin = Instance(value.cls, value.site)
        twin.slots.update(value.slots)
        twin.is_sample = value.is_sample
        return twin
    if isinstance(value, Unknown):
        # It holds the same parts as whatever `value` may be.
        other = value.derived(value.kind)
        other.may_be = value.may_be
        return other
    return value


def _another_like(unknown: Unknown) -> Unknown:
    other = unknown.derived(float if unknown.is_float else unknown.kind, unknown.name)
    other.is_unread_answer, other.may_be_int = unknown.is_unread_answer, unknown.may_be_int
    if unknown.may_be:
        other.may_be, other.within = unknown.may_be, unknown.within
    return other


class _Copier:
    """Copies the objects born after `shared_before`.

    Unknowns born between `since` and `until` are replaced by fresh ones. `until` is 0 for a deep
    copy, which replaces none.
    """

    def __init__(
        self,
        m: Machine,
        since: int,
        until: int,
        shared_before: int,
        resolves: bool = False,
        origin: Origin | None = None,
    ) -> None:
        self._facts, self._origin = m.facts if resolves else _NO_FACTS, origin
        self.m, self.since, self.until, self.shared_before = m, since, until, shared_before
        # A memoised result keeps its known elements. The items of a `Many` may differ in theirs.
        self._is_exact = resolves or origin is not None
        self.refreshed = self.made_layer = False
        # Each mutable object that was made, with its original.
        self.pairs: list[tuple[Any, Any]] = []
        self.swaps: dict[object, Any] = {}
        self._copies: dict[int, Value] = {}
        # Kept alive, so that no other value is given one of their ids.
        self._originals: list[Value] = []
        self._symbols: dict[Symbol, Size] = {}

    def copy(self, value: Value) -> Value:
        if isinstance(value, Expr):
            return self._size(value)
        if id(value) not in self._copies:
            self._copies[id(value)] = self._copy_object(value)
            self._originals.append(value)
        return self._copies[id(value)]

    def _size(self, size: Size) -> Size:
        if self.swaps and size in self.swaps:
            swapped: Size = self.swaps[size]
            return swapped
        try:
            return substitute(self._facts.resolve(size), self._symbol)
        except Undecided:
            return unknown_size()

    def _dim(self, dim: Size | Run) -> Size | Run:
        twin = self.copy(dim)
        return twin if isinstance(twin, (int, Expr, Run)) else Run()

    def _varies(self, value: Any) -> bool:
        varies: bool = self.since < value.born < self.until
        self.refreshed |= varies
        return varies

    def _symbol(self, symbol: Symbol) -> Size | None:
        if self.swaps and symbol.size in self.swaps:
            return self._size(symbol.size)
        if not self._varies(symbol):
            return None
        if symbol not in self._symbols:
            twin = Symbol(low=symbol.low, high=symbol.high)
            twin.owner = None if isinstance(symbol.owner, Run) else symbol.owner
            self._symbols[symbol] = twin.size
        return self._symbols[symbol]

    def _copy_object(self, value: Value) -> Value:
        if isinstance(value, tuple):
            items = tuple(map(self.copy, value))
            if isinstance(value, Record):
                return new_record(value.cls, items)
            return value.like(items) if type(value) is Sizes else type(value)(items)
        if isinstance(value, Unknown):
            return _another_like(value) if self._varies(value) else value
        if isinstance(value, (Run, DTypeVar)) and self._varies(value):
            twin: Value = self.swaps.get(value)
            return twin or (Run() if isinstance(value, Run) else DTypeVar(value.members))
        if isinstance(value, Claim):
            return self._copy_claim(value)
        if isinstance(value, Ratio):
            return Ratio(self._size(value.top), self._size(value.bottom))
        if isinstance(value, Many):
            return Many(self.copy(value.item), self._size(value.count), value.since)
        if isinstance(value, Choice):
            options = [self.copy(option) for _, option in value.options]
            if self._varies(value):
                return Choice.among(options)
            return Choice(tuple(zip([when for when, _ in value.options], options, strict=True)))
        if getattr(value, "born", 0) <= self.shared_before:
            return value
        self.made_layer |= is_layer(value)
        if isinstance(value, TensorValue):
            return self._copy_tensor(value)
        return self._copy_store(value) if isinstance(value, (Instance, List, Dict)) else value

    def _copy_claim(self, claim: Claim) -> Value:
        """A comparison of sizes that are the same in every item stays. Any other truth is new."""
        is_fixed = self.until == 0 or (
            not isinstance(claim, Flag)
            and not any(map(self._varies, symbols_in(claim)))
            and bool(symbols_in(claim))
        )
        if is_fixed:
            return claim
        self.refreshed = True
        return unread_test(tick()) if any(map(is_unread, flags_in(claim))) else unknown_truth()

    def _copy_tensor(self, original: TensorValue) -> TensorValue:
        now = self.m.current(original)
        dtype = self.copy(self._facts.resolve_dtype(now.dtype))
        tensor = now.like(
            map(self._dim, self._facts.resolve_dims(now.dims)),
            dtype if isinstance(dtype, (DType, DTypeVar)) else None,
        ).laid_out_as(now)
        tensor.role, tensor.source = original.role, now.source
        if self._origin:
            tensor.source = self._origin._replace(inputs=(*self._origin.inputs, now))
        is_kept = isinstance(now.data, Expr) or self._is_exact
        tensor.data = self.copy(now.data) if is_kept else None
        self.pairs.append((tensor, original))
        return tensor

    def _copy_store(self, store: Any) -> Value:
        self.m.budget.steps += 1
        if not self.until and copies_itself(store, "__deepcopy__"):
            return self.m.unknown(Cause.NOT_FOLLOWED, "its class says how it is copied")
        if isinstance(store, List):
            store.last_read = tick()
        twin: Instance | List | Dict = object.__new__(type(store))
        self._copies[id(store)] = twin
        vars(twin).update(vars(store), slots={}, born=tick())
        if self.until and isinstance(twin, Instance):
            twin.is_copy = True
        self.pairs.append((twin, store))
        twin.slots.update({key: self.copy(value) for key, value in store.slots.items()})
        return twin

"""Copies of values: one item out of a `Many`, and `copy.deepcopy`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.conditions import Claim, Flag, symbols_in
from shapecheck._algebra.dtypes import DTypeVar
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Size, Symbol, Undecided, substitute, tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._interpreter import sequences
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import (
    Choice,
    Dict,
    Instance,
    List,
    Many,
    Ratio,
    Record,
    Sizes,
    Unknown,
    Value,
    unknown_truth,
)


def one_of_many(m: Machine, many: Many | Run) -> Value:
    """One item, with fresh unknowns for what differs from item to item."""
    if isinstance(many, Run):
        return unknown_size()
    copier = _Copier(m, many.since, many.born, shared_before=many.since)
    item = copier.copy(many.item)
    if isinstance(item, TensorValue) and not copier.refreshed:
        return item
    return item if copier.refreshed else many.item


def deep_copy(m: Machine, value: Value) -> Value:
    return _Copier(m, 0, 0, shared_before=0).copy(value)


class _Copier:
    """Copies objects born after `shared_before`, renewing unknowns born between two times."""

    def __init__(self, m: Machine, since: int, until: int, shared_before: int) -> None:
        self.m, self.since, self.until, self.shared_before = m, since, until, shared_before
        self.refreshed = False
        self._copies: dict[int, Any] = {}

    def copy(self, value: Value) -> Value:
        if isinstance(value, Expr):
            try:
                return substitute(value, self._symbol)
            except Undecided:
                return unknown_size()
        if isinstance(value, tuple):
            items = tuple(map(self.copy, value))
            if isinstance(value, Record):
                return sequences.record(value.cls, items)
            return Sizes(items) if isinstance(value, Sizes) else items
        if id(value) not in self._copies:
            self._copies[id(value)] = self._copy_object(value)
        return self._copies[id(value)]

    def _varies(self, value: Any) -> bool:
        varies: bool = self.since < value.born < self.until
        self.refreshed |= varies
        return varies

    def _symbol(self, symbol: Symbol) -> Size | None:
        if not self._varies(symbol):
            return None
        if id(symbol) not in self._copies:
            twin = Symbol(low=symbol.low, high=symbol.high)
            twin.owner = None if isinstance(symbol.owner, Run) else symbol.owner
            self._copies[id(symbol)] = twin.size
        renewed: Size = self._copies[id(symbol)]
        return renewed

    def _copy_object(self, value: Value) -> Value:
        if isinstance(value, Unknown):
            return value.derived(value.kind, value.name) if self._varies(value) else value
        if isinstance(value, Run):
            return Run() if self._varies(value) else value
        if isinstance(value, DTypeVar):
            return DTypeVar(value.members) if self._varies(value) else value
        if isinstance(value, Claim):
            fixed = self.until == 0 or (
                not isinstance(value, Flag)
                and not any(map(self._varies, symbols_in(value)))
                and bool(symbols_in(value))
            )
            self.refreshed |= not fixed
            return value if fixed else unknown_truth()
        if isinstance(value, Ratio):
            return Ratio(self.copy(value.top), self.copy(value.bottom))
        if isinstance(value, Many):
            return Many(self.copy(value.item), self.copy(value.count), value.since)
        if isinstance(value, Choice):
            options = [self.copy(option) for _, option in value.options]
            if self._varies(value):
                return Choice.among(options)
            return Choice(tuple(zip([when for when, _ in value.options], options, strict=True)))
        if getattr(value, "born", 0) <= self.shared_before:
            return value
        if isinstance(value, TensorValue):
            now = self.m.current(value)
            tensor = now.like(map(self.copy, now.dims), self.copy(now.dtype))
            tensor.role, tensor.source = value.role, now.source
            tensor.data = self.copy(now.data) if isinstance(now.data, Expr) else None
            return tensor
        return self._copy_store(value) if isinstance(value, (Instance, List, Dict)) else value

    def _copy_store(self, store: Any) -> Value:
        self.m.steps += 1
        twin = self._copies[id(store)] = object.__new__(type(store))
        vars(twin).update(vars(store), slots={}, born=tick())
        if self.until:
            twin.original = store
        twin.slots.update({key: self.copy(value) for key, value in store.slots.items()})
        return twin

"""The record of one eager run of an iterator's code. `iterators` makes and uses it."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from shapecheck._algebra.facts import Facts
from shapecheck._engine.state.heap import Journal, Slot, Version
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.record import Entry
from shapecheck._engine.state.values import Items, List, Scope, Store, Value


class Plan:
    # The items that it gave, and the state just after.
    items: Items
    since: Version
    # When its run began, and inside how many others.
    born: int
    depth: int
    # Its code, and the scope and the place in which that runs.
    run: Callable[[], Value]
    scope: Scope
    node: ast.AST
    # A later run of that code, made because what it reads had changed.
    rerun: Plan | None = None
    # Whether it took items from a stale iterator, whose rerun is put off until a real consumer
    # comes.
    owes_rerun = False

    def __init__(self, given: list[Value], facts: Facts, modes: Modes) -> None:
        # What it depends on. Of `lists`, it reads one item for each that it gives.
        self.given, self.modes = given, modes
        self.slots_read: set[Slot] = set()
        self.lists: list[tuple[List, Items]] = []
        # Whether it takes one item from its sources for each that it gives, as `map` does.
        self.is_in_step = False
        # What it leaves behind at its end, and whether it was followed that far.
        self.facts_before = self.facts_after = facts
        self.written: dict[Slot, Value] = {}
        self.is_whole = True
        # The slots written so far, and the objects of its own making that its items hold.
        self.journal: Journal = {}
        self.given_out: set[Store[Any]] = set()
        # The copies that it gave of its own lists and dicts, with the originals.
        self.copies: list[tuple[Store[Any], Store[Any]]] = []
        # By id, the unknowns that stand for what it may have written so far.
        self.blurs: dict[int, Value] = {}
        # The names of the exceptions that it may raise, into whatever `try` its consumer is in.
        self.risks: set[str] = set()
        # What it found, how many findings came before it, and how many before its first item.
        self.findings: list[Entry] = []
        self.logged = 0
        self.before_first: int | None = None

    def has_blurred(self, slot: Slot) -> bool:
        """Whether no other code has written to `slot` since this may have."""
        return id(slot[0].slots.get(slot[1])) in self.blurs

"""What two paths hold in the slots that either has written, for a join to compare."""

from __future__ import annotations

from typing import Any

from shapecheck._engine.state.heap import Heap, Slot, Version, Write
from shapecheck._engine.state.values import MISSING, Dict, Store, Value


class Difference:
    """Moves `heap` to the version `here`, and compares that with the one that it left, "there"."""

    def __init__(self, heap: Heap, here: Version) -> None:
        # An object born after the two `parted` exists on one side only.
        self._undone, self._redone, self.parted = heap.move(here)
        # What each slot that either side wrote held there.
        self.theirs: dict[Store[Any], dict[Any, Value]] = {}
        for store, key, _, new in self._undone:
            self.theirs.setdefault(store, {}).setdefault(key, new)
        for store, key, old, _ in self._redone:
            self.theirs.setdefault(store, {}).setdefault(key, old)
        self._added: dict[Dict, dict[Any, Value]] | None = None
        self._filled: tuple[set[Slot], set[Slot]] | None = None

    def added_there(self, mapping: Dict) -> dict[Any, Value]:
        """What the other side holds under the keys that it added, in their order."""
        if self._added is None:
            self._added = {}
            for store, key, old, _ in reversed(self._undone):
                if old is MISSING and type(store) is Dict:
                    self._added.setdefault(store, {})[key] = self.theirs[store][key]
        return self._added.get(mapping, {})

    def filled(self) -> tuple[set[Slot], set[Slot]]:
        """The slots of objects born since the paths parted that were set there, and here."""
        if self._filled is None:
            self._filled = self._of_new_objects(self._undone), self._of_new_objects(self._redone)
        return self._filled

    def slots_of(self, store: Store[Any], is_mine: bool) -> dict[Any, Value]:
        """The slots of `store` here if `is_mine`, and otherwise there.

        A new object that only one side has filled has those contents on both, since a join may pair
        two objects of the same side, such as two items of one list.
        """
        theirs = self.theirs.get(store)
        if theirs and type(store) is Dict:
            theirs = self.added_there(store) | theirs
        if theirs and store.born > self.parted:
            there, here = self.filled()
            theirs = {
                key: value
                for key, value in theirs.items()
                if (store, key) not in here or ((store, key) in there and not is_mine)
            }
        elif is_mine or not theirs:
            return store.slots
        return {**store.slots, **theirs}

    def _of_new_objects(self, writes: list[Write]) -> set[Slot]:
        return {(store, key) for store, key, _, _ in writes if store.born > self.parted}

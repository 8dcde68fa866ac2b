"""Mutable objects, and the versions of their contents that branches go back and forth between.

Objects are changed in place, so reading is a dict lookup. Each write is logged in a tree, and
moving to another version undoes and redoes the writes between the two.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from shapecheck._algebra.sizes import tick


class _Marker:
    def __init__(self, name: str) -> None:
        self.name = name


# The content of a slot that was never set.
MISSING: Any = _Marker("missing")
# The slot that, if set, stands for all the keys or attributes that an object may have besides.
REST: Any = _Marker("rest")


class Store:
    """An object with mutable slots. Write to them only through a `Heap`."""

    def __init__(self, slots: dict[Any, Any] | None = None) -> None:
        self.slots: dict[Any, Any] = {} if slots is None else slots
        self.born = tick()


# A slot, what it held, and what it was given.
Write = tuple[Store, Hashable, Any, Any]


class Version:
    """The state after the writes logged here, on top of `parent`."""

    __slots__ = ("depth", "parent", "sealed", "writes")

    def __init__(self, parent: Version | None) -> None:
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.writes: list[Write] = []
        self.sealed = 0


class Difference(NamedTuple):
    """How the version just left differs from the present one."""

    # What each slot that either side wrote held in the version left.
    theirs: dict[Store, dict[Hashable, Any]]
    written_there: list[Write]
    written_here: list[Write]
    # When the two parted. An object born later exists on one side only.
    parted: int


class Heap:
    def __init__(self) -> None:
        self._open = Version(None)
        # No other version has seen an object born after this, so its writes need no log.
        self._barrier = tick()

    def write(self, store: Store, key: Hashable, value: Any) -> None:
        """Set a slot, or empty it with `MISSING`."""
        if store.born < self._barrier:
            self._open.writes.append((store, key, store.slots.get(key, MISSING), value))
        if value is MISSING:
            store.slots.pop(key, None)
        else:
            store.slots[key] = value

    def log_all_writes(self) -> None:
        """Treat every existing object as shared, as those that another heap made are."""
        self._barrier = tick()

    def snapshot(self) -> Version:
        version = self._open
        version.sealed = self._barrier = tick()
        self._open = Version(version)
        return version

    def has_changed(self, since: Version) -> bool:
        """Whether an object that existed at `since`, an earlier state, has been written to."""
        version: Version | None = self._open
        while version is not since:
            if version is None or any(write[0].born < since.sealed for write in version.writes):
                return True
            version = version.parent
        return False

    def restore(self, target: Version) -> None:
        """Make `target` the present state."""
        if self._open.parent is target and not self._open.writes:
            self._barrier = tick()
        else:
            self._move(target)

    def switch(self, target: Version) -> Difference:
        """Restore `target`, and tell how the state that was left differs from it."""
        undone, redone, parted = self._move(target)
        theirs: dict[Store, dict[Hashable, Any]] = {}
        for store, key, _, new in undone:
            theirs.setdefault(store, {}).setdefault(key, new)
        for store, key, old, _ in redone:
            theirs.setdefault(store, {}).setdefault(key, old)
        return Difference(theirs, undone, redone, parted)

    def _move(self, target: Version) -> tuple[list[Write], list[Write], int]:
        undone: list[Write] = []
        redone: list[Write] = []
        here, there = self._open, target
        while here is not there:
            if here.depth >= there.depth:
                undone += here.writes[::-1]
                here = here.parent or there
            else:
                redone += there.writes[::-1]
                there = there.parent or here
        redone.reverse()
        for store, key, old, _ in undone:
            _put(store, key, old)
        for store, key, _, new in redone:
            _put(store, key, new)
        self._open, self._barrier = Version(target), tick()
        return undone, redone, here.sealed


def _put(store: Store, key: Hashable, value: Any) -> None:
    if value is MISSING:
        store.slots.pop(key, None)
    else:
        store.slots[key] = value

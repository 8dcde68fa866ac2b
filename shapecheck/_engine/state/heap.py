"""Mutable objects, and the versions of their contents that branches go back and forth between.

Objects are changed in place, so reading is a dict lookup. Each write is logged in a tree, and
moving to another version undoes and redoes the writes between the two.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

from shapecheck._algebra.sizes import tick
from shapecheck._engine.state.aliases import Aliases
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.holdings import objects_in
from shapecheck._engine.state.stretches import leftovers, may_be_absent, unknown_items
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Choice,
    Class,
    Dict,
    Instance,
    List,
    ListKind,
    Scope,
    Store,
    Value,
)

_NAMED_SLOTS = (Class, Dict, Instance, Scope)
Slot: TypeAlias = tuple[Store[Any], Any]
# Each slot that was written, with all that it has held.
Journal: TypeAlias = dict[Slot, list[Value]]
# A slot, what it held, and what it was given.
Write: TypeAlias = tuple[Store[Any], Hashable, Value, Value]
_Key = TypeVar("_Key")


class Version:
    """A node of the undo log: the state after `writes`, on top of `parent`.

    `sealed` is the tick of the snapshot that ended it.
    """

    __slots__ = ("depth", "parent", "sealed", "writes")

    def __init__(self, parent: Version | None) -> None:
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.writes: list[Write] = []
        self.sealed = 0

    def live_writes(self) -> list[Write]:
        """Latest first. Writes to scopes that have ended are dropped for good."""
        self.writes = [write for write in self.writes if not write[0].is_dead]
        return self.writes[::-1]


class Heap:
    def __init__(self) -> None:
        self._open = Version(None)
        # The tick of the latest snapshot or move. No other version can see an object born after it,
        # so writes to such an object need no log.
        self._barrier = tick()
        # What each slot of an imported object held before this heap first wrote to it.
        self._as_imported: dict[Slot, Value] = {}
        # The slots that a callback or another thread may write at any time.
        self._volatile: set[Slot] = set()
        # The unreadable code that may have kept each object, and those of the objects that were
        # written to since. See `keeping`.
        self.keepers: dict[Store[Any], set[Hashable]] = {}
        self.rewritten: dict[Store[Any], None] = {}
        self.aliases: Aliases[Store[Any]] = Aliases()
        # Summary objects and tensors: each stands for all the items of a `Many`. A write reaches
        # only one of those items at run time, so it must be joined with the old value (a weak
        # update).
        self.summaries: set[object] = set()
        # See `note_uneven`, which alone adds to it.
        self.uneven: set[object] = set()
        self._journal: Journal | None = None
        self._trail: list[Version] | None = None
        # Writes that aliases and iterators have caused, which the budget has not been charged for
        # yet.
        self.unpaid = 0

    def write(self, store: Store[_Key], key: _Key, value: Value, is_join: bool = False) -> None:
        """Set a slot, or empty it with `MISSING`. Whatever may alias `store` loses that slot.

        With `is_join` the value only merges writes that were already made, so nothing else is
        affected.
        """
        if store in self.keepers and type(value) is not Unknown and not is_join:
            self.rewritten[store] = None
        if store in self.aliases.originals and not is_join:
            others = self.aliases.others(store)
            # Every later join and iterator has these writes to go through again.
            self.unpaid += len(others) * (len(others) + 1) // 2
            for other in others:
                cause = Unknown(Cause.MAY_HAVE_CHANGED, "it may have changed under another name")
                held = other.slots.get(key, MISSING), value
                self._set(other, key, blurred(other, cause, held), is_join)
            self.note_uneven(*others)
        if store in self.summaries and not is_join:
            self.note_uneven(store)
            value = _weakly_updated(store, store.slots.get(key, MISSING), value)
        self._set(store, key, value, is_join)

    def note_uneven(self, *changed: object) -> None:
        """Each of these objects or tensors may have changed in only some items of its `Many`.

        `copying.one_of_many` then gives every item its own unknowns for what was written.
        """
        self.uneven.update(changed)

    @contextmanager
    def at_any_time(self) -> Iterator[None]:
        """Make the slots written meanwhile volatile: no later value of theirs is trusted."""
        self.log_all_writes()
        with self.journal() as written:
            yield
        self._volatile.update(slot for slot in written if type(slot[0]) in _NAMED_SLOTS)

    @contextmanager
    def throughout(self, whole: object) -> Iterator[None]:
        """Make the writes meanwhile strong updates, since they reach every part of `whole`.

        They stay weak if `whole` is itself one of many.
        """
        outer = self.summaries
        self.summaries = outer if type(whole) is not Instance or whole in outer else set()
        try:
            yield
        finally:
            outer.update(self.summaries)
            self.summaries = outer

    def keep(self, store: Store[Any], keepers: Sequence[Hashable]) -> None:
        if keepers:
            self.keepers.setdefault(store, set()).update(keepers)

    def write_alone(self, store: Store[_Key], key: _Key, value: Value) -> None:
        """As `write`, for a caller that updates the aliases of `store` itself."""
        self._set(store, key, value, False)

    def _set(self, store: Store[_Key], key: _Key, value: Value, is_join: bool) -> None:
        if self._volatile and not is_join and (store, key) in self._volatile:
            value = _volatile_value(store, value)
        if store.born < self._barrier:
            old = store.slots.get(key, MISSING)
            self._open.writes.append((store, key, old, value))
            if not store.born:
                self._as_imported.setdefault((store, key), old)
            if self._journal is not None and not is_join:
                self._journal.setdefault((store, key), [old]).append(value)
        # This is `_put`, inlined because every assignment comes here.
        if value is MISSING:
            store.slots.pop(key, None)
        else:
            store.slots[key] = value

    @contextmanager
    def journal(self) -> Iterator[Journal]:
        """Gather the slots that are logged as written, on any path."""
        found: Journal = {}
        outer, self._journal = self._journal, found
        try:
            yield found
        finally:
            self._journal = outer
            if outer is not None:
                for slot, values in found.items():
                    outer.setdefault(slot, []).extend(values)

    def log_all_writes(self) -> None:
        """Treat every existing object as shared, as those that another heap made are."""
        self._barrier = tick()

    @contextmanager
    def imports_untouched(self) -> Iterator[None]:
        """Show imported objects as they were, to code whose result other checks will share."""
        present = {slot: slot[0].slots.get(slot[1], MISSING) for slot in self._as_imported}
        for slot, value in self._as_imported.items():
            _put(*slot, value)
        try:
            yield
        finally:
            for slot, value in present.items():
                _put(*slot, value)

    def imports_changed(self) -> tuple[int, ...]:
        """Equal at two moments if imported objects held the same at both."""
        return tuple([id(store.slots.get(key, MISSING)) for store, key in self._as_imported])

    def revert_imports(self) -> None:
        """Undo every write to an imported object, for good."""
        for slot, value in self._as_imported.items():
            _put(*slot, value)

    def snapshot(self) -> Version:
        version = self._open
        version.sealed = self._barrier = tick()
        self._open = Version(version)
        if self._trail is not None:
            self._trail.append(self._open)
        return version

    def has_changed(self, since: Version) -> bool:
        """Whether an object that existed at `since`, an earlier state, has been written to."""
        version: Version | None = self._open
        while version is not since:
            if version is None or any(write[0].born < since.sealed for write in version.writes):
                return True
            version = version.parent
        return False

    def written(self, since: Version) -> list[Slot]:
        """The slots that `has_changed` asks about, once for each write."""
        found: list[Slot] = []
        version: Version | None = self._open
        while version is not None and version is not since:
            found += [write[:2] for write in version.writes if write[0].born < since.sealed]
            version = version.parent
        return found

    @contextmanager
    def trail(self) -> Iterator[list[Version]]:
        """Gather the versions that follow the latest snapshot, on any path."""
        outer, found = self._trail, [self._open]
        self._trail = found
        try:
            yield found
        finally:
            self._trail = outer
            if outer is not None:
                outer += found[1:]

    def restore(self, target: Version) -> None:
        """Make `target` the present state."""
        if self._open.parent is target and not self._open.writes:
            self._barrier = tick()
        else:
            self.move(target)

    def move(self, target: Version) -> tuple[list[Write], list[Write], int]:
        """As `restore`. Gives the writes undone, those redone, and when the two states parted."""
        undone: list[Write] = []
        redone: list[Write] = []
        here, there = self._open, target
        while here is not there:
            if here.depth >= there.depth:
                if here.writes:
                    undone += here.live_writes()
                here = here.parent or there
            else:
                if there.writes:
                    redone += there.live_writes()
                there = there.parent or here
        redone.reverse()
        for store, key, old, new in undone:
            _put(store, key, old)
            if new is MISSING and old is not MISSING and type(store) is Dict:
                store.has_lost_order = True
        for store, key, _, new in redone:
            _put(store, key, new)
        self._open, self._barrier = Version(target), tick()
        if self._trail is not None:
            self._trail.append(self._open)
        return undone, redone, here.sealed


def blurred(store: Store[Any], cause: Unknown, values: Sequence[Value] = ()) -> Value:
    """What a slot of `store` holds after writes of `values` that may or may not have happened."""
    if type(store) is List:
        if store.kind is ListKind.ITERATOR:
            return leftovers(cause, store.slots["items"])
        # Its lists and dicts are forgotten with it, and its instances need not be.
        held = objects_in((store.slots["items"], *values))
        return unknown_items(cause, before=tuple([one for one in held if type(one) is Instance]))
    is_optional = type(store) is Dict or (
        type(store) in (Instance, Class) and any(v is MISSING or may_be_absent(v) for v in values)
    )
    return Choice.among([cause, MISSING]) if is_optional else cause


def _weakly_updated(store: Store[Any], old: Value, new: Value) -> Value:
    if new is old or (type(new) is Unknown and old is not MISSING):
        return new
    cause = Unknown(Cause.MAY_HAVE_CHANGED, "it was changed in one of many like objects")
    cause.may_be = tuple([one for one in (old, new) if isinstance(one, Store)])
    return blurred(store, cause, (old, new))


def _volatile_value(store: Store[Any], value: Value) -> Value:
    cause = Unknown(Cause.MAY_HAVE_CHANGED, "a callback may set it at any time")
    cause.may_be = (value,) if isinstance(value, Store) else ()
    return blurred(store, cause)


def _put(store: Store[Any], key: Hashable, value: Value) -> None:
    if value is MISSING:
        store.slots.pop(key, None)
    else:
        store.slots[key] = value

"""Values that may be one object at run time: a join and its operands, an item and its `Many`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

_Object = TypeVar("_Object")


class Aliases(Generic[_Object]):
    def __init__(self) -> None:
        # For each stand-in, the values that it may be. Those are keys too, so one look-up tells
        # whether a value has any alias.
        self.originals: dict[_Object, tuple[_Object, ...]] = {}
        self._stand_ins: dict[_Object, list[_Object]] = {}

    def add(self, stand_in: _Object, originals: tuple[_Object, ...]) -> None:
        self.originals[stand_in] = originals
        for original in originals:
            self.originals.setdefault(original, ())
            self._stand_ins.setdefault(original, []).append(stand_in)

    def others(self, value: _Object) -> list[_Object]:
        """All that `value` may be, and all that may be one of those."""
        found = {value: None}
        links: Mapping[_Object, Iterable[_Object]]
        for links in (self.originals, self._stand_ins):
            pending = list(found)
            while pending:
                new = [other for other in links.get(pending.pop(), ()) if other not in found]
                found.update(dict.fromkeys(new))
                pending += new
        return list(found)[1:]
